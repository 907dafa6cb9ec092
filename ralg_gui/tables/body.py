"""The rows of data as blocks, without the notes and totals below them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, zip_longest

import numpy as np

from ralg_gui.tables.cells import Block, Cells, Look, Row, spelled
from ralg_gui.tables.errors import TableError, quoted
from ralg_gui.tables.layout import Layout, Sample, filled_rows

MOST_NOTES = 40

_TOTAL = re.compile(
    r"((grand |sub-?)?totals?|totale|totaal|sum|summe|suma|gesamt|insgesamt|razem|average|mean|median"
    r"|mittelwert|итого|всего|среднее|разом|[ув]сього|середнє|合计|合計)( ?\(.*\))?[:.]?",
    re.IGNORECASE,
)
_NOTE = re.compile(r"[*©]|#(?!\d|N/A)|[^\d:]{2,30}:( |$)|\(\d+ rows?( affected)?\)")


class Body:
    """Turns rows into blocks, and remembers what it skips."""

    def __init__(self, layout: Layout, missing: frozenset[str], aligned: bool) -> None:
        self._layout, self._missing, self._aligned = layout, missing, aligned
        self.skipped: list[Row] = []

    def blocks(self, rest: Iterable[list[Row] | Block]) -> Iterator[Block]:
        held: list[Row] = []  # the last rows so far, which may turn out to be notes
        for part in chain([self._layout.data], rest):
            if isinstance(part, Block):
                yield self._block(held)
                yield part
                held = []
            else:
                held += filled_rows(part)
                yield self._block(held[:-MOST_NOTES])
                held = held[-MOST_NOTES:]
        count = self._count_data(held)
        yield self._block(held[:count])
        self.skipped += held[count:]

    def _block(self, rows: list[Row]) -> Block:
        width, header = self._layout.width, self._layout.header
        if header is not None:  # joined files repeat it
            self.skipped += [row for row in rows if row.cells == header.cells]
            rows = [row for row in rows if row.cells != header.cells]
        short = []
        for row in rows:
            if len(row.cells) != width:
                if self._is_remark(row):
                    self.skipped.append(row)
                elif self._ends_early(row):
                    short.append(row.number)
        rows = [row for row in rows if len(row.cells) == width or not self._is_remark(row)]
        columns = list(zip_longest(*(row.cells for row in rows), fillvalue=""))[:width]
        columns += [("",) * len(rows)] * (width - len(columns))
        return Block(np.array([row.number for row in rows], np.int64), list(map(Cells.of, columns)), short)

    def _is_remark(self, row: Row) -> bool:
        return spelled(row.cells[0]).startswith("#") and _NOTE.match(spelled(row.cells[0])) is not None

    def _ends_early(self, row: Row) -> bool:
        """For a row of an odd length. Refuses one whose cells may be misplaced."""
        width, header = self._layout.width, self._layout.header
        named = width - (header is not None and header.cells[-1] == "")
        if len(row.cells) > width and all(cell == "" for cell in row.cells[named:]):
            return False
        if len(row.cells) < width and not self._aligned:
            return len(row.cells) < named
        raise TableError(
            f"Row {row.number} ({quoted(*row.cells[:30])}) has {len(row.cells)} cells, but the "
            f"{'header has' if header else 'other rows have'} {width}. Check the separator and the header row, "
            + (
                "or write NA in empty cells."
                if len(row.cells) < width
                else "or quote the cells that hold a separator."
            )
        )

    def _count_data(self, rows: list[Row]) -> int:
        """How many of the last rows come before the notes and totals."""
        if not rows:
            return 0
        sample = Sample(rows, self._missing, self._layout.looks)
        count = len(rows)
        while count > 1 and (
            self._is_total(rows[count - 1], rows[: count - 1]) or self._is_note(sample, count - 1)
        ):
            count -= 1
        return count

    def _is_total(self, row: Row, above: Sequence[Row]) -> bool:
        """A word such as Total, unless it is a category that other rows have too."""
        word = spelled(row.filled[0])
        return bool(_TOTAL.fullmatch(word)) and not any(word in other.cells for other in above)

    def _is_note(self, sample: Sample, at: int) -> bool:
        row, first = sample.rows[at], spelled(sample.rows[at].filled[0])
        if sample.looks[at][sample.looks[at] > Look.EMPTY][0] != Look.TEXT:
            return False
        if _NOTE.match(first) and not _NOTE.match(spelled(sample.rows[0].filled[0])):
            return (
                sample.fits[at] < sample.fits[0]
                or len(row.cells) != self._layout.width
                or row.after_gap
                or bool(sample.misfits[at])
            )
        set_apart = any(
            sample.rows[other].after_gap and not sample.fits[other:at].any() for other in range(at + 1)
        )
        irregular = len(row.cells) != self._layout.width
        if sample.fits[at]:
            return bool(sample.misfits[at] >= sample.fits[at] and (set_apart or irregular))
        is_sentence = sample.filled[at] == 1 and (sample.misfits[at] or len(first.split()) > 3)
        return bool(set_apart or irregular or is_sentence)
