"""Warm refits give what cold fits give, and all long work answers Stop."""

from dataclasses import replace

import numpy as np
import pytest

import solvers
from solvers.criterion import Criterion
from solvers.driver import Cancelled, Driver
from solvers.lp import descent, warm_start
from solvers.problem import Problem
from solvers.statistics.diagnostics import diagnose
from solvers.statistics.inference import InferenceOptions, goodness, infer
from solvers.statistics.path import fit_path
from solvers.statistics.power_map import map_powers
from solvers.statistics.prediction import Predictor
from solvers.statistics.quantiles import fit_quantiles
from solvers.statistics.refits import bootstrap_points, sweep
from solvers.statistics.validation import cross_validate

KINDS = ["plain", "unequal spread", "ties", "rare category", "leverage", "offset", "redundant"]


def problem_of(kind, n, **criterion):
    random = np.random.default_rng(n)
    X, noise = random.standard_normal((n, 3)), random.standard_t(2, n)
    if kind == "rare category":
        X[:, 2] = np.arange(n) < 2
    if kind == "redundant":
        X[:, 2] = X[:, 0] + X[:, 1]
    y = X.sum(axis=1) + noise * (np.exp(2 * X[:, 0]) if kind == "unequal spread" else 1)
    if kind == "ties":
        X, y = X.round(), y.round()
    if kind == "leverage":
        X[7, 0], y[8] = 1e6, 1e9
    if kind == "offset":
        X[:, 0] += 1e6
    return Problem.of(X, y, Criterion(**criterion))


def assert_minimum(problem, point):
    cold = solvers.solve(problem)
    assert cold.optimal
    weights = problem.weights * (np.abs(problem.y) < 1e8)  # or one outlier would hide every difference
    allowed = 1e-9 * replace(problem, weights=weights).objective(cold.point) + 1e-14 * cold.objective
    assert problem.objective(point) <= problem.objective(cold.point) + allowed


@pytest.mark.parametrize(("n", "tau"), [(30, 0.5), (700, 0.5), (700, 0.05)])
@pytest.mark.parametrize("kind", KINDS)
def test_every_bootstrap_refit_is_the_minimum_under_its_weights(kind, n, tau):
    problem = problem_of(kind, n, tau=tau)
    points = bootstrap_points(problem, solvers.solve(problem).point, 40, 3, Driver())
    for weights, point in zip(np.random.default_rng(3).standard_exponential((40, n)), points, strict=True):
        assert_minimum(replace(problem, weights=weights), point)


@pytest.mark.parametrize("name", ["tau", "lam"])
@pytest.mark.parametrize("n", [700, 8000, warm_start.ALWAYS_WARM + 1])
@pytest.mark.parametrize("kind", KINDS)
def test_every_step_of_a_sweep_is_the_minimum(kind, n, name):
    problem = problem_of(kind, n)
    values = np.array([0.02, 0.021, 0.5, 0.51, 0.52, 0.98]) if name == "tau" else np.geomspace(n, 0.01, 7)
    for value, (_, outcome) in zip(values, sweep(problem, name, values, None, Driver()), strict=True):
        assert_minimum(problem.with_criterion(**{name: value}), outcome.point)


def test_a_refit_that_outlasts_a_piece_of_work_resumes(monkeypatch):
    problem = problem_of("plain", 700)
    start = solvers.solve(problem).point
    whole = bootstrap_points(problem, start, 20, 1, Driver())
    monkeypatch.setattr(descent, "PIECE_WORK", 0)
    assert bootstrap_points(problem, start, 20, 1, Driver()) == pytest.approx(whole)


class StopsAfter(Driver):
    """Is stopped from the given look onwards."""

    def __init__(self, looks):
        super().__init__()
        self.looks = looks

    @property
    def stopped(self):
        self.looks -= 1
        return self.looks < 0


@pytest.mark.parametrize(
    "work",
    [
        lambda problem, fit, driver: infer(problem, fit, driver=driver),
        lambda problem, fit, driver: infer(problem, fit, InferenceOptions("boot"), driver),
        lambda problem, fit, driver: Predictor.of(problem, fit, driver=driver),
        lambda problem, fit, driver: fit_quantiles(problem, [0.3, 0.6], driver=driver),
        lambda problem, fit, driver: fit_path(problem, driver=driver),
        lambda problem, fit, driver: cross_validate(problem, driver=driver),
        lambda problem, fit, driver: map_powers(problem, driver=driver),
        goodness,
        diagnose,
    ],
)
def test_stop_cancels(work):
    problem = problem_of("plain", 200)
    for looks in (0, 1):
        with pytest.raises(Cancelled):
            work(problem, solvers.solve(problem), StopsAfter(looks))
