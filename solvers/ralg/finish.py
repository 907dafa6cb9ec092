"""The finish: from the record point to the exact minimum."""

from dataclasses import replace

from solvers.auto import Auto
from solvers.driver import Driver
from solvers.method import Outcome
from solvers.newton.method import record_finish
from solvers.problem import Problem
from solvers.stopping import Stop


def finish(problem: Problem, record: Outcome, driver: Driver) -> Outcome:
    """An exact method's answer from the record point, with the r-algorithm's own counts and exit code."""
    for _ in driver.chunks():  # the finish is a step of its own, so it waits while the run is paused
        driver.report("Finishing exactly")
        end = Auto().solve(problem, record.point, driver.inner())
        if end.stop is Stop.USER:
            break
        failed = end.stop in (Stop.BREAKDOWN, Stop.ITERATION_LIMIT)
        if failed and problem.objective(end.point) > problem.objective(record.point):
            return record
        end = replace(end, stop=record.stop, iterations=record.iterations, evaluations=record.evaluations)
        record_finish(problem, end, driver)
        return end
    return replace(record, stop=Stop.USER)
