"""What can be proved about a method's outcome: a lower bound, and whether the point is optimal and unique.

The bound comes from the data alone; a method's basis and multipliers are only hints. LAD and quantiles are
proved at a node (`linear`), and other convex criteria by Fenchel duality (`fenchel`). A point is optimal if
its gap to the bound is within the tolerances of `evaluation`.
"""

import math
from typing import NamedTuple

import numpy as np

from solvers.arrays import Floats
from solvers.driver import UNSTOPPED, Cancelled, Driver
from solvers.inputs import Refusal
from solvers.linalg.sampling import LOWER_MEDIAN, SAMPLE_ROWS, scattered_rows, typical
from solvers.linalg.scaling import Scaling
from solvers.linalg.stack import Stack, StackedOutcome
from solvers.linalg.zero import clean_residuals
from solvers.lp.automatic import optimal_node
from solvers.method import Node, Outcome, Stop
from solvers.problem import Problem
from solvers.proof.evaluation import RELATIVE_GAP, Evaluation
from solvers.proof.fenchel import lower_bound
from solvers.proof.linear import Dual, closes_gap, dual_of
from solvers.proof.optimal_set import is_unique
from solvers.proof.redundancy import nearly_dependent

MANY_COEFFICIENTS = 100  # from which a Fenchel bound is tried before a descent to a node
QUICK_WORK = 20_000_000  # rough operations of a proof, up to which even a stopped run has time for one


class Certificate(NamedTuple):
    objective: float
    lower_bound: float | None
    optimal: bool = False
    unique: bool | None = None
    nearly_dependent: tuple[int, ...] = ()  # columns that the proof had to drop, though they may matter


def certify(problem: Problem, outcome: Outcome, driver: Driver | None = None) -> Certificate:
    """Evaluate and bound an outcome. A stopped run on large data gets only the bound 0."""
    if not all(map(math.isfinite, outcome.point.tolist())):
        raise Refusal("The coefficients overflow. Give the response or the predictors in other units.")
    quick = (problem.n + problem.m) * (problem.m + 16) ** 2 <= QUICK_WORK
    criterion = problem.criterion
    if quick or outcome.stop is not Stop.USER:
        prove = _certify_linear if criterion.is_piecewise_linear else _certify_by_fenchel
        try:
            return (prove if criterion.is_convex else _certify_nonconvex)(
                problem, outcome, UNSTOPPED if quick or driver is None else driver
            )
        except Cancelled:
            pass
    objective = outcome.objective or problem.objective(outcome.point)
    return Certificate(objective, 0.0 if criterion.is_convex else None)


def _certify_linear(problem: Problem, outcome: Outcome, driver: Driver) -> Certificate:
    """Bound the minimum by the dual solution of the method's node, or of one that is found from its point."""
    point, node = outcome.point, outcome.node
    if problem.m >= MANY_COEFFICIENTS and node is None and outcome.basis is None:
        # A descent to a node would be dear. Skip it if the Fenchel bound leaves a gap under 0.1 % that is
        # not closed. A closed gap still needs the node, to tell whether the fit is unique.
        rough = _certify_by_fenchel(problem, outcome, driver)
        if not rough.optimal and (rough.lower_bound or 0.0) > 0.999 * rough.objective:
            return rough
    found = None if node is None else dual_of(problem, node, point, driver)
    if node is not None and found is not None and not node.dropped:
        return _certify_node(problem, node, point, *found, driver)
    # The proof finds out for itself which columns can be dropped.
    scaling = Scaling.of(problem, driver) if problem.criterion.lam == 0 else None
    if node is None or found is None or scaling is None or scaling.dropped != node.dropped:
        node = optimal_node(problem, point, driver)
        found = dual_of(problem, node, point, driver)
    if found is None:
        certificate = _at_bound_zero(problem, point, driver)
    else:
        certificate = _certify_node(problem, node, point, *found, driver)
    return _with_dropped_columns(certificate, problem, point, scaling, driver)


def _certify_node(
    problem: Problem, node: Node, point: Floats, dual: Dual, flat_signs: Floats, driver: Driver
) -> Certificate:
    # The fit is optimal if the gap closes, or else if it is exact. The test with no allowance is the cheaper.
    bound = min(dual.bound, dual.objective)
    if closes_gap(dual, 0.0) or closes_gap(dual, RELATIVE_GAP * _without_outliers(problem, point)):
        return Certificate(dual.objective, bound, True, is_unique(problem, node, flat_signs, driver))
    return Certificate(dual.objective, bound, Evaluation(problem, point, driver).is_exact())


def _certify_by_fenchel(problem: Problem, outcome: Outcome, driver: Driver) -> Certificate:
    given = outcome.stack if isinstance(outcome, StackedOutcome) else None
    stack = given if given is not None and given.problem is problem else Stack.of(problem, driver)
    fit, criterion = Evaluation(problem, outcome.point, driver), problem.criterion
    bound = min(lower_bound(stack, outcome.point, fit.residuals, outcome.dual, driver), fit.objective)
    # The part of the gap that is beyond the relative tolerance.
    gap = fit.objective - bound - RELATIVE_GAP * fit.objective
    optimal = gap <= 0 or gap <= fit.rounding() or fit.is_exact()
    strictly_convex = stack.loss.is_strictly_convex and (criterion.lam == 0 or criterion.q > 1)
    certificate = Certificate(fit.objective, bound, optimal, True if optimal and strictly_convex else None)
    return _with_dropped_columns(certificate, problem, outcome.point, stack.scaling, driver)


def _certify_nonconvex(problem: Problem, outcome: Outcome, driver: Driver) -> Certificate:
    """A loss that is not convex has no dual, so only an exact fit can be proved."""
    objective = problem.objective(outcome.point)
    if Evaluation(problem, outcome.point, driver).is_exact():
        return Certificate(objective, 0.0, True)
    doubtful = nearly_dependent(problem, Scaling.of(problem, driver), driver) if outcome.dropped else ()
    return Certificate(objective, None, nearly_dependent=doubtful)


def _with_dropped_columns(
    certificate: Certificate, problem: Problem, point: Floats, scaling: Scaling | None, driver: Driver
) -> Certificate:
    """A certificate is for the columns that the scaling keeps. It stands if the others add nothing."""
    if scaling is None or not scaling.dropped:
        return certificate
    if certificate.optimal and certificate.lower_bound == 0:  # the bound 0 holds for any columns
        return certificate
    doubtful = nearly_dependent(problem, scaling, driver)
    if not doubtful:
        return certificate
    weakened = _at_bound_zero(problem, point, driver)
    return weakened if weakened.optimal else weakened._replace(nearly_dependent=doubtful)


def _at_bound_zero(problem: Problem, point: Floats, driver: Driver) -> Certificate:
    """A certificate with the bound 0, which always holds but proves only an exact fit."""
    evaluation = Evaluation(problem, point, driver)
    return Certificate(evaluation.objective, 0.0, evaluation.is_exact())


def _without_outliers(problem: Problem, point: Floats) -> float:
    """The objective with no residual counted above 1,000 typical ones, lest outliers excuse a wrong fit."""
    rows = scattered_rows(problem.n, SAMPLE_ROWS)
    sample = problem.with_rows(rows)
    if not sample.weights.any():
        return 0.0
    residuals = clean_residuals(sample, point)
    counted = (residuals != 0) & (sample.weights > 0)  # ties are not typical
    cap = 1000 * typical(np.abs(residuals[counted]), LOWER_MEDIAN)
    loss = problem.loss.total(residuals.clip(-cap, cap), sample.weights)
    return loss * problem.n / len(rows) + problem.penalty(point)
