"""Numbers as people write them. Every spelling is correctly rounded, and the locale plays no part.

Each text is read under both decimal marks, since only its whole column can tell which one holds. The patterns
match a text's shape, in which every digit is a 9 (see `shapes`).
"""

import functools
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ralg_gui.tables.options import DECIMAL_MARKS
from ralg_gui.tables.shapes import Characters, by_shape
from ralg_gui.tables.units import CURRENCY, FLAG, WORD, Affix, affix_of
from solvers.arrays import Floats, Ints

# In turn: a spreadsheet's apostrophe; a sign or an accountant's bracket; a currency, perhaps garbled, and
# a sign after it; the digits and an exponent; a unit; a closing bracket or minus; a flag such as * or (p).
_NUMERAL = re.compile(
    rf"""'?(?P<open>\(?)(?P<sign>[-+]?)\ ?
    (?:(?P<before>{CURRENCY}|%|[^\0-\x7f№]{{1,3}}(?=9+[.,]99\b))\ *(?P<inner>[-+(]?)\ ?)?
    (?P<digits>[.,]?9(?:[9.,'\ ]*[9.,])?)(?P<exponent>[eE][-+]?9+)?
    (?:(?P<gap>\ ?)(?![†‡])(?P<after>{CURRENCY}|%|{WORD}))?(?P<close>[-)]?)(?:\ ?(?P<flag>{FLAG}))?""",
    re.VERBOSE,
)
_DIGITS = {  # thousands are grouped in threes, or in the Indian way: 12,34,567
    "point": re.compile(r"(?:9*|9{1,3}([, '])999(?:(?:\1)999)*|99?(?:,99)+,999)(?:\.9*)?"),
    "comma": re.compile(r"(?:9*|9{1,3}([. '])999(?:(?:\1)999)*)(?:,9*)?"),
}


class Numerals(NamedTuple):
    """What texts are worth under each decimal mark; NaN where they are no number."""

    values: dict[str, Floats]
    codes: Ints  # each text's position in `affixes`
    affixes: list[Affix]  # the first is none
    padded: NDArray[np.bool_]  # the texts, such as 007, that are digits with a leading zero

    def only(self, mark: str) -> NDArray[np.bool_]:
        """The texts that are numbers under this mark alone."""
        return ~np.isnan(self.values[mark]) & np.isnan(self.values[other_mark(mark)])

    def preferring(self, mark: str) -> Floats:
        """The values under this mark, or else under the other."""
        return np.where(np.isnan(self.values[mark]), self.values[other_mark(mark)], self.values[mark])

    @property
    def ambiguous(self) -> NDArray[np.bool_]:
        """The texts, such as 1,234, that are another number under each mark."""
        return np.abs(self.values["point"] - self.values["comma"]) > 0

    @property
    def worded(self) -> NDArray[np.bool_]:
        """The texts, such as "5 kg" and "4B", that could as well be names."""
        return np.array([affix.is_word for affix in self.affixes])[self.codes]

    @property
    def readable(self) -> NDArray[np.bool_]:
        return ~np.isnan(self.values["point"]) | ~np.isnan(self.values["comma"])


class _Form(NamedTuple):
    marks: tuple[str, ...]  # the decimal marks under which texts of this shape are numbers
    match: re.Match[str]
    negative: bool
    affix: Affix


def other_mark(mark: str) -> str:
    return "comma" if mark == "point" else "point"


def read_numerals(texts: Sequence[str]) -> Numerals:
    values = {mark: np.full(len(texts), np.nan) for mark in DECIMAL_MARKS}
    codes, padded = np.zeros(len(texts), np.int64), np.zeros(len(texts), bool)
    affixes = {Affix(): 0}
    for form, where, characters in by_shape(texts, _form_of):
        if form.marks:
            codes[where] = affixes.setdefault(form.affix, len(affixes))
        if characters.shape[1] > 1 and form.match.string.isdecimal():
            padded[where] = characters[:, 0] == ord("0")
        for mark in form.marks:
            values[mark][where] = _values(form, DECIMAL_MARKS[mark], characters)
    return Numerals(values, codes, list(affixes), padded)


@functools.lru_cache(4096)
def _form_of(shape: str) -> _Form | None:
    if (match := _NUMERAL.fullmatch(shape)) is None:
        return None
    part = match.groupdict("")
    affix = affix_of(part["before"], part["after"], part["flag"], spaced=bool(part["gap"]))
    # Together, the signs must be one plus, one minus, or the brackets of "(12)", which is −12.
    signs = part["open"] + part["sign"] + part["inner"] + part["close"]
    if affix is None or signs not in ("", "+", "-", "()") or (affix.unit == "%" and part["exponent"]):
        return None
    marks = tuple(mark for mark, pattern in _DIGITS.items() if pattern.fullmatch(part["digits"]))
    return _Form(marks, match, signs in ("-", "()"), affix)


def _values(form: _Form, mark: str, characters: Characters) -> Floats:
    """Convert all texts of one form: drop the grouping signs, make the mark a point, and parse them."""
    shape, (start, stop) = form.match.string, form.match.span("digits")
    kept = [at for at in range(start, stop) if shape[at] in ("9", mark)]
    spelled = characters[:, [*kept, *range(*form.match.span("exponent"))]].astype(np.uint8, order="C")
    spelled[spelled == ord(mark)] = ord(".")
    texts = spelled.view(f"S{spelled.shape[1]}")[:, 0]
    with np.errstate(over="ignore", under="ignore"):
        values = (np.strings.add(texts, b"e-2") if form.affix.unit == "%" else texts).astype(float)
    values[np.isinf(values)] = np.nan
    if len(kept) < stop - start:  # grouped, which 0,123 never is
        values[characters[:, start] == ord("0")] = np.nan
    return -values if form.negative else values
