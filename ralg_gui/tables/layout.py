"""Where the table is in the first rows of a file: titles, the header, units, and then data."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from ralg_gui.tables.cells import MISSING_VALUE, Look, Row, cleaned, looks_of, spelled
from ralg_gui.tables.errors import AmbiguousFile, TableError, quoted
from ralg_gui.tables.limits import check_size
from ralg_gui.tables.numerals import read_numerals
from ralg_gui.tables.options import ImportOptions
from solvers.arrays import Floats, Ints

SAMPLE_ROWS = 400
MOST_METADATA_ROWS = 30
YEARS = (1800, 2200)

_RULE = re.compile(r"[-=+:| ─━═┼_]*[-=─━═_]{3}[-=+:| ─━═┼_]*|:?-+:|:-+|```\w*")
_UNIT = re.compile(
    r"[(\[].*[)\]]|[-–%$€£₴]|[kcmµ]?[gmlsvaw]|°[cf]|h|min|usd|eur|uah|грн|units?|years?|\w+/\w+", re.I
)


class Layout(NamedTuple):
    header: Row | None
    looks: Ints  # for each column, what most of its cells look like
    data: list[Row]  # the rest of the head
    skipped: list[Row]  # titles and units
    alone: bool = True  # false if another table follows, and so `data` is all there is

    @property
    def width(self) -> int:
        return len(self.looks)


class Sample:
    """Rows, and how well each fits the columns that hold numbers or dates."""

    def __init__(self, rows: Sequence[Row], missing: frozenset[str], columns: Ints | None = None) -> None:
        self.rows = rows
        lengths = np.array([len(row.cells) for row in rows])
        width = int(lengths.max())
        check_size(len(rows), width)
        self.looks = np.zeros((len(rows), width), np.int8)
        self.looks[np.arange(width) < lengths[:, None]] = looks_of(
            [*chain(*(row.cells for row in rows))], missing
        )
        self.columns = self._usual_looks() if columns is None else np.append(columns, [0] * width)[:width]
        in_values = np.isin(self.columns, (Look.NUMBER, Look.DATE)) & (self.looks > Look.MISSING)
        self.fits = (in_values & (self.looks == self.columns)).sum(axis=1)
        self.misfits = in_values.sum(axis=1) - self.fits
        self.filled = (self.looks > Look.EMPTY).sum(axis=1)

    def _usual_looks(self) -> Ints:
        """Low rows count for more, since the top ones may be titles. Rows of one cell may be notes."""
        filled = (self.looks > Look.EMPTY).sum(axis=1)
        has_value = np.isin(self.looks, (Look.NUMBER, Look.DATE)).any(axis=1)
        weights = (
            np.where(has_value, 1.0, 0.01) * np.where(filled > 1, 1.0, 0.1) * np.arange(1, len(filled) + 1)
        )
        votes = np.array([weights @ (self.looks == look) for look in Look])
        votes[: Look.NUMBER] = 0
        return votes.argmax(axis=0)

    def numbers(self, rows: slice, column: int) -> Floats:
        cells = [spelled(row.cells[column]) for row in self.rows[rows] if column < len(row.cells)]
        return read_numerals(cleaned(cells)).preferring("point")


def filled_rows(rows: Iterable[Row]) -> list[Row]:
    """Without empty rows and ruled lines. A row under an empty one is marked so."""
    kept, gap = [], False
    for row in rows:
        first = next((cell for cell in row.cells if cell != ""), None)
        if first is None or first == "\x1a":  # the end of a DOS file
            gap = True
        elif not (_is_rule(first) and all(map(_is_rule, row.filled))):
            kept.append(row._replace(after_gap=True) if gap else row)
            gap = False
    return kept


def _is_rule(cell: str | float) -> bool:
    return isinstance(cell, str) and len(cell) < 1000 and _RULE.fullmatch(cell) is not None


def holds_table(head: Sequence[Row]) -> bool:
    """Whether some rows have numbers beside other cells, as a sheet of notes does not."""
    rows = filled_rows(head)[:SAMPLE_ROWS]
    if not rows:
        return False
    sample = Sample(rows, MISSING_VALUE)
    return Look.NUMBER in sample.columns and int(np.sum((sample.fits > 0) & (sample.filled > 1))) > 1


def find_layout(head: Sequence[Row], options: ImportOptions, missing: frozenset[str]) -> Layout:
    rows = filled_rows(head)
    if not rows:
        raise TableError("There is no table to read: all cells are empty.")
    header_row = options.header_row
    if header_row is None:
        header_row = _find_header_row(Sample(rows[:SAMPLE_ROWS], missing))
    header = next((row for row in rows if row.number == header_row), None)
    if header_row and header is None:
        raise TableError(f"Row {header_row} is empty, so it cannot be the header. Choose another header row.")
    below = [row for row in rows if row.number > header_row]
    if not below:
        raise TableError(f"There are no rows of data below the header, row {header_row}.")

    sample = Sample(below[:SAMPLE_ROWS], missing)
    start = _count_units(sample) if header else _count_titles(sample)
    stop = _second_table(sample, start, header)
    if stop is not None:
        if options.header_row is None:
            raise _choose_header(
                f"A second table starts in {_shown(below[stop])}", header_row, below[stop].number
            )
        sample = Sample(below[:stop], missing)
    data = below[start:stop]
    header = header and _with_name_for_each_column(header, data, options.separator)
    width = len(header.cells) if header else _usual_width(data)
    skipped = [row for row in rows if row.number < header_row] + below[:start]
    return Layout(header, np.append(sample.columns, [0] * width)[:width], data, skipped, stop is None)


def _find_header_row(sample: Sample) -> int:
    rows = sample.rows
    if not sample.fits.any():
        if len(rows) == 1:
            raise TableError(f"There are no rows of data below {_shown(rows[0])}.")
        raise TableError(
            f"This is not a table of numbers: no column from {_shown(rows[0])} down holds any. "
            "Check the separator, or save the table as CSV or xlsx."
        )
    usual = np.median(sample.filled[sample.fits > 0])
    wide = (2 * sample.filled > usual) | (sample.looks[:, 1:] == Look.TEXT).any(axis=1) & (usual <= 2)
    is_data = (sample.fits > sample.misfits) & (2 * sample.filled > usual)
    first = int(np.argmax(is_data if is_data.any() else sample.fits > 0))
    if (
        first
        and sample.misfits[first - 1] > 1
        and not (rows[first].after_gap or _is_comment(rows[first - 1]))
    ):
        wide[first - 1] = True  # too few names may mean that decimal commas were split
    names = [at for at in range(first) if sample.misfits[at] and wide[at]]
    if _is_header_of_years(sample, first, under_names=any(sample.filled[names] >= sample.filled[first])):
        return rows[first].number
    if not names:
        _refuse_doubtful_first_row(sample, first)
        return 0
    best = _best_names(sample, names)
    if sample.fits[best] and not _is_header_of_years(sample, best, under_names=False):
        raise _header_or_data(rows[best])
    return rows[best].number


def _best_names(sample: Sample, candidates: list[int]) -> int:
    """Of the rows of text above the data, the one with most names: not titles, group names or units."""
    rows = sample.rows

    width = int(sample.filled[sample.fits > sample.misfits].max(initial=1))

    def merit(at: int) -> tuple[bool, int, bool, bool, int]:
        names = set(rows[at].filled)
        return (
            not sample.fits[at],
            min(len(names), width),
            not _is_comment(rows[at]),
            not _is_units(rows[at]),
            sample.misfits[at],
        )

    most = max(map(merit, candidates))
    *others, last = [at for at in candidates if merit(at) == most]
    upper, lower = rows[last - 1], rows[last]
    if last - 1 not in others or lower.after_gap or upper.cells == lower.cells:
        return last
    if sample.misfits[last] == 1 and Look.TEXT in sample.columns:  # a label and one stray text
        return last - 1
    cause = f"Both {_shown(upper)} and {_shown(lower)} could name the columns"
    raise _choose_header(cause, upper.number, lower.number)


def _is_header_of_years(sample: Sample, at: int, under_names: bool) -> bool:
    """Whether the row's numbers are years in order, over columns that hold nothing like years."""
    columns = np.flatnonzero(sample.looks[at] == Look.NUMBER)
    years = _whole_numbers(sample.rows[at], columns)
    if (
        under_names
        or not years
        or at + 1 == len(sample.rows)
        or not YEARS[0] <= min(years) <= max(years) <= YEARS[1]
    ):
        return False
    if len({np.sign(right - left) for left, right in pairwise(years)} - {0}) > 1:
        return False
    below = [sample.numbers(slice(at + 1, at + 50), column) for column in columns[:20]]
    alike = [np.mean((YEARS[0] - 300 < each) & (each < YEARS[1] + 300)) > 0.2 for each in below if len(each)]
    if any(alike) and len(set(years)) > 1:
        raise _header_or_data(sample.rows[at])
    return not any(alike)


