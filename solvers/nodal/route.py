"""A descent on a problem, in pieces of a few milliseconds: the walks, their hand-overs and the trace."""

from collections.abc import Callable, Generator
from contextlib import suppress
from functools import partial
from typing import TypeVar

import numpy as np

from solvers.arrays import Floats, Ints, Signs
from solvers.driver import Cancelled, Driver
from solvers.method import Node, Outcome
from solvers.nodal.descent import descend
from solvers.nodal.journal import Journal
from solvers.nodal.programme import Programme
from solvers.nodal.walk import INSTALLED, MOVES, MOVING, OPTIMAL, SEARCHES, Walk
from solvers.problem import Problem
from solvers.stopping import Stop

PIECE_WORK = 4_000_000  # multiplications
LONG_STEP = 10_000_000  # cells of a walk from which a single step could keep Stop waiting
FEW_COEFFICIENTS = 8  # up to which the scaling rounds no worse than evaluating a fit does

Result = TypeVar("Result")
Pieces = Generator[None, None, Result]  # work that yields between its pieces
Advance = Callable[[Walk, int], int]  # like `descend`


class Route:
    """Holds the walk in hand, and starts each new one from where the last one ended."""

    walk: Walk
    numbers: Ints  # what each of the walk's rows is in the problem

    def __init__(self, programme: Programme, x0: Floats | None, driver: Driver) -> None:
        self.programme, self.problem, self.driver = programme, programme.problem, driver
        self.journal = None if driver.recorder is None else Journal(driver.recorder, self.problem)
        self.coordinates = None if x0 is None else programme.scaling.from_point(x0)
        self.basis = programme.zeros_of(self.coordinates)  # as rows of the problem
        self.sides: Signs = np.zeros(self.problem.n + self.problem.m, np.int8)
        self.shaken: Floats | None = None  # y with its ties broken, if it has many
        self.moves = self.searches = 0

    def minimise(self, rows: Ints | None = None, *, advance: Advance = descend) -> Pieces[bool]:
        """Minimise over sorted rows of the data, or over all of them."""
        self.open(rows, self.penalty_share(rows))
        return self.run(advance, exactly=rows is None)

    def penalty_share(self, rows: Ints | None) -> float:
        """A sample's loss is smaller than the whole's, and so must its penalty be."""
        weights = self.problem.weights
        return 1.0 if rows is None or self.problem.criterion.lam == 0 else weights[rows].sum() / weights.sum()

    def open(self, rows: Ints | None, penalty_share: float) -> Walk:
        """Begin a walk on these rows, at the present point, keeping what it can of the basis."""
        build = partial(self.programme.walk, rows, penalty_share=penalty_share, driver=self.driver)
        walk = self.do(build, self.problem.n if rows is None else len(rows))
        self.walk, self.numbers = walk, self.programme.row_numbers(rows)
        if self.coordinates is not None:
            walk.point[:] = self.coordinates
        if len(self.basis):
            places = self.numbers.searchsorted(self.basis)
            places = places[self.numbers.take(places, mode="clip") == self.basis]
            walk.basis[: len(places)] = places
        if self.shaken is not None:
            self._set_response(self.shaken)
        return walk

    def run(self, advance: Advance = descend, *, exactly: bool) -> Pieces[bool]:
        """Take the walk to its minimum, and say whether it has one. `exactly` ends on the true y."""
        solved = yield from self._advance(advance)
        if solved and exactly and self.shaken is not None:
            self._set_response(self.problem.y)
            self.walk.counts[INSTALLED] = 0
            solved = yield from self._advance(advance)
        basis = self.walk.basis
        self.basis = self.numbers[basis[basis >= 0]]
        return solved

    def do(self, step: Callable[[], Result], rows: int) -> Result:
        """Take one step on so many rows, without ever keeping Stop waiting."""
        return step() if rows * (self.problem.m + 4) < LONG_STEP else self.driver.aside(step)

    def node(self) -> Node:
        """Where a finished route has ended."""
        correction = self._correction() if self.problem.m > FEW_COEFFICIENTS else None
        self.basis.sort()
        self.sides[self.numbers] = np.sign(self.walk.residuals).astype(np.int8)
        self.sides[self.basis] = 0
        return Node(
            self.programme.point(self.walk, correction),
            self.basis,
            self.sides,
            self.programme.scaling.dropped,
        )

    def _correction(self) -> Floats:
        """What the point lacks to meet its basis in the data itself, whose rows the scaling has rounded."""
        problem, scaling, walk = self.problem, self.programme.scaling, self.walk
        lines, rows = walk.lines, self.basis
        if len(self.programme.penalised) or len(rows) < len(lines):
            lines, rows = lines[:, walk.basis >= 0][:, rows < problem.n], rows[rows < problem.n]
        fitted = walk.point.dot(scaling.transform.T).dot(scaling.centred(problem.X.take(rows, axis=0)))
        return lines.dot(problem.y[rows] - scaling.level - fitted)

    def _set_response(self, y: Floats) -> None:
        rows = self.numbers[: len(self.numbers) - len(self.programme.penalised)]
        self.walk.response[: len(rows)] = y[rows] - self.programme.scaling.level

    def _advance(self, advance: Advance) -> Pieces[bool]:
        walk, journal = self.walk, self.journal
        m, n = walk.columns.shape
        steps = 1 if journal is not None else 1 + PIECE_WORK // ((n + 3 * m) * (m + 8))
        while True:
            walk.counts[MOVES], walk.counts[SEARCHES] = self.moves, self.searches
            status = self.do(partial(advance, walk, steps), n)
            self.coordinates = walk.point.copy()
            self.moves, self.searches = int(walk.counts[MOVES]), int(walk.counts[SEARCHES])
            if journal is not None:
                journal.note(self.programme, walk, self.numbers)
            if status != MOVING:
                return status == OPTIMAL
            yield


