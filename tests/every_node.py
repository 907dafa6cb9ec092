"""Generalised LAD by brute force, in plain numpy: an independent answer."""

from itertools import combinations

import numpy as np

RHO = {"arctan": np.arctan, "sqrt": np.sqrt, "log": np.log1p, "exp": lambda t: 1 - np.exp(-t)}


def sum_of_rho(problem, points):
    """W at one point, or at one per row. Rounding error counts as zero, or √t would magnify it."""
    sizes = np.abs(problem.y - points @ problem.design().T)
    sizes[sizes < 1e-10] = 0
    return RHO[problem.criterion.rho](sizes / problem.criterion.rho_scale) @ problem.weights


def least_over_nodes(problem, rows=None):
    """The least W at any node of these rows, or of all."""
    design = problem.design()
    bases = np.array(list(combinations(range(problem.n) if rows is None else rows, problem.m)))
    bases = bases[np.abs(np.linalg.det(design[bases])) > 1e-9]
    points = np.linalg.solve(design[bases], problem.y[bases, None])[..., 0]
    return min(sum_of_rho(problem, part).min() for part in np.array_split(points, len(points) // 500 + 1))
