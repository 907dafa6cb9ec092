"""A descent on a problem, in pieces of a few milliseconds, through one linear programme after another.

A `Plan` chooses the rows of each programme: say a subsample, and then a band. `DescentRun` carries the point
and the basis from one to the next. Both are generators that yield between pieces, and `run_plan` takes as
many pieces at a time as the driver allows, so that a descent can be paused, stepped and stopped.
"""

from collections.abc import Callable, Generator
from contextlib import suppress
from functools import partial

import numpy as np

from solvers.arrays import Floats, Ints, Signs
from solvers.driver import Cancelled, Driver
from solvers.linalg.scaling import Scaling
from solvers.lp.descent import descend, steps_per_piece
from solvers.lp.recording import PivotRecorder
from solvers.lp.scaled import ScaledLP
from solvers.lp.simplex import FREE, MOVING, OPTIMAL, Simplex
from solvers.method import Node, Outcome, Stop
from solvers.problem import Problem

LONG_STEP = 10_000_000  # cells of a programme from which a single step could keep Stop waiting
FEW_COEFFICIENTS = 8  # up to which the scaling rounds no worse than evaluating a fit does

type Pieces[Result] = Generator[None, None, Result]  # work that yields between its pieces
Advance = Callable[[Simplex, int], int]  # like `descend`


class DescentRun:
    """Holds the simplex in hand, and starts each new one, on other rows, from where the last one ended."""

    simplex: Simplex
    numbers: Ints  # of the simplex's rows: i for the data, n + j for coefficient j's penalty

    def __init__(self, scaled: ScaledLP, x0: Floats | None, driver: Driver) -> None:
        self.scaled, self.driver = scaled, driver
        self.recorder = (
            None if driver.recorder is None else PivotRecorder(driver.recorder, self.problem, driver)
        )
        # The sign of each row's residual, the penalty's rows last; 0 in the basis or the band.
        self.sides: Signs = np.zeros(self.problem.n + self.problem.m, np.int8)
        self.perturbed_y: Floats | None = None  # y with its ties broken, if it has many
        self.moves = self.searches = 0
        self.start_at(x0)

    @property
    def problem(self) -> Problem:
        return self.scaled.problem

    @property
    def y(self) -> Floats:
        """The response that is being fitted."""
        return self.problem.y if self.perturbed_y is None else self.perturbed_y

    def start_at(self, point: Floats | None) -> None:
        # The point in scaled coordinates. None is the flat fit, their origin.
        self.coordinates = None if point is None else self.scaled.scaling.from_point(point)
        self.basis = self.scaled.penalty_rows_at(self.coordinates)  # by the rows' numbers

    def minimise(self, rows: Ints | None = None, *, advance: Advance = descend) -> Pieces[bool]:
        """Minimise over sorted rows of the data, or over all of them."""
        self.open(rows, self.penalty_share(rows))
        return self.descend(advance, exactly=rows is None)

    def penalty_share(self, rows: Ints | None) -> float:
        """The share of λ that goes with these rows, since a sample's loss is only a share of the whole."""
        weights = self.problem.weights
        return 1.0 if rows is None or self.problem.criterion.lam == 0 else weights[rows].sum() / weights.sum()

    def open(self, rows: Ints | None, penalty_share: float) -> Simplex:
        """Begin a simplex on these rows, at the present point, with as much of the basis as is among them."""
        build = partial(self.scaled.simplex, rows, self.driver, penalty_share)
        simplex = self.without_stalling(build, self.problem.n if rows is None else len(rows))
        self.simplex, self.numbers = simplex, self.scaled.row_numbers(rows)
        if self.coordinates is not None:
            simplex.basis.point[:] = self.coordinates
        if len(self.basis):
            places = self.numbers.searchsorted(self.basis)
            places = places[self.numbers.take(places, mode="clip") == self.basis]
            simplex.basis.rows[: len(places)] = places
        if self.perturbed_y is not None:
            self._set_response(self.perturbed_y)
        return simplex

    def descend(self, advance: Advance = descend, *, exactly: bool) -> Pieces[bool]:
        """Take the open simplex to its minimum, and say whether it has one. `exactly` ends on the true y."""
        solved = yield from self._advance(advance)
        if solved and exactly and self.perturbed_y is not None:
            self._set_response(self.problem.y)
            self.simplex.work.status["installed"] = 0  # so that the residuals are rebuilt from the true y
            solved = yield from self._advance(advance)
        rows = self.simplex.basis.rows
        self.basis = self.numbers[rows[rows >= 0]]
        return solved

    def count_free_move(self) -> None:
        """Count and record a move of the open simplex's point along a line that is no nodal line."""
        status = self.simplex.work.status[0]
        status["moves"], status["searches"] = self.moves + 1, self.searches + 1
        status["leaving"] = status["entering"] = FREE
        self._take_up_progress()

    def without_stalling[Result](self, step: Callable[[], Result], rows: int) -> Result:
        """Take one step on so many rows: in a thread of its own, if it could keep Stop waiting."""
        return step() if rows * (self.problem.m + 4) < LONG_STEP else self.driver.aside(step)

    def node(self, *, corrected: bool = True) -> Node:
        """Where a finished run has ended. `corrected` wins back the last digits that the scaling rounds."""
        scaling = self.scaled.scaling
        if scaling.rank == 0:  # every column is zero, so there was no descent
            self.sides[: self.problem.n] = np.sign(self.problem.y)
            return Node(np.zeros(self.problem.m), self.basis, self.sides, scaling.dropped)
        correction = self._correction() if corrected and self.problem.m > FEW_COEFFICIENTS else None
        self.basis.sort()
        self.sides[self.numbers] = np.sign(self.simplex.basis.residuals).astype(np.int8)
        self.sides[self.basis] = 0
        return Node(
            self.scaled.point(self.simplex.basis, correction), self.basis, self.sides, scaling.dropped
        )

    def _correction(self) -> Floats:
        """What the point lacks to meet its basis in the data itself, whose rows the scaling has rounded."""
        problem, scaling, basis = self.problem, self.scaled.scaling, self.simplex.basis
        inverse, rows = basis.inverse, self.basis
        # Only the slots that hold a row of the data have a misfit to correct.
        if len(self.scaled.penalised) or len(rows) < len(inverse):
            inverse, rows = (
                inverse[:, np.flatnonzero(basis.rows >= 0)[rows < problem.n]],
                rows[rows < problem.n],
            )
        fitted = scaling.to_coefficients(basis.point).dot(scaling.centred(problem.X.take(rows, axis=0)))
        return inverse.dot(problem.y[rows] - scaling.level - fitted)

    def _set_response(self, y: Floats) -> None:
        rows = self.numbers[: len(self.numbers) - len(self.scaled.penalised)]
        self.simplex.lp.response[: len(rows)] = y[rows] - self.scaled.scaling.level

    def _take_up_progress(self) -> None:
        status = self.simplex.work.status[0]
        self.coordinates = self.simplex.basis.point.copy()
        self.moves, self.searches = int(status["moves"]), int(status["searches"])
        if self.recorder is not None:
            self.recorder.note(self.scaled, self.simplex, self.numbers)

    def _advance(self, advance: Advance) -> Pieces[bool]:
        simplex, status = self.simplex, self.simplex.work.status[0]
        step = partial(advance, simplex, steps_per_piece(simplex) if self.recorder is None else 1)
        status["moves"], status["searches"] = self.moves, self.searches
        while True:
            answer = self.without_stalling(step, len(self.numbers))
            self._take_up_progress()
            if answer != MOVING:
                return answer == OPTIMAL
            yield


