"""The coefficients at each strength λ of the penalty λ Σ |s·a|^q, where s is a column's penalty scale."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from solvers.arrays import Floats, Ints
from solvers.criterion import Criterion
from solvers.driver import Driver
from solvers.inputs import Refusal, floats
from solvers.linalg.zero import clean_residuals
from solvers.parameters import Settings, parameter
from solvers.problem import Problem
from solvers.robust_scale import with_robust_scale
from solvers.statistics.refits import null_point, penalty_points

SHRUNK = 0.01  # for q > 1 no λ gives zeros, so the grid starts where slopes are this share of a full one


@dataclass(frozen=True)
class PathOptions(Settings):
    count: int = parameter(50, "Values of λ", "How many strengths of the penalty to try.", low=2, high=1000)


DEFAULTS = PathOptions()


@dataclass(frozen=True, eq=False)
class PenaltyPath:
    """A row per λ, from the strongest penalty to the weakest."""

    criterion: Criterion  # with λ = 0
    lams: Floats
    points: Floats
    scales: Floats  # of each coefficient's column, so that `points * scales` compare; 0 for the intercept

    @property
    def nonzero(self) -> Ints:
        """How many slopes are in the model at each λ."""
        return np.count_nonzero(self.points * self.scales, axis=1)


def fit_path(
    problem: Problem,
    options: PathOptions = DEFAULTS,
    driver: Driver | None = None,
    *,
    lams: ArrayLike | None = None,
) -> PenaltyPath:
    """Fit the problem's loss and q at each strength of the penalty.

    Args:
        problem: A convex problem. Its own λ is ignored.
        options: How many values of λ the automatic grid has.
        driver: Lets another thread stop the work, which then raises `Cancelled`.
        lams: Values of λ to use in place of that grid.

    Returns:
        The point at each λ, from the strongest penalty to the weakest.
    """
    driver = driver or Driver()
    problem = problem.with_criterion(lam=0.0).without_zero_weights()
    if not problem.criterion.is_convex:
        raise Refusal(f"{problem.criterion.name} takes no penalty. Choose LAD, a quantile or a power p.")
    if problem.X.shape[1] == 0:
        raise Refusal("There are no predictors to penalise. Add some to the model.")
    # One scale serves the whole path. λ = 1 only selects the rule for the scale of a penalised fit.
    problem = with_robust_scale(problem.with_criterion(lam=1.0), driver).with_criterion(lam=0.0)
    scales = problem.with_criterion(standardize=True).penalty_scales
    grid = _grid(problem, scales, options.count, driver) if lams is None else _checked(lams)
    points = np.empty((len(grid), problem.m))
    for k, point in enumerate(penalty_points(problem, grid, driver)):
        driver.report("Fitting the path", (k + 1) / len(grid))
        points[k] = point
    return PenaltyPath(problem.criterion, grid, points, scales)


def _checked(lams: ArrayLike) -> Floats:
    grid = np.unique(floats("lams", lams, finite=False))[::-1].copy()
    if len(grid) == 0 or not (np.isfinite(grid[0]) and grid[-1] > 0):
        raise Refusal("Give at least one λ, and make each a number above 0.")
    return grid


@np.errstate(over="ignore", divide="ignore")
def _grid(problem: Problem, spreads: Floats, count: int, driver: Driver) -> Floats:
    """Equal steps in log λ, from a penalty that flattens every slope to one that hardly moves any.

    A slope rests where the loss's gradient g meets the penalty's, |g| = λ q s |s·a|^(q−1).
    """
    # p is the loss's power, and `first` the position of the first slope in a point.
    p, q, first = problem.loss.degree, problem.criterion.q, int(problem.intercept)
    residuals = clean_residuals(problem, null_point(problem, driver))
    gradients = _gradient_sizes(problem, _loss_slopes(problem, residuals), driver)
    if not gradients.any():
        raise Refusal("Every slope is zero even without a penalty, so there is no λ to choose.")
    s, spreads = problem.penalty_scales[first:], spreads[first:]
    # A full slope moves the fit by a typical residual over one standard deviation of its column.
    # `resistance` is the penalty's gradient at that slope, for λ = 1.
    full_slopes = np.median(np.abs(residuals[residuals != 0])) / spreads
    resistance = q * s * (s * full_slopes) ** (q - 1)
    # The λ that holds every slope to about SHRUNK of a full one, or to 0 if q = 1.
    strongest = np.max(gradients / resistance) / SHRUNK ** (q - 1)
    # At the weakest λ, the penalty's gradient at a full slope is at most this share of the loss's largest.
    share = 0.01 if problem.n <= problem.m else min(10 ** -(2 + p), 0.1 / math.sqrt(problem.n))
    weakest = share * np.max(gradients / spreads) * np.min((spreads / resistance)[gradients > 0])
    if not 0 < weakest < strongest < math.inf:
        raise Refusal("The columns' units are too extreme for any λ. Standardise the penalty.")
    return np.geomspace(strongest * 1.001, weakest, count)  # at the very edge, zero is not the only minimum


def _gradient_sizes(problem: Problem, slopes: Floats, driver: Driver) -> Floats:
    """|Σ slopeᵢxᵢ| for each column. With an intercept the slopes sum to 0, so x may be shifted by a row."""
    origin, total = problem.X[0] * problem.intercept, np.zeros(problem.X.shape[1])
    for rows in driver.blocks(problem.X):
        total += slopes[rows] @ (problem.X[rows] - origin)
    return np.abs(total)


def _loss_slopes(problem: Problem, residuals: Floats) -> Floats:
    """A subgradient of each row's loss. With an intercept, the rows on the fit bring their sum to 0."""
    weights, tied = problem.weights, residuals == 0
    slopes = weights * problem.loss.derivatives(residuals)
    if problem.intercept and tied.any():
        slopes[tied] = -slopes.sum() * weights[tied] / weights[tied].sum()
    return slopes
