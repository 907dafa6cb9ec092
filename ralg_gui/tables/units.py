"""The signs and words beside numbers: currencies, units, and flags such as p for provisional.

`numerals` builds its pattern from CURRENCY, WORD and FLAG, and gives each cell an `Affix`. `units_of` then
decides for a whole column. The patterns match shapes, in which every digit is a 9.
"""

import re
from collections import Counter
from typing import NamedTuple

from ralg_gui.tables.dates import month_named

# What £, € and ¥ become in a wrong code page. A file's numbers must not depend on our guess of it.
_GARBLED = {
    sign.encode(saved, "replace").decode(guessed, "replace")
    for sign in "£€¥"
    for saved in ("utf-8", "cp1252", "cp1251")
    for guessed in ("cp1252", "cp1251", "ascii")
}
CURRENCY = "|".join(
    [
        r"(?:US|[ACR])?\$|[€£¥¢₠-₿]|USD|EUR|GBP|CHF|UAH|PLN|RUB|JPY|CNY|INR|CAD|AUD|BRL|SEK|NOK|DKK",
        r"грн\.?|руб\.?|zł|Kč|kr\.?|Rs\.?",
        *map(re.escape, sorted(_GARBLED, key=lambda sign: (-len(sign), sign))),
    ]
)
# A unit of up to 14 letters, such as kg, km/h, sq ft or m2. A power or a fraction cannot begin one.
WORD = r"(?![²³¹¼-¾⅐-⅞])(?:sq\.?\ )?[A-Za-z/$\x80-\U0010ffff][A-Za-z/.^\x80-\U0010ffff]{0,13}(?:(?<=[m^])9)?"
FLAG = r"\*{1,3}|[†‡]|[(\[][A-Za-z]{1,2}[)\]]"

_CURRENCY = re.compile(CURRENCY)
_LETTER_FLAGS = re.compile(r"(?!in$|[np]s$)b?c?d?e?f?i?n?p?r?s?u?z?|[bdepu]{2}|[EPR]")  # Eurostat's
_NO_UNIT = re.compile(r"st|nd|rd|th|[ap]\.?m\.?", re.IGNORECASE)
# Units that multiply their number, such as %, k and bn.
_MULTIPLE = re.compile(rf"%|({CURRENCY})?([kKmMbB]|[mb]n|[mMbB]illion|thousand|тыс|тис|млн|млрд)")


class Affix(NamedTuple):
    """What stands beside a number. In "16.09 s" it is both a unit and a flag, until the column tells."""

    unit: str = ""
    flag: str = ""

    @property
    def is_word(self) -> bool:
        """Whether the text could as well be a name, as "5 kg" and "4B" could."""
        return bool(self.flag) or not (self.unit in ("", "%") or _CURRENCY.fullmatch(self.unit))


class Units(NamedTuple):
    """How a column is read."""

    usual: str
    accepted: set[Affix]  # numbers with any other are unreadable
    flags: list[str]


def affix_of(before: str, after: str, flag: str, spaced: bool) -> Affix | None:
    """None if the word is no unit, as in "1st" and "5 Jan"."""
    if _NO_UNIT.fullmatch(after) or (len(after) > 2 and month_named(after.removesuffix("."))):
        return None
    # The s of "16.09 s" may be seconds or a flag, so it is kept as both for `units_of` to decide.
    if after and not before and not flag and spaced and _LETTER_FLAGS.fullmatch(after):
        return Affix(after, after)
    return Affix(before + after, flag)


def unit_key(unit: str) -> str:
    """Equal for two spellings of one unit. Kg is kg and days is day, but MW is not mW, nor MB Mb."""
    unit = unit.removesuffix(".")
    if len(unit) == 2 and (unit[1] in "bBM" or unit[0] in "mM"):
        return unit.replace("L", "l")
    return unit.lower().removesuffix("s" if len(unit) > 2 else "")


def are_other_units(one: str, other: str) -> bool:
    """Whether two units surely differ: not if either is empty, or may be a garbled currency."""
    are_known = all(each and (each not in _GARBLED or each in "£€¥") for each in (one, other))
    return are_known and unit_key(one) != unit_key(other)


def units_of(counts: Counter[Affix]) -> Units:
    """A column's units, from how many numbers have each affix. Those in a second unit are unreadable."""
    counts = +counts  # without the zeros
    letters = {affix.unit for affix in counts}
    # Where no number is bare, s is seconds, d alone is days, and cr is a credit.
    may_be_units = (
        "" not in letters
        and len(letters) < 3
        and (letters == {"d"} or any(each[-1] in "sr" for each in letters))
    )
    letters_are_flags = not may_be_units and all(affix.unit in ("", affix.flag) for affix in counts)
    # Each unit takes its commonest spelling, which comes last here and so overwrites the others.
    spellings = {unit_key(affix.unit): affix.unit for affix, _ in reversed(counts.most_common())}
    unit_of = {affix: "" if letters_are_flags else spellings[unit_key(affix.unit)] for affix in counts}
    by_unit: Counter[str] = Counter()
    for affix, count in counts.items():
        by_unit[unit_of[affix]] += count
    usual = max(by_unit, key=by_unit.__getitem__, default="")
    if not usual:  # a spreadsheet may show the currency in its first row alone
        usual = next((unit for unit, _ in by_unit.most_common() if _CURRENCY.fullmatch(unit)), "")
    units = {usual} if _MULTIPLE.fullmatch(usual) else {usual, ""}  # 800 among 5k and 12k is not 800k
    accepted = {affix for affix in counts if unit_of[affix] in units}
    return Units(
        usual, accepted, sorted({each.flag for each in accepted if each.flag != unit_of[each]} - {""})
    )
