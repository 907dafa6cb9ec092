"""A grid's cells as text, a block of rows at a time. Each format says how it spells them."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic_core import to_json

from solvers.driver import Driver
from solvers.grid import Grid, cell_text

_BLOCK_CELLS = 20_000  # a few milliseconds' work

Row = tuple[str, ...]


@dataclass(frozen=True)
class CellFormatter:
    text: Callable[[str], str]
    number: Callable[[str], str] | None = None  # given the digits; None leaves them bare
    empty: str = ""

    def header(self, grid: Grid) -> list[str]:
        return [self.text(name) for name in grid.header]

    def blocks(self, grid: Grid, driver: Driver) -> Iterator[Iterator[Row]]:
        height = max(_BLOCK_CELLS // len(grid.header), 1)
        for start in range(0, len(grid), height):
            driver.check()
            driver.report("Writing", start / len(grid))
            yield zip(*(self._column(cells[start : start + height]) for cells in grid.columns), strict=True)

    def _column(self, cells: Any) -> list[str]:
        if not _is_numeric_array(cells) or np.isinf(cells).any():
            return [self._cell(cell) for cell in cells]
        spell, empty = self.number, self.empty
        digits = _shortest_digits(cells)
        return digits if spell is None else [spell(each) if each else empty for each in digits]

    def _cell(self, cell: Any) -> str:
        if isinstance(cell, str):
            return self.text(cell) if cell else self.empty
        if cell is None or math.isnan(cell):
            return self.empty
        if math.isinf(cell):
            return self.text(str(cell))
        digits = str(int(cell)) if isinstance(cell, Integral) else repr(float(cell)).removesuffix(".0")
        return digits if self.number is None else self.number(digits)


def rounded(digits: str) -> str:
    """A number as the window shows it, but with a hyphen for its minus sign, so that programs can read it."""
    return digits if digits.lstrip("-").isdigit() else cell_text(float(digits)).replace("−", "-")


def is_text(cells: Any) -> bool:
    """Whether a column is set flush left, as in the window."""
    return any(isinstance(cell, str) for cell in cells[:1])


def _is_numeric_array(cells: Any) -> bool:
    return isinstance(cells, np.ndarray) and cells.dtype.kind in "fiu"


def _shortest_digits(values: NDArray[Any]) -> list[str]:
    """The fewest digits that read back as the same doubles; a JSON encoder finds them faster than repr."""
    listing = to_json(values.tolist(), inf_nan_mode="null").decode()[1:-1] + ","
    return listing.replace(".0,", ",").replace("null", "").split(",")[:-1]
