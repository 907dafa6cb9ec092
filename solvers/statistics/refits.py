"""Fitting a problem again, with other rows, weights, quantiles or penalties."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from solvers.arrays import Bools, Floats, Ints
from solvers.auto import Auto
from solvers.driver import Driver
from solvers.fitting import solve
from solvers.method import Outcome
from solvers.problem import Problem
from solvers.result import Fit
from solvers.statistics.warm import Anchor
from solvers.stopping import Stop


def with_criterion(problem: Problem, **changes: Any) -> Problem:
    return replace(problem, criterion=replace(problem.criterion, **changes))


def with_rows(problem: Problem, rows: Ints | Bools) -> Problem:
    return replace(problem, X=problem.X[rows], y=problem.y[rows], weights=problem.weights[rows])


def without_idle_rows(problem: Problem) -> Problem:
    """Rows of zero weight are no observations: they must not count towards n."""
    return problem if problem.weights.all() else with_rows(problem, problem.weights > 0)


def refit(problem: Problem, start: Floats | None, driver: Driver) -> Fit:
    """A whole fit by the automatic method. Raises `Cancelled` when stopped."""
    fit = solve(problem, Auto(), start, driver.inner())
    driver.check()
    return fit


def null_point(problem: Problem, driver: Driver) -> Floats:
    """The best point whose slopes are all zero."""
    point = np.zeros(problem.m)
    if problem.intercept:
        constant = with_criterion(replace(problem, X=np.empty((problem.n, 0))), lam=0.0)
        point[0] = refit(constant, None, driver).intercept
    return point


def sweep(
    problem: Problem, name: str, values: Floats, start: Floats | None, driver: Driver
) -> Iterator[Outcome]:
    """The minimum at each value of the criterion's "tau" or "lam", each started from the one before."""
    steps = [with_criterion(problem, **{name: value}) for value in values.tolist()]
    middle = steps[len(steps) // 2]
    if not middle.criterion.is_piecewise_linear:
        for step in steps:
            outcome = Auto().solve(step, start, driver.inner())
            driver.check()
            start = outcome.point
            yield outcome
        return
    anchor, before, stretch = Anchor(middle, driver), problem.criterion.tau, 1.0
    if start is not None:
        anchor.start_at(start)
    for step in steps:
        tau = step.criterion.tau
        usual = anchor.usual_size(tau) / 2 + 3 * step.n * abs(tau - before)
        node, size = anchor.follow(step, round(stretch * usual))
        before, stretch = tau, max(1.0, 0.9 * min(size / usual, 16))
        yield Outcome(node.point, Stop.NO_DESCENT, 0, 0, dropped=node.dropped, node=node)


def quantile_points(problem: Problem, taus: Floats, start: Floats | None, driver: Driver) -> Floats:
    """The fit at each quantile, one per row. `start` is a fit at the problem's own τ."""
    return np.array([outcome.point for outcome in sweep(problem, "tau", taus, start, driver)])


def penalty_points(problem: Problem, lams: Floats, driver: Driver) -> Iterator[Floats]:
    """The fit at each λ, which must all be above 0."""
    return (outcome.point for outcome in sweep(problem, "lam", lams, None, driver))
