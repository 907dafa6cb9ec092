import numpy as np
import pytest

from solvers import Criterion, Problem
from solvers.driver import Driver
from solvers.linalg.sampling import scattered_rows
from solvers.linalg.scaling import Scaling
from tests.designs import design


@pytest.mark.parametrize("intercept", [True, False])
def test_whitens_whatever_the_units(intercept):
    X, y, _ = design("skewed, correlated", 300, 5)
    problem = Problem.of((X + 1000) * [1e-90, 1e-12, 1e12, 1e200], y, intercept=intercept)
    Z = Scaling.of(problem, Driver()).design(problem.X, Driver())
    assert np.eye(problem.m) == pytest.approx(Z.T @ Z / 300, abs=1e-9)


@pytest.mark.parametrize(("lam", "whiten"), [(0, True), (1, True), (1, False)])
def test_points_keep_their_residuals_both_ways(lam, whiten):
    X, y, _ = design("heavy tails", 40, 3)
    problem = Problem.of(np.column_stack([X + 5, X.sum(axis=1)]), y, Criterion(lam=lam))
    scaling, point = (Scaling.of if whiten else Scaling.diagonal)(problem, Driver()), np.array([1.0, 2, 3, 4])
    coordinates = scaling.from_point(point)
    assert scaling.dropped == (() if lam else (2,))
    assert y - scaling.level - scaling.design(problem.X, Driver()) @ coordinates == pytest.approx(
        problem.residuals(point)
    )
    for back in scaling.to_point(np.array([coordinates, coordinates])):
        assert problem.residuals(back) == pytest.approx(problem.residuals(point))


def test_a_category_of_one_row_in_many_is_kept_unless_it_has_no_weight():
    n = 200_000
    X, weights = np.zeros((n, 4)), np.ones(n)
    X[123_456, 0] = X[77, 1] = X[123_456, 2] = 1
    X[:, 3], weights[77] = 5.5, 0
    assert Scaling.of(Problem.of(X, weights, weights=weights), Driver()).dropped == (1, 2, 3)


def test_a_sum_saved_to_fifteen_digits_is_redundant():
    X, y, _ = design("heavy tails", 5000, 3)
    saved = np.char.mod("%.15g", np.column_stack([X + 100, (X + 100).sum(axis=1)])).astype(float)
    assert Scaling.of(Problem.of(saved, y), Driver()).dropped == (2,)


def test_columns_too_far_apart_for_floating_point_are_refused():
    X, y, _ = design("heavy tails", 30, 3)
    with pytest.raises(ValueError, match="Change their units"):
        Scaling.of(Problem.of(X * [1e-200, 1e200], y), Driver())


def test_scattered_rows_are_distinct_and_blind_to_a_period():
    rows = scattered_rows(12_000, 1000)
    assert (np.diff(rows) > 0).all()
    assert set(rows % 12) == set(range(12))
