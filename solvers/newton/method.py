"""The Newton-type method: interior-point iterations, when to stop them, and exact zeros."""

import math
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from solvers.arrays import Bools, Floats
from solvers.criterion import Criterion
from solvers.driver import Cancelled, Driver
from solvers.linalg.cholesky import triangular_factor, weighted_blocks
from solvers.linalg.stack import Stack, StackedOutcome
from solvers.linalg.system import System, check_order, least_squares
from solvers.lp.automatic import automatic
from solvers.lp.run import run_plan
from solvers.method import Method, Outcome, Stop, record_finish
from solvers.newton.interior import InteriorPath, Iterate
from solvers.parameters import parameter
from solvers.problem import Problem
from solvers.trace import StepKind

_CAUTIOUS_AFTER = 2  # iterations without progress, after which the steps turn cautious
_PATIENCE = 8  # iterations without progress, after which only rounding error is left


@dataclass(frozen=True)
class Newton(Method):
    name: ClassVar[str] = "newton"
    title: ClassVar[str] = "Newton (interior point)"
    summary: ClassVar[str] = "Newton steps along a smooth path to the minimum, for any p, q, τ and λ."

    maxitn: int = parameter(
        200, "Iterations", "Stop after this many; 10 to 30 are usual.", low=1, high=10_000
    )

    def refusal(self, criterion: Criterion) -> str | None:
        if criterion.is_convex:
            return None
        return (
            "Newton's method needs a convex objective, and this model's is not. Choose the automatic method."
        )

    def check_size(self, n: int, m: int) -> None:
        check_order(self.title, n, m)

    def solve(self, problem: Problem, x0: Floats | None, driver: Driver) -> Outcome:
        try:
            whole = Stack.of(problem, driver)
            stack = _condensed(whole, driver)
            interior = InteriorPath(stack, _start(stack, x0, driver), driver)
        except Cancelled:
            return Outcome.unstarted(problem, x0)
        last, stop = self._iterate(stack, interior, driver)
        scaling, done = stack.scaling, interior.iterations
        outcome = StackedOutcome(
            scaling.to_point(last.a), stop, done, done + 1, dropped=scaling.dropped, stack=whole
        )
        if stop in (Stop.USER, Stop.ITERATION_LIMIT):
            return outcome
        if problem.criterion.is_piecewise_linear:
            return _at_a_node(problem, outcome, driver)
        if problem.criterion.lam > 0 and problem.criterion.q == 1:
            try:
                outcome = replace(outcome, point=scaling.to_point(_with_exact_zeros(stack, last, driver)))
            except Cancelled:
                return replace(outcome, stop=Stop.USER)
            record_finish(problem, outcome, driver)
        n, dual = len(whole.t), np.zeros(problem.n)
        dual[whole.rows] = last.u[:n] if stack is whole else whole.slopes(whole.residuals(last.a))[:n]
        return replace(outcome, dual=dual)

    def _iterate(self, stack: Stack, interior: InteriorPath, driver: Driver) -> tuple[Iterate, Stop]:
        # The iterates with the least objective and the least gap. `idle` counts those since the gap fell.
        lowest = closest = interior.now
        _record(driver, StepKind.START, stack, interior)
        idle = 0
        try:
            for _ in driver.chunks():
                if interior.now.done:
                    return interior.now, Stop.SOLVED
                if idle == _PATIENCE or not math.isfinite(interior.now.gap):
                    # The point may have gone on improving after the multipliers were lost to rounding.
                    return lowest._replace(u=closest.u), Stop.BREAKDOWN
                if interior.iterations == self.maxitn:
                    return lowest, Stop.ITERATION_LIMIT
                interior.advance(cautious=idle >= _CAUTIOUS_AFTER)
                now = interior.now
                if math.isfinite(now.objective):
                    _record(driver, StepKind.ITERATION, stack, interior)
                closest, idle = (now, 0) if now.gap < closest.gap else (closest, idle + 1)
                lowest = now if now.objective < lowest.objective else lowest
        except Cancelled:
            pass
        return lowest, Stop.USER


