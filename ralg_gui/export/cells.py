"""A grid's cells as plain values or as text, a block of rows at a time."""

import math
import re
from collections.abc import Callable, Iterator
from numbers import Integral
from typing import Any

import numpy as np

from solvers.driver import Driver
from solvers.grid import Cell, Grid, cell_text

_BLOCK_CELLS = 20_000  # a few milliseconds' work
_WHOLE_BELOW = 1e16  # from here Python writes an exponent
_FORMULA = re.compile(r"(?![+-][\d.]*(e[+-]?\d+)?$)\s*[=+@-]")  # a formula's start, but no signed number


def plain_rows(grid: Grid, driver: Driver, text: Callable[[str], str] = str) -> Iterator[tuple[Cell, ...]]:
    """Python's own values: None for a gap, an int for a whole number, and `text` of a text or an infinity."""

    def plain(cell: Any) -> Cell:
        if isinstance(cell, str):
            return text(cell) if cell else None
        if cell is None or math.isnan(cell):
            return None
        if math.isinf(cell):
            return text(str(cell))
        is_whole = isinstance(cell, Integral) or (abs(cell) < _WHOLE_BELOW and cell % 1 == 0)
        return int(cell) if is_whole else float(cell)

    def column(cells: Any) -> list[Cell]:
        if not isinstance(cells, np.ndarray) or cells.dtype.kind != "f":
            return list(map(plain, cells))
        values = cells.tolist()
        for row in np.flatnonzero(~(np.floor(cells) < cells)):  # all but fractions, which are plain already
            values[row] = plain(values[row])
        return values

    height = max(_BLOCK_CELLS // len(grid.header), 1)
    for start in range(0, len(grid), height):
        driver.check()
        driver.report("Writing", start / len(grid))
        yield from zip(*(column(cells[start : start + height]) for cells in grid.columns), strict=True)


def text_rows(
    grid: Grid, driver: Driver, text: Callable[[str], str], number: Callable[[float], str], empty: str = ""
) -> Iterator[list[str]]:
    """Each cell as a format writes its texts, its numbers and its gaps."""
    for row in plain_rows(grid, driver, text):
        yield [empty if cell is None else cell if isinstance(cell, str) else number(cell) for cell in row]


def digits(value: float, as_shown: bool) -> str:
    """A number as text: exact or, if `as_shown`, rounded as in the window. Its minus is a hyphen."""
    return cell_text(value).replace("−", "-") if as_shown else repr(value)


def guarded(text: str, space: str = " ") -> str:
    """Keep a spreadsheet from computing text. Quotes do not stop =1+1; a space before it does."""
    return space + text if _FORMULA.match(text) else text


def is_text(cells: Any) -> bool:
    """Whether a column is set flush left, as in the window."""
    return any(isinstance(cell, str) for cell in cells[:1])
