"""Refits under random weights."""

from dataclasses import replace

import numpy as np

from solvers.arrays import Floats
from solvers.driver import Driver
from solvers.problem import Problem
from solvers.statistics.refits import refit


def bootstrap_points(problem: Problem, point: Floats, replicates: int, seed: int, driver: Driver) -> Floats:
    """One refit per row of the result, each with every weight multiplied by an exponential draw.

    Unlike drawing rows, this never loses a rare category, so every refit has every coefficient.
    """
    random = np.random.default_rng(seed)
    points = np.empty((replicates, problem.m))
    for done in range(replicates):
        driver.report("Bootstrap", done / replicates)
        weights = problem.weights * random.standard_exponential(problem.n)
        points[done] = refit(replace(problem, weights=weights), point, driver).point
    return points
