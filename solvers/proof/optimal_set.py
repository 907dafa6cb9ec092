"""The set of all optimal points of a piecewise-linear problem.

It is where every row keeps its side, and every basis row stays met unless its multiplier is at a
bound. So it is node + Σ tₖdₖ over the level lines dₖ, with t ≥ 0 and one linear limit per row.
"""

import numpy as np

from solvers.arrays import EPSILON, Floats
from solvers.driver import Cancelled, Driver
from solvers.method import Node
from solvers.nodal import optimal_node
from solvers.nodal.descent import descend, restart
from solvers.nodal.walk import MOVING, OPTIMAL, Walk
from solvers.problem import Problem, row_blocks
from solvers.proof.linear import Dual, dual_of
from solvers.result import Fit

NEGLIGIBLE = 1e-9


def is_unique(problem: Problem, node: Node, dual: Dual, driver: Driver) -> bool:
    """Whether no mix of the level lines is a way out of the node. Only tied rows can bar one."""
    if not _level(dual).any():
        return True
    lines = _level_lines(problem, node, dual)
    rates, _ = _limits(problem, node, lines, driver, tied_only=True)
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
        raise ValueError(
            "Coefficient ranges need a LAD or quantile fit (p = 1, q = 1) that is proved optimal."
        )
    if fit.unique:
        return np.column_stack([fit.point, fit.point])
    driver = driver or Driver()
    node = optimal_node(problem, fit.point, driver)
    dual = dual_of(problem, node, driver)
    if dual is None:
        raise ValueError("The predictors are too nearly dependent to give ranges. Remove some of them.")
    ranges = np.column_stack([node.point, node.point])
    if not _level(dual).any():
        return ranges
    lines = _level_lines(problem, node, dual)
    walk = _walk_within(*_limits(problem, node, lines, driver, tied_only=False))
    for j, change in enumerate(lines):
        driver.report("Finding the range of each coefficient", j / problem.m)
        if change.any():
            ranges[j] += [change @ _farthest(walk, sign * change, driver) for sign in (-1, 1)]
    return ranges


def _level(dual: Dual) -> Floats:
    """For each basis row, the sign that its residual can take at no cost, or 0."""
    level = dual.room <= 4 * dual.room_noise + 1e-13 * dual.room.sum(axis=0)
    return np.where(level[0], 1.0, -1.0 * level[1])


def _level_lines(problem: Problem, node: Node, dual: Dual) -> Floats:
    """m × lines: the change of the point as one basis row's residual grows and the others stay 0."""
    n, first, signs = problem.n, int(problem.intercept), _level(dual)
    rows = node.data_basis(n)
    centre = problem.X[rows[0]] if first else 0.0
    basis = np.zeros((len(signs), problem.m))
    basis[: len(rows), :first], basis[: len(rows), first:] = 1.0, problem.X[rows] - centre
    scales = np.abs(basis).max(axis=0)
    scales[scales == 0] = 1.0
    zeros = node.basis[len(rows) :] - n
    basis /= scales
    basis[np.arange(len(rows), len(signs)), zeros] = 1.0
    kept = np.delete(np.arange(problem.m), np.array(node.dropped, np.int64) + first)
    lines = np.zeros((problem.m, np.count_nonzero(signs)))
    lines[kept] = np.linalg.solve(basis[:, kept], -np.diag(signs)[:, signs != 0])
    lines[np.abs(lines) < 1e-13 * np.abs(lines).max(axis=0)] = 0.0
    lines /= scales[:, None]
    if first:
        lines[0] -= centre @ lines[1:]
    return lines


def _limits(
    problem: Problem, node: Node, lines: Floats, driver: Driver, *, tied_only: bool
) -> tuple[Floats, Floats]:
    """The limits rateᵢ·t ≤ distanceᵢ that keep rows on their sides. Rates are lines × rows, of length 1."""
    point, first, parts = node.point, int(problem.intercept), []
    usual = np.abs(problem.design(node.data_basis(problem.n))).max(axis=0, initial=0.0)
    fitted_size = usual @ np.abs(point)

    def add(design: Floats, response: Floats, sides: Floats, noise: Floats, least: Floats) -> None:
        distances = sides * (response - design @ point)
        distances[distances <= noise] = 0.0
        chosen = (sides != 0) & (distances == 0) if tied_only else sides != 0
        rates = (design[chosen] @ lines).T * sides[chosen]
        rates[np.abs(rates) <= least[:, None]] = 0.0
        barring = (rates > 0).any(axis=0)
        lengths = np.abs(rates[:, barring]).sum(axis=0)
        parts.append((rates[:, barring] / lengths, distances[chosen][barring] / lengths))

    least = 1e-11 + 64 * EPSILON * (usual @ np.abs(lines))
    for block in row_blocks(problem.X):
        driver.check()
        y, sides = problem.y[block], node.sides[block] * (problem.weights[block] > 0)
        add(problem.design(block), y, sides, 64 * EPSILON * (np.abs(y) + fitted_size), least)
    if problem.criterion.lam > 0:
        rows = np.diag(np.where(usual > 0, usual, 1.0))[first:]
        add(rows, np.zeros(len(rows)), node.sides[problem.n + first :], 64 * EPSILON * fitted_size, least)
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