def _refuse_doubtful_first_row(sample: Sample, at: int) -> None:
    """Text over numbers, or 0, 1, 2 over fractions, may be a header."""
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
    texts = [spelled(row.cells[column]) for column in columns]
    return list(map(int, texts)) if all(text.isdecimal() for text in texts) else []


def _is_comment(row: Row) -> bool:
    return spelled(row.cells[0]).partition(" ")[0] == "#"


def _is_units(row: Row) -> bool:
    return 2 * sum(bool(_UNIT.fullmatch(spelled(cell))) for cell in row.filled) > len(row.filled)


def _count_units(sample: Sample) -> int:
    """The rows between the header and the data. One stray text in a row with a label is data."""
    for at, row in enumerate(sample.rows):
        if sample.fits[at] or not (_is_units(row) or sample.misfits[at] > 1):
            return at
    return 0


def _count_titles(sample: Sample) -> int:
    """The rows of text above data that have no header."""
    first = int(np.argmax(sample.fits > 0))
    return next((at for at in range(first) if 2 * sample.filled[at] > sample.filled[first]), first)


def _second_table(sample: Sample, start: int, header: Row | None) -> int | None:
    """Where other names stand between an empty row and more data."""
    gap = False
    for at in range(start + 1, len(sample.rows) - 1):
        row = sample.rows[at]
        gap = row.after_gap or (gap and sample.filled[at - 1] == 1 and not sample.fits[at - 1])
        has_names = sample.misfits[at] and not sample.fits[at] and sample.filled[at] > 1
        over_data = (sample.looks[at + 1] == Look.NUMBER).any() and sample.filled[at + 1] > 1
        if gap and has_names and over_data and (header is None or row.cells != header.cells):
            return at
    return None


