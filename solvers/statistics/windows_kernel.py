"""LAD and quantile fits on successive windows, each from the last one's node, in compiled code."""

import math
from typing import NamedTuple

import numpy as np

from solvers.arrays import EPSILON, Floats, Ints
from solvers.compiling import kernel
from solvers.nodal.descent import release, slope_noise, solve
from solvers.nodal.walk import OPTIMAL, Walk
from solvers.problem import Problem
from solvers.proof.certificate import RELATIVE_GAP
from solvers.scaling import Scaling


class Stretch(NamedTuple):
    """Consecutive rows of the data, in the walk's coordinates."""

    first: int  # the number of its first row
    design: Floats
    response: Floats
    weights: Floats
    tau: float


class Slider:
    """A walk holds the window as a ring, with row i in place i mod size, so only new rows are written."""

    def __init__(self, problem: Problem, scaling: Scaling, size: int) -> None:
        self._problem, self._scaling, self._size, self._end = problem, scaling, size, 0
        self._walk = Walk.on(np.empty((scaling.rank, size)), np.empty(size))

    def fit(self, starts: Ints) -> tuple[Floats, Floats]:
        """The point and objective of each next window. An objective that is not proved least is NaN."""
        problem, scaling = self._problem, self._scaling
        rows = slice(max(int(starts[0]), self._end), int(starts[-1]) + self._size)
        data = scaling.design(problem, rows), scaling.response(problem, rows), problem.weights[rows]
        coordinates, objectives = np.empty((len(starts), scaling.rank)), np.empty(len(starts))
        _slide(self._walk, Stretch(rows.start, *data, problem.criterion.tau), starts, coordinates, objectives)
        self._end = rows.stop
        return scaling.to_point(coordinates), objectives


@kernel(allocates=False)
def _slide(walk: Walk, stretch: Stretch, starts: Ints, coordinates: Floats, objectives: Floats) -> None:
    size, end = walk.response.size, stretch.first
    for window in range(starts.size):
        for row in range(max(end, starts[window]), starts[window] + size):
            _write_row(walk, row % size, stretch, row - stretch.first)
        end = starts[window] + size
        objectives[window] = _proved_objective(walk) if solve(walk) == OPTIMAL else math.nan
        for j in range(walk.point.size):
            coordinates[window, j] = walk.point[j]


@kernel(inline=True, allocates=False, inner=True)
def _write_row(walk: Walk, place: int, stretch: Stretch, i: int) -> None:
    release(walk, place)
    for j in range(walk.point.size):
        walk.columns[j, place] = stretch.design[i, j]
    walk.response[place] = stretch.response[i]
    walk.above[place] = 2.0 * stretch.tau * stretch.weights[i]
    walk.below[place] = 2.0 * (1.0 - stretch.tau) * stretch.weights[i]


@kernel(reorder=True, allocates=False, inner=True)
def _proved_objective(walk: Walk) -> float:
    """f at a full node from which no line descends, whatever the rounding; otherwise NaN.

    The coordinates suit the whole data. In a window that they suit badly, rounding is large and says so.
    """
    fitted_size = 0.0
    for slot in range(walk.basis.size):
        row = walk.basis[slot]
        if row < 0:
            return math.nan
        if walk.slopes[slot] - slope_noise(walk, slot) < -RELATIVE_GAP * min(
            walk.above[row], walk.below[row]
        ):
            return math.nan
        fitted_size += walk.typical[slot] * abs(walk.point[slot])
    objective = total_cost = 0.0
    for i in range(walk.residuals.size):
        size = abs(walk.residuals[i])
        cost = walk.above[i] if walk.residuals[i] > 0.0 else walk.below[i]
        objective += cost * (size if size < math.inf else 0.0)
        total_cost += cost
    rounding = 16 * EPSILON * total_cost * fitted_size
    return objective if rounding < RELATIVE_GAP * objective else math.nan
