"""The fitted quantiles as lines among the data, along one predictor."""

from dataclasses import dataclass

import numpy as np

from ralg_gui.features.quantiles.analysis import QuantileResult
from ralg_gui.model.design import Design
from ralg_gui.model.spec import Factor
from ralg_gui.tables.table import Kind
from solvers.arrays import Floats, Ints
from solvers.problem import linear_predictor

_CURVE_POINTS = 60


@dataclass(frozen=True, eq=False)
class Fan:
    """The other terms are held at their means, and their effect at the middle quantile is taken out of y."""

    found: QuantileResult
    across: str
    dates: bool
    adjusted: bool  # whether there are other terms
    x: Floats  # of each row
    y: Floats
    curve_x: Floats
    curves: Floats  # a row per quantile


def fan_along(found: QuantileResult, coefficient: int) -> Fan:
    """Along that coefficient's column; for the intercept, along the first predictor."""
    design, taus, points = found.design, found.fits.taus, found.fits.points
    problem, first = design.problem, int(design.problem.intercept)
    across, dates, x, moving = _abscissa(design, max(coefficient - first, 0))
    slopes, means = points[:, first:], problem.X.mean(axis=0)
    # The other terms' slopes, at the τ nearest 0.5. With their effect taken out of y, the points can be
    # compared with curves that hold those terms at their means.
    held = slopes[np.abs(taus - 0.5).argmin()].copy()
    held[moving] = 0.0
    # Curves are evaluated at rows of the data, whose X already holds x² and the like. A line needs two.
    rows = _spread_rows(x, _CURVE_POINTS if design.regressors and not _is_straight(design, moving) else 0)
    places = np.tile(means, (len(rows), 1))
    places[:, moving] = problem.X[rows][:, moving]
    curves = np.array([linear_predictor(places, point) for point in points])
    y = problem.y - (problem.X @ held - means @ held)
    return Fan(found, across, dates, len(moving) < len(means), x, y, x[rows], curves)


def _abscissa(design: Design, column: int) -> tuple[str, bool, Floats, list[int]]:
    """Its name, whether it holds dates, its values, and the columns of X that move with it, such as x²."""
    table = design.dataset.table
    if not design.regressors:
        return "row", False, table.row_numbers[design.rows].astype(float), []
    source = _source(design, column)
    if source is None:
        return design.regressors[column].name, False, design.problem.X[:, column].copy(), [column]
    moving = [j for j in range(len(design.regressors)) if _source(design, j) == source]
    return source.name, table[source.column].kind is Kind.DATE, design.values_of(source), moving


def _source(design: Design, column: int) -> Factor | None:
    """The one column of numbers that a column of X is made from, if there is one."""
    parts = design.regressors[column].parts
    sources = {Factor(factor.column, lag=factor.lag) for factor, _ in parts}
    # Each part is a factor and a level. A level other than None means a category's indicator.
    return sources.pop() if len(sources) == 1 and parts[0][1] is None else None


def _is_straight(design: Design, moving: list[int]) -> bool:
    source = _source(design, moving[0])
    return source is None or [design.regressors[j].name for j in moving] == [source.name]


def _spread_rows(x: Floats, between: int) -> Ints:
    """The rows of the least and the greatest x, and one from each of so many equal stretches between."""
    ends = np.array([x.argmin(), x.argmax()])
    if between == 0 or np.ptp(x) == 0:
        return ends
    # Each row writes its index into its stretch's place, and one stays. `unique` drops the unfilled.
    chosen = np.full(between + 1, ends[0])
    chosen[((x - x.min()) * (between / np.ptp(x))).astype(int)] = np.arange(len(x))
    rows = np.unique(np.r_[ends, chosen])
    return rows[np.argsort(x[rows])]
