"""Numbers such as -9999, which often stand for a missing value."""

import numpy as np

from ralg_gui.tables.errors import DoubtfulCodes, quoted
from ralg_gui.tables.table import Column, Kind, Table
from solvers.arrays import Floats

LEAST_OTHERS = 8  # among fewer values, 999 is far from the rest by chance
MOST_CODES = 3  # -9999 often comes with -8888 or -9998

_LARGE = {float("9" * whole + "." + "9" * part) for whole in range(2, 11) for part in range(5)}
_SMALL = {9.0, 9.9, 9.99, 9.999, 0.99, 0.999}


def blank_sentinels(table: Table, choice: str | None) -> list[str]:
    """Makes them missing, in place, and returns the notes. Asks unless there is a choice."""
    found = {
        each: codes for each in (() if choice == "keep" else table.columns) if (codes := _sentinels(each))
    }
    notes = []
    for column, codes in found.items():
        rows = np.flatnonzero(np.isin(column.values, codes))
        if choice is None:
            raise DoubtfulCodes(
                f"{quoted(column.text(rows[0]))} in row {table.row_numbers[rows[0]]}, column "
                f"{quoted(column.name)}, is far from the other values, and may stand for a missing one. "
                "Choose whether such codes are missing or kept.",
                column.text(rows[0]),
                [each.name for each in found],
            )
        column.values[rows] = np.nan
        notes.append(
            f"In column {quoted(column.name)}, {quoted(*codes)} counts as missing: {len(rows):,} in all."
        )
    return notes


def _sentinels(column: Column) -> list[float]:
    if column.kind is not Kind.NUMBER:
        return []
    low, high = column.span
    codes = []
    if -low in _LARGE or -low in _SMALL:
        far, others = _split(-column.values, -low)
        alone_below_zero = len(others) > 0 and others.max() <= 0
        if -low in _SMALL:
            is_code = alone_below_zero and len(others) >= LEAST_OTHERS and np.sum(column.values == low) > 1
            is_code = is_code and len(far) == 1 and len(np.unique(others)) > 2
        else:
            is_code = len(others) > 0 and -low >= 2 * others.max()
        codes += [-code for code in far] if is_code else []
    if high in _LARGE:
        far, others = _split(column.values, high)
        codes += far if len(others) >= LEAST_OTHERS and high >= 4 * others.max() else []
    return codes


def _split(values: Floats, largest: float) -> tuple[list[float], Floats]:
    """The distinct values near the largest, if they are few, and all the others."""
    far = np.unique(values[values > 0.75 * largest])[::-1]
    return far.tolist() if len(far) <= MOST_CODES else [], values[values <= 0.75 * largest]
