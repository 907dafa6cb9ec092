import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import solvers
from solvers import Criterion, Problem
from solvers.driver import Driver
from solvers.linalg.stack import Stack
from solvers.proof.compensated import exact_residuals
from solvers.proof.fenchel import lower_bound
from tests.hard_cases import hard_case

NAMES = ["plain", "mixed units", "ties", "outliers", "redundant columns", "uneven weights", "Longley", "wide"]
POWERS = [(1, 1.1, 1), (1, 2, 0.01), (1.01, 1, 0), (1.5, 1, 3), (2, 1, 30), (2, 1, 0), (2, 2, 1)]


def bound_at(problem, point, dual=None):
    point, driver = np.asarray(point, float), Driver()
    residuals = exact_residuals(problem, point, driver)
    return lower_bound(Stack.of(problem, driver), point, residuals, dual, driver)


@pytest.mark.parametrize("name", NAMES)
@given(st.sampled_from(POWERS), st.sampled_from([0, 1e-6, 1, 100]), st.booleans(), st.integers(0, 99))
def test_no_point_or_hint_gives_a_bound_above_a_value_of_f(name, powers, distance, hinted, seed):
    rng, (p, q, lam) = np.random.default_rng(seed), powers
    case = hard_case(name, seed)
    problem = Problem.of(**case, criterion=Criterion(p, rng.choice([0.5, 0.05]), lam, q))
    best = solvers.solve(problem)
    point = best.point * (1 + distance * rng.standard_normal(problem.m))
    bound = bound_at(problem, point, rng.standard_normal(problem.n) if hinted else None)
    assert 0 <= bound <= best.objective * (1 + 1e-9) + 1e-13 * problem.objective(point)


def test_least_squares_gets_its_minimum_from_any_point():
    case = hard_case("plain")
    problem = Problem.of(**case, criterion=Criterion(p=2))
    _, (minimum,), _, _ = np.linalg.lstsq(problem.design(), case["y"])
    assert bound_at(problem, np.full(problem.m, 7)) == pytest.approx(minimum, rel=1e-11)


@pytest.mark.parametrize(("p", "q", "lam"), POWERS)
def test_the_minimum_is_proved_without_a_hint(p, q, lam):
    problem = Problem.of(**hard_case("plain"), criterion=Criterion(p, 0.5, lam, q))
    best = solvers.solve(problem)
    assert bound_at(problem, best.point) == pytest.approx(best.objective, rel=1e-9)


def test_soft_thresholding_in_closed_form():
    problem = Problem.of([1], [3], Criterion(p=2, lam=2), intercept=False)  # (3 − a)² + 2|a| is 5 at a = 2
    assert bound_at(problem, [2], np.array([np.nan])) == pytest.approx(5, rel=1e-14)
    assert all(bound_at(problem, [a]) <= 5 + 1e-14 for a in np.linspace(-4, 6, 41))
