"""Refits of a linear programme whose costs change, each started from a known node.

A small change of the costs moves the minimum past few rows. So the descent works on a band of the rows
nearest the node, with the others folded into a constant, and afterwards checks that those kept their
side. If they did not, the band is widened: the answer is always the minimum over all rows.
"""

import math

import numpy as np

from solvers.arrays import EPSILON, Bools, Floats, Ints, Signs
from solvers.columns import combine
from solvers.compiling import kernel
from solvers.driver import Cancelled, Driver
from solvers.method import Node
from solvers.nodal import Nodal
from solvers.nodal.descent import descend, set_costs
from solvers.nodal.programme import Programme
from solvers.nodal.route import PIECE_WORK
from solvers.nodal.walk import FREE, MOVING, OPTIMAL, Walk
from solvers.problem import Problem

ALWAYS_WARM = 20_000  # rows up to which a warm descent on all of them beats a cold start
MOST_CELLS = 10_000_000  # beyond this, copying the data takes too long for Stop to wait


def can_anchor(problem: Problem) -> bool:
    return problem.criterion.is_piecewise_linear and problem.n * problem.m <= MOST_CELLS


class Anchor:
    """A problem's rows, and the point that refits start from."""

    def __init__(self, problem: Problem, driver: Driver, start: Floats | None) -> None:
        """Without a start, the first `follow` finds its minimum cold."""
        self.driver = driver
        self.programme = Programme.of(problem, driver)
        self.whole = self.programme.walk()
        driver.check()
        self._lengths = np.sqrt(np.einsum("ji,ji->i", self.whole.columns, self.whole.columns)) + 1e-300
        self._numbers = self.programme.row_numbers(None)
        self.sides, self.distances = np.empty(len(self._numbers), np.int8), np.empty(len(self._numbers))
        self._placed = False
        if start is not None:
            self._settle(self.programme.scaling.from_point(start), self.whole.basis)

    def usual_size(self, tau: float) -> int:
        """The rows within the sampling error of a fit, on both sides: about 2√(τ(1 − τ)·mn)."""
        m, n = self.whole.columns.shape
        return m + math.ceil(2 * math.sqrt(tau * (1 - tau) * m * n))

    def follow(self, problem: Problem, size: int) -> tuple[Node, int]:
        """Move to the minimum for another τ or λ, trying a band of `size` rows first.

        Returns the node, and the size that was enough: 0 if a cold start was the quicker way.
        """
        self._set_costs(problem)
        widest = math.inf if problem.n <= ALWAYS_WARM else 2 * math.sqrt(problem.m) * problem.n ** (2 / 3)
        while self._placed and len(self.basis) and size < widest:
            band = Band(self, size)
            if band.solve(self.driver):
                return self._arrive(band), size
            size *= 2
        return self._start_cold(problem), 0

    def _set_costs(self, problem: Problem) -> None:
        criterion, n, whole = problem.criterion, problem.n, self.whole
        set_costs(whole, problem.weights, criterion.tau)
        whole.above[n:] = whole.below[n:] = criterion.lam * self.programme.penalty_costs

    def _start_cold(self, problem: Problem) -> Node:
        node = Nodal().solve(problem, None, self.driver.inner()).node
        if node is None:
            raise Cancelled
        basis = np.full(len(self.whole.basis), FREE)
        basis[: len(node.basis)] = self._numbers.searchsorted(node.basis)
        self._settle(self.programme.scaling.from_point(node.point), basis)
        return node

    def _arrive(self, band: "Band") -> Node:
        walk, problem = band.walk, self.programme.problem
        basis = np.where(walk.basis >= 0, band.rows[walk.basis], FREE)
        numbers = self._numbers[np.sort(basis[basis >= 0])]
        sides = np.zeros(problem.n + problem.m, np.int8)
        sides[: problem.n] = self.sides[: problem.n]
        sides[self._numbers[band.rows]] = np.sign(walk.residuals)
        sides[numbers] = 0
        self._settle(walk.point, basis)
        return Node(self.programme.point(walk), numbers, sides, self.programme.scaling.dropped)

    def _settle(self, coordinates: Floats, basis: Ints) -> None:
        """Measure each row's side of the point, and its distance from it."""
        self.coordinates, self.basis, self._placed = coordinates, basis, True
        _measure(
            self.whole.columns, self.whole.response, coordinates, self._lengths, self.sides, self.distances
        )
        self.distances[basis[basis >= 0]] = self.distances[self.programme.problem.n :] = 0.0


