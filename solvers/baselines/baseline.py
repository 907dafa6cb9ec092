"""What the baselines share: the linear programme that they solve, and their loop under the driver."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from solvers.arrays import Floats, Ints
from solvers.criterion import Criterion
from solvers.driver import Cancelled, Driver
from solvers.inputs import Refusal
from solvers.lp.scaled import ScaledLP
from solvers.method import Method, Outcome, Stop
from solvers.problem import Problem
from solvers.trace import StepKind


class Steps(NamedTuple):
    """Some steps of a method, one per row."""

    iterations: Ints
    coordinates: Floats
    objectives: Floats  # in the programme's units
    stop: Stop | None  # None while there is more to do


class Stepper(Protocol):
    def advance(self, count: int) -> Steps: ...

    def basis(self) -> Ints:
        """The rows of the programme that the last point passes through."""


class BaselineLP:
    """min Σ above·r⁺ + below·r⁻ with r = targets − Zc, in units that suit absolute tolerances.

    r⁺ and r⁻ are a residual's positive and negative parts, and `above` and `below` their costs per unit.
    Its rows are those of the data that have weight, then the penalty's. c = 0 is the starting point.
    """

    def __init__(self, problem: Problem, x0: Floats | None, driver: Driver) -> None:
        self._scaled = scaled = ScaledLP.of(problem, driver)
        self.dropped = scaled.scaling.dropped
        self._weighted = np.flatnonzero(problem.weights)
        lp, self._basis, _ = scaled.simplex(self._weighted, driver)
        self._origin = np.zeros(scaled.scaling.rank) if x0 is None else scaled.scaling.from_point(x0)
        self.columns = lp.columns  # Zᵀ
        targets = lp.response - self._origin @ lp.columns
        self._unit = float(np.median(np.abs(targets[targets != 0]))) if targets.any() else 1.0
        cost = np.median(problem.weights[self._weighted])
        self.targets, self.above, self.below = targets / self._unit, lp.above / cost, lp.below / cost

    def objective(self, coordinates: Floats) -> float:
        residuals = self.targets - coordinates @ self.columns
        return float(np.maximum(self.above * residuals, -self.below * residuals).sum())

    def points(self, coordinates: Floats) -> Floats:
        """Points in the user's units, from one vector or one per row."""
        return self._scaled.scaling.to_point(self._origin + self._unit * coordinates)

    def node(self, coordinates: Floats, basis: Ints) -> tuple[Floats, Ints]:
        """The point, with exact zeros where the penalty made them, and the data rows in its basis."""
        self._basis.point[:] = self._origin + self._unit * coordinates
        self._basis.residuals[basis] = np.inf  # which is how `ScaledLP.point` knows the basis's rows
        return self._scaled.point(self._basis), np.sort(self._weighted[basis[basis < len(self._weighted)]])


@dataclass(frozen=True)
class Baseline(Method):
    @abstractmethod
    def _stepper(self, programme: BaselineLP, *, watched: bool) -> Stepper:
        """`watched` says that the steps will be recorded."""

    @abstractmethod
    def most_rows(self, m: int) -> int:
        """The size up to which one step is short enough for Stop to answer at once."""

    def refusal(self, criterion: Criterion) -> str | None:
        if criterion.is_piecewise_linear:
            return None
        return (
            f"{self.title} solves linear programmes: LAD and quantiles (p = 1), with no penalty or the lasso "
            "(q = 1). Choose the automatic method for this model."
        )

    def check_size(self, n: int, m: int) -> None:
        most = self.most_rows(m)
        if max(n, m) > most:
            limit = (
                f"up to {most:,} rows with {m:,} coefficients"
                if m <= most
                else f"fewer than {m:,} coefficients"
            )
            raise Refusal(f"{self.title} takes {limit}. Choose nodal descent, which finds the same fit.")

    def solve(self, problem: Problem, x0: Floats | None, driver: Driver) -> Outcome:
        try:
            programme = BaselineLP(problem, x0, driver)
        except Cancelled:
            return Outcome.unstarted(problem, x0)
        best = np.zeros(len(programme.columns))
        least, iterations, dropped = programme.objective(best), 0, programme.dropped
        _record(StepKind.START, np.zeros(1, np.int64), programme.points(best[None]), problem, driver)
        if len(best) == 0:
            return Outcome(programme.points(best), Stop.SOLVED, 0, 0, dropped=dropped)
        stepper, stop = self._stepper(programme, watched=driver.recorder is not None), None
        for count in driver.chunks():
            numbers, coordinates, objectives, stop = stepper.advance(count)
            _record(StepKind.ITERATION, numbers, programme.points(coordinates), problem, driver)
            iterations = int(numbers.max(initial=iterations))
            if stop in (Stop.SOLVED, Stop.NO_PROJECTION):
                point, basis = programme.node(coordinates[-1], stepper.basis())
                return Outcome(point, stop, iterations, iterations, basis, dropped=dropped)
            if objectives.min(initial=least) < least:
                best, least = coordinates[objectives.argmin()], objectives.min()
            if stop is not None:
                break
        return Outcome(programme.points(best), stop or Stop.USER, iterations, iterations, dropped=dropped)


def _record(kind: StepKind, iterations: Ints, points: Floats, problem: Problem, driver: Driver) -> None:
    if driver.recorder is not None:
        objectives = [problem.objective(point) for point in points]
        driver.recorder.add(kind, iteration=iterations, evaluations=iterations, point=points, f=objectives)
