"""Rows that sum up the others."""

import re
from dataclasses import replace

import numpy as np

from ralg_gui.tables.errors import AmbiguousFile, quoted
from ralg_gui.tables.levels import MOST_LEVELS
from ralg_gui.tables.table import Column, Kind, Table

LEAST_TERMS = 4  # fewer add up by chance
ROUNDING = 1e-9

TOTAL = re.compile(
    r"((grand |sub-?)?totals?|totale|totaal|sum|summe|suma|gesamt|insgesamt|razem|average|mean|median"
    r"|mittelwert|итого|всего|среднее|разом|[ув]сього|середнє|合计|合計)( ?\(.*\))?[:.]?",
    re.IGNORECASE,
)
STATISTIC = re.compile(
    r"(s\.?d|se|std?\.? ?(dev)?|variance|min(imum)?|max(imum)?|count|n)[:.]?", re.IGNORECASE
)


def subtotal_notes(table: Table) -> list[str]:
    """Among the data, such a word may be a name or a category, so its rows stay."""
    return [
        f"Column {quoted(column.name)} has rows named {quoted(word)}. Exclude them if they sum up other rows."
        for column in table.columns
        if len(column.levels) <= MOST_LEVELS and (word := next(filter(TOTAL.fullmatch, column.levels), None))
    ]


def without_unnamed_total(table: Table, totals: str | None) -> tuple[Table, list[str]]:
    """Every number in the row must be a sum and every other cell empty. Where that may be chance, we ask."""
    last = len(table) - 1
    filled = [column for column in table.columns if not np.isnan(column.values[last])]
    if totals == "keep" or not filled or len(table.columns) == 1 or not all(map(_ends_in_sum, filled)):
        return table, []
    if totals is None and not any(map(_ends_far_beyond, filled)):
        raise AmbiguousFile(
            f"Row {table.row_numbers[last]} is the sum of the rows above it, but that may be chance. "
            "Choose whether to skip or keep totals.",
            "totals",
            ("skip", "keep"),
        )
    columns = tuple(
        replace(
            column,
            values=column.values[:last],
            unreadable={row: text for row, text in column.unreadable.items() if row != last},
        )
        for column in table.columns
    )
    note = f"Skipped row {table.row_numbers[last]}, which is the sum of the rows above it."
    return Table(columns, table.row_numbers[:last]), [note]


def _ends_in_sum(column: Column) -> bool:
    if column.kind is not Kind.NUMBER:
        return False
    terms, total = column.values[:-1], column.values[-1]
    with np.errstate(over="ignore", invalid="ignore"):
        adds_up = abs(np.nansum(terms) - total) <= ROUNDING * abs(total)
    # Centred columns such as -2, -1, 1, 2, 0 end in their sum by design.
    return bool(adds_up and np.count_nonzero(np.abs(terms) > 0) >= LEAST_TERMS and total != 0)


def _ends_far_beyond(column: Column) -> bool:
    """Numbers of both signs, or ones that double each time, can sum to a value like their own."""
    return bool(abs(column.values[-1]) > 2 * np.nanmax(np.abs(column.values[:-1])))
