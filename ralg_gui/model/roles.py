"""What each column is for, in a first model. Values alone never make a column an identifier."""

import re
from collections.abc import Collection, Iterable, Iterator
from enum import Enum
from itertools import islice
from typing import NamedTuple

import numpy as np

from ralg_gui.model.time_index import group_codes
from ralg_gui.model.wording import listed
from ralg_gui.tables import vocabulary
from ralg_gui.tables.errors import quoted
from ralg_gui.tables.notes import unsaved_note
from ralg_gui.tables.table import Column, Kind, Table
from ralg_gui.tables.vocabulary import is_named
from solvers.arrays import Floats

LEAST_PERIODS = 3
LEAST_COMPLETE = 0.9  # the share of rows that must have a Time
LEAST_CLASHES = 5.0  # that chance would give; a Group that has none of them is no accident
LEAST_NUMBERED = 6  # a Group of 1, 2, … up to this or more numbers its members, and measures nothing
MOST_NOTES = 5

_FIRST_ROWS = 2000  # most columns fail a test here, before all rows are sorted
_UNNAMED = re.compile(r"column \d+|\.\.\.\d+")  # the second is readr's
_LIKE_NUMBER = re.compile(r"(?!0\d+$)[^\w\s]?\s?\d")


class Find(Enum):
    """Stands for a role that is to be found."""

    IT = "find"


Role = str | Find | None


class Roles(NamedTuple):
    response: str | None  # None if there are no numbers
    predictors: list[str]
    time: str | None
    group: str | None


def find_roles(
    table: Table,
    response: str | None = None,
    time: Role = Find.IT,
    group: Role = Find.IT,
    taken: Collection[str | None] = (),
) -> Roles:
    """Fills in the roles that are not given. Columns that are `taken` cannot be the response."""
    numeric = [each for each in table.columns if _holds_numbers(each)]
    shown = [each for each in numeric if not each.hidden] or numeric
    identifiers = {each.name for each in _identifiers(table)}
    measures = [each for each in shown if each.name not in identifiers and each.name != group]
    candidates = [each for each in measures if each.name not in (*taken, time)]
    named = [each.name for each in candidates if is_named(each.name, vocabulary.RESPONSE)]
    response = response or (named[-1] if named else None)

    last = candidates[-1].name if candidates and response is None else None
    finds_time = isinstance(time, Find)
    time, group = _time_and_group(table, time, group, response, last, len(candidates) == 1)
    if group is not None and _numbers_its_members(table[group]):
        identifiers.add(group)
    if response is None:
        others = [each for each in candidates if each.name not in (time, group)]
        varying = (each for each in reversed(others) if group is None or _varies_within(each, table[group]))
        spare = (each for each in reversed([*shown, *candidates, *others]) if each.name not in taken)
        response = chosen.name if (chosen := next(varying, None) or next(spare, None)) else None
    if finds_time and time == response:
        time = None
    left = [each for each in measures if each.name not in identifiers and each.name != response]
    return Roles(response, [each.name for each in left if _has_values(each)], time, group)


def passed_over_notes(table: Table, used: Collection[str]) -> Iterator[str]:
    """On the columns that a model leaves out, though they hold numbers or were likely meant to."""
    unused = [each for each in table.columns if each.name not in used]
    for noun, columns in (
        (
            "row numbers, identifiers or codes",
            [each for each in _identifiers(table) if each.name not in used],
        ),
        ("hidden in the workbook", [each for each in unused if each.hidden and each.kind is Kind.NUMBER]),
    ):
        if columns:
            yield f"Not in the model, as {noun}: {listed([f'“{each.name}”' for each in columns])}."
    yield from islice(_unread_notes(each for each in unused if not each.hidden), MOST_NOTES)


