"""Which row names the columns, and a distinct name for each.

Rows are judged by their `RowSample`. A row's `fits` are its numbers and dates that stand in columns of such,
and its `misfits` are its other cells there. So data has fits, and a header has misfits: text over numbers. Of
the rows of text above the data, the header is the one with most names. Where two could be, we ask.
"""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import takewhile

import numpy as np

from ralg_gui.tables.cells import Block, Look, Row, cleaned, spelled
from ralg_gui.tables.errors import AmbiguousFile, TableError
from ralg_gui.tables.sample import SAMPLE_ROWS, RowSample
from solvers.arrays import Ints

YEARS = (1800, 2200)
LONGEST_YEAR_STEP = 50

_PLAIN_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
_UNIT = re.compile(
    r"[(\[{].*[)\]}]|[-–%$€£₴]|[kcmµ]?[gmlsvaw]|°[cf]|h|min|usd|eur|uah|грн|units?|years?|\w+/\w+", re.I
)


def header_under_preamble(lines: Sequence[str]) -> int | None:
    """The number of the line of names in aligned text whose preamble has numbers too, as NIST's files do.

    None unless plain numbers fill all the lines below it, and the lines above are prose and no table.
    """
    rows = [(number, line.split()) for number, line in enumerate(lines, 1) if line.strip(" \t\n-=")]
    # How many numbers each line has, and the first line that is nothing but as many as the last has.
    counts = [sum(bool(_PLAIN_NUMBER.fullmatch(word)) for word in words) for _, words in rows[:SAMPLE_ROWS]]
    first = next(
        (at for at, count in enumerate(counts) if count == len(rows[at][1]) > 0 and count == counts[-1]), 0
    )
    if first < 2 or counts[first - 1] or set(counts[first:]) != {counts[first]}:
        return None
    (number, names), width = rows[first - 1], counts[first]
    # The line above the numbers has the names, if it has a label before them or the lines above are prose.
    if len(names) == width + 1 and names[0].endswith(":"):  # "Data: y x"
        return number
    # A table's lines are alike. In prose, under 70% of the lines with numbers have any one count of words.
    lengths = [len(words) for (_, words), count in zip(rows, counts[:first], strict=False) if count]
    is_prose = len(lengths) > 2 and max(map(lengths.count, lengths)) < 0.7 * len(lengths)
    return number if is_prose and len(rows[first - 2][1]) != len(names) == width and names[0] != "#" else None


def find_header_row(rows: Sequence[Row], missing: frozenset[str], known: Collection[str]) -> int:
    """The header's number in the file, or 0 if there is none. `known` are names that columns may have."""
    sample = RowSample(_candidates(rows, missing), missing, has_names=True)
    rows = sample.rows
    if not sample.fits.any():
        if named := next((row for row in rows if any(cell in known for cell in row.cells)), None):
            return named.number
        if len(rows) == 1:
            raise TableError(f"There are no rows of data below {rows[0].named}.")
        raise TableError(
            f"This is not a table of numbers: no column from {rows[0].named} down holds any. "
            "Check the separator, or save the table as CSV or xlsx."
        )
    # A title has few cells. A header, like a row of data, fills more than half of the usual number.
    # In a table of one or two columns, text beyond the first column is enough, as in ",y".
    usual_cells = np.median(sample.filled[sample.fits > 0])
    is_wide = (2 * sample.filled > usual_cells) | (sample.looks[:, 1:] == Look.TEXT).any(axis=1) & (
        usual_cells <= 2
    )
    is_data = (sample.fits > sample.misfits) & (2 * sample.filled > usual_cells)
    first = int(np.argmax(is_data if is_data.any() else sample.fits > 0))
    if (
        first
        and sample.misfits[first - 1] > 1
        and not (rows[first].after_gap or _is_comment(rows[first - 1]))
    ):
        is_wide[first - 1] = True  # too few names may mean that decimal commas were split
    # `first` is the first row of data. Rows above it may be names, and are full if they have as many cells.
    names = [at for at in range(first) if sample.misfits[at] and is_wide[at]]
    full_names = [at for at in names if sample.filled[at] >= sample.filled[first]]
    if not full_names and _is_header_of_years(sample, first):
        return rows[first].number
    # ",2019,2020" under "land,sales,sales" has years and no label, so either row may be the header.
    lacks_label = np.any((sample.columns == Look.TEXT) & (sample.looks[first] == Look.EMPTY))
    if full_names and lacks_label and len(_years(sample, first)) > 1 and not _has_years_below(sample, first):
        raise _two_headers(rows[full_names[-1]], rows[first])
    if not names:
        _refuse_doubtful_first_row(sample, first)
        return 0
    best = _best_names(sample, names)
    if rows[best].upper and _ends_merged_names(sample, best + 1):
        return rows[best + 1].number
    if sample.fits[best] and not _is_header_of_years(sample, best):
        raise _header_or_data(rows[best])
    return rows[best].number


