"""Refits under random weights."""

from dataclasses import replace
from functools import cache, partial

import numpy as np

from solvers.arrays import Floats
from solvers.driver import Driver
from solvers.problem import Problem
from solvers.statistics.refits import refit
from solvers.statistics.warm import Anchor, Band

BATCH_CELLS = 2**16


def bootstrap_points(problem: Problem, point: Floats, replicates: int, seed: int, driver: Driver) -> Floats:
    """One refit per row of the result, each with every weight multiplied by an exponential draw.

    Unlike drawing rows, this never loses a rare category, so every refit has every coefficient.
    """
    random = np.random.default_rng(seed)
    if problem.criterion.is_piecewise_linear:
        solve_each, batch = _WarmRefits(problem, point, driver).points, max(1, BATCH_CELLS // problem.n)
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


class _WarmRefits:
    """Every refit starts from the fit's own node, in the narrowest band that proves wide enough."""

    def __init__(self, problem: Problem, point: Floats, driver: Driver) -> None:
        anchor = Anchor(problem, driver)
        anchor.start_at(point)
        self._size = anchor.usual_size(problem.criterion.tau)
        anchor.follow(problem, self._size)
        self._scaling, self._band = anchor.programme.scaling, cache(partial(Band, anchor))

    def points(self, factors: Floats) -> Floats:
        return self._scaling.to_point(self._coordinates(factors, self._size))

    def _coordinates(self, factors: Floats, size: int) -> Floats:
        coordinates, solved = self._band(size).solve(factors)
        if not solved.all():
            coordinates[~solved] = self._coordinates(factors[~solved], 2 * size)
        return coordinates
