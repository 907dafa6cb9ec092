"""Least squares and ridge regression."""

from contextlib import suppress
from dataclasses import dataclass
from typing import ClassVar

from solvers.arrays import Floats
from solvers.criterion import Criterion
from solvers.driver import Cancelled, Driver
from solvers.linalg.stack import Stack, StackedOutcome
from solvers.linalg.system import check_order, least_squares
from solvers.method import Method, Outcome, Stop, record_point
from solvers.problem import Problem
from solvers.trace import StepKind


@dataclass(frozen=True)
class LeastSquares(Method):
    name: ClassVar[str] = "least-squares"
    title: ClassVar[str] = "Least squares"
    summary: ClassVar[str] = "Solves least squares or ridge regression directly, in one step."

    def refusal(self, criterion: Criterion) -> str | None:
        if criterion.loss_function.is_least_squares and (criterion.lam == 0 or criterion.q == 2):
            return None
        return "Least squares needs p = 2, tau = 0.5 and lam = 0 or q = 2. Choose the automatic method."

    def check_size(self, n: int, m: int) -> None:
        check_order(self.title, n, m)

    def solve(self, problem: Problem, x0: Floats | None, driver: Driver) -> Outcome:
        unstarted = Outcome.unstarted(problem, x0)
        record_point(driver, StepKind.START, problem, unstarted.point, 0, 0)
        with suppress(Cancelled):
            for _ in driver.chunks():
                stack = Stack.of(problem, driver)
                point = stack.scaling.to_point(least_squares(stack, driver))
                record_point(driver, StepKind.ITERATION, problem, point, 1, 1)
                return StackedOutcome(point, Stop.SOLVED, 1, 1, dropped=stack.scaling.dropped, stack=stack)
        return unstarted
