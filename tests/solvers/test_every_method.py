"""What holds for every registered method."""

import numpy as np
import pytest

import solvers
from solvers.driver import Driver
from solvers.method import Stop
from solvers.methods import METHODS
from solvers.trace import Recorder
from tests.designs import design

CRITERIA = [
    solvers.Criterion(**each)
    for each in ({}, {"p": 2}, {"rho": "arctan", "rho_scale": 1}, {"loss": "mm", "rho_scale": 1})
]
every_method = pytest.mark.parametrize("name", METHODS)


def problem_for(name):
    criterion = next(each for each in CRITERIA if METHODS[name]().refusal(each) is None)
    return solvers.Problem.of(*design("skewed, correlated", 40, 4)[:2], criterion)


class StopsAfter(Driver):
    def __init__(self, rows):
        super().__init__(Recorder(), chunk=1)
        self.rows = rows

    @property
    def stopped(self):
        return self.recorder.rows_seen >= self.rows


@every_method
def test_chunks_and_recording_change_nothing(name):
    problem = problem_for(name)
    first, *others = (
        solvers.solve(problem, name, driver=Driver(Recorder(), chunk=size)) for size in (1, 7, 60)
    )
    assert np.array_equal(solvers.solve(problem, name).point, first.point)
    for other in others:
        for column in first.trace.columns.keys() - {"seconds"}:
            # Rows go back to the user's units a chunk at a time, which can change their last digit.
            np.testing.assert_allclose(other.trace[column], first.trace[column], rtol=1e-12, atol=1e-12)
        assert np.array_equal(other.point, first.point)


@every_method
@pytest.mark.parametrize("rows", [0, 1, 3])
def test_a_stop_keeps_the_best_point(name, rows):
    problem = problem_for(name)
    whole = solvers.solve(problem, name, driver=Driver(Recorder()))
    fit = solvers.solve(problem, name, driver=StopsAfter(min(rows, len(whole.trace) - 1)))
    assert fit.stop is Stop.USER
    assert fit.objective == pytest.approx(problem.objective(fit.point))
    assert len(fit.trace) == 0 or fit.objective <= fit.trace.record[-1] * (1 + 1e-12)
    assert (fit.lower_bound or 0) <= whole.objective


@pytest.mark.parametrize(
    ("options", "chosen"),
    [
        ({"tau": 0.2, "lam": 1}, "nodal"),
        ({"p": 2, "lam": 1, "q": 2}, "least-squares"),
        ({"p": 1.5}, "newton"),
        ({"rho": "log"}, "glad"),
    ],
)
def test_auto_says_what_it_chose(options, chosen):
    fit = solvers.fit(*design("heavy tails", 20, 2)[:2], **options)
    assert (fit.method.name, fit.optimal) == (chosen, True)