Plan = Callable[[DescentRun], Pieces[bool]]  # which rows to descend on, in turn


def run_plan(plan: Plan, problem: Problem, x0: Floats | None, driver: Driver) -> Outcome:
    """Minimise a piecewise-linear problem from x0, or from the flat fit, as `Method.solve` does."""
    try:
        run = DescentRun(ScaledLP.of(problem, driver), x0, driver)
    except Cancelled:
        return Outcome.unstarted(problem, x0)
    if run.recorder is not None:
        run.recorder.begin(_start(run.scaled.scaling, x0), run.basis)
    if run.scaled.scaling.rank and not _runs_to_end(plan, run):
        return _stopped(run, _start(run.scaled.scaling, x0))
    node = run.node()
    if run.recorder is not None:
        run.recorder.end(node.point)
    basis = node.data_basis(problem.n)
    return Outcome(node.point, Stop.NO_DESCENT, run.moves, run.searches, basis, None, node.dropped, node=node)


def _start(scaling: Scaling, x0: Floats | None) -> Floats:
    if x0 is None:
        return scaling.to_point(np.zeros(scaling.rank))
    return scaling.to_point(scaling.from_point(x0)) if scaling.dropped else x0


def _stopped(run: DescentRun, start: Floats) -> Outcome:
    """The better of the latest point and the best known one: a move on a sample can raise the objective."""
    problem, scaling = run.problem, run.scaled.scaling
    if run.recorder is None:
        best, least = start, problem.objective(start)
    else:
        run.recorder.flush()
        best, least = run.recorder.best, run.recorder.least
    if run.coordinates is not None:
        latest = scaling.to_point(run.coordinates)
        if (objective := problem.objective(latest)) < least:
            best, least = latest, objective
    return Outcome(best, Stop.USER, run.moves, run.searches, dropped=scaling.dropped, objective=least)


def _runs_to_end(plan: Plan, run: DescentRun) -> bool:
    """False if the driver stops it first. Stop is heeded after each piece, as some are dear."""
    with suppress(Cancelled):
        pieces = plan(run)
        for count in run.driver.chunks():
            # Take `count` pieces, or fewer on Stop. False means that the plan ran out of pieces first.
            has_more = any(done == count or run.driver.stopped for done, _ in enumerate(pieces, start=1))
            if run.recorder is not None:
                run.recorder.flush()
            if not has_more:
                return True
    return False
