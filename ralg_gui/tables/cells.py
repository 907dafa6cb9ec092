"""Cells before they have a type, and the rows and blocks in which they arrive.

A `Row` is one line of a file. Many rows, turned on their side, are a `Block`, which has one `Cells` for each
column. Each distinct text is stored once, so that it is parsed once however many rows have it.
"""

import re
import unicodedata
from collections.abc import Sequence
from enum import IntEnum
from itertools import compress, product, repeat
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ralg_gui.tables.dates import read_dates
from ralg_gui.tables.durations import read_durations
from ralg_gui.tables.errors import quoted
from ralg_gui.tables.numerals import read_numerals
from ralg_gui.tables.shapes import distinct
from ralg_gui.tables.sheet_markup import UNSAVED
from solvers.arrays import Floats, Ints

Cell = str | float  # only a workbook or pandas delivers floats

MANY_COLUMNS = 200  # from here on, the time spent on each column outweighs that on its cells

# In lower case. The first are missing anywhere; the rest could be the name of a category.
MISSING = frozenset(
    {"", ".", "..", "...", "…", "-", "--", "---", "–", "—", "−", "?"}
    | {"na", "n/a", "n.a.", "nan", "nat", "null", "<na>", r"\n", "н/д", "k.a."}
    | {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"}
    | {"#н/д", "#дел/0!", "#знач!", "#nv", "#wert!"}
)
# In a column of numbers or dates, these are missing too.
MISSING_VALUE = (
    MISSING
    | {"none", "nil", "missing", "unknown", "nd", "n.d.", "-nan", ":", "*"}
    # Eurostat's colon may carry flags.
    | {":" + "".join(flags) for flags in product(("", " "), "bcdefimnprsuz@|", ("", *"cdemnpuz"))}
)

_OUT_OF_RANGE = re.compile(rf"[-+−]?(inf|infinity|∞)|[<>≤≥]=? ?-?[\d.,]+|{UNSAVED}")
# A terminal's colour codes, control characters, soft hyphens and marks of no width.
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\0\x1a\u00ad\u200b\u200e\u200f\ufeff\ud800-\udfff]")
_ODD_SPACES = re.compile(r"[\u00a0\u2000-\u200a\u202f\u3000]")
_NO_ROWS = np.zeros(0, np.int64)


class Look(IntEnum):
    """What a cell looks like."""

    EMPTY = 0
    MISSING = 1
    NUMBER = 2  # also 1:05:00, <0.05 and inf, which stand where numbers do
    DATE = 3
    TEXT = 4


class Row(NamedTuple):
    number: int  # in the file
    cells: Sequence[Cell]
    after_gap: bool = False  # whether an empty row is above it
    comment: bool = False  # whether it began with a #, which is not among its cells
    upper: bool = False  # whether it holds the first halves of names, which the next row ends

    @property
    def filled(self) -> list[Cell]:
        return [cell for cell in self.cells if cell != ""]

    @property
    def named(self) -> str:
        """The row as a message names it: its number and its first cells."""
        return f"row {self.number} ({quoted(*self.cells[:30])})"


