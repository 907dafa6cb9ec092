"""Which decimal mark, order of dates and century the columns use. Where the cells leave it open, we ask.

Each column gives `Evidence`: "1,5" proves a decimal comma and "13/01/2024" the day first, while "1,234" and
"01/02/2024" raise a doubt. `settle` lets one column's proof answer another's doubt.
"""

import datetime
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ralg_gui.tables.cells import Cells, spelled
from ralg_gui.tables.dates import read_dates
from ralg_gui.tables.errors import AmbiguousFile, quoted
from ralg_gui.tables.numerals import Numerals, other_mark
from ralg_gui.tables.options import CENTURIES, DATE_ORDERS, DECIMAL_MARKS
from ralg_gui.tables.table import SECONDS_PER_DAY
from solvers.arrays import Floats, Ints


class Stretch(NamedTuple):
    """Consecutive cells of one column, with their rows' numbers in the file.

    Both methods take a flag for each distinct text, and speak of the cells that hold a flagged one.
    """

    cells: Cells
    row_numbers: Ints

    def count(self, texts: NDArray[np.bool_]) -> int:
        return int(np.count_nonzero(texts[self.cells.codes]))

    def first(self, texts: NDArray[np.bool_]) -> tuple[int, str]:
        """For the first such cell: its text's position in `cells.texts`, and words like "“1,5” in row 3"."""
        at = int(np.argmax(texts[self.cells.codes]))
        code = int(self.cells.codes[at])
        return code, f"{quoted(self.cells.texts[code])} in row {self.row_numbers[self.cells.rows[at]]}"


class Evidence(NamedTuple):
    """What one column says of a convention."""

    shown: str | None  # the convention that its cells prove
    doubt: AmbiguousFile | None  # set if the convention changes some of its values
    firm: bool = True  # false if so few cells prove it that they may be slips


def settle(
    columns: Sequence[Evidence], given: str | None, known: str | None = None
) -> tuple[list[str | None], str | None]:
    """Each column's convention, and the file's if all agree. A column that proves none follows the file.

    `given` is the user's choice, and `known` is what cells that were converted earlier have proved.
    """
    if given is not None:
        return [given] * len(columns), given
    shown = {column.shown for column in columns} | {known}
    shown.discard(None)
    common = next(iter(shown)) if len(shown) == 1 else None
    for column in columns:
        if column.doubt and common is None and not (column.shown and column.firm):
            raise column.doubt
    return [column.shown or common for column in columns], common


def decimal_evidence(
    name: str, stretches: Iterable[tuple[Stretch, Numerals]], separator: str | None
) -> Evidence:
    # The mark shown is the one that most cells prove. It is firm unless doubtful cells outnumber them.
    proofs: Counter[str] = Counter()
    doubt, doubtful = None, 0
    for stretch, numerals in stretches:
        proofs.update({mark: stretch.count(numerals.only(mark)) for mark in DECIMAL_MARKS})
        ambiguous = numerals.ambiguous
        if not ambiguous.any():
            continue
        doubtful += stretch.count(ambiguous)
        code, where = stretch.first(ambiguous)
        # Nobody groups digits with points in comma-separated or aligned text, unless decimal commas show it.
        if separator in ("comma", "spaces") and "." in stretch.cells.texts[code] and not proofs["comma"]:
            proofs["point"] += 1
        point, comma = (spelled(float(numerals.values[mark][code])) for mark in DECIMAL_MARKS)
        doubt = doubt or AmbiguousFile(
            f"{where}, column {quoted(name)}, is {point} with a decimal point and {comma} with a decimal "
            "comma. Choose the decimal mark.",
            "decimal",
            list(DECIMAL_MARKS),
        )
    mark = max(DECIMAL_MARKS, key=proofs.__getitem__)
    # A tie proves nothing. But if both marks occur and no cell is in doubt, the first is taken unasked.
    if proofs[mark] == proofs[other_mark(mark)]:
        return Evidence(None, doubt) if doubt or not proofs[mark] else Evidence(mark, None)
    return Evidence(mark, doubt, proofs[mark] >= doubtful)


def date_evidence(name: str, stretches: Sequence[tuple[Stretch, dict[str, Floats]]]) -> Evidence:
    """The order under which most cells are dates, or a doubt if a rival reads as many, but differently."""
    if all(read["dmy"] is read["ymd"] for _, read in stretches):
        return Evidence(None, None)
    days = {order: np.concatenate([read[order] for _, read in stretches]) for order in DATE_ORDERS}
    counts = {order: np.count_nonzero(~np.isnan(days[order])) for order in DATE_ORDERS}
    best = max(DATE_ORDERS, key=counts.__getitem__)
    differing = [
        order for order in DATE_ORDERS if not np.array_equal(days[order], days[best], equal_nan=True)
    ]
    rivals = [order for order in differing if counts[order] == counts[best]]
    # Year first is a rival only if it brings the dates closer together. 21/02/13 and 21/02/20 are a week
    # apart with the year first, and seven years with the day first.
    if "ymd" in rivals and _span(days["ymd"]) >= _span(days[best]):
        rivals.remove("ymd")
    swapped = "mdy" if best == "dmy" else "dmy"
    if best != "ymd" and np.any(np.isnan(days[best]) & ~np.isnan(days[swapped])):
        proving = [_first_only(stretches, one, other) for one, other in ((best, swapped), (swapped, best))]
        raise AmbiguousFile(
            f"Column {quoted(name)} mixes orders of day and month: {proving[0]} and {proving[1]}. "
            "Correct the dates, or choose the date order.",
            "date_order",
            [best, swapped],
        )
    if not rivals:
        return Evidence(best if differing else None, None)
    for stretch, read in stretches:
        if (differs := np.abs(read[best] - read[rivals[0]]) > 0).any():
            code, where = stretch.first(differs)
            readings = " or ".join(_iso(read[order][code]) for order in (best, rivals[0]))
            message = f"{where}, column {quoted(name)}, could be {readings}. Choose the date order."
            return Evidence(None, AmbiguousFile(message, "date_order", [best, *rivals]))
    return Evidence(best, None)


def century_doubt(name: str, stretches: Sequence[tuple[Stretch, Floats]], order: str) -> AmbiguousFile | None:
    """The question to ask if a two-digit year would fall after next year, as a birth in '50 would."""
    limit = (datetime.date(datetime.date.today().year + 2, 1, 1) - datetime.date(1970, 1, 1)).days
    for stretch, days in stretches:
        if (days >= limit).any():
            earlier = read_dates(stretch.cells.texts, 1900)[order]
            if (doubtful := (days >= limit) & (earlier < days)).any():
                code, where = stretch.first(doubtful)
                return AmbiguousFile(
                    f"{where}, column {quoted(name)}, could be {_iso(earlier[code])} or {_iso(days[code])}. "
                    "Choose when the century of two-digit years starts.",
                    "century",
                    list(CENTURIES),
                )
    return None


def _first_only(stretches: Sequence[tuple[Stretch, dict[str, Floats]]], order: str, other: str) -> str:
    """Words that name the first cell which is a date under `order` and not under `other`."""
    chosen = ((stretch, ~np.isnan(read[order]) & np.isnan(read[other])) for stretch, read in stretches)
    return next(stretch.first(texts)[1] for stretch, texts in chosen if texts.any())


def _span(days: Floats) -> float:
    return float(np.nanmax(days) - np.nanmin(days))


def _iso(days: float) -> str:
    return str(np.datetime64(round(days * SECONDS_PER_DAY), "s").astype("M8[D]"))
