"""Text cells to the levels of a category or a label column."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from ralg_gui.tables.cells import MISSING, Cells, among
from ralg_gui.tables.errors import TableError, quoted
from ralg_gui.tables.limits import MAX_LEVELS
from ralg_gui.tables.numerals import read_numerals
from ralg_gui.tables.table import Column, Kind
from solvers.driver import Driver

MOST_LEVELS = 5000  # more distinct texts are labels, unless the user says otherwise

_CODE = re.compile(r"(?!YES|NO$)[A-Z]{2,5}")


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


def label_column(name: str, pieces: Sequence[Cells], codes: frozenset[str], driver: Driver) -> Column:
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


def category_column(
    name: str, pieces: Sequence[Cells], codes: frozenset[str], driver: Driver
) -> tuple[Column, list[str]]:
    """The column with sorted levels, and notes on the spellings that were taken for one."""
    counts: Counter[str] = Counter()
    for cells in pieces:
        driver.check()
        for text, count in zip(cells.texts, np.bincount(cells.codes).tolist(), strict=True):
            counts[text] += count
        if len(counts) > MAX_LEVELS:
            raise TableError(
                f"Column {quoted(name)} is over the limit of {MAX_LEVELS:,} categories. Make it a label."
            )
    texts = [
        text for text, _ in counts.most_common() if text.lower() not in MISSING and text.lower() not in codes
    ]
    notes = []
    if "NA" in counts and "na" not in codes and len(texts) > 1 and all(map(_CODE.fullmatch, texts)):
        texts.append("NA")  # North America, or Namibia
        notes.append(f"In column {quoted(name)}, “NA” is a code like the others, not a missing value.")
    usual = _usual_spellings(texts)
    if merged := [f"{quoted(text)} as {quoted(level)}" for text, level in usual.items() if text != level]:
        notes.append(
            f"In column {quoted(name)}, read {', '.join(merged[:3])}{' and more' * (len(merged) > 3)}."
        )
    levels = sorted_levels(set(usual.values()))
    position = {level: at for at, level in enumerate(levels)}
    values = [
        cells.spread(
            np.array([position[usual[text]] if text in usual else np.nan for text in cells.texts], float)
        )
        for cells in pieces
    ]
    return Column(name, Kind.CATEGORY, np.concatenate(values), levels), notes


def sorted_levels(levels: Iterable[str]) -> tuple[str, ...]:
    """Numbers by size, then the rest by the alphabet."""
    texts = sorted(sorted(levels), key=str.casefold)
    sizes = read_numerals(texts).preferring("point")
    return tuple(texts[at] for at in np.argsort(sizes, kind="stable"))


def level_like(text: str, levels: Sequence[str]) -> str:
    """The level that a typed text means; the text itself if it is new."""
    return text if text in levels else _usual_spellings([*levels, text])[text]


def _usual_spellings(texts: Sequence[str]) -> dict[str, str]:
    """Each text to the first that differs only in case, width or a last period. Aa and AA stay apart."""
    if all(len(text) <= 2 for text in texts):
        return {text: text for text in texts}
    first: dict[str, str] = {}
    return {text: first.setdefault(_key(text), text) for text in texts}


def _key(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().removesuffix(".").split())
