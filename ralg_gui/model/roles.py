"""What each column is for, in a first model. Values alone never make a column an identifier."""

import re
from collections.abc import Collection, Sequence
from enum import Enum
from typing import NamedTuple

import numpy as np

from ralg_gui.model import panel_data
from ralg_gui.model.time_index import TimeIndex
from ralg_gui.tables import vocabulary
from ralg_gui.tables.table import Column, Kind, Table
from ralg_gui.tables.vocabulary import is_named

_UNNAMED = re.compile(r"column \d+|\.\.\.\d+")  # the second is readr's


class Find(Enum):
    """Stands for a role that is to be found."""

    AUTOMATICALLY = "find"


Role = str | Find | None


class Roles(NamedTuple):
    response: str | None  # None if there are no numbers
    predictors: list[str]
    time: str | None
    group: str | None


def find_roles(
    table: Table,
    response: str | None = None,
    time: Role = Find.AUTOMATICALLY,
    group: Role = Find.AUTOMATICALLY,
    taken: Collection[str | None] = (),
) -> Roles:
    """Fills in the roles that are not given. Columns that are `taken` cannot be the response."""
    # A column in which no cell could be read may still be the response, and then says why.
    numeric = [
        each for each in table.columns if each.kind is Kind.NUMBER and (each.has_values or each.unreadable)
    ]
    numeric = [each for each in numeric if not each.hidden] or numeric
    unfit = set(identifiers(table))
    measures = [each for each in numeric if each.name not in unfit]
    # The possible responses. One named like a response is chosen at once; otherwise the choice waits
    # until the Time and the Group are known.
    free = [each for each in measures if each.name not in taken and each.name not in (time, group)]
    response = response or next(
        (each.name for each in reversed(free) if is_named(each.name, vocabulary.RESPONSE)), None
    )

    time, found_group = _time_and_group(table, time, group, response, free if response is None else [])
    # A Group that the caller named, or that only numbers its members, is no predictor.
    if found_group is not None and (
        found_group == group or panel_data.numbers_its_members(table[found_group])
    ):
        measures = [each for each in measures if each.name != found_group]
    if response is None:
        others = [each for each in free if each.name not in (time, found_group)]
        index = TimeIndex(table, group=found_group)
        # The last column that varies within a Group, of the last 20. Failing that, the last of a wider list.
        varying = [each for each in others[-20:] if found_group is None or index.varies_within_groups(each)]
        spare = varying or others or free or [each for each in numeric if each.name not in taken]
        response = spare[-1].name if spare else None
    predictors = [each.name for each in measures if each.name != response and each.has_values]
    return Roles(response, predictors, time, found_group)


def identifiers(table: Table) -> list[str]:
    """The columns of whole numbers whose name, or lack of one, says that they measure nothing."""
    found, is_leading = [], not all(map(_UNNAMED.fullmatch, table.names))
    for at, column in enumerate(table.columns):
        is_leading = is_leading and bool(_UNNAMED.fullmatch(column.name))
        if column.kind is not Kind.NUMBER or not column.has_values:
            continue
        if is_leading:
            is_one = column.is_whole
        elif is_named(column.name, vocabulary.IDENTIFIER):
            is_one = column.is_whole and not _is_count(column) and not vocabulary.gives_unit(column.name)
        else:
            is_one = is_named(column.name, vocabulary.ROW_NUMBER) and _numbers_rows(column, is_first=at == 0)
        found += [column.name] if is_one else []
    return found


def _is_count(column: Column) -> bool:
    """As of stays in "hospital", or 0 and 1 for "student"."""
    return column.span == (0, 1) or bool(np.mean(column.values == 0) > 0.4)


def _numbers_rows(column: Column, is_first: bool) -> bool:
    low, high = column.span
    is_dense = high - low < 1.5 * len(column.values)
    return column.is_whole and (is_first or is_dense) and bool(np.diff(np.sort(column.values)).all())


def _time_and_group(
    table: Table, time: Role, group: Role, response: str | None, free: Sequence[Column]
) -> tuple[str | None, str | None]:
    """The first Time that identifies the rows, alone or with a Group. One of `free` stays the response."""
    given = None if isinstance(group, Find) else group
    if time is None:
        return None, given
    # The last free column is the likely response, so the tests below are stricter with it.
    last = free[-1] if free else None
    for column in panel_data.possible_times(table) if isinstance(time, Find) else [table[time]]:
        if column.name in (given, response) or (column is last and len(free) == 1):
            continue
        if panel_data.identifies_rows(column, None if given is None else table[given]):
            # A race's time in whole seconds identifies its rows too, but has no even steps.
            if given or column is not last or panel_data.has_even_steps(column):
                return column.name, given
        elif isinstance(group, Find):
            for each in panel_data.possible_groups(table, column):
                if each.name != response and (each is not last or panel_data.is_entity(each)):
                    return column.name, each.name
    return None if isinstance(time, Find) else time, given
