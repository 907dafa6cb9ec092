"""Refits under random weights."""

from dataclasses import replace
from functools import partial

import numpy as np

from solvers.arrays import Floats
from solvers.driver import Driver
from solvers.problem import Problem
from solvers.statistics.refits import refit
from solvers.statistics.reweighting import Reweighting

BATCH_CELLS = 2**16


def bootstrap_points(problem: Problem, point: Floats, replicates: int, seed: int, driver: Driver) -> Floats:
    """One refit per row of the result, each with every weight multiplied by an exponential draw.

    Unlike drawing rows, this never loses a rare category, so every refit has every coefficient.
    """
    random = np.random.default_rng(seed)
    if problem.criterion.is_piecewise_linear:
        solve_each, batch = Reweighting(problem, point, driver).points, max(1, BATCH_CELLS // problem.n)
    else:
        solve_each, batch = partial(_refit_each, problem, point, driver), 1
    points = np.empty((replicates, problem.m))
    for done in range(0, replicates, batch):
        driver.report("Bootstrap", done / replicates)
        factors = random.standard_exponential((min(batch, replicates - done), problem.n))
        points[done : done + batch] = solve_each(factors)
    return points


def _refit_each(problem: Problem, start: Floats, driver: Driver, factors: Floats) -> Floats:
    return np.array(
        [refit(replace(problem, weights=problem.weights * each), start, driver).point for each in factors]
    )
