"""Least squares and ridge regression."""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from solvers.arrays import Floats
from solvers.criterion import Criterion
from solvers.driver import Cancelled, Driver
from solvers.method import Method, Outcome
from solvers.newton.stack import Stack, StackedOutcome
from solvers.newton.system import System, check_order, triangular_factor
from solvers.problem import Problem
from solvers.stopping import Stop
from solvers.trace import StepKind

_MOST_REFINEMENTS = 5


@dataclass(frozen=True)
class LeastSquares(Method):
    name: ClassVar[str] = "least-squares"
    title: ClassVar[str] = "Least squares"
    summary: ClassVar[str] = "Solves least squares or ridge regression directly, in one step."

    def refusal(self, criterion: Criterion) -> str | None:
        if (criterion.p, criterion.tau) == (2, 0.5) and (criterion.lam == 0 or criterion.q == 2):
            return None
        return "Least squares needs p = 2, tau = 0.5 and lam = 0 or q = 2. Choose the automatic method."

    def check_size(self, n: int, m: int) -> None:
        check_order(self.title, n, m)

    def solve(self, problem: Problem, x0: Floats | None, driver: Driver) -> Outcome:
        start = np.zeros(problem.m) if x0 is None else x0
        _record(driver, StepKind.START, problem, start)
        try:
            for _ in driver.chunks():
                stack = Stack.of(problem, driver)
                point = stack.coordinates.to_point(least_squares(stack, stack.sides[0], driver))
                _record(driver, StepKind.ITERATION, problem, point)
                return StackedOutcome(
                    point, Stop.SOLVED, 1, 1, dropped=stack.coordinates.dropped, stack=stack
                )
        except Cancelled:
            pass
        return Outcome(start, Stop.USER, 0, 0)


def least_squares(stack: Stack, weights: Floats, driver: Driver) -> Floats:
    """The least Σ weights·r², refined with fresh residuals until the corrections are down to rounding."""
    system, balanced = System(stack, 1 / weights, driver), np.zeros(stack.Z.shape[1])
    a, _ = system.solve(stack.residuals(balanced), balanced)
    for _ in range(_MOST_REFINEMENTS):
        driver.check()
        correction, _ = system.solve(stack.residuals(a), balanced)
        a += correction
        if correction @ correction <= 1e-20 * (a @ a):
            break
    return a


def condensed(stack: Stack, driver: Driver) -> Stack:
    """The same f with m + 1 data rows in place of n, if the data's term is a plain sum of squares."""
    n, m = stack.Z.shape
    if n <= 2 * m or stack.powers[0] != 2 or stack.sides[0, 0] != stack.sides[1, 0]:
        return stack
    upper = triangular_factor(stack.Z, stack.sides[0, :n], np.zeros(m + 1), driver, stack.t).T
    sides = np.hstack([np.ones((2, m + 1)), stack.sides[:, n:]])
    return replace(
        stack, Z=upper[:, :m].copy(), t=upper[:, m].copy(), sides=sides, powers=stack.powers[n - m - 1 :]
    )


def _record(driver: Driver, kind: StepKind, problem: Problem, point: Floats) -> None:
    if driver.recorder is not None:
        done = int(kind is StepKind.ITERATION)
        driver.recorder.add_one(
            kind, iteration=done, evaluations=done, point=point, f=problem.objective(point)
        )
