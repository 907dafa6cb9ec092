"""The simplex method of HiGHS, on the primal and on the dual programme."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
lazy import highspy

from solvers.arrays import Floats, Ints
from solvers.baselines.baseline import Baseline, BaselineLP, Stepper, Steps
from solvers.method import Stop

MOST_ROWS = 30_000
STEP_CELLS = 3_000_000  # pivots × cells of the programme in one step, at most: some tens of milliseconds
SINGLE_PIVOTS = 100  # a watched run shows this many one by one, and then ever longer steps
OPTIONS = {
    "output_flag": False,
    "solver": "simplex",
    "presolve": "off",  # or there would be no point to show until the end
    "primal_feasibility_tolerance": 1e-10,
    "dual_feasibility_tolerance": 1e-10,
    "small_matrix_value": 1e-12,
    "infinite_bound": np.inf,
    "infinite_cost": np.inf,
}


@dataclass(frozen=True)
class _HighsMethod(Baseline):
    def most_rows(self, m: int) -> int:
        return min(MOST_ROWS, 350_000 // (m + 4), 50_000_000 // m**2)


@dataclass(frozen=True)
class SimplexPrimal(_HighsMethod):
    name = "simplex-primal"
    title = "Simplex (primal)"
    summary = "HiGHS on the programme with one equation per row. Exact, but it needs about n pivots."

    def _stepper(self, programme: BaselineLP, *, watched: bool) -> Stepper:
        return _PrimalStepper(programme, watched)


@dataclass(frozen=True)
class SimplexDual(_HighsMethod):
    name = "simplex-dual"
    title = "Simplex (dual)"
    summary = "HiGHS on the programme with one equation per coefficient. Exact, in few pivots."

    def _stepper(self, programme: BaselineLP, *, watched: bool) -> Stepper:
        return _DualStepper(programme, watched)


class _HighsStepper(ABC):
    """HiGHS, run to an iteration limit and resumed.

    Resuming can change its path, so the limits follow a fixed schedule and never the clock.
    """

    def __init__(self, programme: BaselineLP, watched: bool) -> None:
        self.programme, self.watched, self.pivots = programme, watched, 0
        self.m, self.n = programme.columns.shape
        self.highs, self.statuses = highspy.Highs(), highspy.HighsModelStatus
        for name, value in OPTIONS.items():
            self.highs.setOptionValue(name, value)
        self._load()

    @abstractmethod
    def _load(self) -> None: ...

    @abstractmethod
    def _coordinates(self) -> Floats: ...

    def advance(self, count: int) -> Steps:
        """Take one step, whatever the count: steps grow, so the last one's time says little of the next."""
        longest = max(1, self._most_pivots())
        stride = min(1 + self.pivots // SINGLE_PIVOTS, longest) if self.watched else longest
        self.highs.setOptionValue("simplex_iteration_limit", stride)
        self.highs.run()
        self.pivots += self.highs.getInfo().simplex_iteration_count
        stops = {self.statuses.kIterationLimit: None, self.statuses.kOptimal: Stop.SOLVED}
        stop, coordinates = stops.get(self.highs.getModelStatus(), Stop.BREAKDOWN), self._coordinates()
        # HiGHS has no solution to give.
        if len(coordinates) < self.m:
            return Steps(np.empty(0, np.int64), np.empty((0, self.m)), np.empty(0), Stop.BREAKDOWN)
        objective = self.programme.objective(coordinates)
        return Steps(np.array([self.pivots]), coordinates[None], np.array([objective]), stop)

    def _most_pivots(self) -> int:
        return STEP_CELLS // (self.n * (self.m + 4))

    def _add_equations(self, right: Floats) -> None:
        none = np.empty(0, np.int32)
        self.highs.addRows(len(right), right, right, 0, none, none, np.empty(0))

    def _add_variables(self, costs: Floats, low: Floats, high: Floats, rows: Ints, entries: Floats) -> None:
        """Variable k has entries[k] in the equations rows[k]."""
        starts = np.arange(len(costs), dtype=np.int32) * entries.shape[1]
        places = np.broadcast_to(rows, entries.shape).astype(np.int32).ravel()
        self.highs.addCols(len(costs), costs, low, high, entries.size, starts, places, entries.ravel())


class _PrimalStepper(_HighsStepper):
    """min above·r⁺ + below·r⁻ with Zc + r⁺ − r⁻ = t, r⁺ ≥ 0 and r⁻ ≥ 0."""

    def _load(self) -> None:
        programme, rows, free = self.programme, np.arange(self.n), np.full(self.m, np.inf)
        self._add_equations(programme.targets)
        self._add_variables(np.zeros(self.m), -free, free, rows, programme.columns)
        for sign, costs in ((1.0, programme.above), (-1.0, programme.below)):
            entries = np.full((self.n, 1), sign)
            self._add_variables(costs, np.zeros(self.n), np.full(self.n, np.inf), rows[:, None], entries)

    def _coordinates(self) -> Floats:
        return np.array(self.highs.getSolution().col_value[: self.m])

    def basis(self) -> Ints:
        """The rows with neither part of their residual in the simplex basis."""
        basic = self.highs.getBasicVariables()[1]
        # The variables are the m coordinates, then the n positive parts, then the n negative ones.
        return np.setdiff1d(np.arange(self.n), (basic[basic >= self.m] - self.m) % self.n)


class _DualStepper(_HighsStepper):
    """max t·u with Zᵀu = 0 and −below ≤ u ≤ above. The coordinates are the equations' multipliers."""

    def _load(self) -> None:
        programme = self.programme
        self._add_equations(np.zeros(self.m))
        self._add_variables(
            -programme.targets, -programme.below, programme.above, np.arange(self.m), programme.columns.T
        )

    def _most_pivots(self) -> int:
        """Fewer pivots to a step: one may flip thousands of bounds, at a cost that grows faster than n."""
        return min(super()._most_pivots(), 10**9 // self.n**2)

    def _coordinates(self) -> Floats:
        return -np.array(self.highs.getSolution().row_dual)

    def basis(self) -> Ints:
        basic = self.highs.getBasicVariables()[1]
        return basic[basic >= 0]
