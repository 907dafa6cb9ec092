"""The finish: from the record point to the exact minimum."""

from dataclasses import replace

from solvers.driver import Driver
from solvers.method import Outcome
from solvers.newton import LeastSquares, Newton
from solvers.newton.method import record_finish
from solvers.nodal import Nodal
from solvers.problem import Problem
from solvers.stopping import Stop


def finish(problem: Problem, record: Outcome, driver: Driver) -> Outcome:
    """An exact method's answer from the record point, with the r-algorithm's own counts and exit code."""
    exact = next(each for each in (Nodal(), LeastSquares(), Newton()) if not each.refusal(problem.criterion))
    for _ in driver.chunks():  # the finish is a step of its own, so it waits while the run is paused
        driver.report("Finishing exactly")
        end = exact.solve(problem, record.point, driver.inner())
        if end.stop is Stop.USER:
            break
        end = replace(end, stop=record.stop, iterations=record.iterations, evaluations=record.evaluations)
        record_finish(problem, end, driver)
        return end
    return replace(record, stop=Stop.USER)
