"""The trace of a nodal descent.

Beside the usual columns it has `basis` (the rows that meet at the point: i for the data, n + j for
coefficient j's penalty, −1 for an empty slot), `leaving` and `entering` (the rows of the move that
led there, or −1) and `sample` (how many rows of the data were in play).

f is the objective of all rows. On long data that costs more than a move on a sample does, so moves wait until
they have read the data a few times over. Then some of them, evenly spaced, are evaluated in one pass.
"""

from contextlib import suppress
from typing import Any

import numpy as np

from solvers.arrays import Floats, Ints
from solvers.driver import Cancelled, Driver
from solvers.lp.scaled import ScaledLP
from solvers.lp.simplex import FREE, Simplex
from solvers.problem import Problem
from solvers.trace import Recorder, StepKind

SMALL = 200_000  # cells of data, up to which every move is recorded
READS_PER_ROW = 5  # on larger data, moves wait until their searches have read 5n rows
MOVES_AT_ONCE = 12  # evaluated in one pass, until the trace has twice as many; then one will do


class PivotRecorder:
    def __init__(self, recorder: Recorder, problem: Problem, driver: Driver) -> None:
        self._recorder, self._problem, self._driver = recorder, problem, driver
        self._interval = 0 if problem.n * problem.m <= SMALL else READS_PER_ROW * problem.n
        self._waiting: list[dict[str, Any]] = []  # moves that have no f yet
        self._rows: list[dict[str, Any]] = []  # moves that have, for the next `flush`
        self._moves = self._searches = self._rows_read = self._kept = 0

    def begin(self, point: Floats, basis: Ints) -> None:
        self.best, self.least = point, self._problem.objective(point)
        self._recorder.add_one(
            StepKind.START,
            iteration=0,
            evaluations=0,
            point=point,
            f=self.least,
            basis=self._padded(basis),
            leaving=FREE,
            entering=FREE,
            sample=self._problem.n,
        )

    def note(self, scaled: ScaledLP, simplex: Simplex, numbers: Ints) -> None:
        """Record the simplex's latest move, if it is new. `numbers` gives its rows' numbers in the trace."""
        status = simplex.work.status[0]
        moves, searches = int(status["moves"]), int(status["searches"])
        if moves == self._moves:
            return
        self._rows_read += (searches - self._searches) * len(numbers)
        self._moves, self._searches = moves, searches
        rows = np.array([status["leaving"], status["entering"], *simplex.basis.rows])
        rows = np.where(rows >= 0, numbers.take(rows, mode="clip"), FREE)
        self._waiting.append(
            {
                "iteration": moves,
                "evaluations": searches,
                "point": scaled.point(simplex.basis),
                "basis": self._padded(rows[2:]),
                "leaving": rows[0],
                "entering": rows[1],
                "sample": len(numbers) - len(scaled.penalised),
            }
        )
        if self._rows_read >= self._interval or self._driver.paused:
            self._evaluate()

    def flush(self) -> None:
        if self._rows:
            columns = {name: [row[name] for row in self._rows] for name in self._rows[0]}
            self._recorder.add(StepKind.ITERATION, **columns)
            self._rows = []

    def end(self, point: Floats) -> None:
        """Make sure that the last move, which ended at this point, is recorded."""
        if self._waiting:
            self._waiting[-1]["point"] = point
            with suppress(Cancelled):
                self._evaluate()
            self.flush()

    def _evaluate(self) -> None:
        """Keep the latest of the waiting moves, and perhaps some earlier ones."""
        problem, waiting = self._problem, self._waiting
        count = min(len(waiting), MOVES_AT_ONCE if self._kept < 2 * MOVES_AT_ONCE else 1)
        chosen = [waiting[len(waiting) * (k + 1) // count - 1] for k in range(count)]
        objectives = np.array([problem.penalty(row["point"]) for row in chosen])
        for block in self._driver.blocks(problem.X):
            objectives += [problem.loss_of_rows(block, row["point"]) for row in chosen]
        for row, f in zip(chosen, objectives.tolist(), strict=True):
            self._rows.append(row | {"f": f})
            if f < self.least:
                self.best, self.least = row["point"], f
        self._waiting, self._rows_read, self._kept = [], 0, self._kept + count

    def _padded(self, basis: Ints) -> Ints:
        """The basis, filled up to m slots with FREE: a dropped column leaves a slot empty for good."""
        padded = np.full(self._problem.m, FREE)
        padded[: len(basis)] = basis
        return padded
