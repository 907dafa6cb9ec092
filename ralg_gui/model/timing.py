"""Which row comes before which, for lags."""

import numpy as np

from ralg_gui.model.wording import counted
from ralg_gui.tables.table import Column, Kind, Table
from solvers.arrays import Ints

NO_ROW = -1


def date_column(table: Table) -> Column | None:
    return next((column for column in table.columns if column.kind is Kind.DATE), None)


def time_order(table: Table) -> Ints:
    """The rows from first to last: as in the file, unless its dates run from newest to oldest."""
    rows = np.arange(len(table))
    dates = date_column(table)
    if dates is None:
        return rows
    steps = np.diff(dates.values[~np.isnan(dates.values)])
    return rows[::-1] if (steps <= 0).all() and (steps < 0).any() else rows


def earlier_rows(table: Table, lag: int) -> Ints:
    """For each row, the one `lag` steps before it; NO_ROW at the start, and across a file's empty row."""
    order = time_order(table)
    earlier = np.full(len(table), NO_ROW)
    if lag < len(table):
        lines = table.row_numbers[order]
        spacing = np.abs(np.diff(lines)).min()  # some files have an empty line after every row
        unbroken = np.abs(lines[lag:] - lines[:-lag]) == lag * spacing
        earlier[order[lag:]] = np.where(unbroken, order[:-lag], NO_ROW)
    return earlier


def uneven_dates_note(table: Table) -> str | None:
    """A warning if the dates show that neighbouring rows are not always one step apart."""
    dates = date_column(table)
    if dates is None or len(table) < 3:
        return None
    order = time_order(table)
    steps = np.diff(dates.values[order])
    known = steps[~np.isnan(steps)]
    uneven = np.flatnonzero((steps <= 0) | (steps > 1.5 * np.median(known))) if known.size else known
    if uneven.size == 0:
        return None
    return (
        f"Lags count rows, but “{dates.name}” skips or goes back in {counted(uneven.size, 'place')}, "
        f"first at row {table.row_numbers[order[uneven[0] + 1]]}."
    )