def follow_plan(
    plan: Callable[[Route], Pieces[bool]], problem: Problem, x0: Floats | None, driver: Driver
) -> Outcome:
    """Run a plan under a driver."""
    try:
        route = Route(Programme.of(problem, driver), x0, driver)
    except Cancelled:
        return Outcome(np.zeros(problem.m) if x0 is None else x0, Stop.USER, 0, 0)
    journal, scaling = route.journal, route.programme.scaling

    def start() -> Floats:
        if x0 is None:
            return scaling.to_point(np.zeros(scaling.rank))
        return scaling.to_point(scaling.from_point(x0)) if scaling.dropped else x0

    if journal is not None:
        journal.begin(start(), route.basis)
    if scaling.rank == 0:  # every column is zero
        route.sides[: problem.n] = np.sign(problem.y)
        node = Node(start(), route.basis, route.sides, scaling.dropped)
    elif _drive(plan, route):
        node = route.node()
        if journal is not None:
            journal.end(node.point)
    else:
        return _stopped(route, start())
    basis = node.data_basis(problem.n)
    return Outcome(
        node.point, Stop.NO_DESCENT, route.moves, route.searches, basis, None, node.dropped, node=node
    )


def _stopped(route: Route, start: Floats) -> Outcome:
    """The better of the latest point and the best known one: a move on a sample can raise the objective."""
    problem, scaling, journal = route.problem, route.programme.scaling, route.journal
    if journal is None:
        best, least = start, problem.objective(start)
    else:
        journal.flush()
        best, least = journal.best, journal.least
    if route.coordinates is not None:
        latest = scaling.to_point(route.coordinates)
        if (objective := problem.objective(latest)) < least:
            best, least = latest, objective
    return Outcome(best, Stop.USER, route.moves, route.searches, dropped=scaling.dropped, objective=least)


def _drive(plan: Callable[[Route], Pieces[bool]], route: Route) -> bool:
    """Whether the plan came to its end before it was stopped."""
    driver, finished = route.driver, False
    with suppress(Cancelled):
        pieces = plan(route)
        for count in driver.chunks():
            finished = _take(pieces, count, driver)
            if route.journal is not None:
                route.journal.flush()
            if finished:
                break
    return finished


def _take(pieces: Pieces[bool], count: int, driver: Driver) -> bool:
    """Do some pieces, and say whether they were the last. Stop is heeded after each, as some are dear."""
    return not any(done == count or driver.stopped for done, _ in enumerate(pieces, start=1))