class Cells(NamedTuple):
    """A stretch of one column. Row `rows[i]` holds `texts[codes[i]]`; the others hold `numbers`."""

    numbers: Floats  # NaN in the rows that hold text or nothing
    rows: Ints = _NO_ROWS
    codes: Ints = _NO_ROWS
    texts: Sequence[str] = ()

    @classmethod
    def of(cls, cells: Sequence[Any]) -> Cells:
        types = set(map(type, cells))
        if str not in types:
            return cls(np.array(cells, float))
        numbers, rows = np.full(len(cells), np.nan), np.arange(len(cells))
        if len(types) > 1:
            is_text = list(map(isinstance, cells, repeat(str)))
            numbers[np.logical_not(is_text)] = [cell for cell in cells if not isinstance(cell, str)]
            rows, cells = rows[is_text], list(compress(cells, is_text))
        codes, texts = distinct(cells)
        return cls(numbers, rows, codes, cleaned(texts))

    def spread(self, values: Floats) -> Floats:
        """A value for each row, given one for each text."""
        if not self.texts:
            return self.numbers
        spread = self.numbers.copy()
        spread[self.rows] = values[self.codes]
        return spread

    def where(self, kept: NDArray[np.bool_]) -> Cells:
        """Only the rows that are `kept`, renumbered, and only the texts that those rows use."""
        stays = kept[self.rows]
        used, codes = np.unique(self.codes[stays], return_inverse=True)
        rows = (np.cumsum(kept) - 1)[self.rows[stays]]
        return Cells(self.numbers[kept], rows, codes, [self.texts[code] for code in used.tolist()])

    def as_text(self) -> Cells:
        """The same cells, with their numbers spelled out."""
        rows = np.flatnonzero(~np.isnan(self.numbers))
        if len(rows) == 0:
            return self
        numbers, codes = np.unique(self.numbers[rows], return_inverse=True)
        return Cells(
            np.full(len(self.numbers), np.nan),
            np.append(self.rows, rows),
            np.append(self.codes, codes + len(self.texts)),
            [*self.texts, *map(spelled, numbers.tolist())],
        )


class Block(NamedTuple):
    """Rows that follow one another, by column."""

    row_numbers: Ints
    columns: Sequence[Cells]
    short: Sequence[int] = ()  # the numbers of the rows that end before the last column

    @property
    def is_full_of_numbers(self) -> bool:
        return not any(np.isnan(cells.numbers).any() for cells in self.columns)

    def without(self, rows: Sequence[int] | Ints) -> Block:
        if len(rows) == 0:
            return self
        kept = np.ones(len(self.row_numbers), bool)
        kept[np.asarray(rows)] = False
        return Block(self.row_numbers[kept], [cells.where(kept) for cells in self.columns], self.short)


def spelled(cell: Cell) -> str:
    """The cell as text: 2.0 is "2"."""
    return cell if isinstance(cell, str) else repr(cell).removesuffix(".0")


def cleaned(texts: Sequence[str]) -> list[str]:
    """Without the differences that nobody can see: outer and odd spaces, and accents stored apart."""
    joined = "".join(texts)
    if not joined.isprintable():
        texts = [_ODD_SPACES.sub(" ", _INVISIBLE.sub("", text)) for text in texts]
    if not unicodedata.is_normalized("NFC", joined):
        texts = [unicodedata.normalize("NFC", text) for text in texts]
    return list(map(str.strip, texts))


def among(texts: Sequence[str], spellings: frozenset[str]) -> NDArray[np.bool_]:
    """Which texts, in lower case, are among the spellings."""
    return np.fromiter(map(spellings.__contains__, map(str.lower, texts)), bool, len(texts))


def looks_of(cells: Sequence[Cell], missing: frozenset[str] = MISSING_VALUE) -> Ints:
    """The `Look` of each cell."""
    stretch = Cells.of(cells)
    texts = stretch.texts
    looks = np.where(read_numerals(texts).readable, Look.NUMBER, Look.TEXT)
    rest = np.flatnonzero(looks == Look.TEXT)
    words = [texts[at] for at in rest.tolist()]
    # A text is a date if any order of day, month and year reads it. Each later line overrides the earlier.
    looks[rest[~np.isnan(list(read_dates(words).values())).all(axis=0)]] = Look.DATE
    looks[rest[~np.isnan(read_durations(words).seconds)]] = Look.NUMBER
    looks[rest[[bool(_OUT_OF_RANGE.fullmatch(word.lower())) for word in words]]] = Look.NUMBER
    looks[among(texts, missing)] = Look.MISSING
    looks[among(texts, frozenset([""]))] = Look.EMPTY
    by_cell = np.full(len(cells), int(Look.NUMBER))
    by_cell[stretch.rows] = looks[stretch.codes]
    return by_cell
