"""Some rows of a file, by what their cells look like."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from ralg_gui.tables.cells import MISSING_VALUE, Look, Row, cleaned, looks_of, spelled
from ralg_gui.tables.limits import check_size
from ralg_gui.tables.numerals import read_numerals
from solvers.arrays import Floats, Ints

SAMPLE_ROWS = 400

_RULE = re.compile(r"[-=+:| ─━═┼_]*[-=─━═_]{3}[-=+:| ─━═┼_]*|:?-+:|:-+|```\w*")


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
