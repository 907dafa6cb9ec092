"""The rows below the header, gathered into blocks of columns, without the notes and totals that end them.

A row is judged by its `RowSample`: its `fits` are the numbers and dates that stand in columns of such, and
its `misfits` are the other cells in those columns. Data has fits; a note has misfits, or stands apart.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, zip_longest

import numpy as np

from ralg_gui.tables.cells import Block, Cells, Look, Row, spelled
from ralg_gui.tables.errors import TableError
from ralg_gui.tables.layout import Layout
from ralg_gui.tables.options import ImportOptions
from ralg_gui.tables.plan import Plan, with_plain_numbers
from ralg_gui.tables.sample import RowSample, filled_rows
from ralg_gui.tables.totals import STATISTIC, TOTAL

MOST_NOTES = 40  # rows at the end that may be notes

# How a note begins: "*", "©", "# text", "Source:" or a database's "(12 rows)". "#12" and "#N/A" are data.
_NOTE = re.compile(r"[*©]|#(?![\dA-ZА-Я])|[^\d:]{2,30}:( |$)|\(\d+ rows?( affected)?\)")


class Body:
    """Turns rows into blocks. The rows that are not data are kept in `skipped`, for the user to be told."""

    def __init__(self, layout: Layout, plan: Plan, missing: frozenset[str], options: ImportOptions) -> None:
        self._layout, self._plan, self._missing = layout, plan, missing
        self._aligned, self._keeps_totals = options.separator == "spaces", options.totals == "keep"
        self.skipped: list[Row] = []

    def blocks(self, rest: Iterable[list[Row] | Block]) -> Iterator[Block]:
        """All the data: the head's rows, and then the `rest` of the source. No block is empty."""
        held: list[Row] = []  # the last rows so far, which may turn out to be notes
        for part in chain([self._layout.data], rest):
            if isinstance(part, Block):
                yield from self._block(held)
                yield from [part] if len(part.row_numbers) else []
                held = []
            else:
                held += filled_rows(part)
                if len(held) > 2 * MOST_NOTES:
                    yield from self._block(held[:-MOST_NOTES])
                    held = held[-MOST_NOTES:]
        count = self._count_data(held)
        yield from self._block(held[:count])
        self.skipped += held[count:]

    def _block(self, rows: list[Row]) -> Iterator[Block]:
        """Yield the rows as one block, without comments and repeated headers. Nothing if no row is left."""
        width = self._layout.width
        data: list[Row] = []
        for row in rows:
            (self.skipped if self._is_interjected(row) else data).append(row)
        if not data:
            return
        self._refuse_shifted([row for row in data if len(row.cells) > width], len(data))
        short = [row.number for row in data if len(row.cells) != width and self._ends_early(row)]
        columns = list(zip_longest(*(row.cells for row in data), fillvalue=""))[:width]
        columns += [("",) * len(data)] * (width - len(columns))
        cells = with_plain_numbers(list(map(Cells.of, columns)), self._plan)
        yield Block(np.array([row.number for row in data], np.int64), cells, short)

    def _is_interjected(self, row: Row) -> bool:
        """A comment, or the header once more, as in files that were joined."""
        if row.comment:
            return True
        if len(row.cells) != self._layout.width:
            return spelled(row.cells[0]).startswith("#") and _NOTE.match(spelled(row.cells[0])) is not None
        return self._layout.header is not None and row.cells == self._layout.header.cells

    def _ends_early(self, row: Row) -> bool:
        """Whether a row of an odd length lacks its last cells. Refuses one whose cells may be misplaced."""
        width, header = self._layout.width, self._layout.header
        # A header that ends in a separator, as "x,y," does, has a last cell that names nothing.
        named = width - (header is not None and header.cells[-1] == "")
        if len(row.cells) > width and all(cell == "" for cell in row.cells[named:]):
            return False
        if len(row.cells) < width and not self._aligned:
            return len(row.cells) < named
        raise self._wrong_length(row)

    def _refuse_shifted(self, long: list[Row], count: int) -> None:
        """Refuse rare `long` rows with text under numbers: "Korea, Rep.,3," has a stray separator."""
        if (
            0 < len(long) < count / 2
            and (misfits := RowSample(long, self._missing, self._layout.looks).misfits).any()
        ):
            raise self._wrong_length(long[int(np.argmax(misfits > 0))])

    def _wrong_length(self, row: Row) -> TableError:
        width = self._layout.width
        usual = "the header has" if self._layout.header else "the other rows have"
        fix = "write NA in empty cells" if len(row.cells) < width else "quote the cells that hold a separator"
        return TableError(
            f"There are {len(row.cells)} cells in {row.named}, but {usual} {width}. "
            f"Check the separator and the header row, or {fix}."
        )

    def _count_data(self, rows: list[Row]) -> int:
        """How many of the last rows come before the notes and totals."""
        if not rows:
            return 0
        sample = RowSample(rows, self._missing, self._layout.looks)
        count = len(rows)
        while count > 1 and (self._is_summary(rows, count - 1) or self._is_note(sample, count - 1)):
            count -= 1
        return count

    def _is_summary(self, rows: Sequence[Row], at: int) -> bool:
        """Whether a row begins with a word like Total that no earlier row has, or with Max under one."""
        if self._keeps_totals:
            return False
        word = spelled(rows[at].filled[0])
        if STATISTIC.fullmatch(word):
            return at > 1 and self._is_summary(rows, at - 1)
        return bool(TOTAL.fullmatch(word)) and not any(word in other.cells for other in rows[:at])

    def _is_note(self, sample: RowSample, at: int) -> bool:
        """Whether a row is text that is set apart from the data, or shaped otherwise."""
        row, first = sample.rows[at], spelled(sample.rows[at].filled[0])
        looks = sample.looks[at][sample.looks[at] > Look.EMPTY].tolist()
        if looks[:1] != [Look.TEXT] and looks != [Look.MISSING, Look.TEXT]:  # as in ": not available"
            return False
        # It has another width, or only text lies between it and an empty row above.
        stands_out = len(row.cells) != self._layout.width or any(
            sample.rows[other].after_gap and not sample.fits[other:at].any() for other in range(at + 1)
        )
        fits, misfits = sample.fits[at], sample.misfits[at]
        # "Source: a survey, 2016" has a number, yet is a note, unless the data's own labels begin so.
        if _NOTE.match(first) and not _NOTE.match(spelled(sample.rows[0].filled[0])):
            return bool(stands_out or misfits or fits < sample.fits[0])
        # A row with values is a note only if it stands out, and has at least as many misfits as fits.
        if fits:
            return bool(stands_out and misfits >= fits)
        # A lone text is a note if it stands under numbers, or has too many words for a row's label.
        return bool(stands_out or (sample.filled[at] == 1 and (misfits or len(first.split()) > 3)))
