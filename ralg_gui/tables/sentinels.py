"""Finds and blanks sentinels: numbers such as -9999, which often stand for a missing value."""

import re
from itertools import takewhile

import numpy as np

from ralg_gui.tables.cells import spelled
from ralg_gui.tables.errors import DoubtfulCodes, quoted
from ralg_gui.tables.table import Column, Kind, Table
from solvers.arrays import Floats

LEAST_OTHERS = 8  # among fewer values, 999 is far from the rest by chance

_NINES = re.compile(r"9+(\.9+)?|0\.9+")
_CODE = re.compile(r"99+(\.9+)?|9+[78]|888+(\.8+)?|777+(\.7+)?")  # -9999 often comes with -8888 or -9998
# Sizes that are common in real data, and so count as codes only when negative.
_SMALL = {9.0, 9.9, 9.99, 9.999, 0.99, 0.999}


def blank_sentinels(table: Table, choice: str | None) -> list[str]:
    """Replace such codes by NaN, in place, and return notes. With no `choice`, raise `DoubtfulCodes`."""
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
    codes = (
        [-code for code in _far_codes(-column.values, negative=True)]
        if _is_code(-low) or -low in _SMALL
        else []
    )
    return codes + (_far_codes(column.values, negative=False) if _is_code(high) else [])


def _far_codes(signed: Floats, negative: bool) -> list[float]:
    """The largest values, if they are spelled like codes and stand well clear of the rest.

    For `negative` codes, `signed` is the negated column.
    """
    values, counts = np.unique(signed[~np.isnan(signed)], return_counts=True)
    codes = list(
        takewhile(lambda size: _is_code(size) or (negative and size in _SMALL), values[::-1].tolist())
    )
    # Try all the codes, and then leave out the smallest in turn. To be far, the smallest must be twice the
    # greatest other value if it is likely a code, or else four times. One code must be all nines.
    for count in range(len(codes), 0, -1):
        nearest, repeats, others = codes[count - 1], counts[-count], values[:-count]
        if len(others) == 0:  # nothing but codes
            is_far = negative and nearest >= 999
        elif nearest in _SMALL:  # −9 and the like must repeat, among many values that are not negative
            is_far = repeats > 1 and others[-1] <= 0 and len(others) >= LEAST_OTHERS
        elif negative or (repeats > 2 and len(others) > 2 and nearest >= 999):  # likely codes
            is_far = nearest >= 2 * others[-1]
        else:  # a lone 99 may be data
            is_far = nearest >= 4 * others[-1] and counts[:-count].sum() >= LEAST_OTHERS
        if is_far and any(_NINES.fullmatch(spelled(each)) for each in codes[:count]):
            return codes[:count]
    return []


def _is_code(size: float) -> bool:
    return _CODE.fullmatch(spelled(size)) is not None
