"""Generalised LAD as a method: the least W = Σ w·ρ(|r| / s) for a concave ρ.

Such a W is least at a node, so the method starts at the LAD fit's node and searches others: by `thorough`, or
only those of a published area, the rows nearest the LAD fit. This file prepares the search and traces it.
"""

import math
from dataclasses import dataclass
from decimal import Decimal
from functools import partial

import numpy as np

from solvers.arrays import Floats, Ints
from solvers.criterion import Criterion
from solvers.driver import Cancelled, Driver
from solvers.glad.line import ConcaveProblem, SearchNode
from solvers.glad.search import BudgetSpent, NodeSearch, WorkMeter, area_size, is_better, nearest_rows
from solvers.glad.thorough import search_thoroughly
from solvers.inputs import Refusal
from solvers.linalg.wild import tame_scaling
from solvers.linalg.zero import zero_tolerance
from solvers.losses.concave import ConcaveLoss
from solvers.method import Method, Outcome, Stop
from solvers.parameters import parameter
from solvers.problem import Problem
from solvers.robust_scale import lad_fit, with_robust_scale
from solvers.trace import StepKind

MOST_ROWS = 2_000_000
MOST_COEFFICIENTS = 100
MOST_CELLS = 10_000_000
_QUICK_CELLS = 1_000_000  # preparing more would keep Stop waiting
MOST_AREA_WORK = 10**10  # nodes × rows: a minute or two
_SAME_VALUE = 1e-3  # W at the rounded point may exceed W at its node by this share

SEARCHES = {"thorough": "Thorough", "area-95": "Published 95 area", "area-99": "Published 99 area"}
CONFIDENCES = {"area-95": 95, "area-99": 99}
UNRESOLVED = 1e9  # the wildness beyond which rounding may hide a node through two wild rows


def _is_thorough(method: GladSearch) -> bool:
    return method.search == "thorough"


@dataclass(frozen=True)
class GladSearch(Method):
    name = "glad"
    title = "Node search (GLAD)"
    summary = "Searches the nodes for the least value of a concave loss, all of them where that is cheap."

    search: str = parameter(
        "thorough",
        "Search",
        "Thorough descends from the LAD fit, the rows near it and random nodes. The published searches try "
        "only the nodes of the rows nearest the LAD fit; 95 and 99 are their names, not guarantees.",
        choices=SEARCHES,
    )
    budget: float = parameter(
        200.0,
        "Work budget",
        "The most work to spend, in millions of evaluations of ρ. A hundred take a second or two.",
        low=0,
        exclusive=True,
        applies=_is_thorough,
    )
    prove: bool = parameter(
        True,
        "Every node if affordable",
        "Search every node when the budget allows it, which finds the global minimum.",
        applies=_is_thorough,
    )
    starts: int = parameter(
        50,
        "Random starts",
        "Random nodes to descend from. More help with many predictors and many outliers.",
        low=0,
        high=100_000,
        applies=_is_thorough,
    )
    seed: int = parameter(
        0, "Seed", "The same seed gives the same random nodes.", low=0, high=2**31 - 1, applies=_is_thorough
    )

    def refusal(self, criterion: Criterion) -> str | None:
        if criterion.rho is None:
            return "The node search is for generalised LAD. Choose a function ρ, or the automatic method."
        return None

    def check_size(self, n: int, m: int) -> None:
        if n > MOST_ROWS or m > MOST_COEFFICIENTS or n * m > MOST_CELLS:
            raise Refusal(
                f"Generalised LAD takes up to {MOST_ROWS:,} rows, {MOST_COEFFICIENTS} coefficients and "
                f"{MOST_CELLS:,} values, and this problem has {n:,} rows of {m:,}. "
                "Fit it in windows, or use LAD."
            )
        if _is_thorough(self):
            return
        count = area_size(CONFIDENCES[self.search], n, m)
        nodes = math.comb(count, m)
        if nodes * n > MOST_AREA_WORK:
            written = f"{nodes:,}" if nodes < 10**15 else f"{Decimal(nodes):.1e}"
            raise Refusal(
                f"The {CONFIDENCES[self.search]} area of this problem has {count} rows and {written} nodes, "
                f"too many to try on {n:,} rows. Choose the thorough search, which keeps to a work budget."
            )

    def solve(self, problem: Problem, x0: Floats | None, driver: Driver) -> Outcome:
        problem = with_robust_scale(problem, driver)
        lad = lad_fit(problem, driver)
        if lad.basis is None or len(lad.basis) == 0:  # stopped, or all columns are zero: one point only
            finished = lad.stop is not Stop.USER
            stop = Stop.SEARCHED if finished else Stop.USER
            return Outcome(lad.point, stop, 0, 0, dropped=lad.dropped, exhaustive=finished)
        meter = WorkMeter(self.budget * 1e6 if _is_thorough(self) else math.inf, driver)
        run: _TracedSearch | None = None
        try:
            prepare = partial(_TracedSearch, problem, meter)
            run = driver.aside(prepare) if problem.X.size > _QUICK_CELLS else prepare()
            exhaustive = self._explore(run, lad.basis, x0)
        except (BudgetSpent, Cancelled) as reason:
            stop = Stop.USER if isinstance(reason, Cancelled) else Stop.WORK_BUDGET
            if run is None or run.best is None:
                return Outcome(lad.point, stop, 0, 0, lad.basis, dropped=lad.dropped)
            return run.outcome(stop, exhaustive=False)
        return run.outcome(Stop.SEARCHED, exhaustive=exhaustive)

    def _explore(self, run: _TracedSearch, lad_basis: Ints, x0: Floats | None) -> bool:
        """Run the chosen search from the LAD node. Returns whether no node was left out."""
        search = run.search
        lad = search.start_at(run.weighted.searchsorted(lad_basis))
        if lad is None:
            raise Refusal("The predictors are too nearly collinear for a search of nodes. Remove some.")
        if lad.value[0] == 0:  # an exact fit, which no node can beat
            return True
        if not _is_thorough(self):
            search.meter.driver.report("Searching the area")
            count = area_size(CONFIDENCES[self.search], search.n, search.m)
            search.sweep(nearest_rows(search.residuals(lad.point), lad.basis, count), lad, within=True)
            return count == search.n
        given = None if x0 is None else search.start_near(run.scaling.from_point(x0))
        starts = [lad] if given is None else [lad, given]
        return search_thoroughly(search, starts, self.starts, self.seed, prove=self.prove)


