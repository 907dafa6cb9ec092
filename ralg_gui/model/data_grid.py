"""A dataset's rows as grids, in any order. Cells are worked out only when they are looked at."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ralg_gui.model.dataset import Dataset
from ralg_gui.model.row_mask import RowMask
from ralg_gui.tables.table import Column, Kind, Table
from solvers.arrays import Floats, Ints
from solvers.driver import Driver
from solvers.grid import Cell, Grid

_BLOCK = 10_000
_SORTED_BYTES = 120  # of each label; they bound the memory for sorting

Cells = Sequence[Cell] | NDArray[Any]


class LazyCells(Sequence[Cell]):
    """A column of a grid, with a cell for each of `rows`. `take` gives the cells of any of them."""

    def __init__(self, rows: Ints, take: Callable[[Ints], Cells]) -> None:
        self._rows, self._take = rows, take

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, at: int | slice) -> Any:
        return self._take(self._rows[at]) if isinstance(at, slice) else self._take(self._rows[[at]])[0]

    def __iter__(self) -> Iterator[Cell]:
        for start in range(0, len(self), _BLOCK):
            yield from self[start : start + _BLOCK]


def column_cells(column: Column, rows: Ints) -> LazyCells:
    """Numbers as numbers, and everything else, unreadable cells too, as text."""
    return LazyCells(rows, partial(_cells, column))


def table_grid(table: Table, rows: Ints) -> Grid:
    return Grid("Data", table.names, [column_cells(column, rows) for column in table.columns])


def left_out_grid(dataset: Dataset, row_mask: RowMask) -> Grid:
    rows, table = row_mask.left_out, dataset.table
    labels = [] if dataset.label is None else [table[dataset.label]]
    reasons = LazyCells(rows, lambda some: [row_mask.reason(row) for row in some.tolist()])
    return Grid(
        "Rows left out",
        ["Row", *(column.name for column in labels), "Reason"],
        [table.row_numbers[rows], *(column_cells(column, rows) for column in labels), reasons],
    )


def sorted_rows(column: Column, descending: bool, driver: Driver) -> Ints:
    """Missing cells come last, and equal ones stay in the file's order."""
    keys = _label_ranks(column, driver) if column.kind is Kind.LABEL else column.values
    driver.check()
    return np.argsort(-keys if descending else keys, kind="stable")


def _cells(column: Column, rows: Ints) -> Cells:
    if column.kind is not Kind.NUMBER:
        return [column.text(row) for row in rows.tolist()]
    values = column.values[rows]
    if not column.unreadable:
        return values
    return list(map(column.unreadable.get, rows.tolist(), values.tolist(), strict=True))


def _label_ranks(column: Column, driver: Driver) -> Floats:
    """Each row's place in the alphabet. numpy sorts bytes without holding up the window, unlike `sorted`."""
    blocks = [np.empty(0, "S1")]
    for start in range(0, len(column.levels), _BLOCK):
        driver.check()
        texts = column.levels[start : start + _BLOCK]
        blocks.append(np.array([text.casefold().encode(errors="replace")[:_SORTED_BYTES] for text in texts]))
    ranks = np.unique(np.concatenate(blocks), return_inverse=True)[1]
    return column.spread(ranks)
