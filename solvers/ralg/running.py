"""A run of the recurrence under the driver, and its rows of the trace."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from solvers.arrays import Floats, Ints
from solvers.compiling import kernel
from solvers.driver import Driver
from solvers.linalg.products import copy
from solvers.method import Outcome, Stop
from solvers.ralg import recurrence
from solvers.ralg.dilation import write_matrix
from solvers.ralg.recurrence import TRIALS_KEPT, RalgState
from solvers.trace import Recorder, StepKind

STOPS = {
    recurrence.RUNNING: Stop.USER,
    recurrence.BREAKDOWN: Stop.BREAKDOWN,
    recurrence.SMALL_GRADIENT: Stop.SMALL_GRADIENT,
    recurrence.SMALL_STEP: Stop.SMALL_STEP,
    recurrence.ITERATION_LIMIT: Stop.ITERATION_LIMIT,
    recurrence.LONG_DESCENT: Stop.LONG_DESCENT,
}
MOST_DRAWN = 12  # up to this many variables, rows hold what the teaching views draw
_MOST_CELLS = 200_000  # about the most numbers in a buffer's points


class TraceRows(NamedTuple):
    """A buffer of rows. Without a recorder it has none, and `write_row` does nothing."""

    counts: Ints  # iteration, evaluations, steps
    values: Floats  # f, record, h
    point: Floats
    vectors: Floats  # subgradient, direction, dilation
    trials: Floats
    B: Floats

    @classmethod
    def for_size(cls, m: int, recorder: Recorder | None) -> TraceRows:
        rows = 0 if recorder is None else min(1024, 1 + _MOST_CELLS // max(m, 1))
        drawn = rows if m <= MOST_DRAWN else 0
        shapes = (rows, 3), (rows, m), (drawn, 3, m), (drawn, TRIALS_KEPT), (drawn, m, m)
        return cls(np.empty((rows, 3), np.int64), *map(np.empty, shapes))


class UserUnits(NamedTuple):
    """From the coordinates and units that the method works in to the user's. The maps take rows."""

    points: Callable[[Floats], Floats] = np.asarray
    directions: Callable[[Floats], Floats] = np.asarray
    subgradients: Callable[[Floats], Floats] = np.asarray
    f_unit: float = 1.0


@kernel(allocates=False)
def write_row(state: RalgState, rows: TraceRows, row: int) -> int:
    """Write the iteration that has just ended as this row; return the next row."""
    if len(rows.point) == 0:
        return row
    now = state.status[0]
    rows.counts[row, 0], rows.counts[row, 1] = now["iterations"], now["evaluations"]
    rows.counts[row, 2] = now["steps"]
    rows.values[row, 0], rows.values[row, 1], rows.values[row, 2] = now["f"], now["record"], now["h"]
    copy(state.point, rows.point[row])
    if len(rows.B) > 0:
        copy(state.subgradient, rows.vectors[row, 0])
        copy(state.direction, rows.vectors[row, 1])
        for j in range(state.x.size):
            rows.vectors[row, 2, j] = state.space.eta[j] if now["dilated"] else np.nan
        copy(state.trials, rows.trials[row])
        write_matrix(state.space, rows.B[row])
    return row + 1


def _publish(rows: TraceRows, count: int, user: UserUnits, recorder: Recorder) -> None:
    """Hand the first `count` rows to the recorder, in the user's coordinates."""
    iteration, evaluations, steps = rows.counts[:count].T
    f, record, h = rows.values[:count].T
    columns = {"iteration": iteration, "evaluations": evaluations, "steps": steps, "h": h}
    columns |= {
        "point": user.points(rows.point[:count]),
        "f": f * user.f_unit,
        "record": record * user.f_unit,
    }
    if len(rows.B) > 0:
        subgradient, direction, dilation = rows.vectors[:count].swapaxes(0, 1)
        columns |= {
            "subgradient": user.subgradients(subgradient) * user.f_unit,
            "direction": user.directions(direction),
            "dilation": dilation,
            "trials": rows.trials[:count],
            "B": user.directions(rows.B[:count].swapaxes(1, 2)).swapaxes(1, 2),
        }
    starts = int(count > 0 and iteration[0] == 0)
    for kind, part in (StepKind.START, slice(starts)), (StepKind.ITERATION, slice(starts, None)):
        recorder.add(kind, **{name: column[part] for name, column in columns.items()})


def run_recurrence(
    state: RalgState, advance: Callable[[TraceRows, int], int], user: UserUnits, driver: Driver
) -> Outcome:
    """Run to an exit or to Stop. `advance(rows, k)` does k units of work, and counts the rows it wrote."""
    rows, now = TraceRows.for_size(len(state.x), driver.recorder), state.status[0]
    for work in driver.chunks():
        written = advance(rows, work)
        if written and driver.recorder is not None:
            _publish(rows, written, user, driver.recorder)
        if now["exit"] != recurrence.RUNNING:
            break
    unfinished = now["exit"] == recurrence.RUNNING and now["iterations"] > 0
    iterations = int(now["iterations"] - unfinished)
    return Outcome(user.points(state.best.copy()), STOPS[now["exit"]], iterations, int(now["evaluations"]))
