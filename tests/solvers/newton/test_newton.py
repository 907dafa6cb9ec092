import itertools

import numpy as np
import pytest
from sklearn.linear_model import LassoLars

import solvers
from solvers import Criterion, Newton, Problem
from solvers.driver import Driver
from solvers.experiments.r_algorithm_data import sample
from solvers.method import Stop
from solvers.trace import Recorder
from tests.hard_cases import CASES, hard_case
from tests.oracles import highs_minimum


@pytest.mark.parametrize("name", CASES)
def test_hard_cases_end_proved(name):
    case = hard_case(name)
    for p, (q, lam) in itertools.product(
        [1, 1.01, 1.5, 2], [(1, 0), (1, 1e-3), (1, 300), (1.1, 1), (2, 1e-3)]
    ):
        assert solvers.fit(**case, method="newton", p=p, q=q, lam=lam).optimal, (p, q, lam)


@pytest.mark.parametrize("seed", range(30))
def test_copied_columns_and_rows_with_uneven_weights_end_proved(seed):
    rng = np.random.default_rng(seed)
    n, k = rng.choice([5, 10, 30]), rng.choice([6, 15, 40])
    X = np.round(rng.standard_normal((n, k)))[rng.integers(0, n, n)][:, rng.integers(0, k, k)]
    y, weights = np.round(X[:, :3].sum(axis=1)), 10 ** rng.uniform(-3, 3, n)
    for p, q in (1, 1.5), (1.01, 1), (2, 1):
        assert solvers.fit(X, y, p=p, q=q, lam=10 ** rng.uniform(-4, 1), weights=weights).optimal, (p, q)


@pytest.mark.parametrize(
    ("test", "p", "q", "minimum"),
    [
        (1, 1, 2, 7934),
        (1, 2, 1, 1137.99998766781),
        (2, 1, 1, 5205.80860534),
        (2, 1, 2, 31443.6209772),
        (2, 2, 1, 5205.80851849822),
        (2, 2, 2, 31443.3848248634),
    ],
)
def test_the_true_minima_of_the_talk(test, p, q, minimum):
    fit = solvers.fit(*sample(test)[:2], "newton", p=p, q=q, lam=1, intercept=False)
    assert fit.optimal
    assert fit.objective == pytest.approx(minimum, rel=1e-10)
    assert q == 2 or np.count_nonzero(fit.coef) == 200


@pytest.mark.parametrize("name", ["plain", "ties", "wide"])
@pytest.mark.parametrize("lam", [0.3, 10, 60, 1e4])
def test_the_lasso_and_its_zeros_agree_with_scikit_learn(name, lam):
    case = hard_case(name)
    fit = solvers.fit(**case, p=2, lam=lam)
    lars = LassoLars(lam / (2 * len(case["y"]))).fit(**case)
    np.testing.assert_allclose(fit.coef, lars.coef_, atol=1e-8)
    np.testing.assert_array_equal(fit.coef == 0, np.abs(lars.coef_) < 1e-14)


def test_a_linear_programme_ends_at_a_node():
    case = hard_case("ties")
    fit = solvers.fit(**case, method="newton", tau=0.2, lam=2)
    assert fit.objective == pytest.approx(highs_minimum(**case, tau=0.2, lam=2), rel=1e-12)
    assert fit.basis


@pytest.mark.parametrize(("p", "q", "tau"), [(1, 2, 0.2), (1.3, 1, 0.5), (1.7, 1.2, 0.9), (2, 1.5, 0.1)])
def test_one_coefficient_agrees_with_a_fine_grid(p, q, tau):
    rng = np.random.default_rng(1)
    x, weights = rng.uniform(0, 5, (2, 15))
    y = 2 * x + rng.standard_normal(15)
    spread = np.sqrt(np.cov(x, aweights=weights, bias=True))
    slopes = np.linspace(0, 3, 30_001)
    r = y - slopes[:, None] * x
    f = (2 * np.abs(tau - (r < 0)) * np.abs(r) ** p) @ weights + 9 * (spread * slopes) ** q
    fit = solvers.fit(x, y, p=p, q=q, tau=tau, lam=9, weights=weights, intercept=False, standardize=True)
    assert fit.coef[0] == pytest.approx(slopes[f.argmin()], abs=1e-4)
    assert fit.lower_bound <= f.min()


def test_outliers_that_dwarf_the_objective_do_not_blur_the_coefficients():
    case = hard_case("plain")
    far = case["X"][:, 0] > 1
    near, huge = (solvers.fit(case["X"], case["y"] + size * far, lam=1, q=2) for size in (1e3, 1e9))
    np.testing.assert_allclose(huge.point, near.point, atol=1e-8)


def test_outliers_do_not_excuse_zeroing_a_small_coefficient():
    X = np.random.default_rng(2).standard_normal((60, 2))
    y = X @ [1, 1e-3] + 1e9 * (np.arange(60) < 3)
    np.testing.assert_allclose(solvers.fit(X, y, p=1.01, lam=1).coef, [1, 1e-3], atol=1e-8)


def test_chunks_do_not_change_the_trace_which_starts_at_x0():
    problem = Problem.of(**hard_case("plain"), criterion=Criterion(p=1.5, lam=5))
    x0 = solvers.solve(problem).point * 1.1
    first, *others = (
        solvers.solve(problem, "newton", x0, Driver(Recorder(), chunk=k)).trace for k in (1, 7, 60)
    )
    np.testing.assert_allclose(first.point[0], x0)
    np.testing.assert_allclose(first.f, [problem.objective(point) for point in first.point])
    for other in others:
        np.testing.assert_array_equal(other.point, first.point)


def test_an_early_end_is_not_called_optimal():
    fit = solvers.fit(**hard_case("plain"), method=Newton(maxitn=2), p=1.2, lam=5, q=2)
    assert (fit.stop, fit.iterations, fit.optimal) == (Stop.ITERATION_LIMIT, 2, False)


@pytest.mark.parametrize("method", ["newton", "least-squares", "r-algorithm"])
def test_a_run_stopped_at_once_gives_its_start(method):
    driver = Driver()
    driver.stop()
    fit = solvers.solve(Problem.of([1, 2, 4], [1, 3, 4], Criterion(p=2)), method, [1, 2], driver)
    assert (fit.stop, fit.point.tolist(), fit.optimal) == (Stop.USER, [1, 2], False)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"y": [0, 1e-200, 3e-200]}, "response"),
        ({"y": [0, 1e200, 3e200]}, "response"),
        ({"weights": [1e200] * 3}, "weights"),
        ({"lam": 1e-300}, "penalty"),
        ({"X": [0, 1e-200, 2e-200], "lam": 1, "q": 2}, "penalty"),
    ],
)
def test_sizes_that_would_overflow_are_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        solvers.fit(**{"X": [1, 2, 4], "y": [1, 3, 4]} | arguments, p=2)


def test_bold_steps_do_not_cycle():
    """The minimum is the shortest a with x·a = −13."""
    x = [1, 2, 1, 1, 0, 2, 2, 2, 0, 2, 2, 2]
    fit = solvers.fit([x], [-13], "newton", tau=0.05, lam=5, q=2, weights=[3], intercept=False)
    assert fit.optimal and fit.objective == pytest.approx(5 * 13**2 / np.dot(x, x))
