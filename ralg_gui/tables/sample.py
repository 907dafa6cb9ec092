"""Tells rows of data from titles, names and notes, by comparing each cell with the rest of its column.

Under a column of numbers, 2.5 fits and "wage" does not. `header`, `layout` and `body` judge rows by this.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from ralg_gui.tables.cells import MISSING_VALUE, Cell, Look, Row, cleaned, looks_of, spelled
from ralg_gui.tables.errors import check_size
from ralg_gui.tables.numerals import Numerals, read_numerals
from solvers.arrays import Floats, Ints

SAMPLE_ROWS = 400

# A ruled line, as in Markdown or a console's table.
_RULE = re.compile(r"[-=+:| ─━═┼_]*[-=─━═_]{3}[-=+:| ─━═┼_]*|:?-+:|:-+|```\w*")


class RowSample:
    """Rows, and how well each fits the columns that hold numbers or dates.

    Attributes:
        looks: The `Look` of each cell, rows × columns.
        columns: The usual `Look` of each column, unless it is given.
        fits: For each row, how many of its cells are numbers or dates in a column of such.
        misfits: How many of its other cells stand in those columns, without empty and missing ones.
        filled: How many of its cells are not empty.

    `has_names` says that the rows may include the header, where "5 mg" can be a name and not a number.
    """

    def __init__(
        self,
        rows: Sequence[Row],
        missing: frozenset[str],
        columns: Ints | None = None,
        *,
        has_names: bool = False,
    ) -> None:
        self.rows = rows
        lengths = np.array([len(row.cells) for row in rows])
        width = int(lengths.max())
        check_size(len(rows), width)
        self.looks = np.zeros((len(rows), width), np.int8)
        self.looks[np.arange(width) < lengths[:, None]] = looks_of(
            [*chain(*(row.cells for row in rows))], missing
        )
        self._tell_notes_from_quantities()
        if has_names:
            self._tell_names_from_quantities()
        self.columns = self._usual_looks() if columns is None else np.append(columns, [0] * width)[:width]
        in_values = np.isin(self.columns, (Look.NUMBER, Look.DATE)) & (self.looks > Look.MISSING)
        self.fits = (in_values & (self.looks == self.columns)).sum(axis=1)
        self.misfits = in_values.sum(axis=1) - self.fits
        self.filled = (self.looks > Look.EMPTY).sum(axis=1)

    def _tell_notes_from_quantities(self) -> None:
        """Take a number with a word for text if it is alone in its row, as "3 rows" or "2016 results" is."""
        filled = (self.looks > Look.EMPTY).sum(axis=1)
        if filled.max() > 1 and len(lone := np.flatnonzero(filled == 1)):
            columns = (self.looks[lone] > Look.EMPTY).argmax(axis=1)
            worded = self._numerals(
                [self.rows[at].cells[each] for at, each in zip(lone.tolist(), columns, strict=True)]
            ).worded
            self.looks[lone[worded], columns[worded]] = Look.TEXT

    def _tell_names_from_quantities(self) -> None:
        """Take "5 kg" at the top of a column for text, and so for its name, unless more like it follow."""
        # Skip titles: the top row is the first with two filled cells, or with one if there is one column.
        wide = np.flatnonzero((self.looks > Look.EMPTY).sum(axis=1) >= min(self.looks.shape[1], 2))
        if len(wide) == 0:
            return
        top = int(wide[0])
        for column in np.flatnonzero(self._numerals(self.rows[top].cells).worded).tolist():
            below = [row.cells[column] for row in self.rows[top + 1 :] if column < len(row.cells)]
            if not self._numerals(below).worded.any():
                self.looks[top, column] = Look.TEXT

    def _usual_looks(self) -> Ints:
        """Each column's usual `Look`, by a weighted vote of its cells. Empty and missing ones do not vote."""
        filled = (self.looks > Look.EMPTY).sum(axis=1)
        has_value = np.isin(self.looks, (Look.NUMBER, Look.DATE)).any(axis=1)
        # A row with no number or date is likely prose, and counts a hundredth, so that a long preamble cannot
        # outvote a short table. A lone cell may be a note, and counts a tenth. Lower rows count for more,
        # because titles are at the top.
        weights = (
            np.where(has_value, 1.0, 0.01) * np.where(filled > 1, 1.0, 0.1) * np.arange(1, len(filled) + 1)
        )
        votes = np.array([weights @ (self.looks == look) for look in Look])
        votes[: Look.NUMBER] = 0
        return votes.argmax(axis=0)

    def numbers(self, rows: slice, column: int) -> Floats:
        cells = [row.cells[column] for row in self.rows[rows] if column < len(row.cells)]
        return self._numerals(cells).preferring("point")

    @staticmethod
    def _numerals(cells: Sequence[Cell]) -> Numerals:
        return read_numerals(cleaned(list(map(spelled, cells))))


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
    sample = RowSample(rows, MISSING_VALUE)
    return Look.NUMBER in sample.columns and int(np.sum((sample.fits > 0) & (sample.filled > 1))) > 1
