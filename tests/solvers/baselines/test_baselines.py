import threading
from dataclasses import replace

import numpy as np
import pytest

from solvers import fit
from solvers.baselines import GradientProjection
from solvers.criterion import Criterion
from solvers.driver import Driver
from solvers.fitting import solve
from solvers.method import Stop
from solvers.problem import Problem
from solvers.samples import Recipe
from solvers.trace import Recorder, StepKind
from tests.oracles import REFERENCE, highs_minimum, reference_data

NAMES = ["simplex-primal", "simplex-dual", "gradient-projection"]
each_method = pytest.mark.parametrize("method", NAMES)


def assert_exact(method, X, y, **model):
    result = fit(X, y, method, **model)
    assert result.objective == pytest.approx(highs_minimum(X, y, **model), rel=1e-9, abs=1e-10)
    assert result.optimal
    assert result.stop is Stop.SOLVED
    return result


def noisy_problem(rows=80):
    sample = Recipe(rows=rows, predictors=3).draw()
    return Problem.of(sample.X, sample.y, Criterion(tau=0.3, lam=2.0))


@each_method
@pytest.mark.parametrize("name", [name for name, entry in REFERENCE.items() if "file" in entry])
def test_reference_data(method, name):
    X, y, weights = reference_data(name)
    rows = slice(None, None, len(y) // 1000 + 1)
    assert_exact(method, X[rows], y[rows], weights=None if weights is None else weights[rows], tau=0.25)


@each_method
def test_tied_data_with_weights_quantiles_and_the_lasso(method):
    for seed in range(60):
        random = np.random.default_rng(seed)
        n, k = random.integers(3, 60), random.integers(1, 6)
        X, y = random.integers(0, 3, (n, k)), random.integers(0, 4, n)
        weights = np.r_[1, random.integers(0, 3, n - 1)] if seed % 2 else None
        tau, lam = random.choice([0.1, 0.5, 0.75]), random.choice([0, 0, 1.0])
        assert_exact(method, X, y, tau=tau, lam=lam, weights=weights, intercept=seed % 5 > 0)


@each_method
@pytest.mark.parametrize(("x_unit", "y_unit", "w_unit"), [(1e9, 1e-9, 1), (1e-8, 1e12, 1e-12), (1, 1, 1e12)])
def test_units_do_not_matter(method, x_unit, y_unit, w_unit):
    sample = Recipe(predictors=2).draw()
    result = fit((sample.X + 1000) * x_unit, sample.y * y_unit, method, weights=np.full(200, w_unit))
    assert result.optimal
    assert result.objective / y_unit / w_unit == pytest.approx(highs_minimum(sample.X, sample.y), rel=1e-9)


@each_method
def test_a_wild_value_does_not_spoil_the_fit(method):
    sample = Recipe(predictors=2).draw()
    tame, wild = (fit(sample.X, np.r_[first, sample.y[1:]], method) for first in (1e3, 1e15))
    assert wild.point == pytest.approx(tame.point, rel=1e-9)


@each_method
def test_the_lasso_gives_exact_zeros_with_more_columns_than_rows(method):
    sample = Recipe(rows=20, predictors=40, relevant=2).draw()
    result = assert_exact(method, sample.X, sample.y, lam=4.0)
    assert np.array_equal(result.coef == 0, fit(sample.X, sample.y, lam=4.0).coef == 0)


@each_method
def test_a_redundant_column_is_dropped_and_the_basis_lies_on_the_fit(method):
    sample = Recipe().draw()
    X = np.column_stack([sample.X, 2 * sample.X])
    result = assert_exact(method, X, sample.y)
    assert result.dropped == (1,)
    assert Problem.of(X, sample.y).residuals(result.point)[list(result.basis)] == pytest.approx(
        [0, 0], abs=1e-9
    )


@each_method
def test_the_trace_holds_true_objectives_whatever_the_chunks(method):
    problem, x0 = noisy_problem(), [1.0, 2.0, 3.0, 4.0]
    first, *others = (solve(problem, method, x0, Driver(Recorder(), chunk=size)) for size in (1, 7, 60))
    trace = first.trace
    assert trace.kind[0] == StepKind.START
    assert trace.point[0] == pytest.approx(x0)
    assert list(trace.f) == [problem.objective(point) for point in trace.point]
    assert trace.f[-1] == pytest.approx(first.objective, rel=1e-9)
    for other in others:
        assert np.array_equal(other.trace.iteration, trace.iteration)
        assert other.trace.point == pytest.approx(trace.point, rel=1e-12, abs=1e-14)


@each_method
def test_a_step_adds_one_row_and_stop_keeps_the_best_point(method):
    driver, results = Driver(Recorder()), []
    driver.pause()
    worker = threading.Thread(target=lambda: results.append(solve(noisy_problem(), method, None, driver)))
    worker.start()
    for rows in (1, 2, 3):
        while driver.recorder.rows_seen < rows and worker.is_alive():
            worker.join(0.001)
        driver.step() if rows < 3 else driver.stop()
    worker.join()
    (result,) = results
    assert (result.stop, len(result.trace), result.optimal) == (Stop.USER, 3, False)
    assert result.objective == pytest.approx(result.trace.f.min())


def test_projection_without_release_sometimes_ends_short_and_does_not_claim_the_minimum():
    missed = 0
    for seed in range(40):
        sample = Recipe(rows=100, predictors=3, seed=seed).draw()
        result = fit(sample.X, sample.y, GradientProjection(release=False))
        short = result.objective > highs_minimum(sample.X, sample.y) * (1 + 1e-9)
        assert result.optimal != short
        missed += short
    assert 0 < missed < 30


@each_method
def test_refusals_name_the_way_out(method):
    with pytest.raises(ValueError, match="automatic method"):
        solve(replace(noisy_problem(), criterion=Criterion(p=2)), method)
    with pytest.raises(ValueError, match=r"takes up to [\d,]+ rows with 2 coefficients. Choose nodal"):
        fit(np.zeros(3_000_000), np.zeros(3_000_000), method)
