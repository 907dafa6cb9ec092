"""Where the table is in the first rows of a file: titles, the header, units, and then data.

`header` finds the header's row. Rows are judged by their `RowSample`: data has `fits`, which are numbers or
dates in columns of such, and names and units have `misfits`, which are other cells in those columns.
"""

from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from ralg_gui.tables.cells import Look, Row, looks_of, spelled
from ralg_gui.tables.errors import TableError
from ralg_gui.tables.header import choose_header, find_header_row, is_units
from ralg_gui.tables.options import ImportOptions
from ralg_gui.tables.sample import SAMPLE_ROWS, RowSample, filled_rows
from solvers.arrays import Ints


class Layout(NamedTuple):
    header: Row | None
    looks: Ints  # for each column, what most of its cells look like
    data: list[Row]  # the rest of the head
    skipped: list[Row]  # titles and units
    alone: bool = True  # false if another table follows, and so `data` is all there is

    @property
    def width(self) -> int:
        return len(self.looks)


def find_layout(head: Sequence[Row], options: ImportOptions, missing: frozenset[str]) -> Layout:
    rows = filled_rows(head)
    if not rows:
        raise TableError("There is no table to read: all cells are empty.")
    header_row = options.header_row
    if header_row is None:
        header_row = find_header_row(rows[:SAMPLE_ROWS], missing, dict(options.kinds))
    header = next((row for row in rows if row.number == header_row), None)
    if header_row and header is None:
        raise TableError(f"Row {header_row} is empty, so it cannot be the header. Choose another header row.")
    below = [row for row in rows if row.number > header_row and not row.comment]
    if not below:
        raise TableError(f"There are no rows of data below the header, row {header_row}.")

    sample = RowSample(below[:SAMPLE_ROWS], missing)
    start = _count_units(sample) if header else _count_titles(sample)
    stop = _second_table(sample, start, header)
    if stop is not None:
        if options.header_row is None:
            raise choose_header(
                f"A second table starts in {below[stop].named}", header_row, below[stop].number
            )
        sample = RowSample(below[:stop], missing)
    data = below[start:stop]
    header = header and _with_name_for_each_column(header, data, options.separator)
    above = [row for row in rows if row.number < header_row]
    # A name may be spread over several rows, as under merged cells. Join its parts from the bottom up.
    while header and above and _continues(above[-1], header, header_row):
        header_row = above[-1].number
        header = _with_upper_halves(header, above.pop())
    width = len(header.cells) if header else _usual_width(data)
    comments = [row for row in rows if row.comment and row.number > (header.number if header else 0)]
    skipped = sorted([*above, *below[:start], *comments], key=lambda row: row.number)
    return Layout(header, np.append(sample.columns, [0] * width)[:width], data, skipped, stop is None)


def _continues(upper: Row, header: Row, top: int) -> bool:
    """Whether `upper` holds the first halves of the header's names, which so far begin in row `top`."""
    return upper.upper and upper.number + 1 == top and upper.comment == header.comment


def _with_upper_halves(header: Row, upper: Row) -> Row:
    """The header with both halves joined: "Sales" over "2019" is "Sales 2019". Equal halves count once."""
    halves = zip_longest(
        map(spelled, upper.cells[: len(header.cells)]), map(spelled, header.cells), fillvalue=""
    )
    return header._replace(cells=[" ".join(dict.fromkeys(filter(None, each))) for each in halves])


def _count_units(sample: RowSample) -> int:
    """How many rows of units lie between the header and the data. A row with one stray text is data."""
    for at, row in enumerate(sample.rows):
        # The first row also counts if it has text over numbers and the second is units.
        over_units = sample.misfits[at] and any(map(is_units, sample.rows[at + 1 : 2]))
        if sample.fits[at] or not (is_units(row) or over_units or sample.misfits[at] > 1):
            return at
    return 0


def _count_titles(sample: RowSample) -> int:
    """How many rows of text lie above data that have no header."""
    first = int(np.argmax(sample.fits > 0))
    return next((at for at in range(first) if 2 * sample.filled[at] > sample.filled[first]), first)


def _second_table(sample: RowSample, start: int, header: Row | None) -> int | None:
    """The position of a second table's header: other names, between an empty row and more data. Or None."""
    gap = False
    for at in range(start + 1, len(sample.rows) - 1):
        row = sample.rows[at]
        # The gap carries over a title of one cell.
        gap = row.after_gap or (gap and sample.filled[at - 1] == 1 and not sample.fits[at - 1])
        # A label and one stray text are data.
        least = 1 if Look.TEXT not in sample.columns or (header and header.cells[0] == row.cells[0]) else 2
        has_names = sample.misfits[at] >= least and not sample.fits[at] and sample.filled[at] > 1
        over_data = (sample.looks[at + 1] == Look.NUMBER).any() and sample.filled[at + 1] > 1
        if gap and has_names and over_data and (header is None or row.cells != header.cells):
            return at
    return None


def _with_name_for_each_column(header: Row, data: Sequence[Row], separator: str | None) -> Row:
    """Mend a header with one name too few or too many.

    R and pandas write no name over the rows' names, and NIST writes "Data:" before the names.
    """
    width, cells = _usual_width(data), header.cells
    label, _, name = spelled(cells[0]).partition(": ")
    # The label is a cell of its own, as in "Data:  y  x", or has stuck to the first name, as in "Data: y  x".
    if len(cells) == width + 1 and label.endswith((":", "#")):
        return header._replace(cells=cells[1:])
    if separator == "spaces" and name and label.isalpha():
        return header._replace(cells=[name, *cells[1:]])
    rows = [row for row in data[:SAMPLE_ROWS] if len(row.cells) == width]
    # One name too few: the first column gets an empty one if it counts the rows or holds distinct texts.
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