def _candidates(rows: Sequence[Row], missing: frozenset[str]) -> Sequence[Row]:
    """The rows that may be the header or data: no upper halves of names, and only the last comments."""
    if not any(row.upper or row.comment for row in rows):
        return rows
    data = [row for row in rows if not row.comment] or rows
    above = [row for row in rows if row.number < data[0].number]
    # Keep the last comment above the data if it is as wide as they are; two, if it is units: "# (m) (kg)".
    names = list(takewhile(lambda row: len(row.cells) == len(data[-1].cells), reversed(above)))
    names = names[:2] if names and is_units(names[0]) and not names[0].upper else names[:1]
    sample = RowSample([*reversed(names), *data], missing)
    return [
        row
        for at, row in enumerate(sample.rows)
        if not (row.comment and sample.fits[at] > sample.misfits[at])
        and not (row.upper and at + 1 < len(sample.rows) and sample.misfits[at + 1] > sample.fits[at + 1])
    ]


def _ends_merged_names(sample: RowSample, at: int) -> bool:
    """Whether numbers under merged names are names too: years, or beside a name that is merged down."""
    upper, row = sample.rows[at - 1], sample.rows[at]
    numbers = _whole_numbers(row, np.flatnonzero(sample.looks[at] == Look.NUMBER))
    are_years = len(numbers) > 1 and YEARS[0] <= min(numbers) <= max(numbers) <= YEARS[1]
    return (are_years and not _has_years_below(sample, at)) or upper.cells[0] == row.cells[0] != ""


def _best_names(sample: RowSample, candidates: list[int]) -> int:
    """Of the rows of text above the data, the one with most names: not titles, group names or units."""
    rows = sample.rows

    width = int(sample.filled[sample.fits > sample.misfits].max(initial=1))

    def merit(at: int) -> tuple[bool, int, bool, bool, int]:
        # In order of weight: no values or JSON; most distinct names; no comment; no units; most misfits.
        names = set(rows[at].filled)
        return (
            not sample.fits[at] and not _is_json(rows[at]),
            min(len(names), width),
            not _is_comment(rows[at]),
            not is_units(rows[at]),
            sample.misfits[at],
        )

    most = max(map(merit, candidates))
    *others, last = [at for at in candidates if merit(at) == most]
    # The lowest of the best rows wins, unless the row right above it is as good and reads otherwise.
    upper, lower = rows[last - 1], rows[last]
    if last - 1 not in others or lower.after_gap or upper.cells == lower.cells:
        return last
    if sample.misfits[last] == 1 and Look.TEXT in sample.columns:  # a label and one stray text
        return last - 1
    if any(one == other != "" for one, other in zip(upper.cells, lower.cells, strict=False)) or _is_json(
        rows[last + 1]
    ):
        return last - 1  # a survey's export: short names, then the questions
    raise _two_headers(upper, lower)


def _is_header_of_years(sample: RowSample, at: int) -> bool:
    """Whether a row is years in order, over columns that hold no years. If it may be chance, we ask."""
    years = _years(sample, at)
    if not years or at + 1 == len(sample.rows):
        return False
    # "land,2019,2020" over 1.5 and 10 is a header. Over more years, or as one bare year, it may be data.
    alike, several = _has_years_below(sample, at), len(set(years)) > 1
    if alike and not several:
        return False
    if alike or not (several or sample.misfits[at]):
        raise _header_or_data(sample.rows[at])
    return True


