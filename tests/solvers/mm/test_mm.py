"""The MM-estimator against R's lmrob, against its definition, and on awkward data."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import optimize

import solvers
from solvers import Criterion, MMSearch, Problem, Refusal
from solvers.driver import Driver
from solvers.method import Stop
from solvers.samples import Recipe
from solvers.statistics.mm_influence import mm_influence
from tests.leverage import ROBUSTBASE, masked_cluster
from tests.oracles import reference_data

every_reference = pytest.mark.parametrize("name", ROBUSTBASE)


def mm(X, y, *method, **options):
    return solvers.fit(X, y, *method, loss="mm", **options)


def influences_at(problem, fit):
    return mm_influence(replace(problem, criterion=fit.criterion), fit.point, Driver())


def rho(t):
    return 1 - (1 - np.minimum(t * t, 1)) ** 3


def m_scale(residuals, m):
    target = (len(residuals) - m) / 2
    return optimize.brentq(lambda s: rho(residuals / (1.54764 * s)).sum() - target, 1e-6, 1e6, xtol=1e-13)


@every_reference
def test_coefficients_and_scale_are_those_of_lmrob(name):
    fit, expected = mm(*reference_data(name)[:2]), ROBUSTBASE[name]
    assert fit.point == pytest.approx(expected["coef"], rel=1e-6)
    assert fit.criterion.rho_scale == pytest.approx(expected["scale"], rel=1e-7)
    assert (fit.stop, fit.optimal, fit.lower_bound) == (Stop.SETTLED, False, None)


@every_reference
def test_influences_give_the_errors_of_lmrob(name):
    X, y, _ = reference_data(name)
    errors = np.linalg.norm(influences_at(Problem.of(X, y), mm(X, y)), axis=0)
    # lmrob takes the mean of ρ to be 1/2, though it is (n − m) / 2n.
    assert errors == pytest.approx(ROBUSTBASE[name]["se"], rel=0.07 if len(y) < 100 else 0.01)


def test_at_a_given_scale_an_influence_is_the_derivative_by_the_weight():
    X, y, _ = reference_data("engel")
    weights = np.arange(len(y)) % 4.0
    problem = Problem.of(X, y, Criterion(loss="mm", rho_scale=90), weights=weights)
    fit = solvers.solve(problem)
    influences = influences_at(problem, fit)
    for row in (4, 10, 13, 15):
        nudged = replace(problem, weights=weights * (1 + 1e-3 * (np.arange(len(y)) == row)))
        change = solvers.solve(nudged, MMSearch(starts=0), fit.point).point - fit.point
        assert influences[row] == pytest.approx(change / 1e-3, rel=1e-2, abs=1e-3)


def test_the_scale_is_no_more_than_that_of_any_line_through_two_rows():
    sample = Recipe(rows=30, outlier_share=0.3, outlier_kind="leverage", seed=2).draw()
    x, y = sample.X[:, 0], sample.y
    pairs = [[i, j] for i in range(30) for j in range(i)]
    least = min(m_scale(y - np.polyval(np.polyfit(x[pair], y[pair], 1), x), 2) for pair in pairs)
    fit = mm(x, y, trace=True)
    assert m_scale(y - np.polyval(fit.trace.point[0][::-1], x), 2) == pytest.approx(fit.criterion.rho_scale)
    assert fit.criterion.rho_scale <= least
    assert (np.diff(fit.trace.f) < 1e-12).all()


@pytest.mark.parametrize(("rows", "size"), [(300, 30), (300, 1e9), (20_000, 30), (20_000, 1e9)])
def test_a_third_of_bad_leverage_points_do_not_move_it(rows, size):
    sample = Recipe(
        rows=rows,
        predictors=4,
        outlier_share=0.33,
        outlier_kind="leverage",
        outlier_size=size,
        noise_size=0.1,
    ).draw()
    assert mm(sample.X, sample.y).point == pytest.approx(sample.truth, abs=0.5 / rows**0.5)


def test_it_follows_units_and_ignores_redundant_columns_and_rows_of_zero_weight():
    X, y = masked_cluster()
    plain = mm(X, y)
    assert mm(X * 1e80, y * 1e-120).coef * 1e200 == pytest.approx(plain.coef, rel=1e-6)
    assert mm(X + 1e6, y + 1e6).coef == pytest.approx(plain.coef, rel=1e-5)
    doubled = mm(np.c_[X, X.sum(axis=1)], y)
    assert doubled.dropped == (3,) and doubled.coef == pytest.approx([*plain.coef, 0], rel=1e-6)
    padded = mm(np.r_[X, X], np.r_[y, y + 1], weights=np.repeat([7, 0], 75))
    assert padded.point == pytest.approx(plain.point)


def test_at_a_given_scale_a_weight_repeats_its_row():
    X, y = masked_cluster()
    counts = 1 + np.arange(75) % 3
    repeated = mm(X.repeat(counts, axis=0), y.repeat(counts), rho_scale=0.8)
    assert mm(X, y, weights=counts, rho_scale=0.8).point == pytest.approx(repeated.point, rel=1e-6)


def test_one_heavy_row_does_not_make_the_scale_vanish():
    X, y = masked_cluster()
    assert 0.2 < mm(X, y, weights=np.r_[np.ones(74), 1e6]).criterion.rho_scale < 1.5


def test_rare_categories_of_long_data_are_fitted_despite_their_outliers():
    random = np.random.default_rng(0)
    levels = np.r_[np.zeros(5, int), random.integers(1, 4, 49_990), np.full(5, 4)]
    y = 10.0 * levels + random.normal(size=50_000)
    y[[0, -1]] += 1000
    indicators = np.eye(5)[:, 1:]
    assert mm(indicators[levels], y).predict(indicators) == pytest.approx([0, 10, 20, 30, 40], abs=1.5)


def test_a_majority_on_one_plane_is_fitted_exactly():
    random = np.random.default_rng(0)
    X = random.normal(size=(100, 2))
    y = 1 + X @ [2, 3]
    assert mm(X, y).proved
    y[:40] += random.normal(size=40)
    fit = mm(X, y)
    assert fit.point == pytest.approx([1, 2, 3], rel=1e-12)
    assert (fit.stop, fit.optimal, round(fit.objective)) == (Stop.EXACT_MAJORITY, False, 40)
    assert not mm(X, np.r_[y[:40], np.zeros(60)]).point.any()


def test_without_random_starts_it_stays_near_the_given_point():
    X, y = masked_cluster()
    bent = solvers.fit(X, y).point
    assert mm(X, y, MMSearch(starts=0), x0=bent, rho_scale=0.8).predict(X[0]) == pytest.approx(20, abs=1.5)
    assert mm(X, y, x0=bent, rho_scale=0.8).predict(X[0]) == pytest.approx(0, abs=1.5)


def test_a_stop_during_the_search_keeps_a_fit_with_its_scale():
    class StopsInSearch(Driver):
        @property
        def stopped(self):
            return self.progress.message != ""

    fit = solvers.solve(Problem.of(*masked_cluster(), Criterion(loss="mm")), driver=StopsInSearch())
    assert (fit.stop, fit.iterations) == (Stop.USER, 0) and 0.2 < fit.criterion.rho_scale < 2


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"lam": 1}, "no penalty"), ({"tau": 0.2}, "quantile"), ({"method": "glad"}, "generalised LAD")],
)
def test_what_it_cannot_take_is_refused(options, cause):
    with pytest.raises(Refusal, match=cause):
        mm(*masked_cluster(), **options)
