"""A last row that is the sum of the others, with no word to say so."""

from dataclasses import replace

import numpy as np

from ralg_gui.tables.table import Column, Kind, Table

LEAST_TERMS = 4  # fewer add up by chance
ROUNDING = 1e-9


def without_unnamed_total(table: Table) -> tuple[Table, list[str]]:
    """Every number in the row must be a sum and every other cell empty."""
    last = len(table) - 1
    filled = [column for column in table.columns if not np.isnan(column.values[last])]
    if not filled or len(table.columns) == 1 or not all(map(_ends_in_sum, filled)):
        return table, []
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
