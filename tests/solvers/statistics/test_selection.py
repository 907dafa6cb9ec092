from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import Lasso, Ridge

from solvers.criterion import Criterion
from solvers.driver import Driver
from solvers.problem import Problem
from solvers.samples import Recipe
from solvers.statistics.path import PathOptions, fit_path
from solvers.statistics.power_map import MapOptions, map_powers
from solvers.statistics.refits import split_into_folds
from solvers.statistics.validation import ValidationOptions, cross_validate
from tests.oracles import DATA, highs_minimum

POWERS = [(1, 1), (1, 2), (1.5, 1), (1.5, 1.5), (2, 1), (2, 2)]


def sparse_problem(rows=120, predictors=8, outlier_share=0.0, outlier_size=10.0, **criterion):
    recipe = Recipe(
        rows=rows, predictors=predictors, relevant=3, outlier_share=outlier_share, outlier_size=outlier_size
    )
    sample = recipe.draw()
    return Problem.of(sample.X, sample.y, Criterion(**criterion))


@pytest.mark.parametrize(("rows", "predictors", "tau"), [(120, 8, 0.5), (120, 8, 0.2), (20, 40, 0.5)])
def test_the_lad_lasso_path_matches_highs(rows, predictors, tau):
    problem = sparse_problem(rows, predictors, tau=tau)
    path = fit_path(problem, PathOptions(count=12))
    for lam, point in zip(path.lams, path.points, strict=True):
        reached = replace(problem, criterion=Criterion(tau=tau, lam=lam)).objective(point)
        assert reached == pytest.approx(highs_minimum(problem.X, problem.y, tau, lam), rel=1e-8)
    assert path.nonzero[0] == 0 < path.nonzero[1]


def test_the_lasso_path_matches_scikit_learn():
    problem = sparse_problem(p=2)
    path = fit_path(problem, PathOptions(count=8))
    for lam, point in zip(path.lams, path.points, strict=True):
        peer = Lasso(lam / (2 * problem.n), tol=1e-12).fit(problem.X, problem.y)
        assert point[1:] == pytest.approx(peer.coef_, abs=1e-6)
        assert ((point[1:] == 0) == (peer.coef_ == 0)).all()


@pytest.mark.parametrize(("p", "q"), POWERS)
def test_the_grid_runs_from_flat_to_free_in_any_units(p, q):
    problem = sparse_problem(p=p, q=q, standardize=True)
    path = fit_path(problem, PathOptions(count=6))
    free = fit_path(problem, lams=[1e-7]).points[0, 1:]
    assert np.abs(path.points[0, 1:]).max() < 0.02 * np.abs(free).max()
    assert np.abs(path.points[-1, 1:] - free).max() < 0.02 * np.abs(free).max()
    units = np.logspace(-6, 6, 8)
    rescaled = fit_path(replace(problem, X=(problem.X + 50) * units, y=problem.y * 1e5), PathOptions(count=6))
    assert rescaled.points[:, 1:] * units / 1e5 == pytest.approx(path.points[:, 1:], abs=1e-3)


def test_validation_matches_ridge_refitted_by_hand():
    problem = sparse_problem(p=2, q=2, standardize=True)
    problem = replace(problem, X=problem.X * np.arange(1, 9))
    curve = cross_validate(problem, ValidationOptions(count=5, folds=4, seed=3))
    errors = []
    for fold in split_into_folds(problem, 4, 3, ordered=False):
        X, y, unseen = fold.training.X, fold.training.y, fold.held_out
        peers = [Ridge(lam * 3 / 4).fit(X / X.std(axis=0), y) for lam in curve.lams]
        predictions = np.array([peer.predict(problem.X[unseen] / X.std(axis=0)) for peer in peers])
        errors.append(np.mean((predictions - problem.y[unseen]) ** 2, axis=1))
    assert curve.errors == pytest.approx(np.mean(errors, axis=0))
    assert curve.se == pytest.approx(np.std(errors, axis=0, ddof=1) / 2)


@pytest.mark.parametrize("outlier_size", [10.0, 1e6])
def test_the_one_standard_error_choice_finds_the_true_predictors_despite_outliers(outlier_size):
    curve = cross_validate(sparse_problem(300, 20, 0.1, outlier_size))
    assert curve.one_se_lam > curve.best_lam
    slopes = curve.path.points[curve.one_se_index, 1:]
    assert slopes[:3].all() and np.count_nonzero(slopes) <= 6


def test_folds_are_seeded_and_hold_out_every_row_once():
    def held_out(seed):
        return np.concatenate(
            [fold.held_out for fold in split_into_folds(sparse_problem(), 7, seed, ordered=False)]
        )

    assert sorted(held_out(1)) == list(range(120))
    assert (held_out(1) == held_out(1)).all() and (held_out(1) != held_out(2)).any()


def test_ordered_folds_never_see_the_future():
    folds = list(split_into_folds(Problem.of(np.arange(12), np.arange(12)), 3, 1, ordered=True))
    assert [fold.held_out.tolist() for fold in folds] == [[3, 4, 5], [6, 7, 8], [9, 10, 11]]
    assert [(fold.training.y.max(), fold.share) for fold in folds] == [(2, 0.25), (5, 0.5), (8, 0.75)]


def test_rows_of_zero_weight_change_nothing():
    problem = sparse_problem()
    padded = Problem.of(
        np.vstack([np.full((9, 8), 1e6), problem.X]),
        np.r_[np.full(9, -1e9), problem.y],
        weights=np.r_[np.zeros(9), problem.weights],
    )
    assert cross_validate(padded).errors == pytest.approx(cross_validate(problem).errors)


def test_the_map_prefers_lad_under_outliers_and_scores_all_cells_in_one_loss():
    problem, driver = sparse_problem(outlier_share=0.2, outlier_size=50.0), Driver()
    options = MapOptions(count=8, steps=2, folds=3)
    found = map_powers(problem, options, driver)
    assert found.ps[found.best_cell[0]] == 1
    assert driver.partial is found
    corner = found.criterion_at(1, 1)
    assert (corner.p, corner.q) == (2, 2)
    errors = []
    for fold in split_into_folds(problem, 3, options.seed, ordered=False):
        peer = Ridge(corner.lam * fold.share).fit(fold.training.X, fold.training.y)
        errors.extend(peer.predict(problem.X[fold.held_out]) - problem.y[fold.held_out])
    assert found.errors[1, 1] == pytest.approx(np.abs(errors).mean())


@pytest.mark.parametrize(
    ("problem", "message"),
    [
        (Problem.of([1, 2, 3], [1, 5, 4]), "fewer folds"),
        (Problem.of(np.arange(9), np.full(9, 7)), "no λ to choose"),
        (Problem.of(np.arange(9) * 1e150, np.arange(9) ** 2 * 1e-100, Criterion(q=2)), "Standardise"),
        (Problem.of(np.empty((9, 0)), np.arange(9)), "no predictors"),
        (Problem.of(np.arange(9), np.arange(9), Criterion(rho="log")), "no penalty"),
    ],
)
def test_what_cannot_be_validated_is_refused(problem, message):
    with pytest.raises(ValueError, match=message):
        cross_validate(problem)


@pytest.mark.parametrize("q", [1, 2])
def test_mostly_zero_responses_leave_a_real_standard_error(q):
    table = np.loadtxt(DATA / "inputs" / "mostly-zero-claims.csv", delimiter=",", skiprows=1)
    curve = cross_validate(Problem.of(table[:, :2], table[:, 2], Criterion(q=q, standardize=True)))
    assert curve.se[curve.best_index] > 0.01 * curve.errors[curve.best_index]
