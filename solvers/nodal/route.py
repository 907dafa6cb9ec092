"""A descent on a problem, in pieces of a few milliseconds: the walks, their hand-overs and the trace."""

from collections.abc import Callable, Generator, Iterator
from itertools import islice

import numpy as np

from solvers.arrays import Floats, Ints, Signs
from solvers.driver import Cancelled, Driver
from solvers.method import Node, Outcome
from solvers.nodal.descent import descend
from solvers.nodal.journal import Journal
from solvers.nodal.programme import Programme
from solvers.nodal.walk import FREE, MOVES, MOVING, OPTIMAL, SEARCHES, Walk
from solvers.problem import Problem
from solvers.stopping import Stop

PIECE_WORK = 4_000_000  # multiplications

Advance = Callable[[Walk, int], int]  # like `descend`
Pieces = Generator[None, None, bool]  # yields between pieces of work; returns whether it reached a minimum
Plan = Callable[["Route"], Pieces]


class Route:
    """Holds the walk in hand, and starts each new one from where the last one ended."""

    def __init__(
        self, programme: Programme, x0: Floats | None, driver: Driver, journal: Journal | None
    ) -> None:
        self.programme, self.problem, self.driver, self.journal = (
            programme,
            programme.problem,
            driver,
            journal,
        )
        scaling = programme.scaling
        self.coordinates = np.zeros(scaling.rank) if x0 is None else scaling.from_point(x0)
        self.basis = np.full(scaling.rank, FREE)  # as rows of the problem
        if len(programme.penalised):
            zeros = programme.penalised if x0 is None else programme.penalised[x0[programme.penalised] == 0]
            self.basis[zeros] = self.problem.n + zeros
        self.sides: Signs = np.zeros(self.problem.n + self.problem.m, np.int8)
        self.moves = self.searches = 0
        self.walk: Walk | None = None

    def descend(
        self,
        rows: Ints | None = None,
        *,
        folded: Floats | None = None,
        penalty_share: float = 1.0,
        advance: Advance = descend,
    ) -> Pieces:
        """Minimise over sorted rows of the data, or over all of them."""
        programme = self.programme
        walk, numbers = programme.walk(rows, penalty_share=penalty_share), programme.row_numbers(rows)
        walk.point[:] = self.coordinates
        if self.basis.max() >= 0:
            places = numbers.searchsorted(self.basis)
            walk.basis[:] = np.where(numbers.take(places, mode="clip") == self.basis, places, FREE)
        if folded is not None:
            walk.folded[:] = folded
        self.walk, self.coordinates = walk, walk.point
        moves, searches = self.moves, self.searches
        m, n = walk.columns.shape
        steps = max(1, PIECE_WORK // ((n + 3 * m) * (m + 8)))
        while True:
            status = advance(walk, steps if self.journal is None else 1)
            self.moves, self.searches = moves + int(walk.counts[MOVES]), searches + int(walk.counts[SEARCHES])
            if self.journal is not None:
                self.journal.note(programme, walk, numbers, self.moves, self.searches)
            if status != MOVING:
                break
            yield
        self.basis = walk.basis_among(numbers)
        self.numbers = numbers
        return status == OPTIMAL

    def point(self) -> Floats:
        scaling = self.programme.scaling
        return scaling.to_point(self.coordinates) if self.walk is None else self.programme.point(self.walk)

    def node(self) -> Node:
        """The node of a finished route."""
        assert self.walk is not None
        basis = np.sort(self.basis[self.basis >= 0])
        self.sides[self.numbers] = np.sign(self.walk.residuals)
        self.sides[basis] = 0
        return Node(self.point(), basis, self.sides, self.programme.scaling.dropped)


def follow_plan(plan: Plan, problem: Problem, x0: Floats | None, driver: Driver) -> Outcome:
    """Run a plan under a driver."""
    try:
        programme = Programme.of(problem, driver)
    except Cancelled:
        return Outcome(np.zeros(problem.m) if x0 is None else x0, Stop.USER, 0, 0)
    dropped = programme.scaling.dropped
    journal = None if driver.recorder is None else Journal(driver.recorder, problem)
    route = Route(programme, x0, driver, journal)
    start = route.point() if x0 is None or dropped else x0
    if journal is not None:
        journal.begin(start, route.basis)
    if programme.scaling.rank == 0:
        origin = Node(start, route.basis, np.sign(np.append(problem.y, start)).astype(np.int8), dropped)
        return Outcome(start, Stop.NO_DESCENT, 0, 0, dropped=dropped, node=origin)
    pieces: Iterator[None] = plan(route)
    for count in driver.chunks():
        finished = len(list(islice(pieces, count))) < count
        if journal is not None:
            journal.flush()
        if finished:
            break
    else:
        rivals = [route.point(), start if journal is None else journal.best]
        best = min(rivals, key=problem.objective) if route.moves else start
        return Outcome(best, Stop.USER, route.moves, route.searches, dropped=dropped)
    node = route.node()
    if journal is not None:
        journal.end(node.point)
    basis = node.data_basis(problem.n)
    return Outcome(
        node.point, Stop.NO_DESCENT, route.moves, route.searches, basis, dropped=dropped, node=node
    )
