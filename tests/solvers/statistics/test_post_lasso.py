import numpy as np
import pytest

from solvers.criterion import Criterion
from solvers.fitting import solve
from solvers.inputs import Refusal
from solvers.problem import Problem
from solvers.statistics.post_lasso import refit_kept


def sparse_problem(intercept=True, **criterion):
    random = np.random.default_rng(4)
    X = random.normal(size=(80, 8))
    y = intercept + 3 * X[:, 1] - 2 * X[:, 5] + random.normal(size=80)
    return Problem.of(X, y, Criterion(**criterion), weights=random.uniform(0.5, 2, 80), intercept=intercept)


@pytest.mark.parametrize("intercept", [True, False])
def test_least_squares_is_refitted_on_the_kept_columns_with_its_weights(intercept):
    problem = sparse_problem(intercept, p=2, lam=80)
    lasso = solve(problem)
    refit = refit_kept(problem, lasso.point)
    assert refit.kept.tolist() == ([0, 2, 6] if intercept else [1, 5]) and refit.fit.proved
    roots = np.sqrt(problem.weights)
    expected = np.linalg.lstsq(problem.design()[:, refit.kept] * roots[:, None], problem.y * roots)[0]
    assert refit.point[refit.kept] == pytest.approx(expected)
    assert np.count_nonzero(refit.point) == len(refit.kept)


@pytest.mark.parametrize("loss", [{"tau": 0.3}, {"p": 1.5}, {"loss": "huber", "rho_scale": 1.0}], ids=str)
def test_no_small_step_among_the_kept_coefficients_lowers_the_loss(loss):
    problem = sparse_problem(lam=35, **loss)
    refit = refit_kept(problem, solve(problem).point)
    assert refit.kept.tolist() == [0, 2, 6] and refit.fit.proved
    unpenalised, steps = problem.with_criterion(lam=0.0), np.zeros((200, problem.m))
    steps[:, refit.kept] = np.random.default_rng(0).normal(scale=1e-3, size=(200, 3))
    assert min(map(unpenalised.objective, refit.point + steps)) > unpenalised.objective(refit.point)


def test_a_lasso_that_keeps_no_slope_leaves_the_intercept_or_nothing():
    problem = sparse_problem(p=2, lam=1e6)
    refit = refit_kept(problem, solve(problem).point)
    assert refit.point == pytest.approx([np.average(problem.y, weights=problem.weights), *[0] * 8])
    with pytest.raises(Refusal, match="keeps no coefficient"):
        refit_kept(sparse_problem(False, lam=1e6), np.zeros(8))


@pytest.mark.parametrize("penalty", [{}, {"lam": 3, "q": 2}])
def test_only_a_lasso_is_refitted(penalty):
    with pytest.raises(Refusal, match="Only a lasso"):
        refit_kept(sparse_problem(**penalty), np.ones(9))
