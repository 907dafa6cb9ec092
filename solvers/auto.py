"""Composing the methods: the automatic choice of one, and the exact finish after another."""

from dataclasses import dataclass, replace

from solvers.arrays import Floats
from solvers.criterion import Criterion
from solvers.driver import Driver
from solvers.glad import GladSearch
from solvers.method import Method, Outcome, Stop, record_finish
from solvers.mm import MMSearch
from solvers.newton.least_squares import LeastSquares
from solvers.newton.method import Newton
from solvers.nodal.methods import Nodal
from solvers.problem import Problem

MANY_COEFFICIENTS = 150
_NODAL = Nodal()


@dataclass(frozen=True)
class Auto(Method):
    name = "auto"
    title = "Automatic"
    summary = "Picks the fastest method that is sure to reach this model's minimum."

    def refusal(self, criterion: Criterion) -> str | None:
        return None

    def resolved(self, problem: Problem) -> Method:
        criterion = problem.criterion
        if not criterion.is_convex:
            return MMSearch() if criterion.is_mm else GladSearch()
        if criterion.is_piecewise_linear:
            return Newton() if _interior_pays(problem) else _NODAL
        return Newton() if LeastSquares().refusal(criterion) else LeastSquares()

    def solve(self, problem: Problem, x0: Floats | None, driver: Driver) -> Outcome:
        return self.resolved(problem).solve(problem, x0, driver)


def _interior_pays(problem: Problem) -> bool:
    """Whether Newton's interior-point method should be faster than nodal descent.

    A descent makes several moves per coefficient, unless long, unpenalised data give it a warm start.
    """
    n, m = problem.n, problem.m
    if problem.criterion.lam == 0:
        return MANY_COEFFICIENTS <= m < n < 10 * m
    return min(n, m) >= MANY_COEFFICIENTS and n < 100 * m


def finish(problem: Problem, record: Outcome, driver: Driver) -> Outcome:
    """An exact method's answer from the record point, with the first method's own counts and exit code."""
    for _ in driver.chunks():  # the finish is a step of its own, so it waits while the run is paused
        driver.report("Finishing exactly")
        end = Auto().solve(problem, record.point, driver.inner())
        if end.stop is Stop.USER:
            break
        failed = end.stop in (Stop.BREAKDOWN, Stop.ITERATION_LIMIT)
        if failed and problem.objective(end.point) > problem.objective(record.point):
            return record
        end = replace(end, stop=record.stop, iterations=record.iterations, evaluations=record.evaluations)
        record_finish(problem, end, driver)
        return end
    return replace(record, stop=Stop.USER)
