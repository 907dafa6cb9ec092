"""The moves that every search of generalised LAD is made of, with their account of work.

The unit of work is one evaluation of ρ. Counting it, not time, keeps a search repeatable.
"""

from collections.abc import Callable

import numpy as np

from solvers.arrays import Floats, Ints
from solvers.driver import Cancelled, Driver
from solvers.glad.line import GAIN, Node, Rows, blank_line, value_at
from solvers.glad.sweep import advance, intersect, new_sweep
from solvers.loss import ARCTAN, LOG, SQRT, Loss
from solvers.nodal.descent import descend, restart, set_costs
from solvers.nodal.walk import FREE, MOVING, Walk

TURN = 200_000  # work between two looks at the driver: a few milliseconds
CALL = 2_000  # what a weighted LAD fit costs, however small
LEAST_SLOPE = 1e-6  # keeps every row in a reweighted fit, so that its columns stay independent
ROOT_FLOOR = 0.05  # √t is infinitely steep at 0, which would pin a fit to its rows


class BudgetSpent(Exception):
    """Ends a search, wherever it is."""


class Meter:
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


class Search:
    """Moves between the nodes of some rows. `on_move` sees each node that is moved to."""

    def __init__(self, rows: Rows, meter: Meter, on_move: Callable[[Node], None] = lambda node: None) -> None:
        self.rows, self.meter, self.on_move = rows, meter, on_move
        self.n, self.m = rows.Z.shape
        self._line = blank_line(self.n, self.m)
        self._walk = Walk.on(rows.Z.T.copy(), rows.y)
        self._descended: set[frozenset[int]] = set()

    def residuals(self, point: Floats) -> Floats:
        return self.rows.y - self.rows.Z @ point

    def node_through(self, order: Ints) -> Node | None:
        """The node of the first m independent rows of `order`, if there are so many."""
        point, basis = np.empty(self.m), np.empty(self.m, np.int64)
        if intersect(self.rows, order, basis, point, np.empty((self.m, self.m))) < self.m:
            return None
        self.meter.work += self.n
        return Node(point, basis, np.array([value_at(self.rows, point)]))

    def start_at(self, order: Ints) -> Node | None:
        """Jump to the node through these rows."""
        self.meter.wait_turn()
        node = self.node_through(order)
        if node is not None:
            self.on_move(node)
        return node

    def start_near(self, point: Floats) -> Node | None:
        """Jump from any point to a node."""
        node = self._refit(point, np.full(self.m, FREE))
        if node is not None:
            self.on_move(node)
        return node

    def reweight(self, node: Node) -> Node:
        """Refit while that gains. This is far cheaper than descent, but stops sooner."""
        while (moved := self._refit(node.point, node.basis)) is not None and is_better(moved, node):
            node = moved
            self.on_move(node)
        return node

    def descend(self, node: Node) -> Node:
        """Move to the best node on any line through this one, until there is no better."""
        while (key := frozenset(node.basis.tolist())) not in self._descended:
            self._descended.add(key)
            moved = self.sweep(node.basis, node, within=False)
            if is_better(moved, node):
                node = self.reweight(moved)
        return node

    def sweep(self, pool: Ints, rival: Node, *, within: bool) -> Node:
        """The best of `rival` and the nodes among the pool's rows, or else all those on the pool's lines."""
        sweep, over = new_sweep(pool, self.m, within=within), False
        leader = _copy(rival)
        while not over:
            self.meter.wait_turn()
            work, over = advance(self.rows, sweep, self._line, leader, TURN)
            self.meter.work += work
            if leader.value[0] < rival.value[0]:
                rival = _copy(leader)
                self.on_move(rival)
        return rival

    def _refit(self, point: Floats, basis: Ints) -> Node | None:
        """The LAD fit with weights w·ρ′(|r| / s). The tangents of a concave ρ lie above it, so W falls."""
        self.meter.wait_turn()
        walk = self._walk
        set_costs(walk, self.rows.weights * _slopes(self.residuals(point), self.rows.loss), 0.5)
        walk.point[:], walk.basis[:] = point, basis
        restart(walk)
        while descend(walk, 1 + 10 * TURN // (self.n * self.m)) == MOVING:
            self.meter.wait_turn()
        self.meter.work += CALL + self.n * self.m
        return self.node_through(walk.basis[walk.basis >= 0])


def is_better(node: Node, other: Node) -> bool:
    return node.value[0] < other.value[0] * (1 - GAIN)


def _copy(node: Node) -> Node:
    return Node(node.point.copy(), node.basis.copy(), node.value.copy())


def _slopes(residuals: Floats, loss: Loss) -> Floats:
    """ρ′(|r| / s), up to a factor."""
    sizes = np.minimum(np.abs(residuals) / loss.scale, 1e100)
    if loss.rho == ARCTAN:
        slopes = 1 / (1 + sizes**2)
    elif loss.rho == SQRT:
        slopes = 1 / np.sqrt(sizes + ROOT_FLOOR)
    else:
        slopes = 1 / (1 + sizes) if loss.rho == LOG else np.exp(-sizes)
    return np.maximum(slopes, LEAST_SLOPE)