class Band:
    """The rows nearest an anchor, and every penalty row, as a walk of their own that stands at the anchor."""

    def __init__(self, anchor: Anchor, size: int) -> None:
        whole, distances = anchor.whole, anchor.distances
        size += len(anchor.programme.penalised)
        stride = 1 + size // 128  # a sample of the distances finds the band's edge well enough
        narrow = size < 0.7 * len(distances)
        reach = np.partition(distances[::stride], size // stride)[size // stride] if narrow else np.inf
        self.whole, self.rows = whole, np.flatnonzero(distances <= reach)
        self.is_whole = len(self.rows) == len(distances)
        self.pulls = multipliers(
            whole.above, whole.below, anchor.sides
        )  # of the rows that are folded; 0 in the band
        self.pulls[self.rows] = 0.0
        self.walk = walk = Walk.on(whole.columns.take(self.rows, axis=1), whole.response[self.rows])
        walk.above[:], walk.below[:] = whole.above[self.rows], whole.below[self.rows]
        walk.folded[:], walk.point[:] = whole.columns @ self.pulls, anchor.coordinates
        walk.basis[:] = np.where(anchor.basis >= 0, self.rows.searchsorted(anchor.basis), FREE)
        m, n = walk.columns.shape
        self.steps = 1 + PIECE_WORK // ((n + 3 * m) * (m + 8))  # between two looks at Stop

    def solve(self, driver: Driver) -> bool:
        """Descend to the band's minimum. Returns whether that is the minimum over all rows."""
        while (status := descend(self.walk, self.steps)) == MOVING:
            driver.check()
        driver.check()
        at_node = status == OPTIMAL and self.walk.basis.min() >= 0
        return self.is_whole or (at_node and self.holds(self.walk.point[None])[0])

    def holds(self, points: Floats) -> Bools:
        """For each point, whether every folded row is still on its side."""
        return _keep_sides(self.whole.columns, self.whole.response, self.pulls, points)


@kernel
def multipliers(above: Floats, below: Floats, sides: Signs) -> Floats:
    """Each row's cost on its side, with the side's sign."""
    out = np.empty(sides.size)
    for i in range(sides.size):
        out[i] = above[i] * (sides[i] > 0) - below[i] * (sides[i] < 0)
    return out


@kernel(allocates=False)
def _measure(
    columns: Floats, response: Floats, point: Floats, lengths: Floats, sides: Signs, distances: Floats
) -> None:
    """The sign of each residual, and the distance |r| / ‖z‖ from the point to the row's hyperplane."""
    combine(columns, point, distances)
    for i in range(response.size):
        residual = response[i] - distances[i]
        sides[i], distances[i] = 2 * (residual >= 0.0) - 1, abs(residual) / lengths[i]


@kernel(reorder=True)
def _keep_sides(columns: Floats, response: Floats, pulls: Floats, points: Floats) -> Bools:
    """For each point, whether every row's residual has the sign of its pull, or is a tie."""
    kept, fitted = np.empty(len(points), np.bool_), np.empty(response.size)
    for k in range(len(points)):
        combine(columns, points[k], fitted)
        tie, strays = 0.0, 0
        for j in range(points.shape[1]):
            tie += 8.0 * EPSILON * abs(points[k, j])
        for i in range(response.size):
            strays += (response[i] - fitted[i]) * pulls[i] < -tie * abs(pulls[i])
        kept[k] = strays == 0
    return kept
