"""The set of all optimal points of a piecewise-linear problem.

It is where every row keeps its side, and every basis row stays met unless its multiplier is at a
bound. So it is node + Σ tₖdₖ over the level lines dₖ, with t ≥ 0 and one linear limit per row.
"""

import numpy as np

from solvers.arrays import EPSILON, Floats, Ints, Signs
from solvers.columns import centre_rows
from solvers.driver import Cancelled, Driver
from solvers.errors import Refusal
from solvers.method import Node
from solvers.nodal import optimal_node
from solvers.nodal.descent import descend, restart
from solvers.nodal.passes import free_strays, tile_space
from solvers.nodal.walk import MOVING, OPTIMAL, Walk
from solvers.problem import Problem, row_blocks
from solvers.proof.compensated import PASS_CELLS
from solvers.proof.linear import dual_of
from solvers.residuals import rounding_error
from solvers.result import Fit

NEGLIGIBLE = 1e-9
FIRST_ROWS = 1000


def is_unique(problem: Problem, node: Node, level: Floats, driver: Driver) -> bool:
    """Whether no mix of the level lines is a way out of the node. Only tied rows can bar one."""
    if not np.count_nonzero(level):
        return True
    # Where ties abound, those among the first rows are usually enough.
    counts = (FIRST_ROWS, problem.n) if problem.n > 4 * FIRST_ROWS else (problem.n,)
    return any(
        _is_barred(problem, node, level, _tied_rows(problem, node, count, driver), driver) for count in counts
    )


def _is_barred(problem: Problem, node: Node, level: Floats, tied: Ints, driver: Driver) -> bool:
    if len(tied) == 0 and problem.criterion.lam == 0:
        return False
    rates, distances = _limits(problem, node, _level_lines(problem, node, level), tied, driver)
    rates = rates[:, distances == 0]
    if (rates >= 0).all():  # then no line can make up for another
        return bool(rates.any(axis=1).all())
    # One more row asks for Σt = 1. The limits can all be kept if and only if the minimum is 0.
    walk = _walk_within(
        np.hstack([rates, np.ones((len(rates), 1))]), np.append(np.zeros(rates.shape[1]), 1.0)
    )
    walk.above[-1] = 1.0
    _solve(walk, driver)
    return _violation(walk) > NEGLIGIBLE


def coefficient_ranges(problem: Problem, fit: Fit, driver: Driver | None = None) -> Floats:
    """The least and greatest value of each coefficient over all optimal fits: m × 2, the intercept first."""
    if not (problem.criterion.is_piecewise_linear and fit.optimal):
        raise Refusal("Coefficient ranges need a LAD or quantile fit (p = 1, q = 1) that is proved optimal.")
    if fit.unique:
        return np.column_stack([fit.point, fit.point])
    driver = driver or Driver()
    node = optimal_node(problem, fit.point, driver)
    found = dual_of(problem, node, node.point, driver)
    if found is None:
        raise Refusal("The predictors are too nearly dependent to give ranges. Remove some of them.")
    _, level = found
    ranges = np.column_stack([node.point, node.point])
    if not np.count_nonzero(level):
        return ranges
    lines = _level_lines(problem, node, level)
    rows = np.flatnonzero((node.sides[: problem.n] != 0) & (problem.weights > 0))
    walk = _walk_within(*_limits(problem, node, lines, rows, driver))
    for j, change in enumerate(lines):
        driver.report("Finding the range of each coefficient", j / problem.m)
        if change.any():
            ranges[j] += [change @ _farthest(walk, sign * change, driver) for sign in (-1, 1)]
    return ranges


def _centred(problem: Problem, node: Node) -> tuple[Floats, float, Floats]:
    """One of the node's rows and its response, and the node as seen from there, where offsets cancel."""
    if not problem.intercept:
        return np.zeros(problem.m), 0.0, node.point
    return problem.X[node.basis[0]], float(problem.y[node.basis[0]]), np.append(0.0, node.point[1:])


def _basis_matrix(problem: Problem, node: Node, centre: Floats) -> Floats:
    """m × m, by columns: the centred data rows of the basis, its penalty rows, then the dropped columns'."""
    n, m = problem.n, problem.m
    rows, matrix = node.data_basis(n), np.zeros((m, m))
    centre_rows(problem.X.take(rows, axis=0), centre, matrix)
    if len(rows) < m:
        held = [*(node.basis[len(rows) :] - n), *(problem.intercept + column for column in node.dropped)]
        matrix[held, np.arange(len(rows), m)] = 1.0
    return matrix


