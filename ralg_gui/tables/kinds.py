"""Which kind a column is, judged by a sample of its cells."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from ralg_gui.tables import vocabulary
from ralg_gui.tables.cells import Cells, Look, looks_of, spelled
from ralg_gui.tables.dates import read_dates
from ralg_gui.tables.durations import Durations, read_durations
from ralg_gui.tables.errors import quoted
from ralg_gui.tables.levels import repeats
from ralg_gui.tables.numerals import Numerals, read_numerals
from ralg_gui.tables.sheet_markup import UNSAVED
from ralg_gui.tables.table import Kind
from ralg_gui.tables.units import Affix, units_of
from solvers.arrays import Floats, Ints

LEAST_CODE_DIGITS = 4
FEW_LEVELS = 10
SAMPLE_CELLS = 2000  # from all over a column
SPREADSHEET_DAYS = 25_000, 60_000
DATE_NUMBERS = {  # what whole numbers stand for under a name such as "date"
    SPREADSHEET_DAYS: "a spreadsheet's day numbers: 45292 is 2024-01-01",
    (1700_00, 2200_00): "years and months: 202401 is January 2024",
    (1700_00_00, 2200_00_00): "dates: 20240131 is 2024-01-31",
}

_ONE_LETTER_UNITS = "gmlht"
PADDED = re.compile(r"0\d+")
_SEASON = re.compile(r"\d\d(\d\d)[-/](\d\d)")
_DIGITS_NAME = re.compile(r"yyyymm(dd)?")


def kind_of(name: str, pieces: Sequence[Cells], missing: frozenset[str]) -> tuple[Kind, str | None]:
    """What most cells are, and a note if that is not plain to see. Numbers win a tie.

    `pieces` are the consecutive chunks of one column.
    """
    if vocabulary.is_named(name, vocabulary.DATE, vocabulary.PERIOD, _DIGITS_NAME) and (
        meaning := _date_numbers(name, pieces)
    ):
        return Kind.DATE, f"Column {quoted(name)} is read as {meaning}."
    if not any(cells.texts for cells in pieces):
        return Kind.NUMBER, None
    step, sample = sample_of(pieces)
    looks, numerals = looks_of(sample, missing), read_numerals(sample)
    plain = _plain_numbers(pieces)
    durations = read_durations(sample)
    if (is_timed := holds_durations(durations, numerals)) and _are_times_of_day(name, durations):
        return text_kind(pieces), None
    if not is_timed and not _are_quantities(numerals, looks):
        looks[numerals.worded] = Look.TEXT
    if not (len(plain) or numerals.readable.any() or is_timed or UNSAVED in sample):
        looks[looks == Look.NUMBER] = Look.TEXT  # <25 and >35 are classes where no number stands beside them
    votes = step * np.bincount(looks, minlength=len(Look))
    votes[Look.NUMBER] += len(plain)
    if votes[Look.NUMBER] < max(votes[Look.DATE], votes[Look.TEXT]):
        is_date = votes[Look.DATE] >= votes[Look.TEXT] and not (
            _are_seasons(sample, looks) or _is_doubtful_stamp(pieces, sample)
        )
        return Kind.DATE if is_date else text_kind(pieces), None
    if (code := _padded_code(pieces, plain)) and not vocabulary.is_named(name, vocabulary.PERIOD):
        return (
            text_kind(pieces),
            f"Column {quoted(name)} holds codes such as {quoted(code)}. "
            "If they are measurements, give it the type Number.",
        )
    return Kind.NUMBER, None


def text_kind(pieces: Sequence[Cells]) -> Kind:
    return Kind.CATEGORY if repeats(cells.as_text() for cells in pieces) else Kind.LABEL


def sample_of(pieces: Sequence[Cells]) -> tuple[int, list[str]]:
    """A stride, and the cells that hold text taken at that stride."""
    step = 1 + sum(len(cells.rows) for cells in pieces) // SAMPLE_CELLS
    step += step > 1 and step % 2 == 0  # an odd step meets both of two alternating texts
    return step, [cells.texts[code] for cells in pieces for code in cells.codes[::step].tolist()]


def holds_durations(durations: Durations, numerals: Numerals) -> bool:
    """Whether most of the texts are durations. "45 min" is one only beside the likes of "1 h 5 min"."""
    timed = ~np.isnan(durations.seconds)
    return bool(
        (durations.certain | durations.short).any() and timed.sum() > (numerals.readable & ~timed).sum()
    )


def _plain_numbers(pieces: Sequence[Cells]) -> Floats:
    return np.concatenate([cells.numbers[~np.isnan(cells.numbers)] for cells in pieces])


def _are_quantities(numerals: Numerals, looks: Ints) -> bool:
    """Whether the words are units, and no part of names: "1 low", "2 high", or "5A", "5B", "6A"."""
    counts = Counter(numerals.affixes[code] for code in numerals.codes[numerals.readable].tolist())
    units = units_of(counts)
    if not Affix(units.usual).is_word:
        return True
    accepted = [at for at, each in enumerate(numerals.affixes) if each in units.accepted]
    usual = numerals.worded & np.isin(numerals.codes, accepted)
    n_distinct = len(np.unique(numerals.preferring("point")[usual]))
    # Single letters are often parts of names, as in 5A and 5B, so nearly all must agree to make a unit.
    least_share = 0.9 if all(len(affix.unit) <= 1 for affix in counts) else 0.5
    # A few repeated values are levels if over a tenth of the cells are text, or the letter is no known unit.
    is_few = n_distinct <= FEW_LEVELS and 2 * n_distinct <= len(looks)
    among_levels = is_few and 10 * np.sum(looks == Look.TEXT) > len(looks)  # placebo, 10 mg, 20 mg
    are_names = is_few and len(units.usual) == 1 and units.usual not in _ONE_LETTER_UNITS  # 1980s, 4G, 720p
    return bool(
        n_distinct > 1
        and usual.sum() >= least_share * numerals.worded.sum()
        and not (among_levels or are_names)
    )


def _are_times_of_day(name: str, durations: Durations) -> bool:
    """Whether they are clock times, which stay text, and not elapsed times, which have uneven seconds."""
    seconds = np.where(durations.short, 60, 1) * durations.seconds
    hours = np.unique(seconds[~np.isnan(seconds)]) / 3600
    if hours[-1] >= 24 or hours[0] < 0:
        return False
    steps = np.diff(hours).round(6)
    is_even = len(steps) > 2 and np.mean(steps == np.median(steps)) > 0.8
    in_minutes = hours[-1] > 12 and not (seconds % 60 > 0).any() and not durations.short.any()
    # Without a name such as "start", clock times lie mostly from 06:00 on. They also come at even steps, like
    # 09:00, 09:30, 10:00, 10:30, or are whole minutes that reach past noon, like 14:35:00.
    return vocabulary.is_named(name, vocabulary.CLOCK) or bool(
        np.median(hours) >= 6 and (is_even or in_minutes)
    )


def _are_seasons(sample: Sequence[str], looks: Ints) -> bool:
    """2010-11 beside 2011-12 is a season, and no month."""
    matches = [_SEASON.fullmatch(text) for text in set(np.array(sample, object)[looks > Look.MISSING])]
    return len(matches) > 1 and all(each and (int(each[1]) + 1) % 100 == int(each[2]) for each in matches)


def _is_doubtful_stamp(pieces: Sequence[Cells], sample: Sequence[str]) -> bool:
    """Whether every row has the same date, with day and month in doubt. That is not worth a question."""
    if len(sample) < 3 or any(list(cells.texts) != [sample[0]] for cells in pieces):
        return False
    days = read_dates(sample[:1])
    return bool(abs(days["dmy"][0] - days["mdy"][0]) > 0)


def _padded_code(pieces: Sequence[Cells], plain: Floats) -> str | None:
    """An example such as 00501, if the column is codes: whole numbers, none shorter than it. Or None."""
    if not (padded := [text for cells in pieces for text in filter(PADDED.fullmatch, cells.texts)]):
        return None
    others = [plain]
    for cells in pieces:
        numerals = read_numerals(cells.texts)
        others.append(numerals.preferring("point")[numerals.readable & ~numerals.padded])
    shortest, values = min(padded, key=len), np.concatenate(others)
    if len(shortest) < LEAST_CODE_DIGITS and len(set(padded)) == 1 and len(np.unique(values)) > FEW_LEVELS:
        return None  # one slip among many numbers
    return shortest if np.all((values % 1 == 0) & (values >= 10.0 ** min(len(shortest) - 1, 15))) else None


def _date_numbers(name: str, pieces: Sequence[Cells]) -> str | None:
    """What the numbers stand for, in the words of `DATE_NUMBERS`, if all are dates of one form. Or None."""
    _, texts = sample_of(pieces)
    numbers = np.append(_plain_numbers(pieces), read_numerals([*filter(None, texts)]).values["point"])
    for (low, high), meaning in DATE_NUMBERS.items():
        if len(numbers) and np.all((low < numbers) & (numbers < high)):
            if (low, high) == SPREADSHEET_DAYS:
                return meaning if vocabulary.is_named(name, vocabulary.DATE) else None
            days = read_dates(list(map(spelled, numbers[:SAMPLE_CELLS].tolist())))["ymd"]
            return None if np.isnan(days).any() else meaning
    return None
