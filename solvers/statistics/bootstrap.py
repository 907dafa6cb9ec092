"""Refits under random weights."""

from dataclasses import replace
from functools import partial

import numpy as np

from solvers.arrays import Floats
from solvers.driver import Driver
from solvers.problem import Problem
from solvers.statistics.refits import nearby_point
from solvers.statistics.reweighting import Reweighting
from solvers.statistics.warm import can_anchor

BATCH_CELLS = 2**17


def bootstrap_points(problem: Problem, point: Floats, replicates: int, seed: int, driver: Driver) -> Floats:
    """One refit per row of the result, each with every weight multiplied by an exponential draw.

    Unlike drawing rows, this never loses a rare category, so every refit has every coefficient.
    """
    random = np.random.default_rng(seed)
    if can_anchor(problem):
        solve_each, batch = Reweighting(problem, point, driver).points, max(1, BATCH_CELLS // problem.n)
    else:
        solve_each, batch = partial(_refit_each, problem, point, driver), 1
    points = np.empty((replicates, problem.m))
    for done in range(0, replicates, batch):
        driver.report("Bootstrap", done / replicates)
        factors = random.standard_exponential((min(batch, replicates - done), problem.n))
        points[done : done + batch] = solve_each(factors)
    return points


def refit_seconds(problem: Problem) -> float:
    """Roughly how long one refit takes on a laptop."""
    n, m, criterion = problem.n, problem.m, problem.criterion
    if not criterion.is_convex:
        return 1e-3 + 2e-6 * n * m
    if criterion.p == 1:
        return 5e-6 + 1.2e-8 * n + 8e-10 * n * m * m
    return (1.5e-3 + 2e-6 * n + 2e-9 * n * m * m) / (5 if (criterion.p, criterion.tau) == (2, 0.5) else 1)


def _refit_each(problem: Problem, start: Floats, driver: Driver, factors: Floats) -> Floats:
    return np.array(
        [nearby_point(replace(problem, weights=problem.weights * each), start, driver) for each in factors]
    )
