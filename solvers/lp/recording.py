"""The trace of a nodal descent.

Beside the usual columns it has `basis` (the rows that meet at the point: i for the data, n + j for
coefficient j's penalty, −1 for an empty slot), `leaving` and `entering` (the rows of the move that
led there, or −1) and `sample` (how many rows of the data were in play).
"""

from typing import Any

import numpy as np

from solvers.arrays import Floats, Ints
from solvers.lp.scaled import ScaledLP
from solvers.lp.simplex import FREE, Simplex
from solvers.problem import Problem
from solvers.trace import Recorder, StepKind

# Up to this many cells of data, every move is recorded. Beyond, the whole problem's objective would
# cost more than the moves, so it is taken each time they have read the data a few times over.
SMALL = 200_000
READS_PER_ROW = 5


class PivotRecorder:
    def __init__(self, recorder: Recorder, problem: Problem) -> None:
        self._recorder, self._problem = recorder, problem
        self._interval = 0 if problem.n * problem.m <= SMALL else READS_PER_ROW * problem.n
        self._rows: list[dict[str, Any]] = []
        self._skipped: dict[str, Any] | None = None
        self._moves = self._searches = self._rows_read = 0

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
        """Record the latest move, if it has made one since the last call."""
        status, rows = simplex.work.status[0], simplex.basis.rows
        moves, searches, leaving = int(status["moves"]), int(status["searches"]), status["leaving"]
        if moves == self._moves:
            return
        self._rows_read += (searches - self._searches) * len(numbers)
        self._moves, self._searches = moves, searches
        self._skipped = {
            "iteration": moves,
            "evaluations": searches,
            "point": scaled.point(simplex.basis),
            "basis": self._padded(np.where(rows >= 0, numbers.take(rows, mode="clip"), FREE)),
            "leaving": numbers[leaving] if leaving >= 0 else FREE,
            "entering": numbers[status["entering"]],
            "sample": len(numbers) - len(scaled.penalised),
        }
        if self._rows_read >= self._interval:
            self._keep(self._skipped)

    def flush(self) -> None:
        if self._rows:
            columns = {name: [row[name] for row in self._rows] for name in self._rows[0]}
            self._recorder.add(StepKind.ITERATION, **columns)
            self._rows = []

    def end(self, point: Floats) -> None:
        """Make sure that the last move, which ended at this point, is recorded."""
        if self._skipped is not None:
            self._keep(self._skipped | {"point": point})
            self.flush()

    def _keep(self, row: dict[str, Any]) -> None:
        row["f"] = self._problem.objective(row["point"])
        if row["f"] < self.least:
            self.best, self.least = row["point"], row["f"]
        self._rows.append(row)
        self._skipped, self._rows_read = None, 0

    def _padded(self, basis: Ints) -> Ints:
        """A dropped column leaves a slot empty for good."""
        padded = np.full(self._problem.m, FREE)
        padded[: len(basis)] = basis
        return padded
