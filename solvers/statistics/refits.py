"""Fitting a problem again: with other quantiles or penalties, random weights, or some of its rows."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from solvers.arrays import Floats, Ints
from solvers.auto import Auto
from solvers.driver import Driver
from solvers.glad import GladSearch
from solvers.inputs import Refusal
from solvers.lp.warm_start import Reweighting, WarmStart, can_warm_start
from solvers.method import Method, Outcome, Stop
from solvers.mm import MMSearch
from solvers.problem import Problem
from solvers.statistics.sampling import INDEPENDENT, Sampling

Solved = tuple[Problem, Outcome]

AUTO = Auto()
GLAD_WORK = 300  # evaluations of ρ per value of the data: enough to settle in the fit's own valley
LONG = 200_000  # rows from which a cold start, which reads them only a few times, is as quick as a warm one
BATCH_CELLS = 2**17


def minimise(problem: Problem, start: Floats | None, driver: Driver, method: Method = AUTO) -> Outcome:
    """A fit without its proof, which statistics seldom need. Raises `Cancelled` when stopped."""
    outcome = method.solve(problem, start, driver.inner())
    driver.check()
    return outcome


def nearby_point(problem: Problem, start: Floats, driver: Driver) -> Floats:
    """The fit of a problem much like the one that `start` solves. If not convex, it is sought nearby."""
    if problem.criterion.is_convex:
        return minimise(problem, start, driver).point
    if problem.criterion.is_mm:
        return minimise(problem, start, driver, MMSearch(starts=0)).point
    # The search counts its budget in millions.
    budget = GLAD_WORK * problem.n * max(int(np.count_nonzero(start)), 1) / 1e6
    return minimise(problem, start, driver, GladSearch(starts=0, prove=False, budget=budget)).point


def null_point(problem: Problem, driver: Driver) -> Floats:
    """The best point whose slopes are all zero."""
    point = np.zeros(problem.m)
    if problem.intercept:
        constant = replace(problem, X=np.empty((problem.n, 0))).with_criterion(lam=0.0)
        point[0] = minimise(constant, None, driver).point[0]
    return point


def sweep(
    problem: Problem, name: str, values: Floats, start: Floats | None, driver: Driver
) -> Iterator[Solved]:
    """The minimum at each value of the criterion's "tau" or "lam", each started from the one before."""
    steps = (problem.with_criterion(**{name: value}) for value in values.tolist())
    middle = problem.with_criterion(**{name: values[len(values) // 2]})
    if not (can_warm_start(middle) and problem.n < LONG):
        for step in steps:
            outcome = minimise(step, start, driver)
            start = outcome.point
            yield step, outcome
        return
    warm = WarmStart(middle.with_criterion(tau=problem.criterion.tau), start, driver)
    for step in steps:
        node = warm.solve(step)
        yield step, Outcome(node.point, Stop.NO_DESCENT, 0, 0, dropped=node.dropped, node=node)


def quantile_points(problem: Problem, taus: Floats, start: Floats | None, driver: Driver) -> Floats:
    """The fit at each quantile, one per row. `start` is a fit at the problem's own τ."""
    return np.array([outcome.point for _, outcome in sweep(problem, "tau", taus, start, driver)])


def penalty_points(problem: Problem, lams: Floats, driver: Driver) -> Iterator[Floats]:
    """The fit at each λ, which must all be above 0."""
    return (outcome.point for _, outcome in sweep(problem, "lam", lams, None, driver))


def bootstrap_points(
    problem: Problem,
    point: Floats,
    replicates: int,
    seed: int,
    driver: Driver,
    sampling: Sampling = INDEPENDENT,
    span: int = 1,
) -> Floats:
    """One refit per row of the result, each with the weights multiplied by `Sampling.random_factors`.

    Unlike drawing rows, this never loses a rare category, so every refit has every coefficient.
    """
    random = np.random.default_rng(seed)
    if can_warm_start(problem):
        solve_each, batch = Reweighting(problem, point, driver).points, max(1, BATCH_CELLS // problem.n)
    else:
        solve_each, batch = partial(_refit_each, problem, point, driver), 1
    points = np.empty((replicates, problem.m))
    for done in range(0, replicates, batch):
        driver.report("Bootstrap", done / replicates)
        factors = sampling.random_factors(problem, span, random, min(batch, replicates - done))
        points[done : done + batch] = solve_each(factors)
    return points


def _refit_each(problem: Problem, start: Floats, driver: Driver, factors: Floats) -> Floats:
    return np.array(
        [nearby_point(replace(problem, weights=problem.weights * each), start, driver) for each in factors]
    )


class Fold(NamedTuple):
    training: Problem  # standardised, if at all, by its own rows
    held_out: Ints
    share: float  # of the total weight that is in training: the loss shrinks by this, and so must λ


def split_into_folds(
    problem: Problem, folds: int, seed: int, ordered: bool, periods: Floats | None = None
) -> Iterator[Fold]:
    """Yield each fold. The rows are split into random parts, and each part is predicted from the others.

    If `ordered`, they are split into `folds` + 1 stretches, and each but the first is predicted from those
    before it. Stretches follow the rows' `periods` if these are given, and one period's rows stay together.
    """
    parts, count, noun = folds + ordered, problem.n, "rows"
    positions = np.arange(count) if ordered else np.random.default_rng(seed).permutation(count)
    if ordered and periods is not None:
        distinct, positions = np.unique(periods, return_inverse=True)
        count, noun = len(distinct), "periods"
    if count < parts:
        raise Refusal(f"{folds} folds need {parts} {noun}, but there are {count}. Use fewer folds.")
    part_of = positions * parts // count
    for part in range(int(ordered), parts):
        training = problem.with_rows(part_of < part if ordered else part_of != part)
        yield Fold(training, np.flatnonzero(part_of == part), training.weights.sum() / problem.weights.sum())
