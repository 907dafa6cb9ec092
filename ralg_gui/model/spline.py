"""The natural cubic spline, with the knots and the basis of R's `ns`."""

import functools
from typing import Any

import numpy as np
lazy from scipy.interpolate import BSpline

from solvers.arrays import Floats

MOST_DF = 100
USUAL_DF = 4

# Ascending, with the two ends. A spline has one column fewer than it has knots.
Knots = tuple[float, ...]


def place_knots(values: Floats, df: int) -> Knots | None:
    """At df + 1 evenly spaced quantiles of the values; None if there are only df distinct ones or fewer.

    Where ties crowd those knots too closely to give a fit, the quantiles are of the distinct values.
    """
    distinct = np.unique(values)
    if len(distinct) <= df:
        return None
    knots = _quantiles(np.sort(values), df)
    if not (are_sound(knots) and _are_determined_by(distinct, knots)):
        knots = _quantiles(distinct, df)
    return tuple(knots.tolist())


def are_sound(knots: Floats) -> bool:
    """Whether they give an unbroken curve: in order, with no end repeated and no other knot four times."""
    if not (2 <= len(knots) <= MOST_DF + 1 and np.isfinite(knots).all()):
        return False
    steps = np.diff(knots)
    return bool((steps >= 0).all() and (steps[[0, -1]] > 0).all() and (knots[3:] > knots[:-3]).all())


def basis(knots: Knots, values: Floats) -> Floats:
    """Values × df. Each column is 0 at the first knot, and a straight line beyond either end."""
    curves, inside = _curves(knots), np.clip(values, knots[0], knots[-1])
    columns: Floats = curves(inside)
    beyond = np.flatnonzero(values != inside)
    columns[beyond] += (values - inside)[beyond, None] * curves(inside[beyond], nu=1)
    return columns


@functools.lru_cache(maxsize=64)
def _curves(knots: Knots) -> Any:
    """The combinations of cubic B-splines that have no curvature at the ends, as one `BSpline`."""
    padded = np.pad(knots, 3, mode="edge")
    b_splines = np.eye(len(knots) + 2)[:, 1:]  # the intercept stands in for the first
    curvatures = BSpline(padded, b_splines, 3)([knots[0], knots[-1]], nu=2)
    # Any basis of the null space gives the same fit. Householder's gives R's coefficients too.
    null_space = np.linalg.qr(curvatures.T, mode="complete").Q[:, 2:]
    return BSpline(padded, b_splines @ null_space, 3)


def _quantiles(ordered: Floats, parts: int) -> Floats:
    """Those of `np.quantile`, but a whole rank is exact, so that rounding hides no tie between knots."""
    ranks = np.arange(parts + 1) * (len(ordered) - 1) / parts
    return np.interp(ranks, np.arange(len(ordered)), ordered)


def _are_determined_by(distinct: Floats, knots: Floats) -> bool:
    """Schoenberg and Whitney's condition for full rank: each knot has a value of its own within two knots."""
    order = np.arange(len(knots))
    reach = np.r_[-np.inf, -np.inf, knots, np.inf, np.inf]
    # Each knot takes the least value in its reach that lies past those of the knots before it.
    taken = np.maximum.accumulate(np.searchsorted(distinct, reach[:-4], side="right") - order) + order
    return bool(taken[-1] < len(distinct) and (distinct[taken] < reach[4:]).all())
