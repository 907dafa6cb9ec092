"""The three descents along nodal lines of Golovanov and Tyrsin, as methods."""

import math
from abc import abstractmethod
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

import numpy as np

from solvers.arrays import Floats
from solvers.criterion import Criterion
from solvers.driver import Driver
from solvers.linalg.sampling import scattered_rows
from solvers.lp.automatic import automatic, on_all_rows, on_sample
from solvers.lp.run import DescentRun, Pieces, run_plan
from solvers.lp.scaled import check_lp_size
from solvers.method import Method, Outcome
from solvers.nodal.edge_pricing import PRICING, descend_by_gain
from solvers.parameters import parameter
from solvers.problem import Problem

SHUFFLED_ROWS = 100_003  # dynamic addition shuffles up to so many rows; longer data repeat that order
STARTS = {
    "auto": "Automatic",
    "first-approximation": "First approximation",
    "dynamic-addition": "Dynamic addition",
    "cold": "Cold",
}


@dataclass(frozen=True)
class _NodalDescent(Method):
    def refusal(self, criterion: Criterion) -> str | None:
        if criterion.is_piecewise_linear:
            return None
        return (
            "Nodal descent fits LAD and quantiles (p = 1), with no penalty or the lasso (q = 1). "
            "Choose the automatic method for this model."
        )

    def check_size(self, n: int, m: int) -> None:
        check_lp_size(n, m)

    def solve(self, problem: Problem, x0: Floats | None, driver: Driver) -> Outcome:
        return run_plan(self._plan, problem, x0, driver)

    @abstractmethod
    def _plan(self, run: DescentRun) -> Pieces[bool]: ...


@dataclass(frozen=True)
class Nodal(_NodalDescent):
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

    def _plan(self, run: DescentRun) -> Pieces[bool]:
        if self.start == "auto":
            return (yield from automatic(run))
        n = run.problem.n
        step = math.ceil(self.share * n)
        if self.start == "first-approximation":
            yield from on_sample(run, scattered_rows(n, step))
        if self.start == "dynamic-addition":
            turns = np.random.default_rng(0).permutation(min(n, SHUFFLED_ROWS))
            for size in range(step, n, step):
                # About `size` rows, those whose turn has come, so each sample holds the last one.
                yield from on_sample(run, np.flatnonzero(np.resize(turns * n < size * len(turns), n)))
        return (yield from on_all_rows(run))


@dataclass(frozen=True)
class _DescentByGain(_NodalDescent):
    every_node: ClassVar[bool]

    def _plan(self, run: DescentRun) -> Pieces[bool]:
        return on_all_rows(
            run, partial(descend_by_gain, pricing=np.zeros(1, PRICING), every_node=self.every_node)
        )


@dataclass(frozen=True)
class NodalGradient(_DescentByGain):
    name = "nodal-gradient"
    title = "Gradient nodal descent"
    summary = "Finds the minimum of every line through the node from its derivative, and moves to the best."
    every_node = False


@dataclass(frozen=True)
class NodalCoordinate(_DescentByGain):
    name = "nodal-coordinate"
    title = "Coordinate nodal descent"
    summary = "Evaluates the objective at every node of every line through the node, and moves to the best."
    every_node = True
