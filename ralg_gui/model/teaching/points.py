"""Edits made by dragging the points of a line plot."""

from dataclasses import replace

from ralg_gui.model.design import Regression
from ralg_gui.model.spec import Factor
from ralg_gui.tables.editing import with_row_added
from ralg_gui.tables.table import Kind, Table


def dragged_columns(regression: Regression) -> tuple[str, str] | None:
    """The columns across and up, if the plot's points are plain cells of the table."""
    spec, table = regression.spec, regression.dataset.table
    if len(spec.terms) != 1 or len(spec.terms[0].factors) != 1:
        return None
    across, up = spec.terms[0].factors[0], spec.response
    plain = all(each == Factor(each.column) and each.column in table for each in (across, up))
    return (across.column, up.column) if plain and table[across.column].kind is Kind.NUMBER else None


def with_point_moved(table: Table, row: int, cells: dict[str, float]) -> Table:
    columns = list(table.columns)
    for name, value in cells.items():
        values = table[name].values.copy()
        values[row] = value
        columns[table.names.index(name)] = replace(table[name], values=values)
    return replace(table, columns=tuple(columns))


def with_point_added(regression: Regression, cells: dict[str, float]) -> Table:
    weight = {} if regression.spec.weights is None else {regression.spec.weights: 1.0}
    return with_row_added(regression.dataset.table, weight | cells)
