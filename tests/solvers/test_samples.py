from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from solvers.samples import Recipe


def errors(sample):
    return sample.y - sample.truth[0] - sample.X @ sample.truth[1:]


def test_a_seed_fixes_the_sample():
    assert np.array_equal(Recipe(seed=4).draw().y, Recipe(seed=4).draw().y)
    assert not np.array_equal(Recipe(seed=4).draw().y, Recipe(seed=5).draw().y)


@pytest.mark.parametrize(
    ("noise", "law"),
    [
        ("normal", stats.norm()),
        ("laplace", stats.laplace()),
        ("student", stats.t(3)),
        ("cauchy", stats.cauchy()),
        ("uniform", stats.uniform(-1, 2)),
    ],
)
def test_the_noise_follows_its_law(noise, law):
    sample = Recipe(rows=20_000, predictors=3, noise=noise, noise_size=2.0, outlier_share=0).draw()
    assert stats.kstest(errors(sample) / 2, law.cdf).pvalue > 0.001


@pytest.mark.parametrize(("kind", "signs"), [("symmetric", {-1, 1}), ("one-sided", {1})])
def test_outliers_move_the_response_of_the_marked_rows_only(kind, signs):
    sample = Recipe(predictors=2, noise_size=0, outlier_share=0.15, outlier_kind=kind).draw()
    moved = errors(sample)[sample.outliers]
    assert len(moved) == 30
    assert set(np.sign(moved)) == signs
    assert 5 <= abs(moved).min() <= abs(moved).max() <= 15
    assert errors(sample)[~sample.outliers] == pytest.approx(0, abs=1e-12)


def test_leverage_points_move_the_first_predictor_and_keep_the_response():
    recipe = Recipe(predictors=2, outlier_kind="leverage")
    sample, clean = recipe.draw(), replace(recipe, outlier_share=0).draw()
    assert np.array_equal(sample.y, clean.y)
    assert np.array_equal(sample.X != clean.X, np.column_stack([sample.outliers, np.zeros(200, bool)]))


def test_only_the_relevant_predictors_have_coefficients():
    assert list(np.flatnonzero(Recipe(predictors=20, relevant=3).draw().truth)) == [0, 1, 2, 3]


def test_a_series_obeys_its_recursion_but_for_the_outliers():
    sample = Recipe(model="series", noise_size=0, outlier_kind="one-sided").draw()
    innovations = sample.y[1:] - 1 - 0.7 * sample.y[:-1]
    assert sample.X.shape == (200, 0)
    assert list(sample.truth) == [1, 0.7]
    assert np.array_equal(abs(innovations) > 1e-9, sample.outliers[1:])


def test_a_leverage_point_in_a_series_does_not_echo():
    recipe = Recipe(model="series", outlier_kind="leverage")
    sample = recipe.draw()
    assert np.array_equal(sample.y != replace(recipe, outlier_share=0).draw().y, sample.outliers)


def test_too_many_values_are_refused():
    with pytest.raises(ValueError, match="fewer rows or predictors"):
        Recipe(rows=5_000_000, predictors=5_000).draw()
