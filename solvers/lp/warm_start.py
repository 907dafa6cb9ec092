"""Refits of one linear programme under other costs, each from a known node.

A small change of τ, λ or the weights moves the minimum past few rows, so a narrow `Band` is enough: the rows
near the last fit, with the others held on their sides and checked afterwards. `WarmStart` walks along a path
of τ or λ. `Reweighting` serves the bootstrap, and returns to the same node before each refit.
"""

import math
from copy import deepcopy
from functools import cache, cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from solvers.arrays import Bools, Floats, Ints
from solvers.compiling import kernel
from solvers.driver import Driver
from solvers.linalg.products import copy, dot
from solvers.lp.automatic import automatic
from solvers.lp.band import WIDEST_SHARE, Band
from solvers.lp.descent import descend, steps_per_piece, sum_gradient
from solvers.lp.run import DescentRun, Pieces
from solvers.lp.scaled import ScaledLP
from solvers.lp.simplex import MOVING, OPTIMAL, Basis, LinearProgramme, Simplex
from solvers.method import Node
from solvers.problem import Problem

SMALL = 5_000  # cells of the data up to which a band costs more than it saves
ALWAYS_WARM = 20_000  # rows up to which a warm descent on all of them beats a cold start
MOST_CELLS = 10_000_000  # beyond this, copying the data takes too long for Stop to wait
FRESH_MOVES = 8  # so few moves from a fresh inverse gather no rounding error worth a second inverse


def can_warm_start(problem: Problem) -> bool:
    return problem.criterion.is_piecewise_linear and problem.n * problem.m <= MOST_CELLS


class WarmStart:
    """Keeps the scaled data and the last node. Its methods raise `Cancelled` when the driver is stopped."""

    def __init__(self, problem: Problem, start: Floats | None, driver: Driver) -> None:
        """Without a start, the first `solve` is cold."""
        scaled = ScaledLP.of(problem, driver)
        self.run = DescentRun(
            scaled._replace(cached_columns=scaled.columns(None, driver)), start, driver.inner()
        )
        self._tau = problem.criterion.tau
        self._margin = 1.0  # how many times the expected width the last band needed

    @cached_property
    def band(self) -> Band:
        band = Band(self.run)
        band.measure(np.arange(self.run.problem.n))
        return band

    @property
    def usual_share(self) -> float:
        """The share of the rows within the sampling error of a fit, on both sides: 2√(τ(1 − τ)·m/n)."""
        share = self.run.scaled.scaling.rank / self.run.problem.n
        return share + 2 * math.sqrt(self._tau * (1 - self._tau) * share)

    def solve(self, problem: Problem) -> Node:
        """Move to the minimum of the same data under another τ or λ."""
        run, before, self._tau = self.run, self._tau, problem.criterion.tau
        run.scaled = run.scaled._replace(problem=problem)
        if run.scaled.scaling.rank:
            self.complete(self._descend(self.usual_share + 3 * abs(self._tau - before)))
        return run.node(corrected=False)._replace(basis=run.basis.copy(), sides=run.sides.copy())

    def complete(self, pieces: Pieces[Any]) -> None:
        for _ in pieces:
            self.run.driver.check()
        self.run.driver.check()

    def _descend(self, share: float) -> Pieces[None]:
        """Try a band of about this share of the rows, then all rows from the last node, then start cold."""
        run, n, m = self.run, self.run.problem.n, self.run.problem.m
        if run.coordinates is not None and n * m > SMALL:
            # On long data, give up at about the share of the rows that a cold start would descend on.
            widest = WIDEST_SHARE if n <= ALWAYS_WARM else 2 * math.sqrt(m) / n ** (1 / 3)
            enough = yield from self.band.solve_widening(self._margin * share, widest)
            # The next band starts a little narrower than this one had to be.
            self._margin = max(1.0, 0.9 * enough / share)
            if enough:
                return
        if run.coordinates is not None and n <= ALWAYS_WARM:
            yield from run.minimise()
            return
        run.start_at(None)
        yield from automatic(run)
        run.perturbed_y = None


