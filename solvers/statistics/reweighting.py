"""Many quantile fits under other weights, each descending from the same node inside one kernel."""

from functools import cache, partial

import numpy as np

from solvers.arrays import Bools, Floats, Ints
from solvers.compiling import kernel
from solvers.driver import Driver
from solvers.nodal.descent import descend
from solvers.nodal.walk import INSTALLED, MOVES, MOVING, OPTIMAL, REFRESHES, STALE_MOVES, Walk
from solvers.problem import Problem
from solvers.statistics.warm import Anchor, Band, multipliers

FRESH_MOVES = 8  # so few moves from a fresh inverse gather no rounding error worth a second inverse
WIDEN_BELOW = 0.8  # if the first band holds a smaller share of a batch, the next batch skips it


class Reweighting:
    """Solves each refit in the narrowest band that proves wide enough for it."""

    def __init__(self, problem: Problem, point: Floats, driver: Driver) -> None:
        anchor = Anchor(problem, driver)
        anchor.start_at(point)
        self._size = anchor.usual_size(problem.criterion.tau)
        anchor.follow(problem, self._size)
        self._scaling, self._level = anchor.programme.scaling, cache(partial(_Level, anchor))

    def points(self, factors: Floats) -> Floats:
        """The minimum for each row of `factors`, which multiply the problem's weights."""
        return self._scaling.to_point(self._coordinates(factors, self._size))

    def _coordinates(self, factors: Floats, size: int) -> Floats:
        coordinates, solved = self._level(size).solve(factors)
        if size == self._size and len(solved) >= 10 and solved.mean() < WIDEN_BELOW:
            self._size *= 2
        if not solved.all():
            coordinates[~solved] = self._coordinates(factors[~solved], 2 * size)
        return coordinates


class _Level:
    """One band, twice: `home` stays at the node, and the other walk is reset to it for each refit."""

    def __init__(self, anchor: Anchor, size: int) -> None:
        self._driver, self._band, self._home = anchor.driver, Band(anchor, size), Band(anchor, size).walk
        band, home, columns = self._band, self._home, anchor.whole.columns
        for walk in (home, band.walk):
            while walk.counts[INSTALLED] < len(columns):
                self._driver.check()
                descend(walk, 1)
        pulls = band.pulls.copy()
        pulls[band.rows] = multipliers(home, np.sign(home.residuals)) * np.isfinite(home.residuals)
        # `folded` and `pull` are linear in the factors, so one matrix product gives them for a whole batch.
        self._shares = np.vstack([columns * band.pulls, columns * pulls]).T

    def solve(self, factors: Floats) -> tuple[Floats, Bools]:
        """The coordinates of each minimum in the band, and whether it is the minimum over all rows."""
        band, sums = self._band, factors @ self._shares
        points, solved = np.empty((len(factors), len(band.walk.point))), np.empty(len(factors), np.bool_)
        cursor = np.zeros(2, np.int64)
        while cursor[0] < len(points):
            self._driver.check()
            _descend_each(band.walk, self._home, band.rows, factors, sums, points, solved, cursor, band.steps)
        return points, np.ones_like(solved) if band.is_whole else solved & band.holds(points)


@kernel(allocates=False)
def _descend_each(
    walk: Walk,
    home: Walk,
    rows: Ints,
    factors: Floats,
    sums: Floats,
    points: Floats,
    solved: Bools,
    cursor: Ints,
    steps: int,
) -> None:
    """Take about `steps` steps. The cursor holds the refit in hand, and whether it has begun."""
    while steps > 0 and cursor[0] < len(points):
        k, moves = cursor[0], walk.counts[MOVES]
        if not cursor[1]:
            _go_home(walk, home, rows, factors[k], sums[k])
            cursor[1] = 1
        status = descend(walk, steps)
        if status == MOVING:
            return
        solved[k] = status == OPTIMAL
        for j in range(walk.point.size):
            points[k, j] = walk.point[j]
            solved[k] &= walk.basis[j] >= 0
        steps -= 1 + walk.counts[MOVES] - moves
        cursor[0], cursor[1] = k + 1, 0


@kernel(inline=True, allocates=False)
def _go_home(walk: Walk, home: Walk, rows: Ints, factors: Floats, sums: Floats) -> None:
    """Put the walk at the home node with new costs. Copying its inverse is quicker than computing it."""
    m = walk.point.size
    for i in range(rows.size):
        factor = factors[rows[i]]
        walk.above[i], walk.below[i] = factor * home.above[i], factor * home.below[i]
        walk.residuals[i] = home.residuals[i]
    for j in range(m):
        walk.point[j], walk.basis[j], walk.pinned[j] = home.point[j], home.basis[j], home.pinned[j]
        walk.folded[j], walk.pull[j] = sums[j], sums[m + j]
        for k in range(m):
            walk.lines[j, k] = home.lines[j, k]
    walk.counts[REFRESHES], walk.counts[STALE_MOVES] = 1, -FRESH_MOVES
