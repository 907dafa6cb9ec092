"""Coordinates and samples for searches that must cope with wild values of the predictors."""

from dataclasses import replace
from functools import partial

import numpy as np

from solvers.driver import Driver
from solvers.linalg.cholesky import triangular_factor
from solvers.linalg.sampling import SAMPLE_ROWS, scattered_rows, typical
from solvers.linalg.scaling import Scaling
from solvers.problem import Problem

WILD = 1e4  # typical distances from its column's centre, beyond which a value would dominate whitening
ROWS_PER_COLUMN = 20  # of even the rarest category, that a covering sample keeps on average


def tame_scaling(problem: Problem, driver: Driver) -> tuple[Scaling, float]:
    """A scaling, and the wildness: the most typical distances that any value lies from its column's centre.

    Whitening by a wild value, which is what a robust fit is chosen for, would squeeze the other rows
    together. Then each column is only divided by its typical size: the lower quartile of its non-zero
    sizes, which stays tame even if most of them are wild.
    """
    scaling = Scaling.of(problem, driver)
    sample = np.abs(scaling.centred(problem.X[scattered_rows(problem.n, SAMPLE_ROWS)]))
    largest = np.zeros(problem.m)
    for block in driver.blocks(problem.X):
        sizes = np.abs(scaling.centred(problem.X[block])) * (problem.weights[block] > 0)
        largest = np.maximum(largest, sizes.max(axis=1))
    usual = np.array(
        [typical(sizes[sizes > 0], 0.25) or most or 1.0 for sizes, most in zip(sample, largest, strict=True)]
    )
    wildness = float((largest / usual)[scaling.transform.any(axis=1)].max(initial=0.0))
    return scaling if wildness < WILD else scaling.unwhitened(usual), wildness


def covering_sample(problem: Problem, count: int, seed: int, driver: Driver) -> Problem:
    """About `count` random rows that stand for all, and more where a rare category needs them.

    A row's chance grows with its weight and its leverage, which is 1/k in a category of k rows. Its weight
    is then divided by that chance, so that far rows count no more in the sample than in the data.
    """
    if problem.n <= count + ROWS_PER_COLUMN * problem.m:
        return problem
    scaling = Scaling.of(problem, driver)
    blocks = partial(scaling.blocks, problem.X, np.sign(problem.weights), driver)
    inverse = np.linalg.inv(triangular_factor(blocks, np.zeros(scaling.rank)))
    leverages = np.concatenate([np.square(inverse @ rows.T).sum(axis=0) for rows in blocks()])
    chances = np.minimum(count * (problem.weights / problem.weights.sum()) + ROWS_PER_COLUMN * leverages, 1.0)
    drawn = np.flatnonzero(np.random.default_rng(seed).random(problem.n) < chances)
    return replace(problem.with_rows(drawn), weights=problem.weights[drawn] / chances[drawn])