def _condensed(stack: Stack, driver: Driver) -> Stack:
    """The same f with m + 1 data rows in place of n, if the data's term is a plain sum of squares."""
    n, m = stack.Z.shape
    if n <= 2 * m or not stack.loss.is_least_squares:
        return stack
    upper = triangular_factor(weighted_blocks(stack.Z, stack.weights[:n], driver, stack.t), np.zeros(m + 1)).T
    weights = np.concatenate([np.ones(m + 1), stack.weights[n:]])
    return replace(stack, Z=upper[:, :m].copy(), t=upper[:, m].copy(), weights=weights)


def _start(stack: Stack, x0: Floats | None, driver: Driver) -> Floats:
    """x0 or, with no penalty, least squares; unless the flat fit is better."""
    flat = np.zeros(stack.Z.shape[1])
    if x0 is not None:
        return min(stack.scaling.from_point(x0), flat, key=stack.objective)
    if stack.free == len(flat):
        return min(least_squares(stack, driver), flat, key=stack.objective)
    return flat


def _at_a_node(problem: Problem, inside: Outcome, driver: Driver) -> Outcome:
    """The crossover: an interior path ends near a node or amid a flat minimum, and descent goes on."""
    node = run_plan(automatic, problem, inside.point, driver.inner())
    if node.stop is Stop.USER:
        return replace(inside, stop=Stop.USER)
    outcome = replace(node, stop=Stop.SOLVED, iterations=inside.iterations, evaluations=inside.evaluations)
    record_finish(problem, outcome, driver)
    return outcome


def _record(driver: Driver, kind: StepKind, stack: Stack, interior: InteriorPath) -> None:
    if driver.recorder is not None:
        done, point = interior.iterations, stack.scaling.to_point(interior.now.a)
        driver.recorder.add_one(
            kind, iteration=done, evaluations=done + 1, point=point, f=interior.now.objective
        )


def _with_exact_zeros(stack: Stack, last: Iterate, driver: Driver) -> Floats:
    """Under the lasso, set to zero as many nearly zero coefficients as leave the objective no worse.

    At the minimum, either a coefficient or the slack 1 − |u|/w of its multiplier is zero: the smaller one.
    """
    n = len(stack.t)
    slacks = np.maximum(1 - np.abs(last.u[n:]) / stack.weights[n:], 1e-14)
    sizes, allowed = np.abs(last.a[stack.free :]), last.objective + last.negligible
    # From the boldest choice of zeros to the most timid, each tried as it is and then with a refit.
    for threshold in 1e3, 1.0, 1e-3, 1e-6, 1e-9:
        zeros = sizes <= threshold * slacks * stack.response_size
        for refit in False, True:
            a = last.a + _compensation(stack, last, zeros, driver) if refit else last.a.copy()
            a[stack.free :][zeros] = 0.0
            if stack.objective(a) <= allowed:
                return a
    return last.a


def _compensation(stack: Stack, last: Iterate, zeros: Bools, driver: Driver) -> Floats:
    """The Newton step that takes these coefficients to zero, while the others keep the fit in place."""
    n = len(stack.t)
    rows, stiffest = n + np.flatnonzero(zeros), last.inverse_curvature[:n].min()
    # The path's last curvatures are too far apart to solve with.
    inverse_curvature = np.minimum(last.inverse_curvature, 1e8 * stiffest)
    # The chosen coefficients' penalty rows are made far stiffer than all the data, so they reach 0.
    inverse_curvature[rows] = 1e-4 * stiffest / n
    misfit = np.zeros(len(inverse_curvature))
    misfit[rows] = last.a[stack.free :][zeros]
    return System(stack, inverse_curvature, driver).solve(misfit, np.zeros(len(last.a)))[0]
