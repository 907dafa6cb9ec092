"""Huber's fits against SciPy's minimiser, R's figures and the limits of the loss."""

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, special

import solvers
from solvers.method import Outcome, Stop
from solvers.proof.certificate import certify
from solvers.statistics.inference import infer
from solvers.statistics.validation import ValidationOptions, cross_validate
from tests.designs import design
from tests.hard_cases import hard_case
from tests.oracles import DATA

NAMES = ["plain", "mixed units", "ties", "outliers", "redundant columns", "uneven weights", "Longley", "wide"]


def stack_loss():
    data = pd.read_csv(DATA / "reference" / "stackloss.csv")
    return data.drop(columns="STACKLOSS"), data["STACKLOSS"]


def test_it_gives_the_figures_of_rlm_at_the_same_scale():
    fit = solvers.fit(*stack_loss(), loss="huber", rho_scale=2.4407)  # MASS::rlm(stack.loss ~ ., stackloss)
    assert fit.proved
    assert fit.point == pytest.approx([-41.0265, 0.8294, 0.9261, -0.1278], abs=1e-4)


@pytest.mark.parametrize("method", ["auto", "r-algorithm", solvers.RAlgorithm(finish=False, epsx=1e-12)])
@pytest.mark.parametrize("lam", [0, 3])
def test_it_reaches_the_minimum_that_scipy_finds(method, lam):
    X, y, _ = design("heavy tails", 80, 4)
    weights = np.random.default_rng(0).uniform(0, 2, 80)

    def f(a):
        return weights @ special.huber(1.345 * 0.7, y - a[0] - X @ a[1:]) + lam * a[1:] @ a[1:]

    fit = solvers.fit(X, y, method, loss="huber", rho_scale=0.7, weights=weights, lam=lam, q=2)
    least = optimize.minimize(f, np.zeros(4), tol=1e-10).fun
    assert fit.proved
    assert fit.objective == pytest.approx(f(fit.point), rel=1e-12)
    assert fit.objective == pytest.approx(least, rel=1e-9)
    assert fit.lower_bound <= least * (1 + 1e-14)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(("lam", "q"), [(0, 1), (2, 1), (2, 1.5), (2, 2)])
def test_it_is_proved_on_hard_data_and_no_point_gives_a_false_bound(name, lam, q):
    case = hard_case(name)
    fit = solvers.fit(**case, loss="huber", lam=lam, q=q)
    assert fit.proved
    problem, random = solvers.Problem.of(**case, criterion=fit.criterion), np.random.default_rng(0)
    for distance in 1e-3, 1, 100:
        point = fit.point * (1 + distance * random.standard_normal(problem.m))
        certificate = certify(problem, Outcome(point, Stop.SOLVED, 0, 0))
        assert certificate.lower_bound <= fit.objective * (1 + 1e-9) + 1e-13 * certificate.objective


@pytest.mark.parametrize(("scale", "limit"), [(1e-8, {}), (1e8, {"p": 2})])
def test_its_limits_are_lad_and_least_squares(scale, limit):
    fit = solvers.fit(*stack_loss(), loss="huber", rho_scale=scale)
    assert fit.proved
    assert fit.point == pytest.approx(solvers.fit(*stack_loss(), **limit).point, rel=1e-6)


@pytest.mark.parametrize("rows", [8, 200])
def test_the_robust_scale_makes_it_free_of_units(rows):
    X, y, _ = design("heavy tails", rows, 12)
    small, large = (solvers.fit(X, unit * y, loss="huber", lam=1, q=2) for unit in (1e-6, 1e6))
    assert large.criterion.rho_scale == pytest.approx(1e12 * small.criterion.rho_scale)
    assert large.point == pytest.approx(1e12 * small.point, rel=1e-5)


def test_it_has_errors_a_path_and_predictions():
    X, y, _ = design("heavy tails", 300, 3)
    problem = solvers.Problem.of(X, y, solvers.Criterion(loss="huber"))
    fit = solvers.solve(problem)
    residuals, threshold = problem.residuals(fit.point), 1.345 * fit.criterion.rho_scale
    Z = problem.design()
    bread = np.linalg.inv(Z.T @ (Z * (np.abs(residuals) <= threshold)[:, None]))
    scores = Z * residuals.clip(-threshold, threshold)[:, None] @ bread
    assert infer(problem, fit).se == pytest.approx(np.linalg.norm(scores, axis=0), rel=0.2)
    path = cross_validate(problem, ValidationOptions(count=8)).path
    assert list(path.nonzero[[0, -1]]) == [0, 2]
    assert path.points[-1] == pytest.approx(fit.point, abs=0.02)
    assert fit.predict(X) == pytest.approx(y - residuals)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"p": 2}, "takes no power"),
        ({"rho": "log"}, "takes no power"),
        ({"method": "nodal"}, "Nodal descent fits"),
        ({"rho_scale": 1e-200}, "too extreme"),
    ],
)
def test_what_it_cannot_take_is_refused(options, message):
    with pytest.raises(solvers.Refusal, match=message):
        solvers.fit(*stack_loss(), loss="huber", **options)
