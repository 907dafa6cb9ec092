"""Bounds against minima in exact fractions, with no tolerance."""

from fractions import Fraction

import numpy as np
import pytest

import solvers
from solvers.driver import Driver
from solvers.proof.compensated import centred_products, exact_residuals
from solvers.statistics.windows import Windows, fit_windows
from tests import exact
from tests.designs import design
from tests.hard_cases import CASES, hard_case

POWERS = [(1, 1, 0), (1, 1, 0.5), (2, 1, 0), (2, 2, 1), (2, 1, 3)]


@pytest.mark.parametrize("name", [name for name in CASES if "wide" not in name and "one row" not in name])
@pytest.mark.parametrize(("p", "q", "lam"), POWERS)
def test_the_bound_is_never_above_the_exact_minimum(name, p, q, lam):
    for seed in range(2):
        case = {"tau": 0.1 if seed else 0.5} | hard_case(name, seed)
        fit = solvers.fit(**case, p=p, q=q, lam=lam)
        problem = solvers.Problem.of(
            case["X"], case["y"], fit.criterion, weights=case.get("weights"), intercept=fit.has_intercept
        )
        assert fit.optimal
        assert Fraction(fit.lower_bound) <= exact.objective(problem, exact.refined(problem, fit))
        assert fit.objective == pytest.approx(exact.objective(problem, fit.point), rel=1e-13, abs=1e-25)


@pytest.mark.parametrize("offset", [1.7e9, 1.7e12])
def test_long_data_with_an_offset_get_their_exact_minimum(offset):
    X, y, _ = design("heavy tails", 4000, 3)
    problem = solvers.Problem.of(X, y + offset)
    fit = solvers.solve(problem)
    least = exact.objective(problem, exact.refined(problem, fit))
    assert fit.optimal and least * (1 - Fraction(1, 10**12)) <= Fraction(fit.lower_bound) <= least
    assert fit.basis == solvers.fit(X, problem.y - offset).basis


def test_compensated_sums_are_as_exact_as_they_claim():
    rng = np.random.default_rng(0)
    X, u = 1.7e12 + rng.standard_normal((700, 2)), rng.standard_normal(700)
    point = np.array([1.7e12 / 3, 1e6 / 3, -(1e6 + 1) / 3])
    problem, centre = solvers.Problem.of(X, rng.standard_normal(700)), X[0]
    u -= u.mean()
    design = exact.exactly(problem.design())
    residuals = exact.exactly(problem.y) - design @ exact.exactly(point)
    assert exact_residuals(problem, point, Driver()) == pytest.approx(residuals.astype(float), rel=1e-15)
    sums, errors = centred_products(problem, u, centre, Driver())
    truth = exact.exactly(u) @ (design - exact.exactly(np.r_[0, centre]))
    assert (abs(truth - exact.exactly(sums)) <= exact.exactly(errors)).all() and errors.max() < 1e-10


def test_windows_with_an_offset_are_proved_by_the_same_certificate():
    X, y, _ = design("heavy tails", 120, 3)
    fits = fit_windows(solvers.Problem.of(X, y + 1.7e9), Windows(40, step=8))
    assert fits.proved.all()
    for start, point, objective in zip(fits.starts, fits.points, fits.objectives, strict=True):
        window = solvers.Problem.of(X[start : start + 40], y[start : start + 40] + 1.7e9)
        assert objective == pytest.approx(exact.objective(window, point), rel=1e-13)
        assert objective == pytest.approx(solvers.solve(window).lower_bound, rel=1e-7)
