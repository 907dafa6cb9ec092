"""The scale that makes generalised LAD independent of the units of y."""

from dataclasses import replace

import numpy as np

from solvers.arrays import Floats
from solvers.criterion import Criterion
from solvers.driver import Driver
from solvers.method import Outcome
from solvers.nodal import Nodal
from solvers.problem import Problem
from solvers.residuals import clean_residuals

NORMAL_MAD = 1.4826  # makes the median size of normal errors their standard deviation


def lad_fit(problem: Problem, driver: Driver) -> Outcome:
    """Plain LAD on the same rows, unrecorded."""
    return Nodal().solve(replace(problem, criterion=Criterion()), None, driver.inner())


def with_robust_scale(problem: Problem, driver: Driver) -> Problem:
    """Fill in a missing `rho_scale`: 1.4826 × the median size of the non-zero LAD residuals.

    If there are none, LAD is the minimum at any scale, and 1 serves. Stop cuts the LAD fit short,
    so that a stopped run still has a scale.
    """
    if problem.criterion.is_convex or problem.criterion.rho_scale is not None:
        return problem
    sizes = np.abs(clean_residuals(problem, lad_fit(problem, driver).point))
    counted = (sizes > 0) & (problem.weights > 0)
    scale = NORMAL_MAD * _median(sizes[counted], problem.weights[counted]) if counted.any() else 1.0
    return replace(problem, criterion=replace(problem.criterion, rho_scale=scale))


def _median(values: Floats, weights: Floats) -> float:
    """A row of weight 2 counts as two rows."""
    if weights.min() == weights.max():
        return float(np.median(values))
    order = np.argsort(values)
    mass = np.cumsum(weights[order])
    middle = mass.searchsorted(mass[-1] / 2 * np.array([1 - 1e-12, 1 + 1e-12]))
    return float(values[order[middle]].mean())
