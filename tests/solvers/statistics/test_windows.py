from dataclasses import replace

import numpy as np
import pytest

from solvers import fit
from solvers.criterion import Criterion
from solvers.driver import Driver
from solvers.glad import GladSearch
from solvers.problem import Problem
from solvers.samples import Recipe
from solvers.statistics.windows import Windows, fit_windows
from tests.oracles import highs_minimum


def assert_each_window_is_least(problem, fits, rel=1e-9):
    assert fits.proved.all()
    for start, point, objective in zip(fits.starts, fits.points, fits.objectives, strict=True):
        X, y, weights = (each[start : start + fits.size] for each in (problem.X, problem.y, problem.weights))
        least = highs_minimum(X, y, problem.criterion.tau, problem.criterion.lam, weights)
        reached = Problem.of(X, y, problem.criterion, weights=weights).objective(np.nan_to_num(point))
        assert (objective, reached) == pytest.approx((least, least), rel=rel, abs=1e-10)


def drawn(criterion=None, rows=120):
    sample = Recipe(rows=rows, predictors=2).draw()
    return Problem.of(sample.X, sample.y, criterion)


@pytest.mark.parametrize(("step", "count"), [(1, 91), (7, 13), (None, 4), (45, 3)])
@pytest.mark.parametrize("criterion", [Criterion(), Criterion(tau=0.2), Criterion(lam=3.0)])
def test_every_window_agrees_with_highs(criterion, step, count):
    problem = drawn(criterion)
    fits = fit_windows(problem, Windows(30, step))
    assert list(fits.starts) == [k * (step or 30) for k in range(count)]
    assert_each_window_is_least(problem, fits)
    assert fits.mean_point == pytest.approx(fits.points.mean(axis=0))
    assert fits.mean_objective == pytest.approx(fits.objectives.mean())


@pytest.mark.parametrize("seed", range(3))
def test_tied_and_weighted_rows_in_any_chunks(seed):
    random = np.random.default_rng(seed)
    X, y, weights = random.integers(0, 3, (90, 2)), random.integers(0, 3, 90), random.integers(0, 3, 90)
    problem = Problem.of(X, y, weights=weights)
    first, *others = (fit_windows(problem, Windows(12, 1), driver=Driver(chunk=size)) for size in (1, 7, 60))
    assert_each_window_is_least(problem, first)
    for other in others:
        assert other.objectives == pytest.approx(first.objectives, abs=1e-12)


def test_a_window_far_smaller_in_scale_than_the_rest_keeps_its_digits():
    sample = Recipe(rows=200).draw()
    y = np.r_[1e9 + sample.y[:150], 1e-6 * sample.y[150:]]
    fits = fit_windows(Problem.of(sample.X, y), Windows(50))
    assert fits.points[-1] == pytest.approx(1e-6 * fit(sample.X[150:], sample.y[150:]).point, rel=1e-9)


def test_a_coefficient_that_a_window_does_not_determine_is_missing_and_not_averaged():
    sample = Recipe(rows=120).draw()
    category = (np.arange(120) >= 60) * (np.arange(120) % 2)
    problem = Problem.of(np.column_stack([sample.X, category]), sample.y + 50 * category)
    fits = fit_windows(problem, Windows(30))
    assert_each_window_is_least(problem, fits)
    assert list(fits.determined) == [False, False, True, True]
    assert np.isfinite(fits.points[:, :2]).all()
    assert fits.mean_point[2] == pytest.approx(50, abs=1)


def test_a_column_that_is_redundant_everywhere_is_zero_and_a_weightless_window_is_missing():
    sample = Recipe(rows=90).draw()
    problem = Problem.of(np.column_stack([sample.X, sample.X]), sample.y, weights=np.repeat([1, 0, 1], 30))
    fits = fit_windows(problem, Windows(30))
    assert list(fits.determined) == list(fits.proved) == [True, False, True]
    assert fits.mean_point[2] == 0


def test_generalised_lad_windows_are_the_fits_of_their_rows():
    problem = drawn(Criterion(rho="log"))
    fits = fit_windows(problem, Windows(30, 20))
    for start, point in zip(fits.starts, fits.points, strict=True):
        rows = slice(start, start + 30)
        assert point == pytest.approx(fit(problem.X[rows], problem.y[rows], rho="log").point)


def test_the_talks_console_run():
    random = np.random.default_rng(0)
    x = random.normal(90, 15, 50_000)
    problem = Problem.of(x, 3 + 2 * x + random.standard_normal(50_000), Criterion(rho="arctan", rho_scale=1))
    fits = fit_windows(problem, Windows(500, count=100), GladSearch("area-95"))
    assert fits.mean_objective == pytest.approx(290.989, abs=2.5)
    assert fits.mean_point == pytest.approx([3, 2], rel=0.05)
    assert not fits.proved.any()


def test_stop_returns_the_windows_that_were_published():
    class Impatient(Driver):
        def report(self, message, fraction=None):
            if len(self.partial) >= 10:
                self.stop()

    driver = Impatient(chunk=5)
    fits = fit_windows(drawn(), Windows(30, 1), driver=driver)
    assert (len(fits), fits.planned) == (10, 91)
    assert np.array_equal(fits.points, driver.partial.points)
    nothing = fit_windows(drawn(), Windows(30, 1), driver=driver)
    assert len(nothing) == 0
    assert np.isnan([nothing.mean_objective, nothing.seconds_per_window, *nothing.mean_point]).all()


@pytest.mark.parametrize(
    ("windows", "method", "message"),
    [
        (Windows(500), "auto", "at most the 120 rows"),
        (Windows(2), "auto", r"coefficients \(3\)"),
        (Windows(30, count=5), "auto", "only 4 such windows"),
        (Windows(30), "glad", "Choose a function"),
    ],
)
def test_refusals(windows, method, message):
    with pytest.raises(ValueError, match=message):
        fit_windows(drawn(), windows, method)


def test_the_time_per_window_leaves_out_the_first_which_loads_the_kernels():
    sample = Recipe(rows=300, predictors=1).draw()
    fits = fit_windows(Problem.of(sample.X, sample.y), Windows(100))
    assert fits.warm_up[0] == 1 and 0 < fits.warm_up[1] < fits.seconds
    assert replace(fits, seconds=9.0, warm_up=(1, 5.0)).seconds_per_window == 2.0
