"""The dual solution of a node, computed from the data.

Off the basis, a row's multiplier uᵢ is its cost on its side. On the basis, u solves Zᵀu = 0. Shrunk by
θ ≤ 1 into the box −below ≤ u ≤ above, it proves f ≥ θ·Σ uᵢrᵢ everywhere, where r are the residuals of
any one point. A wrong basis or side only weakens the bound.
"""

import math
from typing import NamedTuple

import numpy as np

from solvers.arrays import EPSILON, Floats, Signs
from solvers.columns import centre_rows, dot
from solvers.compiling import kernel
from solvers.driver import Driver
from solvers.method import Node
from solvers.nodal.passes import TILE, tile_residuals, tile_space
from solvers.problem import Problem, row_blocks

PASS_CELLS = 2**22
# Rows of `sums`: Zᵀu, the digits that its sum loses, and Σ |uᵢzᵢ|.
PULL, LOST, MASS = range(3)
# Entries of `totals`.
OBJECTIVE, MISMATCH, RESPONSE_MASS = range(3)


class Dual(NamedTuple):
    objective: float
    mismatch: float  # f − Σ uᵢrᵢ, summed row by row so that outliers cannot hide it
    bound: float
    rounding: float  # of the fitted values, as the user's coefficients give them
    excess: float  # how far u leaves its box beyond its own rounding error, as a share of the box
    doubt: float  # the same, with that error added instead
    level: Floats  # for each row of the basis, the sign that its residual can take at no cost, or 0


class Centred(NamedTuple):
    """A point seen from a row of the node, so that offsets in the data cancel exactly."""

    centre: Floats
    level: float
    point: Floats

    @classmethod
    def of(cls, problem: Problem, node: Node, other: Floats | None = None) -> "Centred":
        """The node itself, whose intercept is then 0, or another point."""
        point = (node.point if other is None else other).copy()
        if not problem.intercept:
            return cls(np.zeros(problem.m), 0.0, point)
        centre, level = problem.X[node.basis[0]], float(problem.y[node.basis[0]])
        point[0] = 0.0 if other is None else point[0] + centre @ point[1:] - level
        return cls(centre, level, point)


def dual_of(problem: Problem, node: Node, driver: Driver, at: Floats | None = None) -> Dual | None:
    """The node's dual solution, measured at the node or `at` a point. None if the basis is singular."""
    n, m, criterion = problem.n, problem.m, problem.criterion
    if len(node.basis) + len(node.dropped) != m or (problem.intercept and node.basis[0] >= n):
        return None
    centred = Centred.of(problem, node, at)
    sums, totals, space = np.zeros((3, m)), np.zeros(3), tile_space(m)
    for block in row_blocks(problem.X, PASS_CELLS):
        if block.start:
            driver.check()
        data = problem.X[block], problem.y[block], problem.weights[block], node.sides[block]
        _sum_rows(*data, criterion.tau, *centred, space, sums, totals)

    rows = node.data_basis(n)
    response, weights = problem.y[rows], problem.weights[rows]
    if criterion.lam > 0:
        costs = criterion.lam * problem.penalty_scales
        penalty, pulls = costs @ np.abs(centred.point), costs * node.sides[n:]
        sums[LOST] += pulls
        totals[OBJECTIVE] += penalty
        totals[MISMATCH] += penalty + pulls @ centred.point
        weights = np.append(weights, costs[node.basis[len(rows) :] - n])
    basis, level = basis_matrix(problem, node, centred.centre), np.zeros(len(weights))
    try:
        inverse = basis_inverse(problem, node, basis)
    except np.linalg.LinAlgError:
        return None
    paid, excess, doubt, size, offset = _balance(
        basis, inverse, response, weights, criterion.tau, *centred, sums, space, level
    )
    objective, mismatch, response_mass = totals.tolist()
    bound = (objective - mismatch + paid - 2 * EPSILON * (response_mass + size)) / (1 + doubt)
    if not math.isfinite(bound):
        return None
    rounding = 2 * EPSILON * (2 * size + offset)
    return Dual(objective, mismatch - paid, max(bound, 0.0), rounding, excess, doubt, level)


