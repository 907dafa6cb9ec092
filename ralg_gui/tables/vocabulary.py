"""What a column's name says of its contents."""

import functools
import re

_WORD = re.compile(r"[^\W\d_]+|\d+|[#№]")
_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])")
_UNIT = re.compile(r"(?<=.)[(\[].*")

# Each pattern is for a whole name, as `words` spells it.
DATE = re.compile(r"(.* )?(date|datum|fecha|дата)( .*)?")
BIRTH = re.compile(r"(.* )?(born|birth\w*|dob|geburts\w*|рождения|народження)( .*)?")
YEAR = re.compile(r"((fiscal|calendar|survey|financial) )?(f?year|yr|fy|jahr|ann[ée]e|año|anno|rok|год|рік)")
PERIOD = re.compile(
    r"(t|time|times|timestamp|period|time ?(period|point|step)|wave|round|visit|quarter|qtr|month|mo|mm"
    r"|week|wk|day|dd|hour|hr|hh|minute|second|year ?month|zeit|monat|woche|tag|mois|jour|mes|día"
    r"|время|час|период|період|квартал|месяц|місяць|неделя|тиждень|день)( (no|nr|num|number|index|id))?"
)
PART_OF_YEAR = re.compile(
    r"quarter|qtr|month|mo|mm|week|wk|day|dd|hour|hr|hh|monat|mois|mes|месяц|місяць|квартал"
)
SEASON = re.compile(r"season|weekday|day of (the )?(week|month|year)|time of day|half|semester|term")
RESPONSE = re.compile(r"(y|outcome|target|response|dependent|відгук|отклик)( (var|variable|value))?")

_PERSON = "subject|subj|patient|participant|respondent"
_ENTITY = (
    f"{_PERSON}|person|user|student|pupil|employee|customer|client|household|firm|company|store|shop|school"
    "|hospital|site|station|plot|batch|lot|item|product|order|invoice|account|serial|sample|case|record|row"
    "|country|state|county|region|district|unit|animal|chick|rat|mouse|tree|cluster|group"
)
ENTITY = re.compile(_ENTITY)
IDENTIFIER = re.compile(
    rf"(.* )?[upg]?u?id( \d+)?|id .*|identifier|{_PERSON}|({_ENTITY}) ?(id|no|nr|num|number|key|#)"
    r"|(?!.* of code)(.* )?(code|zip|zipcode|postcode|plz|fips|phone|telephone|ssn|isbn|sku|код)"
    r"|unnamed \d+( \d+)?|row ?names?"
)
# These may also name a measurement, such as a price index or nitric oxide.
ROW_NUMBER = re.compile(
    r"[#№]|№ п п|номер|(s |sl |sr )?(no|nr)|index|idx|row|obs|observation|case|record|serial|key"
)

# For a cell, not a name.
PART_OF_TIME = re.compile(
    r"\d\d?:\d\d.*|[QHS]\d|M\d\d?|spring|summer|autumn|fall|winter|[ap]m"
    r"|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(|uary|ruary|ch|il|e|y|ust|t?ember|ober|t)\.?",
    re.IGNORECASE,
)


@functools.lru_cache(2**15)
def words(name: str) -> str:
    """ "PatientID", "patient_id" and "Patient id (old)" are all "patient id"."""
    return " ".join(_WORD.findall(_CAMEL_CASE.sub(" ", _UNIT.sub("", name)))).lower()


def is_named(name: str, *patterns: re.Pattern[str]) -> bool:
    spelled = words(name)
    return any(pattern.fullmatch(spelled) for pattern in patterns)