def _with_name_for_each_column(header: Row, data: Sequence[Row], separator: str | None) -> Row:
    """R and pandas write no name over the rows' names; numpy writes # before the names."""
    width, cells = _usual_width(data), header.cells
    if len(cells) == width + 1 and cells[0] == "#":
        return header._replace(cells=cells[1:])
    rows = [row for row in data[:SAMPLE_ROWS] if len(row.cells) == width]
    if len(cells) == width - 1 and any(row.cells[-1] != "" for row in rows):
        firsts = [spelled(row.cells[0]) for row in rows]
        counting = firsts in ([str(at + start) for at in range(len(firsts))] for start in (0, 1))
        # The last cell must not be the fraction of a number whose decimal comma was taken for a separator.
        split_number = separator == "comma" and all(spelled(row.cells[-1]).isdecimal() for row in rows)
        if len(rows) > 2 and not split_number and (counting or _are_names(firsts)):
            return header._replace(cells=["", *cells])
    return header


def _are_names(texts: list[str]) -> bool:
    return len(set(texts)) == len(texts) and bool(np.all(looks_of(texts) == Look.TEXT))


def _usual_width(rows: Sequence[Row]) -> int:
    counts = np.bincount([len(row.cells) for row in rows[:SAMPLE_ROWS]])
    return int(np.flatnonzero(counts == counts.max())[-1])


def _shown(row: Row) -> str:
    return f"row {row.number} ({quoted(*row.cells[:30])})"


def _header_or_data(row: Row) -> AmbiguousFile:
    return _choose_header(f"It is not clear whether {_shown(row)} is the header or data", row.number, 0)


def _choose_header(cause: str, *choices: int) -> AmbiguousFile:
    shown = " or ".join(str(choice or "0 (none)") for choice in choices)
    return AmbiguousFile(f"{cause}. Choose the header row: {shown}.", "header_row", choices)
