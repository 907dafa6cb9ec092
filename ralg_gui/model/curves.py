"""Rows of X along one predictor, with the others held still: what a fitted curve is drawn from."""

from collections.abc import Mapping

import numpy as np

from ralg_gui.model.design import Design
from ralg_gui.model.spec import Factor
from ralg_gui.tables.table import Column, Table
from solvers.arrays import Floats

CURVE_POINTS = 200


def typical_value(design: Design, source: Factor) -> float | str:
    """In the rows that are fitted, a category's commonest level, and the median of anything else."""
    values = design.values_of(source)
    if source in design.levels:
        return design.dataset.table[source.column].levels[int(np.bincount(values.astype(int)).argmax())]
    return float(np.median(values))


def grid_along(design: Design, along: Factor, count: int = CURVE_POINTS) -> Floats:
    """Even steps from the least to the greatest value that is fitted."""
    values = design.values_of(along)
    return np.linspace(values.min(), values.max(), count)


def rows_along(
    design: Design, along: Factor, grid: Floats, held: Mapping[Factor, float | str] | None = None
) -> Floats:
    """A row of X for each value of the grid, so that `linear_predictor(rows, point)` is the fitted curve.

    Args:
        design: The model and its data.
        along: One of `design.spec.sources` that is no category. Its powers, logarithms, splines and
            interactions all move with it.
        grid: Its values, in the column's own units.
        held: The numbers or levels of other sources. The rest take their `typical_value`.
    """
    held, columns = held or {}, []
    for source in design.spec.sources:
        kind = design.dataset.table[source.column].kind
        if source == along:
            columns.append(Column(source.name, kind, grid))
            continue
        value = held[source] if source in held else typical_value(design, source)
        code, levels = (0.0, (value,)) if isinstance(value, str) else (value, ())
        columns.append(Column(source.name, kind, np.full(len(grid), code, float), levels))
    return design.matrix_for(Table(tuple(columns), np.arange(1, len(grid) + 1)))
