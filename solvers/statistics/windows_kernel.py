"""LAD and quantile fits on successive windows, each from the last one's node, in compiled code."""

from typing import NamedTuple

import numpy as np

from solvers.arrays import Floats, Ints, Signs
from solvers.compiling import kernel
from solvers.nodal.descent import release, solve
from solvers.nodal.walk import Walk
from solvers.problem import Problem
from solvers.proof.windows import prove_windows
from solvers.scaling import Scaling


class Stretch(NamedTuple):
    """Consecutive rows of the data, in the walk's coordinates."""

    first: int  # the number of its first row
    design: Floats
    response: Floats
    weights: Floats
    tau: float


class Nodes(NamedTuple):
    """Where each window's descent ended. Rows are counted from the window's start."""

    coordinates: Floats
    bases: Ints
    sides: Signs
    lines: Floats  # a row for each row of the basis


class Slider:
    """A walk holds the window as a ring, with row i in place i mod size, so only new rows are written."""

    def __init__(self, problem: Problem, scaling: Scaling, size: int) -> None:
        self._problem, self._scaling, self._size, self._end = problem, scaling, size, 0
        self._walk = Walk.on(np.empty((scaling.rank, size)), np.empty(size))

    def fit(self, starts: Ints) -> tuple[Floats, Floats]:
        """The point and objective of each next window. An objective that is not proved least is NaN."""
        problem, scaling, count, rank = self._problem, self._scaling, len(starts), self._scaling.rank
        rows = slice(max(int(starts[0]), self._end), int(starts[-1]) + self._size)
        data = scaling.design(problem, rows), scaling.response(problem, rows), problem.weights[rows]
        nodes = Nodes(
            np.empty((count, rank)),
            np.empty((count, rank), np.int64),
            np.empty((count, self._size), np.int8),
            np.empty((count, rank, rank)),
        )
        _slide(self._walk, Stretch(rows.start, *data, problem.criterion.tau), starts, nodes)
        self._end = rows.stop
        points = scaling.to_point(nodes.coordinates)
        return points, prove_windows(problem, scaling, starts, points, nodes.bases, nodes.sides, nodes.lines)


@kernel(allocates=False)
def _slide(walk: Walk, stretch: Stretch, starts: Ints, nodes: Nodes) -> None:
    size, end = walk.response.size, stretch.first
    for window, start in enumerate(starts):
        for row in range(max(end, start), start + size):
            _write_row(walk, row % size, stretch, row - stretch.first)
        end = start + size
        solve(walk)
        sides, turn = nodes.sides[window], start % size
        _write_signs(walk.residuals[turn:], sides)
        _write_signs(walk.residuals[:turn], sides[size - turn :])
        for slot, place in enumerate(walk.basis):
            nodes.coordinates[window, slot] = walk.point[slot]
            nodes.bases[window, slot] = row = (max(place, 0) - turn) % size  # an empty slot fails the proof
            sides[row] = place < 0
            for j in range(walk.basis.size):
                nodes.lines[window, slot, j] = walk.lines[j, slot]


@kernel(inline=True, allocates=False, inner=True)
def _write_row(walk: Walk, place: int, stretch: Stretch, i: int) -> None:
    release(walk, place)
    for j in range(walk.point.size):
        walk.columns[j, place] = stretch.design[i, j]
    walk.response[place] = stretch.response[i]
    walk.above[place] = 2.0 * stretch.tau * stretch.weights[i]
    walk.below[place] = 2.0 * (1.0 - stretch.tau) * stretch.weights[i]


@kernel(inline=True, allocates=False, inner=True)
def _write_signs(residuals: Floats, sides: Signs) -> None:
    for i in range(residuals.size):
        sides[i] = 2 * (residuals[i] > 0.0) - 1
