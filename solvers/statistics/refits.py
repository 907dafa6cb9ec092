"""Fitting a problem again, with other rows, weights, quantiles or penalties."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from solvers.arrays import Bools, Floats, Ints
from solvers.auto import Auto
from solvers.driver import Driver
from solvers.glad import GladSearch
from solvers.method import Method, Outcome
from solvers.problem import Problem
from solvers.statistics.warm import Anchor, can_anchor
from solvers.stopping import Stop

Solved = tuple[Problem, Outcome]

AUTO = Auto()
GLAD_WORK = 300  # evaluations of ρ per value of the data: enough to settle in the fit's own valley
LONG = 200_000  # rows from which a cold start, which reads them only a few times, is as quick as a warm one


def with_criterion(problem: Problem, **changes: Any) -> Problem:
    return replace(problem, criterion=replace(problem.criterion, **changes))


def with_rows(problem: Problem, rows: Ints | Bools) -> Problem:
    return replace(problem, X=problem.X[rows], y=problem.y[rows], weights=problem.weights[rows])


def without_idle_rows(problem: Problem) -> Problem:
    """Rows of zero weight are no observations: they must not count towards n."""
    return problem if problem.weights.all() else with_rows(problem, problem.weights > 0)


def minimise(problem: Problem, start: Floats | None, driver: Driver, method: Method = AUTO) -> Outcome:
    """A fit without its proof, which statistics seldom need. Raises `Cancelled` when stopped."""
    outcome = method.solve(problem, start, driver.inner())
    driver.check()
    return outcome


def nearby_point(problem: Problem, start: Floats, driver: Driver) -> Floats:
    """The fit of a problem much like the one that `start` solves. GLAD searches only around there."""
    if problem.criterion.is_convex:
        return minimise(problem, start, driver).point
    budget = GLAD_WORK * problem.n * max(int(np.count_nonzero(start)), 1) / 1e6
    return minimise(problem, start, driver, GladSearch(starts=0, prove=False, budget=budget)).point


def null_point(problem: Problem, driver: Driver) -> Floats:
    """The best point whose slopes are all zero."""
    point = np.zeros(problem.m)
    if problem.intercept:
        constant = with_criterion(replace(problem, X=np.empty((problem.n, 0))), lam=0.0)
        point[0] = minimise(constant, None, driver).point[0]
    return point


def sweep(
    problem: Problem, name: str, values: Floats, start: Floats | None, driver: Driver
) -> Iterator[Solved]:
    """The minimum at each value of the criterion's "tau" or "lam", each started from the one before."""
    steps = (with_criterion(problem, **{name: value}) for value in values.tolist())
    middle = with_criterion(problem, **{name: values[len(values) // 2]})
    if can_anchor(middle) and problem.n < LONG:
        return _follow(Anchor(middle, driver, start), steps, problem.criterion.tau)
    return _minimise_each(steps, start, driver)


def _minimise_each(steps: Iterator[Problem], start: Floats | None, driver: Driver) -> Iterator[Solved]:
    for step in steps:
        outcome = minimise(step, start, driver)
        start = outcome.point
        yield step, outcome


def _follow(anchor: Anchor, steps: Iterator[Problem], tau: float) -> Iterator[Solved]:
    """Each band allows for the rows between two quantiles, and for how wide the last one had to be."""
    stretch = 1.0
    for step in steps:
        before, tau = tau, step.criterion.tau
        usual = anchor.usual_size(tau) + 3 * step.n * abs(tau - before)
        node, size = anchor.follow(step, round(stretch * usual))
        stretch = max(1.0, 0.9 * size / usual)
        yield step, Outcome(node.point, Stop.NO_DESCENT, 0, 0, dropped=node.dropped, node=node)


def quantile_points(problem: Problem, taus: Floats, start: Floats | None, driver: Driver) -> Floats:
    """The fit at each quantile, one per row. `start` is a fit at the problem's own τ."""
    return np.array([outcome.point for _, outcome in sweep(problem, "tau", taus, start, driver)])


def penalty_points(problem: Problem, lams: Floats, driver: Driver) -> Iterator[Floats]:
    """The fit at each λ, which must all be above 0."""
    return (outcome.point for _, outcome in sweep(problem, "lam", lams, None, driver))
