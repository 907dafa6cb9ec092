"""The Newton-type method: interior-point iterations, when to stop them, and exact zeros."""

import math
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from solvers.arrays import Floats
from solvers.criterion import Criterion
from solvers.driver import Cancelled, Driver
from solvers.method import Method, Outcome
from solvers.newton.interior import Interior, Iterate
from solvers.newton.least_squares import condensed, least_squares
from solvers.newton.stack import Stack, StackedOutcome
from solvers.newton.system import check_order
from solvers.newton.zeros import with_exact_zeros
from solvers.nodal import Nodal
from solvers.parameters import parameter
from solvers.problem import Problem
from solvers.stopping import Stop
from solvers.trace import StepKind

_DOUBT = 2  # iterations without progress, after which the steps turn cautious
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
        return "Newton's method cannot fit generalised LAD, which is not convex. Choose the automatic method."

    def check_size(self, n: int, m: int) -> None:
        check_order(self.title, n, m)

    def solve(self, problem: Problem, x0: Floats | None, driver: Driver) -> Outcome:
        try:
            whole = Stack.of(problem, driver)
            stack = condensed(whole, driver)
            interior = Interior(stack, _start(stack, x0, driver), driver)
        except Cancelled:
            return Outcome(np.zeros(problem.m) if x0 is None else x0, Stop.USER, 0, 0)
        last, stop = self._iterate(stack, interior, driver)
        user, done = stack.coordinates, interior.iterations
        outcome = StackedOutcome(
            user.to_point(last.a), stop, done, done + 1, dropped=user.dropped, stack=whole
        )
        if stop in (Stop.USER, Stop.ITERATION_LIMIT):
            return outcome
        if problem.criterion.is_piecewise_linear:
            return _at_a_node(problem, outcome, driver)
        if problem.criterion.lam > 0 and problem.criterion.q == 1:
            try:
                outcome = replace(outcome, point=user.to_point(with_exact_zeros(stack, last, driver)))
            except Cancelled:
                return replace(outcome, stop=Stop.USER)
            record_finish(problem, outcome, driver)
        n, dual = len(whole.t), np.zeros(problem.n)
        dual[whole.rows] = (
            last.u[:n] if stack is whole else 2 * whole.sides[0, :n] * whole.residuals(last.a)[:n]
        )
        return replace(outcome, dual=dual)

    def _iterate(self, stack: Stack, interior: Interior, driver: Driver) -> tuple[Iterate, Stop]:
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
                interior.advance(cautious=idle >= _DOUBT)
                now = interior.now
                if math.isfinite(now.objective):
                    _record(driver, StepKind.ITERATION, stack, interior)
                closest, idle = (now, 0) if now.gap < closest.gap else (closest, idle + 1)
                lowest = now if now.objective < lowest.objective else lowest
        except Cancelled:
            pass
        return lowest, Stop.USER


def _start(stack: Stack, x0: Floats | None, driver: Driver) -> Floats:
    """x0 or, with no penalty, least squares; unless the flat fit is better."""
    flat = np.zeros(stack.Z.shape[1])
    if x0 is not None:
        return min(stack.coordinates.from_point(x0), flat, key=stack.objective)
    if stack.free == len(flat):
        return min(least_squares(stack, stack.sides.sum(axis=0), driver), flat, key=stack.objective)
    return flat


def _at_a_node(problem: Problem, inside: Outcome, driver: Driver) -> Outcome:
    """An interior path ends near a node, or amid a flat minimum; nodal descent goes the rest of the way."""
    node = Nodal().solve(problem, inside.point, driver.inner())
    if node.stop is Stop.USER:
        return replace(inside, stop=Stop.USER)
    outcome = replace(node, stop=Stop.SOLVED, iterations=inside.iterations, evaluations=inside.evaluations)
    record_finish(problem, outcome, driver)
    return outcome


def _record(driver: Driver, kind: StepKind, stack: Stack, interior: Interior) -> None:
    if driver.recorder is not None:
        done, point = interior.iterations, stack.coordinates.to_point(interior.now.a)
        driver.recorder.add_one(
            kind, iteration=done, evaluations=done + 1, point=point, f=interior.now.objective
        )


def record_finish(problem: Problem, outcome: Outcome, driver: Driver) -> None:
    if driver.recorder is not None:
        driver.recorder.add_one(
            StepKind.FINISH,
            iteration=outcome.iterations,
            evaluations=outcome.evaluations,
            point=outcome.point,
            f=problem.objective(outcome.point),
        )
