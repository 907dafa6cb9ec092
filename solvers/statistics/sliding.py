"""LAD and quantile fits on successive windows, each from the last one's node, in compiled code."""

from typing import NamedTuple

import numpy as np

from solvers.arrays import Floats, Ints, Signs
from solvers.compiling import kernel
from solvers.driver import UNSTOPPED
from solvers.linalg.scaling import Scaling
from solvers.losses.power import quantile_costs
from solvers.lp.descent import release, solve
from solvers.lp.simplex import Simplex
from solvers.problem import Problem
from solvers.proof.windows import prove_windows


class NewRows(NamedTuple):
    """Consecutive rows of the data, in scaled coordinates."""

    first: int  # the number of its first row
    design: Floats
    response: Floats
    weights: Floats
    tau: float


class WindowNodes(NamedTuple):
    """Where each window's descent ended. Rows are counted from the window's start."""

    coordinates: Floats
    bases: Ints
    sides: Signs
    inverses: Floats  # a row for each row of the basis


class SlidingSimplex:
    """A simplex holds the window as a ring, with row i in place i mod size, so only new rows are written."""

    def __init__(self, problem: Problem, scaling: Scaling, size: int) -> None:
        self._problem, self._scaling, self._size, self._end = problem, scaling, size, 0
        self._simplex = Simplex.on(np.empty((scaling.rank, size)), np.empty(size))

    def fit(self, starts: Ints) -> tuple[Floats, Floats]:
        """The point and objective of each next window. An objective that is not proved least is NaN."""
        problem, scaling, count, rank = self._problem, self._scaling, len(starts), self._scaling.rank
        rows = slice(max(int(starts[0]), self._end), int(starts[-1]) + self._size)
        data = (
            scaling.design(problem.X[rows], UNSTOPPED),
            problem.y[rows] - scaling.level,
            problem.weights[rows],
        )
        nodes = WindowNodes(
            np.empty((count, rank)),
            np.empty((count, rank), np.int64),
            np.empty((count, self._size), np.int8),
            np.empty((count, rank, rank)),
        )
        _slide(self._simplex, NewRows(rows.start, *data, problem.criterion.tau), starts, nodes)
        self._end = rows.stop
        points = scaling.to_point(nodes.coordinates)
        return points, prove_windows(
            problem, scaling, starts, points, nodes.bases, nodes.sides, nodes.inverses
        )


@kernel(allocates=False)
def _slide(simplex: Simplex, new: NewRows, starts: Ints, nodes: WindowNodes) -> None:
    size, end = simplex.lp.response.size, new.first
    for window, start in enumerate(starts):
        for row in range(max(end, start), start + size):
            _write_row(simplex, row % size, new, row - new.first)
        end = start + size
        solve(simplex)
        # The window's first row is at place `turn` of the ring. Results are written in the window's order.
        sides, turn = nodes.sides[window], start % size
        _write_signs(simplex.basis.residuals[turn:], sides)
        _write_signs(simplex.basis.residuals[:turn], sides[size - turn :])
        for slot, place in enumerate(simplex.basis.rows):
            nodes.coordinates[window, slot] = simplex.basis.point[slot]
            nodes.bases[window, slot] = row = (max(place, 0) - turn) % size  # an empty slot fails the proof
            sides[row] = place < 0  # 0 for a row of the basis
            for j in range(simplex.basis.rows.size):
                nodes.inverses[window, slot, j] = simplex.basis.inverse[j, slot]


@kernel(inline=True, allocates=False, inner=True)
def _write_row(simplex: Simplex, place: int, new: NewRows, i: int) -> None:
    release(simplex.basis, place)
    for j in range(simplex.basis.point.size):
        simplex.lp.columns[j, place] = new.design[i, j]
    simplex.lp.response[place] = new.response[i]
    simplex.lp.above[place], simplex.lp.below[place] = quantile_costs(new.weights[i], new.tau)


@kernel(inline=True, allocates=False, inner=True)
def _write_signs(residuals: Floats, sides: Signs) -> None:
    for i in range(residuals.size):
        sides[i] = 2 * (residuals[i] > 0.0) - 1
