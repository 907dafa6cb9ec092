"""Texts grouped by shape: "8.70" and "6.35" are both "9.99".

A million cells have a few dozen shapes. So a pattern is matched once for each shape, and the
characters that it picks out are converted for all cells of that shape at once.
"""

import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from solvers.arrays import Floats, Ints

Characters = NDArray[np.uint32]  # a row of code points for each text

LONGEST_VALUE = 400  # a float written out in full; anything longer is text
_DIGITS_TO_NINES = bytes.maketrans(b"012345678", b"999999999")
_FULL_WIDTH = {chr(code): chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}
_PLAIN = _FULL_WIDTH | dict.fromkeys("−–‐‑‒", "-") | dict.fromkeys("’ʼ", "'")
_FANCY = re.compile(f"[{''.join(_PLAIN)}]")


class Fields(NamedTuple):
    """The parts of texts that have one shape."""

    match: re.Match[str]
    characters: Characters

    def shape(self, name: str) -> str:
        """The shape of the pattern's named group, such as "99". Empty if the texts lack that part."""
        return self.match.groupdict().get(name) or ""

    def number(self, name: str, default: int = 0) -> Ints:
        """The group's digits as a whole number for each text, or `default` if the texts lack that part."""
        if not self.shape(name):
            return np.full(len(self.characters), default)
        digits = self.characters[:, slice(*self.match.span(name))].astype(np.int64) - ord("0")
        return digits @ 10 ** np.arange(digits.shape[1])[::-1]

    def fraction(self, name: str) -> Floats:
        """The digits as they count after a decimal point."""
        return self.number(name) / 10 ** len(self.shape(name))


def distinct[Item: Hashable](items: Sequence[Item]) -> tuple[Ints, list[Item]]:
    """Each item's position among the distinct items, and those in the order in which they appear."""
    seen = dict.fromkeys(items)
    if len(seen) == len(items):
        return np.arange(len(items)), list(items)
    positions = dict(zip(seen, count()))
    return np.fromiter(map(positions.__getitem__, items), np.int64, len(items)), list(seen)


def by_shape[Form](
    texts: Sequence[str], form_of: Callable[[str], Form | None]
) -> Iterator[tuple[Form, Ints, Characters]]:
    """For each shape: its form, the positions of its texts, and their characters.

    The form is what `form_of` makes of the shape, such as a match, for `Fields(match, characters)`. A shape
    is skipped if it has no form or no digit, or is too long for a value.
    """
    if not texts:
        return
    joined = "\0".join(texts)  # cleaned texts hold no NUL
    if not joined.isascii():
        joined = _FANCY.sub(lambda match: _PLAIN[match[0]], joined)
    codes, shapes = distinct(joined.encode().translate(_DIGITS_TO_NINES).split(b"\0"))
    characters = np.frombuffer(joined.encode("utf-32-le"), np.uint32)
    starts = np.append(0, np.flatnonzero(characters == 0) + 1)
    # `order` lists the texts shape by shape, and `bounds` says where each shape's part of it begins.
    order = np.argsort(codes, kind="stable")
    bounds = np.append(0, np.cumsum(np.bincount(codes)))
    for code, shape in enumerate(map(bytes.decode, shapes)):
        if "9" in shape and len(shape) <= LONGEST_VALUE and (form := form_of(shape)) is not None:
            where = order[bounds[code] : bounds[code + 1]]
            yield form, where, characters[starts[where, None] + np.arange(len(shape))]
