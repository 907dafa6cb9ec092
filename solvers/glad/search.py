"""The moves that every search of generalised LAD is made of, with their account of work.

The unit of work is one evaluation of ρ. Counting it, not time, keeps a search repeatable.
"""

import math
from collections.abc import Callable

import numpy as np

from solvers.arrays import EPSILON, Floats, Ints
from solvers.driver import Cancelled, Driver
from solvers.glad.line import GAIN, ConcaveProblem, SearchNode, blank_line, value_at
from solvers.glad.sweep import advance, intersect, new_sweep
from solvers.losses.concave import SQRT, ConcaveLoss
from solvers.lp.descent import descend, restart, set_costs
from solvers.lp.simplex import FREE, MOVING, Simplex

TURN = 200_000  # work between two looks at the driver: a few milliseconds
CALL = 2_000  # what a weighted LAD fit costs, however small
LEAST_SLOPE = 1e-6  # keeps every row in a reweighted fit, so that its columns stay independent
ROOT_FLOOR = 0.05  # added to |r| / s for the square root, whose infinite slope at 0 would pin a fit
# An area holds the share C · m^a / n^b of the rows. These are (C, a, b) for each confidence in per cent.
SHARE_LAWS = {95: (7.05, 0.57, 0.93), 99: (21.9, 0.04, 0.84)}


class BudgetSpent(Exception):
    """Ends a search, wherever it is."""


class WorkMeter:
    """Counts work against a budget, and gives way to Pause and Stop."""

    def __init__(self, budget: float, driver: Driver) -> None:
        self.budget, self.work, self.driver = budget, 0, driver
        self._turns = driver.chunks()

    @property
    def left(self) -> float:
        return self.budget - self.work

    def wait_turn(self) -> None:
        if next(self._turns, None) is None:
            raise Cancelled
        if self.left <= 0:
            raise BudgetSpent


class NodeSearch:
    """Moves between the nodes of some rows. `on_move` sees each node that is moved to."""

    def __init__(
        self,
        rows: ConcaveProblem,
        meter: WorkMeter,
        on_move: Callable[[SearchNode], None] = lambda node: None,
    ) -> None:
        self.rows, self.meter, self.on_move = rows, meter, on_move
        self.n, self.m = rows.Z.shape
        self._line = blank_line(self.n, self.m)
        self._simplex = Simplex.on(rows.Z.T.copy(), rows.y)
        self._descended: set[frozenset[int]] = set()

    def residuals(self, point: Floats) -> Floats:
        return self.rows.y - self.rows.Z @ point

    def node_through(self, order: Ints) -> SearchNode | None:
        """The node of the first m independent rows of `order`, if there are so many."""
        point, basis = np.empty(self.m), np.empty(self.m, np.int64)
        if intersect(self.rows, order, basis, point, np.empty((self.m, self.m))) < self.m:
            return None
        self.meter.work += self.n
        return SearchNode(point, basis, np.array([value_at(self.rows, point)]))

    def start_at(self, order: Ints) -> SearchNode | None:
        """Jump to the node through these rows."""
        self.meter.wait_turn()
        node = self.node_through(order)
        if node is not None:
            self.on_move(node)
        return node

    def start_near(self, point: Floats) -> SearchNode | None:
        """Jump from any point to a node."""
        node = self._refit(point, np.full(self.m, FREE))
        if node is not None:
            self.on_move(node)
        return node

    def reweight(self, node: SearchNode) -> SearchNode:
        """Refit while that gains. This is far cheaper than descent, but stops sooner."""
        while (moved := self._refit(node.point, node.basis)) is not None and is_better(moved, node):
            node = moved
            self.on_move(node)
        return node

    def descend(self, node: SearchNode) -> SearchNode:
        """Move to the best node on any line through this one, until there is no better."""
        # A node that was descended from before has nothing new to offer.
        while (key := frozenset(node.basis.tolist())) not in self._descended:
            self._descended.add(key)
            moved = self.sweep(node.basis, node, within=False)
            if is_better(moved, node):
                node = self.reweight(moved)
        return node

    def sweep(self, pool: Ints, incumbent: SearchNode, *, within: bool) -> SearchNode:
        """The best of `incumbent` and the nodes on the pool's lines; `within`, only those among its rows."""
        sweep, over = new_sweep(pool, self.m, within=within), False
        leader = _copy(incumbent)
        while not over:
            self.meter.wait_turn()
            work, over = advance(self.rows, sweep, self._line, leader, TURN)
            self.meter.work += work
            if leader.value[0] < incumbent.value[0]:
                incumbent = _copy(leader)
                self.on_move(incumbent)
        return incumbent

    def _refit(self, point: Floats, basis: Ints) -> SearchNode | None:
        """The LAD fit with weights w·ρ′(|r| / s). The tangents of a concave ρ lie above it, so W falls."""
        self.meter.wait_turn()
        simplex = self._simplex
        set_costs(simplex.lp, self.rows.weights * _slopes(self.residuals(point), self.rows.loss), 0.5)
        simplex.basis.point[:], simplex.basis.rows[:] = point, basis
        restart(simplex.work)
        while descend(simplex, 1 + 10 * TURN // (self.n * self.m)) == MOVING:
            self.meter.wait_turn()
        self.meter.work += CALL + self.n * self.m
        return self.node_through(simplex.basis.rows[simplex.basis.rows >= 0])


def is_better(node: SearchNode, other: SearchNode) -> bool:
    return node.value[0] < other.value[0] * (1 - GAIN)


def _copy(node: SearchNode) -> SearchNode:
    return SearchNode(node.point.copy(), node.basis.copy(), node.value.copy())


def _slopes(residuals: Floats, loss: ConcaveLoss) -> Floats:
    """ρ′(|r| / s) for each row, kept finite and above 0."""
    sizes = np.abs(residuals) + (ROOT_FLOOR if loss.rho == SQRT else EPSILON**2) * loss.scale
    return np.maximum(loss.scale * loss.derivatives(sizes), LEAST_SLOPE)


def area_size(confidence: int, n: int, m: int) -> int:
    """The number of rows in Golovanov's "optimal area": those nearest the LAD fit."""
    factor, m_power, n_power = SHARE_LAWS[confidence]
    return min(n, max(m, math.ceil(n * factor * m**m_power / n**n_power)))


def nearest_rows(residuals: Floats, basis: Ints, count: int) -> Ints:
    """The rows nearest a node, nearest first. Its own rows lead, however many others tie with them."""
    distances = np.abs(residuals)
    distances[basis] = -1.0
    nearest = np.flatnonzero(distances <= np.partition(distances, count - 1)[count - 1])
    return nearest[np.argsort(distances[nearest], kind="stable")[:count]]