def _unread_notes(columns: Iterable[Column]) -> Iterator[str]:
    for column in columns:
        if column.unreadable and not _has_values(column):
            cell = quoted(next(iter(column.unreadable.values())))
            yield (
                unsaved_note(column)
                or f"“{column.name}” is not in the model: no cell, such as {cell}, is a {column.kind}."
            )
        elif column.levels and is_named(column.name, vocabulary.RESPONSE):
            yield f"“{column.name}” is not the response: it holds text, such as {quoted(column.levels[0])}."
        elif _holds_unread_numbers(column):
            cell = quoted(next(filter(_LIKE_NUMBER.match, column.levels)))
            yield f"“{column.name}” is not in the model: it is read as text, since {cell} is no plain number."


def _holds_unread_numbers(column: Column) -> bool:
    """Text that mostly starts like a number, and is not plain numbers that someone made a category."""
    cells = [*filter(None, column.levels[:50])]
    alike = [
        each
        for each in cells
        if _LIKE_NUMBER.match(each) and not each.replace(".", "", 1).lstrip("-").isdecimal()
    ]
    is_measured = column.kind is Kind.LABEL or len(column.levels) > 12
    return is_measured and 2 * len(alike) > len(cells) and not is_named(column.name, vocabulary.IDENTIFIER)


def _identifiers(table: Table) -> Iterator[Column]:
    has_names = not all(_UNNAMED.fullmatch(name) for name in table.names)
    leading = has_names
    for column in table.columns:
        leading = leading and bool(_UNNAMED.fullmatch(column.name))
        if column.kind is not Kind.NUMBER or not _are_whole(column.values[:_FIRST_ROWS]):
            continue
        if leading or is_named(column.name, vocabulary.IDENTIFIER):
            is_indicator = column.span == (0, 1)
            yield from [column] if _are_whole(column.values) and (leading or not is_indicator) else []
        elif (
            is_named(column.name, vocabulary.ROW_NUMBER)
            and _are_whole(column.values)
            and _are_distinct(column.values)
        ):
            yield column


def _time_and_group(
    table: Table, time: Role, group: Role, response: str | None, last: str | None, is_alone: bool
) -> tuple[str | None, str | None]:
    """`last` is the column that would be the response, and `is_alone` whether no other could."""
    given = None if isinstance(group, Find) else group
    if time is None:
        return None, given
    for column in _times(table, response) if isinstance(time, Find) else [table[time]]:
        if column.name == given:
            continue
        if identifies_rows(column, None if given is None else table[given]):
            # A race's time in whole seconds identifies its rows too, but has no even steps.
            is_measured = given is None and column.name == last and not _has_even_steps(column)
            if not isinstance(time, Find) or not (is_measured or (column.name == last and is_alone)):
                return column.name, given
        elif isinstance(group, Find):
            found = (each for each in _groups(table, column, response) if _makes_panel(column, each))
            if chosen := next((each for each in found if each.name != last or _is_entity(each)), None):
                return column.name, chosen.name
    return None if isinstance(time, Find) else time, given


def identifies_rows(time: Column, group: Column | None) -> bool:
    """Whether no two rows of one Group have the same Time."""
    codes = np.zeros(len(time.values)) if group is None else group_codes(group)
    for rows in (slice(_FIRST_ROWS), slice(None)):
        times, groups = time.values[rows], codes[rows]
        if (np.diff(times) > 0).all():
            continue
        order = np.lexsort((times, groups))
        if ((np.diff(times[order]) == 0) & (np.diff(groups[order]) == 0)).any():
            return False
    return True


def _times(table: Table, response: str | None) -> Iterator[Column]:
    """Dates first, then years."""
    shown = [each for each in table.columns if not each.hidden and each.name != response]
    dates = [each for each in shown if each.kind is Kind.DATE and not is_named(each.name, vocabulary.BIRTH)]
    numbers = [
        each
        for pattern in (vocabulary.YEAR, vocabulary.PERIOD)
        for each in shown
        if each.kind is Kind.NUMBER
        and not each.unit
        and is_named(each.name, pattern)
        and _are_whole(each.values)
    ]
    for column in dates + [each for each in numbers if not _is_part_of_years(each, table)]:
        known = column.values[~np.isnan(column.values)]
        if len(known) >= max(LEAST_COMPLETE * len(table), LEAST_PERIODS) and known.min() < known.max():
            yield column


