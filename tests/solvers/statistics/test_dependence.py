from functools import partial

import numpy as np

from solvers.statistics.dependence import bounded, design_effect, follow_a_trend, streak_correlation
from tests.coverage import draws, grouped, series


def test_independent_residuals_raise_almost_no_alarm():
    samples = [bounded(each) for each in np.random.default_rng(0).standard_t(2, (500, 200))]
    assert sum(design_effect(each, np.arange(200) % 20) is not None for each in samples) <= 2
    assert not any(map(streak_correlation, samples))


def test_clusters_are_found_with_kishs_design_effect():
    effects = [
        design_effect(bounded(each.noise), each.groups)
        for each in draws(partial(grouped, n=500, k=1, groups=50), 50)
    ]
    assert 4.8 < np.mean(effects) < 5.8  # 1 + (10 − 1) · 0.5


def test_streaks_are_found_but_a_run_of_outliers_is_none():
    assert all(
        streak_correlation(bounded(each.noise)) for each in draws(partial(series, n=200, k=1, rho=0.6), 50)
    )
    outliers_first = np.random.default_rng(0).standard_normal(75) + 15 * (np.arange(75) < 10)
    assert streak_correlation(bounded(outliers_first)) is None


def test_a_missing_predictor_is_told_from_groups():
    random, codes = np.random.default_rng(0), np.arange(600) % 30
    noise = random.standard_normal(600)
    assert follow_a_trend(bounded(noise + codes / 10), codes)
    assert not follow_a_trend(bounded(noise + random.standard_normal(30)[codes]), codes)
