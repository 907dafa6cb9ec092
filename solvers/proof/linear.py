"""The dual solution of a node, computed from the data.

Off the basis, a row's multiplier uᵢ is its cost on its side. On the basis, u solves Zᵀu = 0. Shrunk by
θ ≤ 1 into the box −below ≤ u ≤ above, it proves f ≥ θ·Σ uᵢrᵢ everywhere, where r are the residuals of
any one point. A wrong basis or side only weakens the bound.
"""

import math
from dataclasses import dataclass

import numpy as np

from solvers.arrays import EPSILON, Floats, Signs
from solvers.columns import centre_rows
from solvers.compiling import kernel
from solvers.driver import Driver
from solvers.method import Node
from solvers.nodal.band import TILE, tile_residuals
from solvers.problem import Problem, row_blocks

PASS_CELLS = 2**22
OBJECTIVE, MISMATCH, RESPONSE_MASS = range(3)


@dataclass(frozen=True, eq=False)
class Dual:
    objective: float  # at the node
    mismatch: float  # f − Σ uᵢrᵢ at the node, summed row by row so that outliers cannot hide it
    bound: float
    rounding: float  # of the objective at the node, as the user's coefficients give it
    excess: float  # how far u leaves its box beyond rounding, as a share of the box
    doubt: float  # the same with the rounding added instead
    room: Floats  # for each basis row, the slopes of f as its residual turns positive (row 0) or negative
    room_noise: Floats


def dual_of(problem: Problem, node: Node, driver: Driver) -> Dual | None:
    """None if the basis does not determine the coefficients."""
    n, m, tau, first = problem.n, problem.m, problem.criterion.tau, int(problem.intercept)
    rows = node.data_basis(n)
    zeros = node.basis[len(rows) :] - n
    free = np.ones(m, np.bool_)
    free[zeros] = False
    for column in node.dropped:
        free[first + column] = False
    if len(rows) != np.count_nonzero(free):
        return None

    # Centred on a row of the basis, the intercept is that row's residual, and offsets cancel exactly.
    centre, level, point = np.zeros(m - first), 0.0, node.point.copy()
    if first:
        centre, level = problem.X[rows[0]], float(problem.y[rows[0]])
        point[0] = 0.0
    sums, totals, space = np.zeros((3, m)), np.zeros(3), np.empty((m + 2, TILE))
    for block in row_blocks(problem.X, PASS_CELLS):
        if block.start:
            driver.check()
        data = problem.X[block], problem.y[block], problem.weights[block], node.sides[block]
        _sum_rows(*data, tau, centre, level, point, space, sums, totals)
    pull, mass = sums[0] + sums[1], sums[2]
    objective, mismatch, response_mass = totals.tolist()

    weights = problem.weights[rows]
    box = np.array([[2 * tau], [2 - 2 * tau]]) * weights
    if problem.criterion.lam > 0:
        costs = problem.criterion.lam * problem.penalty_scales
        pulls = costs * node.sides[n:]
        pull += pulls
        objective += costs @ np.abs(point)
        mismatch += costs @ np.abs(point) + pulls @ point
        box = np.hstack([box, [costs[zeros]] * 2])

    basis = np.empty((m, len(rows)))
    centre_rows(problem.X.take(rows, axis=0), centre, basis)
    scales = 1 / (mass[free] + 1e-300)
    try:
        inverse = np.linalg.inv(basis[free] * scales[:, None]) * scales
    except np.linalg.LinAlgError:
        return None
    multipliers = -inverse @ pull[free]
    left = pull + basis @ multipliers
    terms = EPSILON * (mass + np.abs(basis) @ np.abs(multipliers))
    errors = np.abs(inverse) @ (np.abs(left) + terms)[free]
    residuals = problem.y[rows] - level - point @ basis
    mismatch -= multipliers @ residuals
    if len(zeros):
        errors = np.append(errors, terms[zeros] + np.abs(basis[zeros]) @ errors)
        multipliers = np.append(multipliers, -left[zeros])
        mismatch += multipliers[len(rows) :] @ point[zeros]

    room = box + np.array([[-1.0], [1.0]]) * multipliers
    excess = float(((-room - errors) / box).max(initial=0.0))
    doubt = float(((errors - room) / box).max(initial=0.0))
    sizes = np.abs(point)
    centred_rounding = 2 * EPSILON * (response_mass + mass @ sizes)
    offsets = mass[0] * (abs(level) + np.abs(centre) @ sizes[1:]) if first else 0.0
    bound = (objective - mismatch - centred_rounding) / (1 + doubt)
    if not math.isfinite(bound):
        return None
    rounding = centred_rounding + 2 * EPSILON * offsets
    return Dual(float(objective), mismatch, max(float(bound), 0.0), rounding, excess, doubt, room, errors)


@kernel(allocates=False)
def _add_exactly(sums: Floats, j: int, term: float) -> None:
    """Add to sums[0, j], and keep what rounding loses in sums[1, j]."""
    total = sums[0, j] + term
    taken = total - sums[0, j]
    sums[1, j] += (sums[0, j] - (total - taken)) + (term - taken)
    sums[0, j] = total


@kernel(reorder=True, allocates=False)
def _sum_rows(
    X: Floats,
    y: Floats,
    weights: Floats,
    sides: Signs,
    tau: float,
    centre: Floats,
    level: float,
    point: Floats,
    space: Floats,
    sums: Floats,
    totals: Floats,
) -> None:
    """Add Σ uᵢzᵢ to sums[0] and sums[1], Σ |uᵢzᵢ| to sums[2], and the three totals."""
    m = point.size
    tile, multipliers = space[:m], space[m]
    for start in range(0, y.size, TILE):
        rows = slice(start, start + TILE)
        response, signs, costs = y[rows], sides[rows], weights[rows]
        residuals = space[m + 1, : response.size]
        tile_residuals(X[rows], response, centre, level, point, tile, residuals)
        objective = mismatch = response_mass = 0.0
        for i in range(response.size):
            above, below = 2.0 * tau * costs[i], 2.0 * (tau - 1.0) * costs[i]
            multipliers[i] = above if signs[i] > 0 else below if signs[i] < 0 else 0.0
            slope = above if residuals[i] > 0.0 else below
            objective += slope * residuals[i]
            mismatch += (slope - multipliers[i]) * residuals[i]
            response_mass += abs(slope * (response[i] - level))
        totals[OBJECTIVE] += objective
        totals[MISMATCH] += mismatch
        totals[RESPONSE_MASS] += response_mass
        for j in range(m):
            pull = mass = 0.0
            for i in range(response.size):
                pull += multipliers[i] * tile[j, i]
                mass += max(abs(multipliers[i]), costs[i]) * abs(tile[j, i])
            _add_exactly(sums, j, pull)
            sums[2, j] += mass
