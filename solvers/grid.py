"""A table of results, as any view shows it and any export writes it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

from numpy.typing import NDArray

from solvers.wording import number

Cell = str | int | float | None  # None and NaN are empty


class Probability(float):
    """A p-value: shown with few digits, and exported with all."""


@dataclass(frozen=True, eq=False)
class Grid:
    title: str
    header: Sequence[str]
    columns: Sequence[Sequence[Cell] | NDArray[Any]]
    notes: Sequence[str] = ()  # go with the table wherever it goes

    @classmethod
    def of_rows(
        cls, title: str, header: Sequence[str], rows: Iterable[Sequence[Cell]], notes: Sequence[str] = ()
    ) -> Grid:
        return cls(title, header, list(zip(*rows, strict=True)) or [()] * len(header), notes)

    @property
    def rows(self) -> list[tuple[Cell, ...]]:
        return list(zip(*self.columns, strict=True))

    def __len__(self) -> int:
        return len(self.columns[0]) if self.columns else 0


def cell_text(cell: Any) -> str:
    """A cell rounded for reading."""
    if cell is None:
        return ""
    if isinstance(cell, Probability):
        return "< 0.0001" if cell < 1e-4 else number(cell, 3)
    return number(float(cell)) if isinstance(cell, Real) and not isinstance(cell, Integral) else str(cell)
