"""All the optimal points of a piecewise-linear problem: whether there is only one, and how far they reach.

Start from an optimal node. A point is optimal too if every row keeps its side (the sign of its residual),
and every basis row stays fitted unless its multiplier is at a bound. Such a row can leave at no cost, along
a flat line dₖ, in the direction that `flat_signs` gives (0 for the others).
So the set is node + Σ tₖdₖ, with t ≥ 0 and one linear limit per row. Those limits are a small linear
programme, which our own simplex method solves.
"""

import numpy as np

from solvers.arrays import Floats, Ints, Signs
from solvers.driver import Cancelled, Driver
from solvers.inputs import Refusal
from solvers.linalg.products import centre_rows
from solvers.linalg.scaling import centred
from solvers.linalg.zero import fit_tolerance, zero_tolerance
from solvers.lp.automatic import optimal_node
from solvers.lp.descent import descend, restart
from solvers.lp.simplex import MOVING, OPTIMAL, Simplex
from solvers.method import Node
from solvers.problem import Problem
from solvers.proof.linear import dual_of
from solvers.result import Fit

NEGLIGIBLE = 1e-9  # a smaller violation of the limits is rounding error
FIRST_ROWS = 1000  # on long data, so many rows are searched for ties before the rest


def is_unique(problem: Problem, node: Node, flat_signs: Floats, driver: Driver) -> bool:
    """Whether no mix of the flat lines is a way out of the node. Only tied rows can bar one."""
    if not np.count_nonzero(flat_signs):
        return True
    # Where ties abound, those among the first rows are usually enough.
    counts = (FIRST_ROWS, problem.n) if problem.n > 4 * FIRST_ROWS else (problem.n,)
    return any(
        _is_barred(problem, node, flat_signs, _tied_rows(problem, node, count, driver), driver)
        for count in counts
    )


def _is_barred(problem: Problem, node: Node, flat_signs: Floats, tied: Ints, driver: Driver) -> bool:
    """Whether every t ≥ 0 but 0 would carry one of the tied rows across to its other side."""
    if len(tied) == 0 and problem.criterion.lam == 0:
        return False
    rates, distances = _limits(problem, node, _flat_lines(problem, node, flat_signs), tied, driver)
    rates = rates[:, distances == 0]
    if (rates >= 0).all():  # then no line can make up for another
        return bool(rates.any(axis=1).all())
    # One more row asks for Σt = 1. The limits can all be kept if and only if the minimum is 0.
    simplex = _feasibility_lp(
        np.hstack([rates, np.ones((len(rates), 1))]), np.append(np.zeros(rates.shape[1]), 1.0)
    )
    simplex.lp.above[-1] = 1.0  # an equation, so both sides cost
    _solve(simplex, driver)
    return _violation(simplex) > NEGLIGIBLE


def coefficient_ranges(problem: Problem, fit: Fit, driver: Driver | None = None) -> Floats:
    """The least and greatest value of each coefficient over all optimal fits.

    Args:
        problem: A LAD or quantile problem, with no penalty or the lasso.
        fit: Its fit, proved optimal.
        driver: Lets another thread stop the work, which then raises `Cancelled`.

    Returns:
        An m × 2 array, the intercept first.
    """
    if not (problem.criterion.is_piecewise_linear and fit.optimal):
        raise Refusal("Coefficient ranges need a LAD or quantile fit (p = 1, q = 1) that is proved optimal.")
    if fit.unique:
        return np.column_stack([fit.point, fit.point])
    driver = driver or Driver()
    node = optimal_node(problem, fit.point, driver)
    found = dual_of(problem, node, node.point, driver)
    if found is None:
        raise Refusal("The predictors are too nearly dependent to give ranges. Remove some of them.")
    _, flat_signs = found
    ranges = np.column_stack([node.point, node.point])
    if not np.count_nonzero(flat_signs):
        return ranges
    lines = _flat_lines(problem, node, flat_signs)
    rows = np.flatnonzero((node.sides[: problem.n] != 0) & (problem.weights > 0))
    simplex = _feasibility_lp(*_limits(problem, node, lines, rows, driver))
    for j, change in enumerate(lines):
        driver.report("Finding the range of each coefficient", j / problem.m)
        if change.any():
            ranges[j] += [change @ _farthest(simplex, sign * change, driver) for sign in (-1, 1)]
    return ranges


