"""The automatic choice of a method."""

from dataclasses import dataclass

from solvers.arrays import Floats
from solvers.criterion import Criterion
from solvers.driver import Driver
from solvers.glad import GladSearch
from solvers.method import Method, Outcome
from solvers.newton import LeastSquares, Newton
from solvers.nodal import Nodal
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
            return GladSearch()
        if criterion.is_piecewise_linear:
            return Newton() if _interior_pays(problem) else _NODAL
        return Newton() if LeastSquares().refusal(criterion) else LeastSquares()

    def solve(self, problem: Problem, x0: Floats | None, driver: Driver) -> Outcome:
        return self.resolved(problem).solve(problem, x0, driver)


def _interior_pays(problem: Problem) -> bool:
    """A descent makes several moves per coefficient, unless long data without a penalty lets it glide."""
    n, m = problem.n, problem.m
    if problem.criterion.lam == 0:
        return MANY_COEFFICIENTS <= m < n < 10 * m
    return min(n, m) >= MANY_COEFFICIENTS and n < 100 * m
