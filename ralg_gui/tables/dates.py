"""Dates as people write them, to days since 1970-01-01. The locale and the time zone play no part.

The patterns match a text's shape, in which every digit is a 9 (see `shapes`). So `99?` is one or two digits.
"""

import functools
import re
from collections.abc import Sequence

import numpy as np

from ralg_gui.tables.options import DATE_ORDERS
from ralg_gui.tables.shapes import Fields, by_shape
from ralg_gui.tables.table import SECONDS_PER_DAY
from solvers.arrays import Floats, Ints

FIRST_TWO_DIGIT_YEAR = 1969  # as in POSIX: 69 is 1969, and 68 is 2068
SERIAL_OF_1970 = 25_569  # a spreadsheet's number for 1970-01-01

_MONTHS = (  # English, German, French, Spanish, Ukrainian and Russian; three letters or more of each will do
    "january januar janvier enero січень січня январь января",
    "february februar février febrero лютий лютого февраль февраля",
    "march märz mrz mars marzo березень березня марта",
    "april avril abril квітень квітня апрель апреля",
    "may mai mayo травень травня май мая",
    "june juni juin junio червень червня июнь июня",
    "july juli juillet julio липень липня июль июля",
    "august août agosto серпень серпня августа",
    "september septembre septiembre вересень вересня сентябрь сентября",
    "october oktober octobre octubre жовтень жовтня октябрь октября",
    "november novembre noviembre листопада ноябрь ноября",
    "december dezember décembre diciembre грудень грудня декабрь декабря",
)
_NAME = r"(?P<name>[^\W\d_]{3,})\.?"
_DAY, _YEAR = r"(?P<day>99?)(?:st|nd|rd|th)?", r"(?P<year>99|9999)"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_TIME = (
    r"(?:(?:T|,? +)(?P<hour>99?):(?P<minute>99)(?::(?P<second>99)(?:[.,](?P<fraction>9{1,9}))?)?"
    r"(?: ?(?P<half>[ap])\.?m\.?)?"
    r"(?: ?(?:Z|UTC|GMT))?(?: ?(?P<zone>[-+])(?P<zone_hour>99?)(?::?(?P<zone_minute>99))?)?"
    r"(?: (?-i:[A-Z]{3,5}))?)?"  # a name such as CST stands for several zones, so it shifts nothing
)
_PATTERNS = [
    re.compile(_WEEKDAY + date + _TIME, re.IGNORECASE)
    for date in (
        # In turn: 2024-01-31; 31/01/24; 31 Jan 2024; Jan 31, 2024; 2024 Jan 31; Jan 2024; 2024-01; 20240131;
        # a spreadsheet's 45322; 01/2024; 2024 Q1; Q1 2024.
        r"(?P<year>9999)(?P<gap>[-/.])(?P<month>99?)(?P=gap)(?P<day>99?)",
        r"(?P<first>99?)(?P<gap>[-/.]) ?(?P<middle>99?)(?P=gap) ?(?P<last>99|9999)",
        rf"{_DAY}(?:\. |[-/. ])?{_NAME},?[-/ ]?{_YEAR}(?: ?[рг]\.)?",
        rf"{_NAME}[-/ ]{_DAY}(?:, ?|[-/ ]){_YEAR}",
        rf"(?P<year>9999)[-/ ]{_NAME}(?:[-/ ]{_DAY})?",
        rf"{_NAME}[-/ ](?P<year>9999)",
        r"(?P<year>9999)[-/M](?P<month>99)",
        r"(?P<year>9999)(?P<month>99)(?P<day>99)?",  # these two are numbers, except in a column of dates
        r"(?P<serial>99999)(?:[.,](?P<part>9{1,15}))?",
        r"(?P<month>99?)[-/](?P<year>9999)",
        r"(?P<year>9999)[- ]?Q(?P<quarter>9)",
        r"Q(?P<quarter>9)[-/ ](?P<year>9999)",
    )
]
_FIELDS_BY_ORDER = {  # which of three bare numbers are the year, the month and the day
    "dmy": ("last", "middle", "first"),
    "mdy": ("last", "first", "middle"),
    "ymd": ("first", "middle", "last"),
}


