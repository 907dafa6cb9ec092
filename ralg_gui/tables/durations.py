"""Lengths of time, such as 1:05:03 or "1h 5m", to seconds.

The patterns match a text's shape, in which every digit is a 9 (see `shapes`).
"""

import functools
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ralg_gui.tables.shapes import Fields, by_shape
from ralg_gui.tables.table import SECONDS_PER_DAY
from solvers.arrays import Floats

_SECONDS = r"(?P<second>9{1,9})(?:[.,](?P<fraction>9{1,9}))?"
_PATTERNS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        # 12:30, 1:05:03.5 and "2 days, 1:05:03". After hours, (?=99:) demands two-digit minutes: not 1:5:03.
        r"(?P<sign>[-+]?)(?:(?P<day>9{1,6}) days?,? \+?)?(?:(?P<hour>9{1,6}):(?=99:))?(?P<minute>9{1,6}):"
        r"(?P<second>99)(?:[.,](?P<fraction>9{1,9}))?",
        # 1h 5m 3s, and ISO 8601's PT1H5M3S
        r"(?P<iso>PT?)?(?:(?P<day>9{1,6}) ?d(?:ays?)?[ T]?)?(?:(?P<hour>9{1,6}) ?h(?:ours?|rs?)? ?)?"
        rf"(?:(?P<minute>9{{1,6}}) ?m(?:ins?|inutes?)? ?)?(?:{_SECONDS} ?s(?:ecs?|econds?)?)?",
    )
]
_PARTS = {"day": SECONDS_PER_DAY, "hour": 3600, "minute": 60, "second": 1}


class Durations(NamedTuple):
    seconds: Floats  # NaN where a text is no duration
    short: NDArray[np.bool_]  # such as 12:30, here read as minutes and seconds
    certain: NDArray[np.bool_]  # those with only one meaning, unlike 12:30, or "5m", which may be metres


def read_durations(texts: Sequence[str]) -> Durations:
    read = Durations(np.full(len(texts), np.nan), *np.zeros((2, len(texts)), bool))
    for match, where, characters in by_shape(texts, _match):
        fields = Fields(match, characters)
        given = [part for part in _PARTS if fields.shape(part)]
        seconds = sum(_PARTS[part] * fields.number(part) for part in given) + fields.fraction("fraction")
        if fields.shape("sign") == "-":  # Python writes minus an hour as "-1 day, 23:00:00"
            # There the minus belongs to the days alone. They were added above, so they come off twice.
            seconds = seconds - 2 * SECONDS_PER_DAY * fields.number("day") if "day" in given else -seconds
        if has_colon := ":" in match.string:
            # 90:30 is ninety minutes and a half, but 1:90:30 and 12:75 are no durations.
            exists = (fields.number("second") < 60) & ((fields.number("minute") < 60) | ("hour" not in given))
            seconds = np.where(exists, seconds, np.nan)
        is_short = has_colon and len(given) == 2 and not fields.shape("fraction")
        is_iso = fields.shape("iso").upper() == "PT"
        read.seconds[where], read.short[where] = seconds, is_short & ~np.isnan(seconds)
        read.certain[where] = (is_iso or (len(given) > 1 and not is_short)) & ~np.isnan(seconds)
    return read


@functools.lru_cache(4096)
def _match(shape: str) -> re.Match[str] | None:
    return next(filter(None, (pattern.fullmatch(shape) for pattern in _PATTERNS)), None)
