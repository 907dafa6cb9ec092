"""Changed copies of a table. Columns that are not touched are shared."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ralg_gui.tables.table import Column, Kind, Table


def with_cell(table: Table, row: int, column: str, text: str) -> Table:
    values = table[column].values.copy()
    values[row] = float(text or "nan")
    return _with_column(table, replace(table[column], values=values))


def with_kind(table: Table, column: str, kind: Kind) -> Table:
    old = table[column]
    _, first, codes = np.unique(old.values, return_index=True, return_inverse=True)
    return _with_column(
        table, Column(column, kind, codes.astype(float), tuple(old.text(row) for row in first))
    )


def with_row_added(table: Table, values: Mapping[str, float]) -> Table:
    columns = (
        replace(old, values=np.append(old.values, values.get(old.name, np.nan))) for old in table.columns
    )
    return Table(tuple(columns), np.append(table.row_numbers, table.row_numbers.max(initial=0) + 1))


def _with_column(table: Table, new: Column) -> Table:
    return replace(table, columns=tuple(new if old.name == new.name else old for old in table.columns))
