import numpy as np
import pytest

from solvers import fit
from solvers.criterion import Criterion
from solvers.driver import Driver
from solvers.fitting import solve
from solvers.glad import GladSearch
from solvers.glad.search import area_size
from solvers.losses.concave import RHO_CHOICES
from solvers.method import Stop
from solvers.problem import Problem
from solvers.robust_scale import with_robust_scale
from solvers.samples import OUTLIER_CHOICES, Recipe
from solvers.trace import Recorder
from tests.every_node import least_over_nodes, sum_of_rho

each_rho = pytest.mark.parametrize("rho", RHO_CHOICES)


def drawn(rho="arctan", rows=60, predictors=2, **recipe):
    sample = Recipe(rows=rows, predictors=predictors, outlier_share=0.25, **recipe).draw()
    return with_robust_scale(Problem.of(sample.X, sample.y, Criterion(rho=rho)), Driver())


def assert_least(problem, result):
    assert sum_of_rho(problem, result.point) == pytest.approx(least_over_nodes(problem), rel=1e-9, abs=1e-9)


@each_rho
@pytest.mark.parametrize("kind", OUTLIER_CHOICES)
def test_the_search_finds_the_minimum_and_claims_it_only_with_proof(rho, kind):
    for seed, (rows, predictors) in enumerate([(120, 1), (40, 2), (20, 3)]):
        problem = drawn(rho, rows, predictors, outlier_kind=kind, seed=seed)
        proved, found = solve(problem, "glad"), solve(problem, GladSearch(prove=False))
        assert_least(problem, proved)
        assert found.point == pytest.approx(proved.point)
        assert (proved.optimal, found.optimal, found.lower_bound) == (True, False, None)


@each_rho
def test_enumeration_alone_is_exact_on_ties_weights_and_few_rows(rho):
    for seed in range(40):
        random = np.random.default_rng(seed)
        n, k = random.integers(6, 22), random.integers(0, 4)
        X = np.vstack([np.eye(k), np.zeros(k), random.integers(0, 3, (n - k - 1, k))])
        weights = np.r_[np.ones(k + 1), random.integers(0, 4, n - k - 1)]
        criterion = Criterion(rho=rho, rho_scale=0.5)
        problem = Problem.of(
            X, random.integers(0, 6, n), criterion, weights=weights, intercept=k == 0 or seed % 3
        )
        result = solve(problem, GladSearch(starts=0))
        assert_least(problem, result)
        assert result.optimal


@pytest.mark.parametrize("confidence", [95, 99])
def test_a_published_search_is_the_best_node_of_the_rows_nearest_the_lad_fit(confidence):
    for seed in range(5):
        problem = drawn(rows=90, outlier_kind="one-sided", seed=seed)
        distances = abs(problem.residuals(fit(problem.X, problem.y).point))
        area = np.argsort(distances)[: area_size(confidence, 90, 3)]
        result = solve(problem, GladSearch(f"area-{confidence}"))
        assert result.objective == pytest.approx(least_over_nodes(problem, area), rel=1e-9)
        assert not result.optimal


def test_an_area_is_kept_between_m_and_n_and_is_a_proof_when_it_is_all_the_rows():
    assert (area_size(95, 500, 2), area_size(99, 50, 2), area_size(99, 20, 2)) == (17, 43, 20)
    assert area_size(99, 200, 100) == 100
    assert solve(drawn(rows=20), GladSearch("area-99")).optimal


def test_an_area_too_large_is_refused_before_the_run():
    GladSearch("area-99").check_size(500, 5)
    GladSearch().check_size(10_000, 5)
    with pytest.raises(ValueError, match=r"83,291,670 nodes.*thorough"):
        GladSearch("area-99").check_size(10_000, 5)
    with pytest.raises(ValueError, match="in windows"):
        GladSearch().check_size(3_000_000, 2)


def test_the_robust_scale_leaves_out_zero_residuals_and_counts_weights():
    def scale(y, weights=None):
        problem = Problem.of(np.empty((len(y), 0)), y, Criterion(rho="exp"), weights=weights)
        return with_robust_scale(problem, Driver()).criterion.rho_scale

    assert scale([5, 5, 5, 5, 5, 6, 7, 15]) == pytest.approx(1.4826 * 2)
    assert scale([5, 6, 7, 15, 99], [9, 1, 1, 2, 0]) == pytest.approx(1.4826 * 6)


@each_rho
def test_the_fit_follows_the_units_and_ignores_a_redundant_column(rho):
    problem = drawn(rho, rows=40)
    plain = fit(problem.X, problem.y, "glad", rho=rho)
    X = np.column_stack([1e7 * problem.X + 1e9, problem.X[:, 0]])
    moved = fit(X, 1e-9 * problem.y, "glad", rho=rho)
    assert (moved.basis, moved.dropped, moved.optimal) == (plain.basis, (2,), True)
    assert moved.coef[:2] * 1e16 == pytest.approx(plain.coef)


@each_rho
def test_an_exact_lad_fit_is_the_proved_minimum(rho):
    sample = Recipe(rows=3000, predictors=5, noise_size=0, outlier_share=0).draw()
    result = fit(sample.X, sample.y, "glad", rho=rho)
    assert (result.optimal, result.iterations) == (True, 0)
    assert result.point == pytest.approx(sample.truth)


