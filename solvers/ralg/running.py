"""A run of the recurrence under the driver, on any function."""

from collections.abc import Callable

from solvers.driver import Driver
from solvers.method import Outcome
from solvers.ralg import steps
from solvers.ralg.rows import Rows, ToUser, publish
from solvers.ralg.steps import State
from solvers.stopping import Stop

STOPS = {
    steps.RUNNING: Stop.USER,
    steps.BREAKDOWN: Stop.BREAKDOWN,
    steps.SMALL_GRADIENT: Stop.SMALL_GRADIENT,
    steps.SMALL_STEP: Stop.SMALL_STEP,
    steps.ITERATION_LIMIT: Stop.ITERATION_LIMIT,
    steps.LONG_DESCENT: Stop.LONG_DESCENT,
}


def run(state: State, advance: Callable[[Rows, int], int], user: ToUser, driver: Driver) -> Outcome:
    """Run to an exit or to Stop. `advance(rows, k)` does k units of work, and counts the rows it wrote."""
    rows, now = Rows.for_size(len(state.x), driver.recorder), state.status[0]
    for work in driver.chunks():
        written = advance(rows, work)
        if written and driver.recorder is not None:
            publish(rows, written, user, driver.recorder)
        if now["exit"] != steps.RUNNING:
            break
    unfinished = now["exit"] == steps.RUNNING and now["iterations"] > 0
    iterations = int(now["iterations"] - unfinished)
    return Outcome(user.points(state.best.copy()), STOPS[now["exit"]], iterations, int(now["evaluations"]))
