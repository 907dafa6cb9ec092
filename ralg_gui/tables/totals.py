"""Rows that sum up the others: subtotals, and a last row of totals that has no name.

A name such as "North Total" only makes a row a suspect. It is skipped if its numbers are also the sums or
means of the run of rows beside it. `body` has already dropped named totals at the very end.
"""

import re
from collections.abc import Iterator
from itertools import islice

import numpy as np

from ralg_gui.tables.cells import MANY_COLUMNS
from ralg_gui.tables.errors import MAX_LEVELS, AmbiguousFile, quoted
from ralg_gui.tables.levels import MOST_LEVELS
from ralg_gui.tables.notes import listed_rows
from ralg_gui.tables.table import Column, Kind, Table
from solvers.arrays import Floats, Ints

LEAST_TERMS = 4  # fewer add up by chance
ROUNDING = 1e-9
TESTED_ROWS = 20  # of those that may be subtotals
SHOWN_ROUNDING = 2e-3  # of a named total, whose terms may have been rounded for show

_WORDS = (
    r"(grand |sub-? ?)?totals?|totale|totalt|totaal|all|overall|sum|summe|suma|gesamt|insgesamt|razem"
    r"|average|mean|median|mittelwert|итого|всего|среднее|разом|[ув]сього|середнє|合计|合計"
)
TOTAL = re.compile(rf"({_WORDS})( ?\(.*\))?[:.]?", re.IGNORECASE)
STATISTIC = re.compile(
    r"(s\.?d|se|std?\.? ?(dev)?|variance|min(imum)?|max(imum)?|count|n)[:.]?", re.IGNORECASE
)
_MENTION = re.compile(rf"\b({_WORDS}|ergebnis|zwischensumme|result|итог|підсумок)\b")


def total_rows(table: Table, totals: str | None, is_whole: bool) -> tuple[Ints, list[str]]:
    """The numbers of the rows to skip, and a note. `totals` is the import option; a preview is not whole."""
    skipped = np.zeros(len(table), bool)
    if totals in (None, "skip"):
        for column in table.columns:
            for rows in _possible_subtotals(column):
                skipped[rows] |= _are_subtotals(table, rows)
    if totals != "keep" and is_whole and not skipped.any():
        skipped[-1] = _ends_in_unnamed_total(table, asks=totals is None)
    numbers = table.row_numbers[skipped]
    return numbers, [f"Skipped as sums of other rows: {listed_rows(numbers)}."] if len(numbers) else []


def subtotal_notes(table: Table) -> list[str]:
    """Warn of rows that are still named Total or the like. They did not add up, so they may be data."""
    return [
        f"Column {quoted(column.name)} has rows named {quoted(word)}. Exclude them if they sum up other rows."
        for column in table.columns
        if len(column.levels) <= MOST_LEVELS
        and (word := next(filter(TOTAL.fullmatch, column.levels), None))
        # A level that most of the rows have, such as "average" health, sums up no others.
        and 2 * np.count_nonzero(column.values == column.levels.index(word)) <= len(table)
    ]


def _possible_subtotals(column: Column) -> Iterator[Ints]:
    """The rows with a name such as "North Total", and those with no name."""
    if column.unreadable:
        yield np.sort(
            [row for row, text in column.unreadable.items() if _MENTION.search(text.lower())]
        ).astype(np.int64)
    if 0 < len(column.levels) <= MAX_LEVELS:
        if codes := [at for at, level in enumerate(column.levels) if _MENTION.search(level.lower())]:
            yield np.flatnonzero(np.isin(column.values, codes))
        if len(unnamed := np.flatnonzero(np.isnan(column.values))) > 1:
            yield unnamed


def _are_subtotals(table: Table, rows: Ints) -> bool:
    """Whether most are the sum or the mean of the run of rows above them, or below."""
    if not 0 < len(rows) <= len(table) / 2:
        return False
    stop = rows[TESTED_ROWS] if len(rows) > TESTED_ROWS else len(table)
    rows = rows[:TESTED_ROWS]
    numbers = islice((each.values[:stop] for each in table.columns if each.kind is Kind.NUMBER), MANY_COLUMNS)
    filled = [values for values in numbers if not np.isnan(values[rows]).all()]
    # For each column, how many of the rows are sums, and how many means. Half or fewer count as none.
    agreeing = np.array([_agreeing(values, rows) for values in filled]).reshape(-1, 2)
    agreeing[2 * agreeing <= len(rows)] = 0
    sums, means = agreeing.sum(axis=0)
    # One value may be the mean of its neighbours by chance, but hardly their sum.
    # Either way, at least half of the columns that these rows fill must agree.
    return bool((sums or means > 1) and 2 * agreeing.any(axis=1).sum() >= len(filled))


def _agreeing(values: Floats, named: Ints) -> list[int]:
    """How many of the named rows are the sum of their run, and how many are its mean."""
    is_term = ~np.isnan(values)
    is_term[named] = False
    runs = np.searchsorted(named, np.flatnonzero(is_term))  # run k lies between the named rows k − 1 and k
    with np.errstate(all="ignore"):
        sums, counts = (np.bincount(runs, each, len(named) + 1) for each in (values[is_term], None))
        squares = np.bincount(runs, (values[is_term] - (sums / counts)[runs]) ** 2, len(named) + 1)
        # Any one of several equal values, such as a year, is their mean. So a mean counts only if the run's
        # standard deviation is over 20 times the slack that a match is allowed.
        means = np.where(squares / counts > (20 * SHOWN_ROUNDING * sums / counts) ** 2, sums / counts, np.nan)
        sums = np.where((counts > 1) & (sums != 0), sums, np.nan)
        own, slack = values[named], SHOWN_ROUNDING * np.abs(values[named])
        return [
            # Totals may stand below their runs or above them. The side with more matches counts.
            max(int(np.sum(np.abs(side - own) <= slack)) for side in (summary[:-1], summary[1:]))
            for summary in (sums, means)
        ]


def _ends_in_unnamed_total(table: Table, asks: bool) -> bool:
    """Whether the last row has only its columns' sums and empty cells. If it may be chance, we ask."""
    filled = [column for column in table.columns if not np.isnan(column.values[-1])]
    if not filled or len(table.columns) == 1 or not all(map(_ends_in_sum, filled)):
        return False
    if asks and not any(map(_ends_far_beyond, filled)):
        raise AmbiguousFile(
            f"Row {table.row_numbers[-1]} is the sum of the rows above it, but that may be chance. "
            "Choose whether to skip or keep totals.",
            "totals",
            ("skip", "keep"),
        )
    return True


def _ends_in_sum(column: Column) -> bool:
    if column.kind is not Kind.NUMBER:
        return False
    terms, total = column.values[:-1], column.values[-1]
    with np.errstate(over="ignore", invalid="ignore"):
        adds_up = abs(np.nansum(terms) - total) <= ROUNDING * abs(total)
    # Centred columns such as -2, -1, 1, 2, 0 end in their sum by design.
    return bool(adds_up and np.count_nonzero(np.abs(terms) > 0) >= LEAST_TERMS and total != 0)


def _ends_far_beyond(column: Column) -> bool:
    """Whether the last value is too large for data. Numbers of both signs can sum to one like their own."""
    return bool(abs(column.values[-1]) > 2 * np.nanmax(np.abs(column.values[:-1])))
