"""The signs by which a column is a Time or a Group.

A panel has several series in one table, such as a row for each firm and year. The year is its Time, the firm
its Group, and each firm a member. An entity is a column that is named like such a thing, or like an id.
"""

from collections.abc import Iterator

import numpy as np

from ralg_gui.model.time_index import group_codes
from ralg_gui.tables import vocabulary
from ralg_gui.tables.dates import month_named
from ralg_gui.tables.levels import has_numeric_levels
from ralg_gui.tables.table import Column, Kind, Table
from ralg_gui.tables.vocabulary import is_named

LEAST_PERIODS = 3
LEAST_COMPLETE = 0.9  # the share of rows that must have a Time and a Group
LEAST_CLASHES = 5.0  # that chance would give; a Group that has none of them is no accident
LEAST_NUMBERED = 6  # a Group of 1, 2, … up to this or more numbers its members, and measures nothing

_FIRST_ROWS = 2000  # most columns fail a test here, before all rows are sorted
_PARTS_OF_YEAR, _PARTS_OF_DAY = (4, 12, 52, 53, 365, 366), (24, 25, 48, 96)


def possible_times(table: Table) -> Iterator[Column]:
    """Dates first, then years, then other whole numbers that are named like time."""
    shown = [each for each in table.columns if not each.hidden]
    dates = [each for each in shown if each.kind is Kind.DATE and not is_named(each.name, vocabulary.BIRTH)]
    years, periods = (
        [
            each
            for each in shown
            if is_named(each.name, pattern) and not each.unit and _holds_whole_numbers(each)
        ]
        for pattern in (vocabulary.YEAR, vocabulary.PERIOD)
    )
    years += [
        each for each in shown if each.name.lower() == "years" and each.is_whole and each.span[0] > 1500
    ]
    if any(each.span[0] < each.span[1] for each in years):  # the months of several years are not in order
        periods = [each for each in periods if not is_named(each.name, vocabulary.PART_OF_YEAR)]
    for column in dates + years + [each for each in periods if not _wraps_round(each)]:
        known = np.count_nonzero(~np.isnan(column.values))
        if known >= max(LEAST_COMPLETE * len(table), LEAST_PERIODS) and column.span[0] < column.span[1]:
            yield column


def _holds_whole_numbers(column: Column) -> bool:
    """Years may have been read as a category, for an effect of each."""
    return column.is_whole if column.kind is Kind.NUMBER else has_numeric_levels(column)


def possible_groups(table: Table, time: Column) -> Iterator[Column]:
    """The columns that make a panel with this Time, the likeliest first."""
    calendar = vocabulary.YEAR, vocabulary.PERIOD, vocabulary.SEASON
    columns = [
        each
        for each in table.columns
        if (each.levels or (each.kind is Kind.NUMBER and not each.unit and each.is_whole))
        and not (each is time or each.hidden or is_named(each.name, *calendar))
    ]
    for column in sorted(columns, key=lambda each: not (each.levels or is_entity(each))):
        if identifies_rows(time, column) and _makes_panel(time, column) and not _divides(time, column):
            yield column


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


def is_entity(column: Column) -> bool:
    return is_named(column.name, vocabulary.IDENTIFIER, vocabulary.ENTITY)


def numbers_its_members(group: Column) -> bool:
    return group.kind is Kind.NUMBER and (is_entity(group) or _count_if_consecutive(group) >= LEAST_NUMBERED)


def has_even_steps(column: Column) -> bool:
    steps = np.diff(np.unique(column.values[~np.isnan(column.values)]))
    return is_named(column.name, vocabulary.YEAR) or bool(np.mean(steps == steps.min()) > 0.8)


def _wraps_round(period: Column) -> bool:
    """As months from July to June do, and hours through a night."""
    values = period.values
    return bool(np.count_nonzero(np.diff(values) < 0) == 1 and values[-1] < values[0])


def _makes_panel(time: Column, group: Column) -> bool:
    """Any column of many values tells rows apart. A Group is also seen again and again."""
    codes = group_codes(group)
    known = ~np.isnan(codes + time.values)
    if known.mean() < LEAST_COMPLETE:
        return False
    # The number of rows of each member, and of each time.
    members, periods = (
        np.unique(each[known], return_counts=True)[1].astype(float) for each in (codes, time.values)
    )
    rows = members.sum()
    if rows < 2 * len(members):
        return False
    # A clash is two rows with one member and time, and there is none. This is how many chance would give.
    clashes = (members @ (members - 1) / 2) * (periods @ (periods - 1)) / (rows * (rows - 1))
    # A small panel expects few clashes. It passes if its rows fill the grid of members × times: most of
    # it for text or an entity, and all of it for other numbers.
    filled = rows / (len(members) * len(periods))
    return bool(clashes >= LEAST_CLASHES or filled >= (0.7 if group.levels or is_entity(group) else 1))


def _divides(time: Column, column: Column) -> bool:
    """Whether it holds parts of the Time, as months are of a year, and so is no Group."""
    if column.levels:
        return all(
            vocabulary.PART_OF_TIME.fullmatch(level)
            or (len(level) > 2 and month_named(level.removesuffix(".")))
            for level in column.levels[:12]
        )
    if time.kind is not Kind.DATE and not is_named(time.name, vocabulary.YEAR):
        return False
    parts = _PARTS_OF_DAY if time.kind is Kind.DATE else _PARTS_OF_YEAR
    return not is_entity(column) and column.span[0] in (0, 1) and _count_if_consecutive(column) in parts


def _count_if_consecutive(column: Column) -> int:
    distinct = np.unique(column.values[~np.isnan(column.values)])
    return len(distinct) if (np.diff(distinct) == 1).all() else 0
