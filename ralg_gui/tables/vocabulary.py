"""What a column's name says of its contents: `is_named("Order date", DATE)` is true.

The reader uses it to tell dates from numbers, and the model to find the response, the Time, the Group and the
columns that only identify rows.
"""

import functools
import re

_WORD = re.compile(r"[^\W\d_]+|\d+|[#№]")
_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])")
_UNIT = re.compile(r"(?<=.)[(\[].*")
_SHORT_UNIT = re.compile(r"[(\[][^\W\d]{1,3}[)\]]")

# Each pattern is for a whole name, as `words` spells it.
DATE = re.compile(r"(.* )?(date|datum|fecha|дата)( .*)?")
BIRTH = re.compile(r"(.* )?(born|birth\w*|dob|geburts\w*|рождения|народження)( .*)?")
YEAR = re.compile(
    r"(?!birth|model|buil|constr|per )(\w+ )?(f?year|yr)|fy|yyyy|jahr|ann[ée]e|año|anno|rok|год|рік"
)
PERIOD = re.compile(
    r"(t|time|times|timestamp|period|time ?(period|point|step)|wave|round|visit|quarter|qtr|month|mo|mm"
    r"|week|wk|day|dd|doy|hour|hr|hh|minute|second|year ?month|zeit|monat|woche|tag|mois|jour|mes|día"
    r"|время|час|период|період|квартал|месяц|місяць|неделя|тиждень|день)( (no|nr|num|number|index|id))?"
)
PART_OF_YEAR = re.compile(
    r"quarter|qtr|month|mo|mm|week|wk|day|dd|doy|hour|hr|hh|monat|mois|mes|месяц|місяць|квартал"
)
SEASON = re.compile(r"seas|season|weekday|day of (the )?(week|month|year)|time of day|half|semester|term")
CLOCK = re.compile(r".* at|clock|time of day|(start|end|arrival|departure|local)( time)?|uhrzeit")
RESPONSE = re.compile(r"(y|outcome|target|response|dependent|відгук|отклик)( (var|variable|value))?")

_MEMBER = (  # whole numbers under such a name number its members
    "subject|subj|patient|participant|respondent|student|pupil|employee|customer|client|user|firm|company"
    "|store|shop|hospital|site|station|batch|country|county|region|district|animal|chick|rat|mouse|cluster"
)
_ENTITY = (  # these may also name a size or a count
    f"{_MEMBER}|person|household|school|plot|lot|item|product|order|invoice|account|ticket|tag|serial"
    "|sample|case|record|row|state|unit|tree|group"
)
ENTITY = re.compile(_ENTITY)
IDENTIFIER = re.compile(
    rf"(.* )?(u|uu|gu)?id( \d+)?|id( .*|no|nr|num|code)|identifier|{_MEMBER}"
    rf"|({_ENTITY}) ?(id|no|nr|num|number|key|#)"
    r"|(?!.* of code)(.* )?(code|zip|zipcode|postcode|plz|fips|phone|telephone|ssn|isbn|sku|код)"
    r"|unnamed \d+( \d+)?|row ?names?|geoid|[fo]id|objectid|level 0|\w+ (no|nr)"
)
# These may also name a measurement, such as a price index or nitric oxide, which seldom has distinct values.
ROW_NUMBER = re.compile(
    r"[#№]|№ п п|номер|(s |sl |sr )?(no|nr)|index|idx|row|obs|observation|case|record|serial|key|seqn?"
    r"|\w{3,}no|[ps]id|\w{2,}(?<![abo])(?<!ac|al|ol|ip|ap|lu|qu|um|ov|gr|br)id"  # hhid, but not paid or acid
)
# For a cell, not a name.
PART_OF_TIME = re.compile(
    r"\d\d?:\d\d.*|[QHS]\d|M\d\d?|spring|summer|autumn|fall|winter|[ap]m", re.IGNORECASE
)


@functools.lru_cache(2**15)
def words(name: str) -> str:
    """A name as lower-case words: "PatientID", "patient_id" and "Patient id (old)" are all "patient id"."""
    return " ".join(_WORD.findall(_CAMEL_CASE.sub(" ", _UNIT.sub("", name)))).lower()


def gives_unit(name: str) -> bool:
    """Whether the name has a unit, which makes it a measurement: "ID (mm)" is an inner diameter."""
    return _SHORT_UNIT.search(name) is not None


def is_named(name: str, *patterns: re.Pattern[str]) -> bool:
    spelled = words(name)
    return any(pattern.fullmatch(spelled) for pattern in patterns)
