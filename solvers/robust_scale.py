"""The scale that makes Huber's loss and generalised LAD independent of the units of y."""

from dataclasses import replace

import numpy as np

from solvers.criterion import Criterion
from solvers.driver import Driver
from solvers.linalg.sampling import weighted_median
from solvers.linalg.zero import clean_residuals
from solvers.lp.automatic import automatic
from solvers.lp.run import run_plan
from solvers.lp.scaled import check_lp_size
from solvers.method import Outcome
from solvers.problem import Problem

NORMAL_MAD = 1.4826  # makes the median size of normal errors their standard deviation


def lad_fit(problem: Problem, driver: Driver) -> Outcome:
    """Plain LAD on the same rows, unrecorded."""
    return run_plan(automatic, replace(problem, criterion=Criterion()), None, driver.inner())


def with_robust_scale(problem: Problem, driver: Driver) -> Problem:
    """Fill in a missing `rho_scale`: 1.4826 × the median size of the non-zero LAD residuals.

    If all are zero, the LAD fit is the minimum at any scale, so 1 serves. Under a penalty it is not, so the
    residuals from the median of y are taken. If stopped, it uses the unfinished fit's residuals.
    The MM-estimator is left as it is, because finding its scale is the first half of its method.
    """
    if not problem.criterion.lacks_scale or problem.criterion.is_mm:
        return problem
    check_lp_size(problem.n, problem.m)
    weights, sizes = problem.weights, np.abs(clean_residuals(problem, lad_fit(problem, driver).point))
    if problem.criterion.lam > 0 and not sizes[weights > 0].any():
        sizes = np.abs(problem.y - weighted_median(problem.y, weights))
    counted = (sizes > 0) & (weights > 0)
    scale = NORMAL_MAD * weighted_median(sizes[counted], weights[counted]) if counted.any() else 1.0
    return problem.with_criterion(rho_scale=scale)