def test_long_data_with_leverage_points_and_a_rare_category():
    sample = Recipe(
        rows=5000, predictors=2, noise_size=0.2, outlier_kind="leverage", outlier_share=0.2
    ).draw()
    rare = np.arange(5000) == np.argmin(sample.outliers)
    X, model = np.column_stack([sample.X, rare]), {"rho": "exp", "rho_scale": 0.5}
    published, searched = (
        fit(X, sample.y, GladSearch(name, 20), **model) for name in ("area-95", "thorough")
    )
    given = fit(X, sample.y, GladSearch(starts=0, budget=0.05), x0=[*sample.truth, 0], **model)
    assert abs(published.point[:3] - sample.truth).max() > 0.1
    assert searched.point[:3] == pytest.approx(sample.truth, abs=0.03)
    assert given.point[:3] == pytest.approx(sample.truth, abs=0.03)


@pytest.mark.parametrize("method", [GladSearch(), GladSearch("area-99"), GladSearch(budget=0.3)])
def test_the_trace_is_of_nodes_and_the_same_in_any_chunks(method):
    problem = drawn(outlier_kind="one-sided")
    first, *others = (solve(problem, method, None, Driver(Recorder(), chunk=size)) for size in (1, 7, 60))
    trace = first.trace
    assert first.stop is (Stop.WORK_BUDGET if method.budget < 1 else Stop.SEARCHED)
    assert len(trace) > 1
    assert trace.point[0] == pytest.approx(fit(problem.X, problem.y).point)
    assert trace.f[-1] == first.objective == pytest.approx(trace.f.min())
    for point, basis, f in zip(trace.point, trace["basis"], trace.f, strict=True):
        assert problem.residuals(point)[basis] == pytest.approx(np.zeros(3), abs=1e-9)
        assert f == pytest.approx(sum_of_rho(problem, point))
    assert all(np.array_equal(other.trace.point, trace.point) for other in others)


@pytest.mark.parametrize("rows", [0, 2])
def test_stop_keeps_the_best_node_and_claims_nothing(rows):
    class Impatient(Driver):
        @property
        def stopped(self):
            return self.recorder.rows_seen >= rows

    result = solve(drawn(outlier_kind="one-sided"), "glad", None, Impatient(Recorder()))
    assert (result.stop, result.optimal, len(result.trace)) == (Stop.USER, False, rows)
    assert rows == 0 or result.objective == result.trace.f.min()


def test_one_sided_outliers_in_a_series_bias_least_squares_most_and_generalised_lad_least():
    recipes = (Recipe("series", 300, outlier_share=0.15, outlier_kind="one-sided", seed=k) for k in range(25))
    models = {"p": 2}, {}, {"rho": "arctan"}
    intercepts = [
        [fit(y[:-1], y[1:], **model).intercept for model in models]
        for y in (each.draw().y for each in recipes)
    ]
    assert np.median(intercepts, axis=0) == pytest.approx([2.6, 1.27, 1.0], abs=0.15)


@pytest.mark.parametrize("wild", [1e3, 1e8, 1e12, 1e15])
@pytest.mark.parametrize("in_response", [False, True])
def test_a_wild_value_neither_hides_nodes_nor_blurs_them(wild, in_response):
    for seed in range(4):
        sample = Recipe(rows=30, predictors=2, noise_size=0.3, seed=seed).draw()
        (sample.y if in_response else sample.X[:, seed % 2])[7] = wild
        problem = Problem.of(sample.X, sample.y, Criterion(rho="arctan", rho_scale=1))
        result = solve(problem)
        assert_least(problem, result)
        assert result.optimal == (in_response or wild < 1e9)


def test_columns_of_zeros_leave_one_point():
    result = fit(np.zeros((40, 1)), np.arange(40.0), rho="arctan", rho_scale=1, intercept=False)
    assert (result.point.tolist(), result.dropped, result.optimal) == ([0.0], (0,), True)
    assert result.objective == pytest.approx(np.arctan(np.arange(40)).sum())


@pytest.mark.parametrize("seed", range(12))
def test_mostly_zero_responses_get_a_real_scale_and_the_global_minimum(seed):
    rng = np.random.default_rng(seed)
    X = np.c_[rng.integers(18, 70, 30), rng.random(30) < 0.45].astype(float)
    y = np.round(rng.lognormal(4.5, 1, 30)) * X[:, 1]
    found, lad = fit(X, y, rho="arctan"), fit(X, y)
    sizes = np.abs(y - lad.intercept - X @ lad.coef)
    assert found.criterion.rho_scale == pytest.approx(1.4826 * np.median(sizes[sizes > 1e-6]))
    assert (found.optimal, found.proved, found.lower_bound) == (True, False, None)
    assert_least(Problem.of(X, y, found.criterion), found)


def test_a_scale_of_rounding_size_gives_no_global_minimum():
    rng = np.random.default_rng(0)
    x = rng.standard_normal(30)
    assert not fit(x, x + rng.standard_normal(30), rho="arctan", rho_scale=1e-20).optimal
