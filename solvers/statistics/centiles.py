"""Fitted quantiles that do not cross, by rearrangement (Chernozhukov, Fernández-Val and Galichon, 2010)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from solvers.arrays import Bools, Floats
from solvers.inputs import new_rows
from solvers.problem import Problem, linear_predictor
from solvers.statistics.quantiles import QuantileFits

GROWTH_TAUS = (0.03, 0.1, 0.25, 0.5, 0.75, 0.9, 0.97)  # the centiles of a growth chart
_ROUNDING = 1e-12  # of the size of the terms that add up to a fitted value


class Centiles(NamedTuple):
    values: Floats  # a row for each τ and a column for each row of X; no column falls
    rearranged: Bools  # for each row of X, whether its fitted quantiles were out of order


def centiles_at(problem: Problem, fits: QuantileFits, X: ArrayLike) -> Centiles:
    """The fitted quantiles at each row of X, sorted.

    Quantiles that are fitted one by one may cross, most often at the edges of the data. The true ones cannot,
    so sorting never takes the fitted values further from them, in any p-norm over the τ.

    Args:
        problem: The data that were fitted.
        fits: Their quantiles, from `fit_quantiles`.
        X: New rows, with the problem's columns. A row with NaN gives NaN.

    Returns:
        The sorted values, and where they had to be sorted. Elsewhere they are the fits' own.
    """
    rows = new_rows(X, problem.X.shape[1])
    fitted = np.array([linear_predictor(rows, point) for point in fits.points])
    values = np.sort(fitted, axis=0)
    # Fits through the same row of the data meet there, and rounding alone decides their order.
    noise = _ROUNDING * linear_predictor(np.abs(rows), np.abs(fits.points).max(axis=0))
    return Centiles(values, (np.abs(values - fitted) > noise).any(axis=0))
