"""A grid's column whose cells are made only when they are read."""

from collections.abc import Callable, Sequence
from typing import Any

from ralg_gui.model.grid import Cell


class LazyCells(Sequence[Cell]):
    def __init__(self, length: int, cell: Callable[[int], Cell]) -> None:
        self._rows, self._cell = range(length), cell

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, index: int | slice) -> Any:
        rows = self._rows[index]
        return list(map(self._cell, rows)) if isinstance(rows, range) else self._cell(rows)
