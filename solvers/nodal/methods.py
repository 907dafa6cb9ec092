"""The three descents along nodal lines, as methods."""

from dataclasses import dataclass
from functools import partial
from typing import ClassVar

import numpy as np

from solvers.arrays import Floats
from solvers.criterion import Criterion
from solvers.driver import Cancelled, Driver
from solvers.errors import Refusal
from solvers.method import Method, Node, Outcome
from solvers.nodal import plans
from solvers.nodal.route import Pieces, Route, follow_plan
from solvers.nodal.survey import survey_and_descend
from solvers.parameters import parameter
from solvers.problem import Problem

MOST_ROWS = 200_000_000
MOST_COEFFICIENTS = 5_000

STARTS = {
    "auto": "Automatic",
    "first-approximation": "First approximation",
    "dynamic-addition": "Dynamic addition",
    "cold": "Cold",
}


def check_node_size(n: int, m: int) -> None:
    if n > MOST_ROWS or m > MOST_COEFFICIENTS:
        raise Refusal(
            f"A LAD or quantile fit takes up to {MOST_ROWS:,} rows and {MOST_COEFFICIENTS:,} coefficients, "
            f"and this one has {n:,} and {m:,}. Use fewer rows or predictors."
        )


@dataclass(frozen=True)
class _Descent(Method):
    def refusal(self, criterion: Criterion) -> str | None:
        if criterion.is_piecewise_linear:
            return None
        return (
            "Nodal descent fits LAD and quantiles (p = 1), with no penalty or the lasso (q = 1). "
            "Choose the automatic method for this model."
        )

    def check_size(self, n: int, m: int) -> None:
        check_node_size(n, m)


@dataclass(frozen=True)
class Nodal(_Descent):
    name = "nodal"
    title = "Nodal descent"
    summary = "The modified gradient descent: leaves each node by its steepest line. Exact, and the fastest."

    start: str = parameter(
        "auto",
        "Start",
        "Automatic solves a subsample of long data, then only the rows near its fit. First approximation "
        "solves a subsample, then all rows. Dynamic addition adds rows in shares. Cold takes all at once.",
        choices=STARTS,
    )
    share: float = parameter(
        0.1,
        "Share",
        "The share of the rows that is solved first, or added at a time.",
        low=0.001,
        high=1,
        applies=lambda method: method.start in ("first-approximation", "dynamic-addition"),
    )

    def solve(self, problem: Problem, x0: Floats | None, driver: Driver) -> Outcome:
        return follow_plan(self._plan, problem, x0, driver)

    def _plan(self, route: Route) -> Pieces[bool]:
        if self.start == "auto":
            return plans.automatic(route)
        if self.start == "dynamic-addition":
            return plans.dynamic_addition(route, self.share)
        return plans.cold(route) if self.start == "cold" else plans.first_approximation(route, self.share)


@dataclass(frozen=True)
class _Survey(_Descent):
    every_node: ClassVar[bool]

    def solve(self, problem: Problem, x0: Floats | None, driver: Driver) -> Outcome:
        return follow_plan(self._plan, problem, x0, driver)

    def _plan(self, route: Route) -> Pieces[bool]:
        return plans.cold(route, partial(survey_and_descend, survey=np.zeros(5), every_node=self.every_node))


@dataclass(frozen=True)
class NodalGradient(_Survey):
    name = "nodal-gradient"
    title = "Gradient nodal descent"
    summary = "Finds the minimum of every line through the node from its derivative, and moves to the best."
    every_node = False


@dataclass(frozen=True)
class NodalCoordinate(_Survey):
    name = "nodal-coordinate"
    title = "Coordinate nodal descent"
    summary = "Evaluates the objective at every node of every line through the node, and moves to the best."
    every_node = True


def optimal_node(problem: Problem, point: Floats, driver: Driver) -> Node:
    """Move from a point to an optimal node of a piecewise-linear problem, unrecorded. Raises `Cancelled`."""
    outcome = Nodal().solve(problem, point, driver.inner())
    if outcome.node is None:
        raise Cancelled
    return outcome.node
