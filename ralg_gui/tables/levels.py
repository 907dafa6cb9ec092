"""Text cells to the levels of a category or a label column.

A category's cells are tidied unless the options forbid it: "north" joins the more frequent "North", and NA is
missing. A label names its row, and is kept as it is.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from ralg_gui.tables.cells import MISSING, Cells, among, cleaned
from ralg_gui.tables.errors import MAX_LEVELS, TableError, quoted
from ralg_gui.tables.numerals import read_numerals
from ralg_gui.tables.options import ImportOptions
from ralg_gui.tables.table import Column, Kind
from solvers.driver import Driver

MOST_LEVELS = 5000  # more distinct texts are labels, unless the user says otherwise

_CODE = re.compile(r"(?!YES|NO$|OK$)[A-Z]{2,5}")  # such as EU or ASIA, among which NA is a level
_PLAIN_NUMBER = re.compile(r"-?[0-9]{1,30}(\.[0-9]+)?")
_TELLING_CASE = re.compile(r"[a-z][A-Z]|[A-Z]{2}[a-z]|^(?i:(.)\1)$")  # meant, as in the genotypes AaBb and Bb


def repeats(pieces: Iterable[Cells]) -> bool:
    """Whether the texts are few enough to be categories: on average, each comes twice."""
    keys: set[str] = set()
    count = 0
    for cells in pieces:
        if len(cells.texts) > 2 * MOST_LEVELS or len(keys) > MOST_LEVELS:
            return False
        present = ~among(cells.texts, MISSING)
        keys.update(_key(text) for text, counts in zip(cells.texts, present, strict=True) if counts)
        count += int(np.count_nonzero(present[cells.codes]))
    return len(keys) < count and len(keys) <= min(max(count / 2, 2), MOST_LEVELS)


def missing_codes(options: ImportOptions) -> frozenset[str]:
    return frozenset(map(str.lower, cleaned(options.missing)))


def text_column(
    name: str, kind: Kind, pieces: Sequence[Cells], options: ImportOptions, driver: Driver
) -> tuple[Column, list[str]]:
    """A label or a category, with notes on whatever was not taken as written."""
    if kind is Kind.LABEL:
        return _label_column(name, pieces, missing_codes(options), driver), []
    counts: Counter[str] = Counter()
    for cells in pieces:
        driver.check()
        for text, count in zip(cells.texts, np.bincount(cells.codes).tolist(), strict=True):
            counts[text] += count
        if len(counts) > MAX_LEVELS:
            raise TableError(
                f"Column {quoted(name)} is over the limit of {MAX_LEVELS:,} categories. Make it a label."
            )
    codes = missing_codes(options) | {""}
    texts = [text for text, _ in counts.most_common() if text.lower() not in codes]
    usual, notes = dict(zip(texts, texts, strict=True)), []
    if options.levels != "exact":
        missing = _missing_words(texts)
        usual = _usual_spellings(
            [text for text in texts if text not in missing], options.levels == "caseless"
        )
        notes = _level_notes(name, usual, missing)
    levels = sorted_levels(set(usual.values()))
    position = {level: at for at, level in enumerate(levels)}
    values = [
        cells.spread(
            np.array([position[usual[text]] if text in usual else np.nan for text in cells.texts], float)
        )
        for cells in pieces
    ]
    return Column(name, Kind.CATEGORY, np.concatenate(values), levels), notes


def _label_column(name: str, pieces: Sequence[Cells], codes: frozenset[str], driver: Driver) -> Column:
    """Labels are kept as they are, and a text may be among the levels more than once."""
    levels: list[str] = []
    values = []
    for cells in pieces:
        driver.check()
        positions = np.arange(len(levels), len(levels) + len(cells.texts), dtype=float)
        if codes or "" in cells.texts:
            positions[among(cells.texts, codes | {""})] = np.nan
        values.append(cells.spread(positions))
        levels += cells.texts
    return Column(name, Kind.LABEL, np.concatenate(values), tuple(levels))


def _missing_words(texts: Sequence[str]) -> list[str]:
    """The texts that mean a missing value. NA or a dash is a level if it looks like the other levels."""
    words = [text for text in texts if text.lower() in MISSING]
    others = [text for text in texts if text.lower() not in MISSING]

    def is_level(word: str) -> bool:
        if word == "NA":  # North America, or Namibia
            return bool(others) and all(map(_CODE.fullmatch, others))
        # A dash is a level beside other signs, such as + and ±.
        if not word.strip("-–—−"):
            return any(not other.strip("+/-±") for other in others)
        return word.isalpha() and word.istitle()  # sodium, or someone called Nan

    return [word for word in words if not is_level(word)]


def _level_notes(name: str, usual: dict[str, str], missing: Sequence[str]) -> list[str]:
    merged = [f"{quoted(text)} as {quoted(level)}" for text, level in usual.items() if text != level]
    read = [*(f"{quoted(word)} as missing" for word in missing), *merged]
    notes = []
    if read:
        notes.append(
            f"In column {quoted(name)}, read {', '.join(read[:3])}{' and more' if len(read) > 3 else ''}. "
            "The import options can keep categories exactly as written."
        )
    if kept := [text for text in usual if text.lower() in MISSING]:
        notes.append(
            f"In column {quoted(name)}, {quoted(*kept)} is a level like the others, not a missing value."
        )
    return notes


def sorted_levels(levels: Iterable[str]) -> tuple[str, ...]:
    """Numbers by size, then the rest by the alphabet."""
    texts = sorted(sorted(levels), key=str.casefold)
    numerals = read_numerals(texts)
    sizes = np.where(numerals.worded, np.nan, numerals.preferring("point"))
    return tuple(texts[at] for at in np.argsort(sizes, kind="stable"))


def has_numeric_levels(column: Column) -> bool:
    """Whether it is a category of plain numbers."""
    return column.kind is Kind.CATEGORY and all(map(_PLAIN_NUMBER.fullmatch, column.levels))


def levels_meant(texts: Sequence[str], levels: Sequence[str]) -> list[str | None]:
    """The level that each text means: True for TRUE, and 2134 for 02134. None if missing; itself if new."""
    known = set(levels)
    # A text means a level if that level alone has the same key: its plain number, or else its `_key`.
    keys = [*map(_key, levels), *map(_key, texts)]
    numerals = read_numerals([*levels, *texts])
    numbers = np.where(numerals.codes == 0, numerals.values["point"], np.nan)
    keys = [
        key if np.isnan(number) else repr(number) for key, number in zip(keys, numbers.tolist(), strict=True)
    ]
    counts, level_of = Counter(keys[: len(levels)]), dict(zip(keys, levels, strict=False))

    def meant(text: str, key: str) -> str | None:
        if text in known:
            return text
        if counts[key] == 1:
            return level_of[key]
        return None if text.lower() in MISSING else text

    return list(map(meant, texts, keys[len(levels) :], strict=True))


def _usual_spellings(texts: Sequence[str], caseless: bool) -> dict[str, str]:
    """For each text, the first one that differs from it only by a slip: in case, width or a last period.

    Case is no slip where it tells levels apart: in codes as short as Aa, in a spelling such as AaBb or Bb,
    and where it is all that the column varies in.
    """
    spellings: defaultdict[str, list[str]] = defaultdict(list)
    for text in texts:
        spellings[_key(text)].append(text)
    are_codes = all(len(text) <= 2 for text in texts)
    usual: dict[str, str] = {}
    for alike in spellings.values():
        are_slips = caseless or (len(spellings) > 1 and not any(map(_TELLING_CASE.search, alike)))
        first: dict[str, str] = {}
        for text in alike:
            # Slips share one key, and so one spelling. Other texts join only if they are equal under NFKC.
            key = "" if are_slips and not are_codes else unicodedata.normalize("NFKC", text)
            usual[text] = first.setdefault(key, text)
    return usual


def _key(text: str) -> str:
    """Equal for texts that differ only in case, width, spaces or a last period."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().removesuffix(".").split())