def basis_matrix(problem: Problem, node: Node, centre: Floats) -> Floats:
    """m × m, by columns: the centred data rows of the basis, its penalty rows, then the dropped columns'."""
    n, m = problem.n, problem.m
    rows, matrix = node.data_basis(n), np.zeros((m, m))
    centre_rows(problem.X.take(rows, axis=0), centre, matrix)
    if len(rows) < m:
        held = [*(node.basis[len(rows) :] - n), *(problem.intercept + column for column in node.dropped)]
        matrix[held, np.arange(len(rows), m)] = 1.0
    return matrix


def basis_inverse(problem: Problem, node: Node, matrix: Floats) -> Floats:
    """The inverse of `basis_matrix`'s transpose. Only the coefficients that are not held take any work."""
    rows = len(node.data_basis(problem.n))
    if rows == problem.m:
        return np.linalg.inv(matrix.T).astype(np.float64, copy=False)
    held, slots = np.nonzero(matrix[:, rows:])
    free, inverse = np.delete(np.arange(problem.m), held), np.zeros_like(matrix)
    inverse[free, :rows] = np.linalg.inv(matrix[free, :rows].T)
    inverse[np.ix_(free, rows + slots)] = -inverse[free, :rows] @ matrix[held, :rows].T
    inverse[held, rows + slots] = 1.0
    return inverse


@kernel(allocates=False)
def _balance(
    basis: Floats,
    inverse: Floats,
    response: Floats,
    weights: Floats,
    tau: float,
    centre: Floats,
    offset: float,
    point: Floats,
    sums: Floats,
    space: Floats,
    level: Floats,
) -> tuple[float, float, float, float, float]:
    """Solve for the basis rows' multipliers, bound their errors, and compare them with their boxes.

    Returns their Σ uₖrₖ, the excess, the doubt, and the size of the fitted values and of their offsets.
    """
    m, first = point.size, point.size - centre.size
    multipliers, unbalanced = space[0, :m], space[1, :m]
    for k in range(m):
        multipliers[k] = 0.0
    for _ in range(3):  # the later rounds refine the first
        for j in range(m):
            unbalanced[j] = sums[PULL, j] + sums[LOST, j] + dot(multipliers, basis[j])
        for j in range(m):
            for k in range(m):
                multipliers[k] -= inverse[j, k] * unbalanced[j]
    size, offsets = 0.0, abs(offset)
    for j in range(m):
        terms = sums[MASS, j]
        for k in range(m):
            terms += abs(basis[j, k] * multipliers[k])
        unbalanced[j] = abs(sums[PULL, j] + sums[LOST, j] + dot(multipliers, basis[j])) + EPSILON * terms
        size += sums[MASS, j] * abs(point[j])
        offsets += abs(centre[j - 1] * point[j]) if first and j else 0.0
    paid = excess = doubt = 0.0
    for k in range(weights.size):
        is_data = k < response.size
        error, residual = 0.0, response[k] - offset if is_data else 0.0
        for j in range(m):
            error += abs(inverse[j, k]) * unbalanced[j]
            residual -= basis[j, k] * point[j]
        paid += multipliers[k] * residual
        above = 2.0 * (tau if is_data else 0.5) * weights[k]
        for sign, cost in (1.0, above), (-1.0, 2.0 * weights[k] - above):
            room = cost - sign * multipliers[k]
            excess = excess if excess > (-room - error) / cost else (-room - error) / cost
            doubt = doubt if doubt > (error - room) / cost else (error - room) / cost
            if room <= 4.0 * error + 1e-13 * cost:
                level[k] = sign
    return paid, excess, doubt, size, first * sums[MASS, 0] * offsets


@kernel(allocates=False, inner=True)
def _add_exactly(sums: Floats, j: int, term: float) -> None:
    total = sums[PULL, j] + term
    taken = total - sums[PULL, j]
    sums[LOST, j] += (sums[PULL, j] - (total - taken)) + (term - taken)
    sums[PULL, j] = total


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
    """Add these rows to `sums` and `totals`."""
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
                mass += (abs(multipliers[i]) + costs[i]) * abs(tile[j, i])
            _add_exactly(sums, j, pull)
            sums[MASS, j] += 0.5 * mass