def _is_part_of_years(period: Column, table: Table) -> bool:
    """The months of several years are not in time order."""
    years = [
        each for each in table.columns if each.kind is Kind.NUMBER and is_named(each.name, vocabulary.YEAR)
    ]
    is_part = is_named(period.name, vocabulary.PART_OF_YEAR)
    return is_part and any(each.span[0] < each.span[1] for each in years)


def _groups(table: Table, time: Column, response: str | None) -> list[Column]:
    """The likeliest first. A month beside a year is part of the time, and no Group."""
    calendar = vocabulary.YEAR, vocabulary.PERIOD, vocabulary.SEASON
    columns = [
        each
        for each in table.columns
        if each is not time
        and each.name != response
        and each.kind is not Kind.DATE
        and not each.hidden
        and (each.levels or (_are_whole(each.values[:_FIRST_ROWS]) and not each.unit))
        and not is_named(each.name, *calendar)
        and not _holds_parts_of_time(each)
    ]
    return sorted(columns, key=lambda each: not (each.levels or _is_entity(each)))


def _holds_parts_of_time(column: Column) -> bool:
    return bool(column.levels) and all(
        vocabulary.PART_OF_TIME.fullmatch(level) for level in column.levels[:12]
    )


def _makes_panel(time: Column, group: Column) -> bool:
    """Any column of many values tells rows apart. A Group is also seen again and again."""
    if not identifies_rows(time, group):
        return False
    codes = group_codes(group)
    known = ~np.isnan(codes + time.values)
    if known.mean() < LEAST_COMPLETE or not _are_whole(codes):
        return False
    members, periods = (
        np.unique(each[known], return_counts=True)[1].astype(float) for each in (codes, time.values)
    )
    rows = members.sum()
    clashes = (members @ (members - 1) / 2) * (periods @ (periods - 1)) / (rows * (rows - 1))
    filled = rows / (len(members) * len(periods))
    is_likely = bool(group.levels) or _is_entity(group)
    return bool(
        rows >= 2 * len(members) and (clashes >= LEAST_CLASHES or filled >= (0.7 if is_likely else 1))
    )


def _is_entity(column: Column) -> bool:
    return is_named(column.name, vocabulary.IDENTIFIER, vocabulary.ENTITY)


def _numbers_its_members(group: Column) -> bool:
    if group.kind is not Kind.NUMBER:
        return False
    members = np.unique(group.values[~np.isnan(group.values)])
    return _is_entity(group) or (len(members) >= LEAST_NUMBERED and bool((np.diff(members) == 1).all()))


def _varies_within(column: Column, group: Column) -> bool:
    order = np.argsort(codes := group_codes(group), kind="stable")
    return bool(((np.diff(codes[order]) == 0) & (np.abs(np.diff(column.values[order])) > 0)).any())


def _has_even_steps(column: Column) -> bool:
    steps = np.diff(np.unique(column.values[~np.isnan(column.values)]))
    return is_named(column.name, vocabulary.YEAR) or bool(np.mean(steps == steps.min()) > 0.8)


def _holds_numbers(column: Column) -> bool:
    """Also one in which none could be read: as the response, it says why."""
    return column.kind is Kind.NUMBER and (bool(column.unreadable) or _has_values(column))


def _has_values(column: Column) -> bool:
    return not (np.isnan(column.values[0]) and np.isnan(column.values).all())


def _are_whole(values: Floats) -> bool:
    return not (values != np.floor(values))[~np.isnan(values)].any()


def _are_distinct(values: Floats) -> bool:
    return not (np.diff(np.sort(values)) == 0).any()