def _seen_from_basis(problem: Problem, node: Node) -> tuple[Floats, float, Floats]:
    """A basis row, its response, and the node's point with that row as the origin, where offsets cancel."""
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
    return 2 * fit_tolerance(problem, node.point) + 1e-300


def _tied_rows(problem: Problem, node: Node, count: int, driver: Driver) -> Ints:
    """Of the first rows, those outside the basis that pass through the node."""
    (centre, level, point), tie, found = _seen_from_basis(problem, node), _tie_size(problem, node), []
    for block in driver.blocks(problem.X[:count]):
        residuals, sides = (
            (problem.y[block] - level) - point @ centred(problem.X[block], centre, problem.m),
            node.sides[block],
        )
        found.append(
            block.start
            + np.flatnonzero((residuals * sides < tie) & (sides != 0) & (problem.weights[block] > 0))
        )
    return np.concatenate(found)


def _flat_lines(problem: Problem, node: Node, flat_signs: Floats) -> Floats:
    """m × lines: the change of the point as one basis row's residual grows and the others stay 0."""
    centre, slots = _seen_from_basis(problem, node)[0], np.flatnonzero(flat_signs)
    basis, rows = _basis_matrix(problem, node, centre), len(node.data_basis(problem.n))
    sizes = np.abs(basis[:, :rows]).max(axis=1, initial=0.0)[:, None]
    sizes[sizes == 0] = 1.0
    # Measured by each column's size, the entries are comparable, so the tiny ones are rounding and become 0.
    lines = _basis_inverse(problem, node, basis)[:, slots] * -flat_signs[slots] * sizes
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
    # For each line, a rate up to this is rounding error: the row is parallel to the line.
    least = 1e-11 + zero_tolerance(2 * usual @ np.abs(lines))

    def limits(design: Floats, response: Floats, sides: Signs) -> tuple[Floats, Floats]:
        rates, distances = (design @ lines).T * sides, (response - design @ node.point) * sides
        rates[np.abs(rates) <= least[:, None]] = distances[distances <= tie] = 0.0
        barring = (rates > 0).any(axis=0)
        lengths = np.abs(rates[:, barring]).sum(axis=0)
        return rates[:, barring] / lengths, distances[barring] / lengths

    parts = []
    for block in driver.blocks(problem.X[: len(rows)]):
        parts.append(limits(problem.design(rows[block]), problem.y[rows[block]], node.sides[rows[block]]))
    if problem.criterion.lam > 0:
        design = np.diag(np.where(usual > 0, usual, 1.0))[first:]
        parts.append(limits(design, np.zeros(len(design)), node.sides[n + first :]))
    return np.hstack([rates for rates, _ in parts]), np.concatenate([distances for _, distances in parts])


def _feasibility_lp(rates: Floats, distances: Floats) -> Simplex:
    """A simplex whose objective is the total violation of t ≥ 0 and of the limits."""
    count = len(rates)
    columns = np.ascontiguousarray(np.hstack([-np.eye(count), rates]))
    simplex = Simplex.on(columns, np.append(np.zeros(count), distances))
    simplex.lp.above[:] = 0.0  # a positive residual is slack, and costs nothing
    simplex.basis.rows[:] = np.arange(count)
    return simplex


def _farthest(simplex: Simplex, direction: Floats, driver: Driver) -> Floats:
    """Maximise direction·t within the limits.

    The violations are an exact penalty: once the reward for direction·t is small enough beside them, the
    minimum violates nothing. So the reward is lowered until that is so.
    """
    for strength in 1e-2, 1e-4, 1e-6, 1e-8:
        simplex.lp.folded[:] = strength * direction / np.abs(direction).max()
        if (
            _solve(simplex, driver) == OPTIMAL
            and _violation(simplex) <= NEGLIGIBLE * np.abs(simplex.basis.point).max()
        ):
            break
    return simplex.basis.point


def _solve(simplex: Simplex, driver: Driver) -> int:
    restart(simplex.work)
    for steps in driver.inner().chunks():
        if (status := descend(simplex, steps)) != MOVING:
            return status
    raise Cancelled


def _violation(simplex: Simplex) -> float:
    residuals = simplex.lp.response - simplex.basis.point @ simplex.lp.columns
    return float(np.maximum(simplex.lp.above * residuals, -simplex.lp.below * residuals).max())
