"""Keeps a spreadsheet from computing text, where the format cannot say that it is text."""

import re

_FORMULA = re.compile(r"(?![+-][\d.]*(e[+-]?\d+)?$)\s*[=+@-]")  # but not a signed number


def guarded(text: str, space: str = " ") -> str:
    """Quotes do not stop =1+1 from being computed; a space before it does."""
    return space + text if _FORMULA.match(text) else text
