"""Coordinates in which a search can tell every node from its neighbours."""

import numpy as np

from solvers.arrays import Floats
from solvers.driver import Driver
from solvers.problem import Problem, row_blocks
from solvers.scaling import Scaling, scattered_rows

WILD = 1e4  # typical distances from its column's centre, beyond which a value would dominate whitening
UNRESOLVED = 1e9  # and beyond which rounding may hide a node through two such rows
SAMPLE = 2000


def search_scaling(problem: Problem, driver: Driver) -> tuple[Scaling, bool]:
    """The scaling, and whether a search in it can tell every node.

    Whitening by a wild value, which is what a robust fit is chosen for, would squeeze the other rows
    together. Then each column is only divided by its typical size.
    """
    scaling = Scaling.of(problem, driver)
    sample = np.abs(scaling.centred(problem.X[scattered_rows(problem.n, SAMPLE)]))
    largest = np.zeros(problem.m)
    for block in row_blocks(problem.X):
        sizes = np.abs(scaling.centred(problem.X[block])) * (problem.weights[block] > 0)
        largest = np.maximum(largest, sizes.max(axis=1))
    typical = np.array([_typical(sizes) or most or 1.0 for sizes, most in zip(sample, largest, strict=True)])
    kept = scaling.transform.any(axis=1)
    wildness = (largest / typical)[kept].max()
    if wildness < WILD:
        return scaling, True
    onto_kept = scaling.transform @ scaling.inverse if scaling.dropped else np.eye(problem.m)
    transform, inverse = np.diag(1 / typical)[:, kept], np.diag(typical)[kept] @ onto_kept
    return scaling._replace(transform=transform, inverse=inverse), bool(wildness < UNRESOLVED)


def _typical(sizes: Floats) -> float:
    """A low quantile of the non-zero sizes, which stays tame even if most of them are wild."""
    positive = sizes[sizes > 0]
    return float(np.partition(positive, len(positive) // 4)[len(positive) // 4]) if len(positive) else 0.0
