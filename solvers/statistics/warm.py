"""Refits of a linear programme whose costs change, each started from a known node.

A small change of the costs moves the minimum past few rows. So the descent works on a band of the rows
nearest the node, with the others folded into a constant, and afterwards checks that those kept their
side. If they did not, the band is widened: the answer is always the minimum over all rows.
"""

import math

import numpy as np

from solvers.arrays import EPSILON, Bools, Floats, Ints
from solvers.columns import combine
from solvers.compiling import kernel
from solvers.driver import Cancelled, Driver
from solvers.method import Node
from solvers.nodal import Nodal
from solvers.nodal.descent import descend, restart, set_costs
from solvers.nodal.programme import Programme
from solvers.nodal.route import PIECE_WORK
from solvers.nodal.walk import FREE, MOVES, MOVING, OPTIMAL, Walk
from solvers.problem import Problem

ALWAYS_WARM = 20_000  # rows up to which a warm descent on all of them beats a cold start


class Anchor:
    """A problem's rows, and the point that refits start from."""

    def __init__(self, problem: Problem, driver: Driver) -> None:
        self.driver = driver
        self.programme = Programme.of(problem, driver)
        self.rows = self.programme.walk()
        self._lengths = np.sqrt(np.einsum("ji,ji->i", self.rows.columns, self.rows.columns)) + 1e-300
        self._numbers = self.programme.row_numbers(None)
        self._placed = False

    def start_at(self, point: Floats) -> None:
        """Without this, the first `follow` starts cold."""
        self._settle(self.programme.scaling.from_point(point), self.rows.basis)

    def usual_size(self, tau: float) -> int:
        """A band that holds the sampling error of a fit: 4√(τ(1 − τ)·mn) rows."""
        m, n = self.rows.columns.shape
        return 2 * m + math.ceil(4 * math.sqrt(tau * (1 - tau) * m * n))

    def follow(self, problem: Problem, size: int) -> tuple[Node, int]:
        """Move to the minimum for another τ or λ, trying a band of `size` rows first.

        Returns the node, and the size that was enough; 0 after a cold start, which is quicker than a wide band.
        """
        self._set_costs(problem)
        widest = math.inf if problem.n <= ALWAYS_WARM else 2 * math.sqrt(problem.m) * problem.n ** (2 / 3)
        while self._placed and len(self.basis) and size < widest:
            band = Band(self, size)
            if band.solve(np.ones((1, len(self.sides))))[1][0]:
                return self._arrive(band), size
            size *= 2
        return self._start_cold(problem), 0

    def _set_costs(self, problem: Problem) -> None:
        criterion, n, rows = problem.criterion, problem.n, self.rows
        set_costs(rows, problem.weights, criterion.tau)
        rows.above[n:] = rows.below[n:] = criterion.lam * self.programme.penalty_costs

    def _start_cold(self, problem: Problem) -> Node:
        node = Nodal().solve(problem, None, self.driver.inner()).node
        if node is None:
            raise Cancelled
        basis = np.full(len(self.rows.basis), FREE)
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
        residuals = self.rows.response - coordinates @ self.rows.columns
        self.sides = np.copysign(1.0, residuals)
        self.distances = np.abs(residuals) / self._lengths
        self.distances[basis[basis >= 0]] = self.distances[self.programme.problem.n :] = 0.0


class Band:
    """The rows nearest an anchor, and every penalty row, as a walk of their own."""

    def __init__(self, anchor: Anchor, size: int) -> None:
        whole, distances = anchor.rows, anchor.distances
        size += len(anchor.programme.penalised)
        reach = np.partition(distances, size)[size] if size < 0.7 * len(distances) else np.inf
        self.anchor, self.rows = anchor, np.flatnonzero(distances <= reach)
        self.walk = Walk.on(whole.columns.take(self.rows, axis=1), whole.response[self.rows])
        self._basis = np.where(anchor.basis >= 0, self.rows.searchsorted(anchor.basis), FREE)
        self._costs = np.array([whole.above[self.rows], whole.below[self.rows]])
        self._pulls = (whole.above - whole.below + anchor.sides * (whole.above + whole.below)) / 2
        self._pulls[self.rows] = 0.0

    def solve(self, factors: Floats) -> tuple[Floats, Bools]:
        """Minimise once for each row of `factors`, which multiply the costs of all the rows.

        Returns the coordinates of each minimum, and whether the band was wide enough for it.
        """
        anchor, walk, whole = self.anchor, self.walk, self.anchor.rows
        m, n = walk.columns.shape
        folded = (factors * self._pulls) @ whole.columns.T
        points, solved = np.empty(folded.shape), np.zeros(len(folded), np.bool_)
        starts, cursor = (anchor.coordinates, self._basis, self._costs), np.zeros(2, np.int64)
        inside, steps = factors.take(self.rows, axis=1), 1 + PIECE_WORK // ((n + 3 * m) * (m + 8))
        while cursor[0] < len(points):
            anchor.driver.check()
            _descend_each(walk, *starts, inside, folded, points, solved, cursor, steps)
        if n == len(self._pulls):
            return points, np.ones_like(solved)
        return points, solved & _keep_sides(whole.columns, whole.response, self._pulls, points)


@kernel(allocates=False)
def _descend_each(
    walk: Walk,
    start: Floats,
    basis: Ints,
    costs: Floats,
    factors: Floats,
    folded: Floats,
    points: Floats,
    solved: Bools,
    cursor: Ints,
    steps: int,
) -> None:
    """Take about `steps` steps. The cursor holds the refit in hand, and whether it has begun."""
    while steps > 0 and cursor[0] < len(points):
        k, before = cursor[0], walk.counts[MOVES]
        if not cursor[1]:
            for i in range(factors.shape[1]):
                walk.above[i], walk.below[i] = factors[k, i] * costs[0, i], factors[k, i] * costs[1, i]
            for j in range(start.size):
                walk.point[j], walk.basis[j], walk.folded[j] = start[j], basis[j], folded[k, j]
            restart(walk)
            cursor[1] = 1
        status = descend(walk, steps)
        if status == MOVING:
            return
        solved[k] = status == OPTIMAL
        for j in range(start.size):
            points[k, j] = walk.point[j]
            solved[k] &= walk.basis[j] >= 0
        steps -= 2 + walk.counts[MOVES] - before
        cursor[0], cursor[1] = k + 1, 0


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