def _basis_inverse(problem: Problem, node: Node, matrix: Floats) -> Floats:
    """The inverse of `_basis_matrix`'s transpose. Only the coefficients that are not held take any work."""
    rows = len(node.data_basis(problem.n))
    if rows == problem.m:
        return np.linalg.inv(matrix.T).astype(np.float64, copy=False)
    held, slots = np.nonzero(matrix[:, rows:])
    free, inverse = np.delete(np.arange(problem.m), held), np.zeros_like(matrix)
    inverse[free, :rows] = np.linalg.inv(matrix[free, :rows].T)
    inverse[np.ix_(free, rows + slots)] = -inverse[free, :rows] @ matrix[held, :rows].T
    inverse[held, rows + slots] = 1.0
    return inverse


def _tie_size(problem: Problem, node: Node) -> float:
    """Residuals below this are rounding error."""
    return 2 * rounding_error(problem, node.point) + 1e-300


def _tied_rows(problem: Problem, node: Node, count: int, driver: Driver) -> Ints:
    """Of the first rows, those outside the basis that pass through the node: they stray from a tie's edge."""
    sides, space, unused = node.sides[:count].copy(), tile_space(problem.m), np.zeros(problem.m)
    centred, floor, found = _centred(problem, node), -_tie_size(problem, node), 0
    for block in row_blocks(problem.X[:count], PASS_CELLS):
        driver.check()
        data = problem.X[block], problem.y[block], problem.weights[block], problem.criterion.tau
        found += free_strays(*data, *centred, floor, space, sides[block], unused)
    return np.flatnonzero(sides != node.sides[:count]) if found else np.empty(0, np.int64)


def _level_lines(problem: Problem, node: Node, level: Floats) -> Floats:
    """m × lines: the change of the point as one basis row's residual grows and the others stay 0."""
    centre, slots = _centred(problem, node)[0], np.flatnonzero(level)
    basis, rows = _basis_matrix(problem, node, centre), len(node.data_basis(problem.n))
    sizes = np.abs(basis[:, :rows]).max(axis=1, initial=0.0)[:, None]
    sizes[sizes == 0] = 1.0
    lines = _basis_inverse(problem, node, basis)[:, slots] * -level[slots] * sizes
    lines /= np.abs(lines).max(axis=0)
    lines[np.abs(lines) < 1e-13] = 0.0
    lines /= sizes
    if problem.intercept:
        lines[0] -= centre @ lines[1:]
    return lines


def _limits(problem: Problem, node: Node, lines: Floats, rows: Ints, driver: Driver) -> tuple[Floats, Floats]:
    """The limits rateᵢ·t ≤ distanceᵢ that keep these rows and the penalty's on their sides.

    Rates are lines × rows, and each row's add up to 1 in size.
    """
    n, first, tie = problem.n, int(problem.intercept), _tie_size(problem, node)
    usual = np.abs(problem.design(node.data_basis(n))).max(axis=0, initial=0.0)
    least = 1e-11 + 64 * EPSILON * (usual @ np.abs(lines))

    def limits(design: Floats, response: Floats, sides: Signs) -> tuple[Floats, Floats]:
        rates, distances = (design @ lines).T * sides, (response - design @ node.point) * sides
        rates[np.abs(rates) <= least[:, None]] = distances[distances <= tie] = 0.0
        barring = (rates > 0).any(axis=0)
        lengths = np.abs(rates[:, barring]).sum(axis=0)
        return rates[:, barring] / lengths, distances[barring] / lengths

    parts = []
    for block in row_blocks(problem.X[: len(rows)]):
        driver.check()
        parts.append(limits(problem.design(rows[block]), problem.y[rows[block]], node.sides[rows[block]]))
    if problem.criterion.lam > 0:
        design = np.diag(np.where(usual > 0, usual, 1.0))[first:]
        parts.append(limits(design, np.zeros(len(design)), node.sides[n + first :]))
    return np.hstack([rates for rates, _ in parts]), np.concatenate([distances for _, distances in parts])


def _walk_within(rates: Floats, distances: Floats) -> Walk:
    """A walk whose objective is the total violation of t ≥ 0 and of the limits."""
    count = len(rates)
    columns = np.ascontiguousarray(np.hstack([-np.eye(count), rates]))
    walk = Walk.on(columns, np.append(np.zeros(count), distances))
    walk.above[:] = 0.0
    walk.basis[:] = np.arange(count)
    return walk


def _farthest(walk: Walk, direction: Floats, driver: Driver) -> Floats:
    """Maximise direction·t within the limits: a pull too weak to break one gives the exact answer."""
    for strength in 1e-2, 1e-4, 1e-6, 1e-8:
        walk.folded[:] = strength * direction / np.abs(direction).max()
        if _solve(walk, driver) == OPTIMAL and _violation(walk) <= NEGLIGIBLE * np.abs(walk.point).max():
            break
    return walk.point


def _solve(walk: Walk, driver: Driver) -> int:
    restart(walk)
    for steps in driver.inner().chunks():
        if (status := descend(walk, steps)) != MOVING:
            return status
    raise Cancelled


def _violation(walk: Walk) -> float:
    residuals = walk.response - walk.point @ walk.columns
    return float(np.maximum(walk.above * residuals, -walk.below * residuals).max())
