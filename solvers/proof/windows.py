"""Proves the LAD or quantile fits of many windows of rows in a single kernel call.

Each window gets the dual solution of `linear`. A window is so small that a call from Python for each one
would cost more than its proof.
"""

import math

import numpy as np

from solvers.arrays import Floats, Ints, Signs
from solvers.compiling import kernel
from solvers.linalg.scaling import Scaling
from solvers.problem import Problem
from solvers.proof.linear import DualBasis, DualWorkspace, add_rows, begin_dual, closes_gap, complete_dual


def prove_windows(
    problem: Problem,
    scaling: Scaling,
    starts: Ints,
    points: Floats,
    bases: Ints,
    sides: Signs,
    scaled_inverses: Floats,
) -> Floats:
    """Each window's objective at its point, or NaN if that is not proved least over the kept columns.

    The problem has no penalty. Each array has an entry for each window: its first row, its fit, the rows of
    its basis, the sign of each residual, and the inverse of the basis in the scaling's coordinates. Rows are
    counted from the window's start. The last three are hints: wrong ones can only fail to prove.
    """
    dropped = np.array(scaling.dropped, np.int64) + problem.intercept
    kept = np.delete(np.arange(problem.m), dropped)
    inverses = (scaled_inverses.reshape(-1, scaling.rank) @ scaling.transform[kept].T).reshape(
        scaled_inverses.shape
    )
    work, objectives = DualWorkspace.for_size(problem.m, len(kept)), np.empty(len(starts))
    work.sums.centre[int(problem.intercept) : -1] = scaling.centre  # which the inverses are for
    data = problem.X, problem.y, problem.weights, problem.criterion.tau
    columns = np.append(kept, dropped), np.full(len(dropped), np.inf)  # as in `DualBasis`
    _prove(*data, starts, points, bases, sides, inverses, *columns, work, objectives)
    return objectives


@kernel(allocates=False)
def _prove(
    X: Floats,
    y: Floats,
    weights: Floats,
    tau: float,
    starts: Ints,
    points: Floats,
    bases: Ints,
    sides: Signs,
    inverses: Floats,
    coefficients: Ints,
    costs: Floats,
    work: DualWorkspace,
    objectives: Floats,
) -> None:
    for window, start in enumerate(starts):
        rows = slice(start, start + sides.shape[1])
        data = X[rows], y[rows], weights[rows], tau, sides[window], points[window]
        begin_dual(X[rows], y[rows], bases[window], coefficients, work, False)
        add_rows(*data, work)
        dual = complete_dual(*data, DualBasis(bases[window], coefficients, costs, inverses[window]), work)
        objectives[window] = dual.objective if closes_gap(dual, 0.0) else math.nan