def read_dates(texts: Sequence[str], first_year: int = FIRST_TWO_DIGIT_YEAR) -> dict[str, Floats]:
    """The dates under each order of day, month and year; NaN where a text is no date.

    All orders share one array if the order cannot matter.
    """
    groups = [(Fields(match, characters), where) for match, where, characters in by_shape(texts, _match)]
    if any(fields.shape("first") for fields, _ in groups):
        return {order: _in_order(order, groups, len(texts), first_year) for order in DATE_ORDERS}
    return dict.fromkeys(DATE_ORDERS, _in_order("ymd", groups, len(texts), first_year))


def _in_order(order: str, groups: list[tuple[Fields, Ints]], count: int, first_year: int) -> Floats:
    days = np.full(count, np.nan)
    for fields, where in groups:
        if fields.shape("serial"):
            days[where] = _serial(fields)
        elif not fields.shape("first") or order in _possible_orders(fields):
            parts = _FIELDS_BY_ORDER[order] if fields.shape("first") else ("year", "month", "day")
            days[where] = _days(fields, first_year, *parts) + _seconds(fields) / SECONDS_PER_DAY
    return days


@functools.lru_cache(4096)
def _match(shape: str) -> re.Match[str] | None:
    for pattern in _PATTERNS:
        match = pattern.fullmatch(shape)
        if match and ("name" not in pattern.groupindex or month_named(match["name"])):
            return match
    return None


def month_named(name: str) -> int | None:
    """The month, 1 to 12, with a name that begins so. None if there is none, or several, as for "jui"."""
    fits = [at for at, names in enumerate(_MONTHS, 1) if f" {name.lower()}" in f" {names}"]
    return fits[0] if len(fits) == 1 else None


def _possible_orders(fields: Fields) -> list[str]:
    orders = ["dmy"] if fields.shape("gap") == "." else ["dmy", "mdy"]  # nobody writes month.day.year
    # The year can be first only if both ends have two digits, as in 21/02/13.
    return [*orders, "ymd"] if fields.shape("first") == fields.shape("last") else orders


def _days(fields: Fields, first_year: int, year_field: str, month_field: str, day_field: str) -> Floats:
    """Days since 1970-01-01, from the fields with these names. NaN for a date such as 30 February."""
    year, day = fields.number(year_field), fields.number(day_field, 1)
    if len(fields.shape(year_field)) == 2:
        year = first_year + (year - first_year) % 100
    if fields.shape("quarter"):
        month = 3 * fields.number("quarter") - 2
    else:
        month = fields.number(month_field, month_named(fields.shape("name")) or 0)
    months = (12 * (year - 1970) + month - 1).astype("M8[M]")
    first, following = (
        each.astype("M8[D]").astype(np.int64) for each in (months, months + np.timedelta64(1, "M"))
    )
    exists = (year >= 1000) & (month >= 1) & (month <= 12) & (day >= 1) & (day <= following - first)
    return np.where(exists, first + day - 1, np.nan)


def _serial(fields: Fields) -> Floats:
    """A spreadsheet's count of days."""
    return fields.number("serial") - SERIAL_OF_1970 + fields.fraction("part")


def _seconds(fields: Fields) -> Floats:
    """The time since midnight, in UTC if the text gives an offset."""
    hour, minute, second = fields.number("hour"), fields.number("minute"), fields.number("second")
    exists = (hour <= (12 if fields.shape("half") else 24)) & (minute < 60) & (second <= 60)
    if fields.shape("half"):
        hour = hour % 12 + 12 * (fields.shape("half").lower() == "p")
    zone = 3600 * fields.number("zone_hour") + 60 * fields.number("zone_minute")
    seconds = 3600 * hour + 60 * minute + second + (zone if fields.shape("zone") == "-" else -zone)
    return np.where(exists, seconds + fields.fraction("fraction"), np.nan)
