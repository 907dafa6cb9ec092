"""Data on which other tools fail, small and long."""

import numpy as np
import pandas as pd
import pytest

import solvers
from solvers.lp import run
from tests.designs import KINDS, design
from tests.oracles import DATA, highs_minimum

FILES = {
    "timestamp": 188.4924046,
    "huge-x": 17559.93265,
    "tiny-y": 1.755993265e-08,
    "dummy-trap": 90.64321563,
    "lattice5000": 3345,
    "const-y": 0,
    "zeros": 424,
}


@pytest.mark.parametrize("name", FILES)
def test_awkward_files(name):
    frame = pd.read_csv(DATA / "inputs" / f"{name}.csv")
    fit = solvers.fit(frame.drop(columns="y"), frame["y"])
    assert fit.optimal
    assert fit.objective == pytest.approx(FILES[name], rel=1e-9, abs=0)
    assert len(fit.dropped) == (name == "dummy-trap")


def test_a_cubic_in_the_year():
    years = np.arange(1950.0, 2021.0)
    y = np.sin(years / 9) + np.random.default_rng(0).laplace(size=71)
    fit = solvers.fit(years[:, None] ** [1, 2, 3], y)
    assert fit.optimal
    assert fit.dropped == ()
    assert fit.objective == pytest.approx(
        highs_minimum(((years - 1985) / 35)[:, None] ** [1, 2, 3], y), rel=1e-8
    )


@pytest.mark.parametrize("seed", range(10))
def test_nearly_dependent_columns_are_still_proved(seed):
    X, y, _ = design("heavy tails", 200, 6, seed)
    years = np.random.default_rng(seed).uniform(1990, 2020, (200, 1))
    quartic = solvers.fit(years ** [1, 2, 3, 4], y)
    assert (quartic.optimal, quartic.dropped) == (True, ())
    assert quartic.objective == pytest.approx(highs_minimum((years - 2005) ** [1, 2, 3, 4], y), rel=1e-5)
    X[seed] = 999_999_999  # a code for "missing"
    assert solvers.fit(X, y, tau=0.9).optimal


@pytest.mark.parametrize("n", [101, 20_001])
def test_huge_outliers_do_not_move_the_fit(n):
    X, y, _ = design("heavy tails", n, 3)
    near, far = (solvers.fit(X, y + size * (np.arange(n) % 10 == 0)) for size in (1e5, 1e13))
    assert far.optimal
    assert far.point == pytest.approx(near.point, rel=1e-10)


@pytest.mark.parametrize(("n", "k", "dropped"), [(1, 0, ()), (1, 2, (0, 1)), (3, 5, (2, 3, 4))])
def test_no_more_rows_than_columns(n, k, dropped):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(n, k)), rng.normal(size=n)
    fit = solvers.fit(X, y)
    assert (fit.optimal, fit.dropped) == (True, dropped)
    assert fit.intercept + X @ fit.coef == pytest.approx(y)
    assert not fit.coef[list(dropped)].any()


def test_nothing_but_zero_columns():
    fit = solvers.fit(np.zeros((3, 2)), [1, -2, 0], intercept=False)
    assert (fit.objective, fit.optimal, fit.dropped) == (3, True, (0, 1))


def sort_rows(X, y, rng):
    return X[y.argsort()], np.sort(y), {}


def repeat_rows(X, y, rng):
    return np.repeat(X[::40], 40, axis=0), np.repeat(y[::40], 40), {}


def rare_categories(X, y, rng):
    X[:, :2] = 0
    X[[7, 4001, 4002], 0] = X[-2, 1] = 1
    return X, y + 500 * X[:, 0], {}


def few_weighted(X, y, rng):
    return X, y, {"weights": rng.exponential(size=len(y)) * (rng.random(len(y)) < 0.02)}


def mostly_zeros(X, y, rng):
    return X, y * (rng.random(len(y)) < 0.3), {}


def exact(X, y, rng):
    return X, 0.1 + X @ np.arange(X.shape[1]), {}


def extreme_quantile(X, y, rng):
    return X, y, {"tau": 0.01}


def lasso(X, y, rng):
    return X, y, {"lam": 1500.0}


@pytest.mark.parametrize("m", [3, 9])
@pytest.mark.parametrize("kind", KINDS[:4])
@pytest.mark.parametrize(
    "spoil",
    [sort_rows, repeat_rows, rare_categories, few_weighted, mostly_zeros, exact, extreme_quantile, lasso],
)
def test_subsamples_and_bands_reach_the_minimum_of_all_rows(m, kind, spoil):
    X, y, options = spoil(*design(kind, 12_000, m)[:2], np.random.default_rng(0))
    fit, cold = (solvers.fit(X, y, solvers.Nodal(start), **options) for start in ("auto", "cold"))
    assert fit.optimal
    assert fit.objective == pytest.approx(cold.objective, rel=1e-12, abs=1e-8)
    assert (fit.dropped, fit.unique) == (cold.dropped, cold.unique)


@pytest.mark.parametrize(("kind", "m"), [("ties", 3), ("dummies", 10)])
def test_long_data_agrees_with_highs(kind, m):
    X, y, _ = design(kind, 2500, m)
    assert solvers.fit(X, y).objective == pytest.approx(highs_minimum(X, y), rel=1e-9)


def test_steps_taken_aside_give_the_same_fit(monkeypatch):
    problem = solvers.Problem.of(*design("ties", 12_000, 9)[:2])
    plain = solvers.solve(problem)
    monkeypatch.setattr(run, "LONG_STEP", 0)
    assert np.array_equal(solvers.solve(problem).point, plain.point)


@pytest.mark.parametrize("seed", range(3))
def test_an_exact_fit_of_many_categories_is_exact_to_the_last_digits(seed):
    rng = np.random.default_rng(seed)
    X = np.column_stack([rng.standard_cauchy(5000), rng.integers(0, 31, (5000, 1)) == np.arange(29)])
    truth = rng.integers(-2, 3, 30)
    fit = solvers.fit(X, X @ truth, solvers.Nodal("cold"), tau=0.999)
    assert fit.optimal
    assert fit.coef == pytest.approx(truth, abs=1e-13)
