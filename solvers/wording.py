"""Numbers and lists as they read in a sentence."""

import math
from collections.abc import Sequence

_RAISED = str.maketrans("0123456789.", "⁰¹²³⁴⁵⁶⁷⁸⁹˙")


def number(value: float, digits: int = 6) -> str:
    """A number rounded for reading, with a true minus sign. Whole digits are never rounded away."""
    if math.isnan(value):
        return ""
    text = f"{value:.0f}" if 10**digits <= abs(value) < 1e12 else f"{value + 0.0:.{digits}g}"
    return text.replace("-", "−")


def superscript(exponent: float) -> str:
    """An exponent as it follows its base, which for 1 is nothing."""
    return "" if exponent == 1 else number(exponent, 4).translate(_RAISED)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def listed(items: Sequence[object], most: int = 6) -> str:
    """ "a, b and c", cut short after `most` items."""
    words = [str(item) for item in items[:most]]
    if len(items) > most:
        words.append(f"{len(items) - most:,} more")
    return " and ".join([", ".join(words[:-1]), words[-1]]) if len(words) > 1 else "".join(words)


def in_sentence(phrase: str) -> str:
    """Without its first capital."""
    return phrase[:1].lower() + phrase[1:]
