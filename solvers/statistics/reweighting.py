"""Many quantile fits under other weights, each descending from the same node inside one kernel."""

from functools import cache, partial
from typing import NamedTuple

import numpy as np

from solvers.arrays import Bools, Floats, Ints
from solvers.columns import dot
from solvers.compiling import kernel
from solvers.driver import Driver
from solvers.nodal.descent import descend
from solvers.nodal.walk import INSTALLED, MOVES, MOVING, OPTIMAL, REFRESHES, STALE_MOVES, Walk
from solvers.problem import Problem
from solvers.statistics.warm import Anchor, Band, multipliers

FRESH_MOVES = 8  # so few moves from a fresh inverse gather no rounding error worth a second inverse


class Reweighting:
    """Solves each refit in the narrowest band that proves wide enough for it."""

    def __init__(self, problem: Problem, point: Floats, driver: Driver) -> None:
        anchor = Anchor(problem, driver, point)
        self._size = 4 * anchor.usual_size(problem.criterion.tau)
        anchor.follow(problem, self._size)
        self._scaling, self._level = anchor.programme.scaling, cache(partial(_Level, anchor))

    def points(self, factors: Floats) -> Floats:
        """The minimum for each row of `factors`, which multiply the problem's weights."""
        return self._scaling.to_point(self._coordinates(factors, self._size))

    def _coordinates(self, factors: Floats, size: int) -> Floats:
        coordinates, solved = self._level(size).solve(factors)
        if not solved.all():
            coordinates[~solved] = self._coordinates(factors[~solved], 2 * size)
        return coordinates


class _Home(NamedTuple):
    """A band's walk at the node, and what a refit needs to copy it under other weights."""

    walk: Walk
    rows: Ints  # of the band
    inside: Floats  # the multiplier of each of those rows; 0 in the basis
    columns: Floats  # of all rows
    outside: Floats  # the multiplier of each row; 0 in the band
    scratch: Floats


class _Level:
    """One band, twice: one walk stays at home, and the other is reset to it for each refit."""

    def __init__(self, anchor: Anchor, size: int) -> None:
        self._driver, self._band = anchor.driver, Band(anchor, size)
        band, walk = self._band, self._band.walk
        while walk.counts[INSTALLED] < len(walk.point):
            self._driver.check()
            descend(walk, 1)
        home = Walk._make(map(np.copy, walk))
        sides = (np.sign(home.residuals) * np.isfinite(home.residuals)).astype(np.int8)
        inside = multipliers(home.above, home.below, sides)
        self._home = _Home(
            home, band.rows, inside, anchor.whole.columns, band.pulls, np.empty(len(band.pulls))
        )

    def solve(self, factors: Floats) -> tuple[Floats, Bools]:
        """The coordinates of each minimum in the band, and whether it is the minimum over all rows."""
        band, cursor = self._band, np.zeros(2, np.int64)
        points, solved = np.empty((len(factors), len(band.walk.point))), np.empty(len(factors), np.bool_)
        while cursor[0] < len(points):
            self._driver.check()
            _descend_each(band.walk, self._home, factors, points, solved, cursor, band.steps)
        return points, np.ones_like(solved) if band.is_whole else solved & band.holds(points)


@kernel(allocates=False)
def _descend_each(
    walk: Walk, home: _Home, factors: Floats, points: Floats, solved: Bools, cursor: Ints, steps: int
) -> None:
    """Take about `steps` steps. The cursor holds the refit in hand, and whether it has begun."""
    while steps > 0 and cursor[0] < len(points):
        k, moves = cursor[0], walk.counts[MOVES]
        if not cursor[1]:
            _go_home(walk, home, factors[k])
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


@kernel(inline=True, allocates=False, inner=True)
def _go_home(walk: Walk, home: _Home, factors: Floats) -> None:
    """Put the walk at the home node with new costs. Copying its inverse is quicker than computing it."""
    node, inside, outside = home.walk, walk.rises, home.scratch
    for i in range(factors.size):
        outside[i] = factors[i] * home.outside[i]
    for i in range(home.rows.size):
        inside[i] = factors[home.rows[i]]
    for i in range(home.rows.size):
        walk.above[i], walk.below[i] = inside[i] * node.above[i], inside[i] * node.below[i]
        walk.residuals[i] = node.residuals[i]
        inside[i] *= home.inside[i]
    for j in range(walk.point.size):
        walk.point[j], walk.basis[j], walk.pinned[j] = node.point[j], node.basis[j], node.pinned[j]
        walk.folded[j] = dot(outside, home.columns[j])
        walk.pull[j] = walk.folded[j] + dot(inside, walk.columns[j])
        for k in range(walk.point.size):
            walk.lines[j, k] = node.lines[j, k]
    walk.counts[REFRESHES], walk.counts[STALE_MOVES] = 1, -FRESH_MOVES