def _years(sample: RowSample, at: int) -> list[int]:
    """The row's numbers, if they are years in order."""
    numbers = _whole_numbers(sample.rows[at], np.flatnonzero(sample.looks[at] == Look.NUMBER))
    steps = (
        np.diff(numbers) if all(YEARS[0] <= number <= YEARS[1] for number in numbers) else np.array([np.inf])
    )
    in_order = np.all(steps >= 0) or np.all(steps <= 0)
    return numbers if in_order and np.all(np.abs(steps) <= LONGEST_YEAR_STEP) else []


def _has_years_below(sample: RowSample, at: int) -> bool:
    columns = np.flatnonzero(sample.looks[at] == Look.NUMBER)[:20]
    below = np.concatenate([sample.numbers(slice(at + 1, at + 50), column) for column in columns])
    # A fifth of the numbers below are within three centuries of being years.
    return bool(5 * np.sum((YEARS[0] - 300 < below) & (below < YEARS[1] + 300)) > len(below))


def _refuse_doubtful_first_row(sample: RowSample, at: int) -> None:
    """Ask about a first row of data that may be a header: text over numbers, or 0, 1, 2 over fractions."""
    row = sample.rows[at]
    columns = np.flatnonzero(sample.looks[at] == Look.NUMBER)
    counts_up = len(columns) > 1 and _whole_numbers(row, columns) in (
        list(range(len(columns))),
        list(range(1, len(columns) + 1)),
    )
    if sample.misfits[at] or (
        counts_up
        and all((sample.numbers(slice(at + 1, at + 50), column) % 1 > 0).any() for column in columns[-2:])
    ):
        raise _header_or_data(row)


def _whole_numbers(row: Row, columns: Ints) -> list[int]:
    """The row's cells in these columns as integers. Empty unless all of them are digits alone."""
    texts = [spelled(row.cells[column]) for column in columns]
    return list(map(int, texts)) if all(text.isdecimal() for text in texts) else []


def _is_comment(row: Row) -> bool:
    return row.comment or spelled(row.cells[0]).partition(" ")[0] == "#"


def _is_json(row: Row) -> bool:
    return all(spelled(cell).startswith("{") for cell in row.filled)


def is_units(row: Row) -> bool:
    """Whether most of the row's filled cells are units, such as "(m)", "kg" or "km/h"."""
    return 2 * sum(bool(_UNIT.fullmatch(spelled(cell))) for cell in row.filled) > len(row.filled)


def _two_headers(upper: Row, lower: Row) -> AmbiguousFile:
    cause = f"Both {upper.named} and {lower.named} could name the columns"
    return choose_header(cause, upper.number, lower.number)


def _header_or_data(row: Row) -> AmbiguousFile:
    return choose_header(f"It is not clear whether {row.named} is the header or data", row.number, 0)


def choose_header(cause: str, *choices: int) -> AmbiguousFile:
    shown = " or ".join(str(choice or "0 (none)") for choice in choices)
    return AmbiguousFile(f"{cause}. Choose the header row: {shown}.", "header_row", choices)


def header_names(header: Row | None, width: int) -> list[str]:
    """Each column's name as the file has it, on one line; empty if there is no header."""
    if header is None:
        return [""] * width
    return [" ".join(name.split()) for name in cleaned(list(map(spelled, header.cells)))]


def column_names(header: Row | None, blocks: Sequence[Block]) -> dict[int, str]:
    """A distinct name for each position, as "x", "x (2)" or "column 3". Wholly empty columns are left out."""
    given = header_names(header, len(blocks[0].columns))
    kept = [at for at, name in enumerate(given) if name or _has_cells(blocks, at)]
    taken, names = set(given), {}
    copies: Counter[str] = Counter()
    for count, at in enumerate(kept, 1):
        name = stem = given[at] or f"column {count}"
        is_first = given[at] and not copies[stem]
        copies[stem] = copies[stem] or 1
        while not is_first and name in taken:
            copies[stem] += 1
            name = f"{stem} ({copies[stem]})"
        taken.add(name)
        names[at] = name
    return names


def _has_cells(blocks: Sequence[Block], at: int) -> bool:
    pieces = (block.columns[at] for block in blocks)
    return any(any(cells.texts) or not np.isnan(cells.numbers).all() for cells in pieces)
