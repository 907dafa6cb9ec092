"""What can be proved about a method's outcome."""

from typing import NamedTuple

import numpy as np

from solvers.arrays import EPSILON, Floats
from solvers.driver import Cancelled, Driver
from solvers.loss import total_loss
from solvers.method import Outcome
from solvers.nodal import optimal_node
from solvers.problem import Problem, row_blocks
from solvers.proof.curved import lower_bound
from solvers.proof.linear import dual_of
from solvers.proof.optimal_set import is_unique
from solvers.scaling import scattered_rows
from solvers.stopping import Stop

RELATIVE_GAP = 1e-9
ROUNDINGS = 4  # the gap may be this many times the rounding error of one evaluation
SAMPLE_ROWS = 2000
MANY_COEFFICIENTS = 100
MOST_DOUBT = 1e-6  # multipliers that are known less well than this prove nothing
QUICK_WORK = 20_000_000  # up to which even a stopped run has time for a bound


class Certificate(NamedTuple):
    objective: float
    lower_bound: float | None
    optimal: bool = False
    unique: bool | None = None


def certify(problem: Problem, outcome: Outcome, driver: Driver | None = None) -> Certificate:
    """Evaluate and bound an outcome. A stopped run on large data gets only the bound 0."""
    if not problem.criterion.is_convex:
        objective = problem.objective(outcome.point)
        exact = outcome.stop is not Stop.USER and _fits_exactly(problem, outcome.point)
        if outcome.exhaustive or exact:
            return Certificate(objective, objective if outcome.exhaustive else 0.0, True)
        return Certificate(objective, None)
    quick = (problem.n + problem.m) * (problem.m + 16) ** 2 <= QUICK_WORK
    if quick or outcome.stop is not Stop.USER:
        prove = _certify_linear if problem.criterion.is_piecewise_linear else _certify_curved
        try:
            return prove(problem, outcome, Driver() if quick or driver is None else driver)
        except Cancelled:
            pass
    return Certificate(outcome.objective or problem.objective(outcome.point), 0.0)


def _certify_linear(problem: Problem, outcome: Outcome, driver: Driver) -> Certificate:
    if problem.m >= MANY_COEFFICIENTS and outcome.node is None and outcome.basis is None:
        # A descent would be dear, and is needless if a projected dual already shows a small, open gap.
        rough = _certify_curved(problem, outcome, driver)
        if not rough.optimal and (rough.lower_bound or 0.0) > 0.999 * rough.objective:
            return rough
    node = outcome.node or optimal_node(problem, outcome.point, driver)
    dual = dual_of(problem, node, driver)
    here = dual if node.point is outcome.point else dual_of(problem, node, driver, at=outcome.point)
    if dual is None or here is None:
        return Certificate(problem.objective(outcome.point), 0.0, _fits_exactly(problem, outcome.point))
    rounding = ROUNDINGS * dual.rounding  # the node's, so that huge coefficients excuse nothing
    feasible = dual.excess <= RELATIVE_GAP and dual.doubt <= MOST_DOUBT
    gap = abs(here.mismatch) - rounding
    closed = feasible and (gap <= 0 or gap <= RELATIVE_GAP * _without_outliers(problem, node.point))
    unique = is_unique(problem, node, dual, driver) if closed else None
    return Certificate(
        here.objective, min(dual.bound, here.objective), closed or here.objective <= rounding, unique
    )


def _certify_curved(problem: Problem, outcome: Outcome, driver: Driver) -> Certificate:
    objective = problem.objective(outcome.point)
    bound = min(max(lower_bound(problem, outcome, driver), 0.0), objective)
    gap = objective - bound - RELATIVE_GAP * objective
    optimal = gap <= 0 or gap <= _objective_rounding(problem, outcome.point)
    criterion = problem.criterion
    strictly_convex = criterion.p > 1 and (criterion.lam == 0 or criterion.q > 1)
    return Certificate(objective, bound, optimal, True if optimal and strictly_convex else None)


def _without_outliers(problem: Problem, point: Floats) -> float:
    """The objective with no residual counted above 1,000 typical ones, lest outliers excuse a wrong fit."""
    rows = scattered_rows(problem.n, SAMPLE_ROWS)
    y, weights = problem.y[rows], problem.weights[rows]
    residuals = y - problem.design(rows) @ point
    sizes = np.abs(residuals[weights > 0])
    tie = 1e-12 * _lower_median(np.abs(y[y != 0]))
    cap = 1000 * _lower_median(sizes[sizes > tie])  # ties are not typical
    loss = total_loss(residuals.clip(-cap, cap), weights, problem.loss)
    return loss * problem.n / len(rows) + problem.penalty(point)


def _lower_median(values: Floats) -> float:
    return float(np.sort(values)[(len(values) - 1) // 2]) if len(values) else 0.0


def _residual_rounding(problem: Problem, point: Floats) -> Floats:
    sizes = np.abs(problem.y)
    for block in row_blocks(problem.X):
        sizes[block] += np.abs(problem.design(block)) @ np.abs(point)
    return ROUNDINGS * EPSILON * np.minimum(sizes, 1e9 * np.abs(problem.y).max())  # whatever the point


def _objective_rounding(problem: Problem, point: Floats) -> float:
    """How much the objective could grow if every residual were off by its rounding error."""
    residuals = problem.residuals(point)
    widened = residuals + np.copysign(_residual_rounding(problem, point), residuals)
    weights, loss = problem.weights, problem.loss
    return total_loss(widened, weights, loss) - total_loss(residuals, weights, loss)


def _fits_exactly(problem: Problem, point: Floats) -> bool:
    misfit = np.abs(problem.residuals(point)) - 16 * _residual_rounding(problem, point)
    return bool((misfit * problem.weights).max() <= 0) and problem.penalty(point) == 0