class Reweighting:
    """Many fits under other weights, each descending from the same node inside one kernel."""

    def __init__(self, problem: Problem, point: Floats, driver: Driver) -> None:
        self._warm = WarmStart(problem, point, driver)
        self._warm.solve(problem)
        self._band = cache(partial(_ReweightedBand, self._warm))

    def points(self, factors: Floats) -> Floats:
        """The minimum for each row of `factors`, which multiply the problem's weights."""
        return self._warm.run.scaled.scaling.to_point(self._coordinates(factors, 4 * self._warm.usual_share))

    def _coordinates(self, factors: Floats, share: float) -> Floats:
        """Each refit is solved in the narrowest band that proves wide enough for it."""
        coordinates, solved = self._band(share if share < WIDEST_SHARE else 1.0).solve(factors)
        if not solved.all():
            coordinates[~solved] = self._coordinates(factors[~solved], 2 * share)
        return coordinates


class _Original(NamedTuple):
    """A band under the problem's own weights, at their minimum."""

    lp: LinearProgramme
    basis: Basis
    rows: Ints  # of the band
    columns: Floats  # of all rows
    multipliers: Floats  # of all rows; 0 in the band
    scratch: Floats


class _ReweightedBand:
    def __init__(self, warm: WarmStart, share: float) -> None:
        run, self._warm, self._is_whole = warm.run, warm, share == 1
        warm.complete(warm.band.split(share))
        self._simplex = simplex = warm.band.open()
        # These steps only build the inverse of the basis, which every refit copies.
        while simplex.work.status[0]["installed"] < len(simplex.basis.point):
            run.driver.check()
            descend(simplex, 1)
        self._sides, problem = warm.band.sides.copy(), run.problem
        multipliers = problem.weights * problem.loss.derivatives(self._sides.astype(float))
        lp, basis = deepcopy((simplex.lp, simplex.basis))
        assert run.scaled.cached_columns is not None
        self._original = _Original(
            lp, basis, run.numbers, run.scaled.cached_columns, multipliers, np.empty(problem.n)
        )

    def solve(self, factors: Floats) -> tuple[Floats, Bools]:
        """The coordinates of each minimum in the band, and whether it is the minimum over all rows."""
        simplex, cursor = self._simplex, np.zeros(2, np.int64)
        points, solved = np.empty((len(factors), len(simplex.basis.point))), np.empty(len(factors), np.bool_)
        while cursor[0] < len(points):
            self._warm.run.driver.check()
            _descend_each(simplex, self._original, factors, points, solved, cursor, steps_per_piece(simplex))
        return points, np.ones_like(solved) if self._is_whole else solved & self._warm.band.holds_at(
            points, self._sides
        )


@kernel(allocates=False)
def _descend_each(
    simplex: Simplex,
    original: _Original,
    factors: Floats,
    points: Floats,
    solved: Bools,
    cursor: Ints,
    steps: int,
) -> None:
    """Take about `steps` steps of the refits, one for each row of `factors`, and write their `points`.

    To go on in the next call, `cursor` holds the number of the refit in hand, and whether it has begun.
    """
    basis, status = simplex.basis, simplex.work.status[0]
    while steps > 0 and cursor[0] < len(points):
        k, moves = cursor[0], status["moves"]
        if not cursor[1]:
            _reweight(simplex, original, factors[k])
            cursor[1] = 1
        answer = descend(simplex, steps)
        if answer == MOVING:
            return
        solved[k] = answer == OPTIMAL
        for j in range(basis.point.size):
            points[k, j] = basis.point[j]
            solved[k] &= basis.rows[j] >= 0
        steps -= 1 + status["moves"] - moves
        cursor[0], cursor[1] = k + 1, 0


@kernel(inline=True, allocates=False, inner=True)
def _reweight(simplex: Simplex, original: _Original, factors: Floats) -> None:
    """Go back to the original node, with new costs. Copying its inverse is quicker than computing it."""
    lp, basis, node, outside = simplex.lp, simplex.basis, original.basis, original.scratch
    for i in range(factors.size):
        outside[i] = factors[i] * original.multipliers[i]
    for i in range(original.rows.size):
        factor = factors[original.rows[i]]
        lp.above[i], lp.below[i] = factor * original.lp.above[i], factor * original.lp.below[i]
    copy(node.residuals, basis.residuals)
    for j in range(basis.point.size):
        basis.point[j], basis.rows[j], basis.pinned[j] = node.point[j], node.rows[j], node.pinned[j]
        lp.folded[j] = dot(outside, original.columns[j])
        copy(node.inverse[j], basis.inverse[j])
    sum_gradient(simplex)
    # The copied inverse counts as freshly built, and stays so for the first few moves.
    simplex.work.status[0]["rebuilds"], simplex.work.status[0]["stale_moves"] = 1, -FRESH_MOVES
