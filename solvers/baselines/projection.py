"""Gradient projection as a method."""

from dataclasses import dataclass

import numpy as np

from solvers.arrays import Ints
from solvers.baselines.active_set import FREE, SINGULAR, SOLVED, STUCK, advance, all_free
from solvers.baselines.baseline import Baseline, BaselineLP, Stepper, Steps
from solvers.method import Stop
from solvers.parameters import parameter

STOPS = {SOLVED: Stop.SOLVED, STUCK: Stop.NO_PROJECTION, SINGULAR: Stop.BREAKDOWN}
STEPS_PER_ROW = 200  # it needs one or two; only rounding could make it circle for so long


@dataclass(frozen=True)
class GradientProjection(Baseline):
    name = "gradient-projection"
    title = "Gradient projection"
    summary = "Rosen's method on the dual programme: each step freezes one row at a bound. Exact, but slow."

    release: bool = parameter(
        True,
        "Release bounds",
        "Free a row again when its multiplier has the wrong sign. Without this step, as Golovanov ran it, "
        "the method often ends short of the minimum.",
    )

    def most_rows(self, m: int) -> int:
        # A step costs about n·m for its passes over the rows, and up to n·m² for their Gram matrix.
        return min(3_500_000 // (m + 4), 200_000_000 // m**2)

    def _stepper(self, programme: BaselineLP, *, watched: bool) -> Stepper:
        return _ProjectionStepper(programme, self.release)


class _ProjectionStepper:
    def __init__(self, programme: BaselineLP, release: bool) -> None:
        self.state = all_free(programme.columns, programme.targets, -programme.below, programme.above)
        self.release, self.taken = release, 0
        self.limit = STEPS_PER_ROW * len(programme.targets)

    def advance(self, count: int) -> Steps:
        count = min(count, self.limit - self.taken)
        points, objectives = np.empty((count, len(self.state.point))), np.empty(count)
        done, status = advance(self.state, self.release, points, objectives)
        iterations = self.taken + 1 + np.arange(done)
        self.taken += done
        stop = STOPS.get(status, Stop.BREAKDOWN if self.taken == self.limit else None)
        return Steps(iterations, points[:done], objectives[:done], stop)

    def basis(self) -> Ints:
        return self.state.rows[: self.state.counts[FREE]]
