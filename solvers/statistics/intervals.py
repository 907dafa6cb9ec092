"""Intervals, and p-values that agree with them: p < 1 − level exactly when an interval leaves out zero."""

import math
from typing import NamedTuple

import numpy as np
lazy from scipy.special import stdtr, stdtrit

from solvers.arrays import Floats


class Intervals(NamedTuple):
    se: Floats
    low: Floats
    high: Floats
    p_values: Floats


def t_intervals(point: Floats, root: Floats, freedom: Floats | float, level: float) -> Intervals:
    """From Student's t, where the covariance is root·rootᵀ."""
    se = np.hypot.reduce(root, axis=1, initial=0.0)
    margin = stdtrit(freedom, (1 + level) / 2) * se
    with np.errstate(divide="ignore", invalid="ignore"):
        ratios = np.where((point == 0) & (se == 0), 0.0, np.abs(point) / se)
    return Intervals(se, point - margin, point + margin, 2 * stdtr(freedom, -ratios))


def tied_intervals(point: Floats, refits: Floats, freedom: Floats, level: float, zero: Floats) -> Intervals:
    """The union of the t interval and the percentile interval, for a quantile of a tied response.

    Its refits pile up on a few values, which a t interval may stop short of. `refits` has a column for each.
    A value or a change within `zero` is rounding error, and one of those values is often 0.
    """
    count = refits.shape[1]
    point = np.where(np.abs(point) <= zero, 0.0, point)
    refits = np.where(np.abs(refits - point[:, None]) <= zero[:, None], point[:, None], refits)
    refits[np.abs(refits) <= zero[:, None]] = 0.0
    se, low, high, p_values = t_intervals(point, centred_root(refits - point[:, None]), freedom, level)
    rank, ordered = math.ceil(round(count * (1 - level) / 2, 9)), np.sort(refits, axis=1)
    beyond_zero = np.minimum((refits <= 0).sum(axis=1), (refits >= 0).sum(axis=1))
    # Refits that all agree show only that another value is rarer than one in their number.
    least = np.where(se == 0, min(1 / (count + 1), (1 - level) / 2), 0.0)
    p_values = np.maximum(np.maximum(p_values, least), np.minimum(2 * beyond_zero / count, 1.0))
    return Intervals(se, np.minimum(low, ordered[:, rank - 1]), np.maximum(high, ordered[:, -rank]), p_values)


def centred_root(refits: Floats) -> Floats:
    """A root of the covariance of the columns."""
    return (refits - refits.mean(axis=1, keepdims=True)) / math.sqrt(refits.shape[1] - 1)