class _TracedSearch:
    """A search in good coordinates on the rows that have weight, with its best node and its trace."""

    def __init__(self, problem: Problem, meter: WorkMeter) -> None:
        self.problem, self.meter = problem, meter
        scaling, wildness = tame_scaling(problem, meter.driver)
        self.scaling, self._resolves_nodes = scaling, wildness < UNRESOLVED
        self.weighted = np.flatnonzero(problem.weights)
        kept = self.weighted if len(self.weighted) < problem.n else slice(None)
        design, response = scaling.design(problem.X[kept], meter.driver), problem.y[kept] - scaling.level
        meter.driver.check()
        assert isinstance(problem.loss, ConcaveLoss)
        self.search = NodeSearch(
            ConcaveProblem(design, response, problem.weights[kept], problem.loss), meter, self._note
        )
        self.best: SearchNode | None = None
        self._latest: SearchNode | None = None
        self.moves = -1  # the LAD node is the start

    def outcome(self, stop: Stop, *, exhaustive: bool) -> Outcome:
        assert self.best is not None
        if self.best is not self._latest:
            self._note(self.best)  # the trace ends where the fit is
        point, basis = self._in_users_terms(self.best)
        dropped, exhaustive = self.scaling.dropped, exhaustive and self._resolves_nodes
        # At a scale as small as rounding error, no point in double precision has the node's value.
        exhaustive = exhaustive and self.problem.objective(point) <= self.best.value[0] * (1 + _SAME_VALUE)
        return Outcome(
            point, stop, self.moves, self._evaluations, basis, dropped=dropped, exhaustive=exhaustive
        )

    @property
    def _evaluations(self) -> int:
        return self.meter.work // self.search.n

    def _in_users_terms(self, node: SearchNode) -> tuple[Floats, Ints]:
        """The node's point and rows in the problem. A coefficient that is only rounding error becomes 0."""
        problem, point, basis = (
            self.problem,
            self.scaling.to_point(node.point),
            np.sort(self.weighted[node.basis]),
        )
        terms = np.abs(problem.design(basis) * point).max(axis=0)
        cleaned = np.where(terms <= zero_tolerance(0.5 * terms.max()), 0.0, point)
        is_no_worse = (cleaned != point).any() and problem.objective(cleaned) <= problem.objective(point)
        return cleaned if is_no_worse else point, basis

    def _note(self, node: SearchNode) -> None:
        self.moves, self._latest = self.moves + 1, node
        if self.best is None or is_better(node, self.best):
            self.best = node
        if (recorder := self.meter.driver.recorder) is not None:
            point, basis = self._in_users_terms(node)
            recorder.add_one(
                StepKind.ITERATION if self.moves else StepKind.START,
                iteration=self.moves,
                evaluations=self._evaluations,
                point=point,
                f=self.problem.objective(point),
                basis=np.pad(basis, (0, self.problem.m - len(basis)), constant_values=-1),
            )
