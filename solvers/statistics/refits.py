"""Fitting a problem again, with other rows, weights, quantiles or penalties."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from solvers.arrays import Bools, Floats, Ints
from solvers.driver import Driver
from solvers.fitting import solve
from solvers.methods import method_named
from solvers.problem import Problem
from solvers.result import Fit


def with_criterion(problem: Problem, **changes: Any) -> Problem:
    return replace(problem, criterion=replace(problem.criterion, **changes))


def with_rows(problem: Problem, rows: Ints | Bools) -> Problem:
    return replace(problem, X=problem.X[rows], y=problem.y[rows], weights=problem.weights[rows])


def without_idle_rows(problem: Problem) -> Problem:
    """Rows of zero weight are no observations: they must not count towards n."""
    return problem if problem.weights.all() else with_rows(problem, problem.weights > 0)


def refit(problem: Problem, start: Floats | None, driver: Driver) -> Fit:
    """A whole fit by the automatic method. Raises `Cancelled` when stopped."""
    fit = solve(problem, method_named("auto"), start, driver.inner())
    driver.check()
    return fit


def null_point(problem: Problem, driver: Driver) -> Floats:
    """The best point whose slopes are all zero."""
    point = np.zeros(problem.m)
    if problem.intercept:
        constant = with_criterion(replace(problem, X=np.empty((problem.n, 0))), lam=0.0)
        point[0] = refit(constant, None, driver).intercept
    return point


def quantile_points(problem: Problem, taus: Floats, start: Floats | None, driver: Driver) -> Floats:
    """The fit at each quantile, one per row."""
    return np.array([refit(with_criterion(problem, tau=tau), start, driver).point for tau in taus])


def penalty_points(problem: Problem, lams: Floats, driver: Driver) -> Iterator[Floats]:
    """The fit at each λ, each started from the one before."""
    point = None
    for lam in lams:
        point = refit(with_criterion(problem, lam=lam), point, driver).point
        yield point
