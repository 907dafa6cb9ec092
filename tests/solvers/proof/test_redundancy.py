import numpy as np
import pytest

import solvers
from solvers.statistics.quantiles import fit_quantiles
from solvers.statistics.windows import Windows, fit_windows

RANDOM = np.random.default_rng(0)
A, B, NOISE = RANDOM.standard_normal((3, 2000))
PRICE, TAX = np.round(100 * np.exp(A), 2), np.round(1e4 * np.exp(2 * B), 2)
YEAR = RANDOM.integers(1990, 2021, 2000).astype(float)
START, LENGTH = 1.7e9 + 1e7 * RANDOM.random(2000), np.round(100 * RANDOM.random(2000), 3)
REDUNDANT = {
    "a total": [A, B, A + B],
    "a typed total": [PRICE, TAX, np.round(PRICE + TAX, 2)],
    "15 digits": [[float(f"{value:.15g}") for value in column] for column in (A, B, A + B)],
    "all levels": [A, B > 0, B <= 0],
    "other units": [PRICE, 1.8 * PRICE + 32],
    "a constant with rounding": [A, (A + 0.3) - A],
    "a duration": [START, START + LENGTH, LENGTH],
    "a duration within a day": [START / 100 + 1.7e9, START / 100 + 1.7e9 + LENGTH, LENGTH],
    "a timestamp in days": [START / 100 + 1.7e9, (START / 100 + 1.7e9) / 86400],
    "beside a quartic": [YEAR, YEAR**2, YEAR**3, YEAR**4, A, B, A + B],
}


def powers(values, degree):
    return values[:, None] ** np.arange(1, degree + 1)


@pytest.mark.parametrize("p", [1, 2])
@pytest.mark.parametrize("name", REDUNDANT)
def test_a_column_that_is_dependent_to_rounding_is_dropped_and_the_fit_optimal(name, p):
    X = np.column_stack(REDUNDANT[name])
    fit = solvers.fit(X, NOISE, p=p)
    assert (fit.optimal, fit.dropped, fit.nearly_dependent) == (True, (X.shape[1] - 1,), ())


@pytest.mark.parametrize("p", [1, 2])
@pytest.mark.parametrize("years", [(1950, 2024), (1990, 2020), (2010, 2020)])
@pytest.mark.parametrize("degree", [3, 4, 5, 6, 8])
def test_raw_powers_of_the_year_are_optimal_only_if_centred_ones_do_no_better(degree, years, p):
    year = np.random.default_rng(degree).integers(*years, 300, endpoint=True).astype(float)
    centred = (year - year.mean()) / year.std()
    y = np.sin(3 * centred) + NOISE[:300]
    raw, best = (solvers.fit(powers(each, degree), y, p=p) for each in (year, centred))
    if raw.dropped:
        assert (raw.optimal, raw.lower_bound) == (False, 0) and raw.nearly_dependent
    else:
        assert raw.optimal or degree > 4
        assert raw.objective <= best.objective * (1.001 if raw.optimal else 1.1)


def test_a_difference_just_above_rounding_counts():
    fit = solvers.fit(np.c_[A, A + 1e-13 * B], B)
    assert (fit.optimal, fit.nearly_dependent) == (False, (1,))


@pytest.mark.parametrize("p", [1, 2])
@pytest.mark.parametrize(("epoch", "tick"), [(1.7e9, 1e-6), (1.7e15, 1), (1.7e18, 1e3)])
def test_a_difference_in_the_16th_digit_of_timestamps_counts(epoch, tick, p):
    rows = np.arange(60)
    sent, delay = epoch + rows * 16_000_003 * tick, rows * 7 % 13
    fit = solvers.fit(np.c_[sent, sent + delay * tick], 2.0 * delay + rows % 3, p=p)
    assert (fit.optimal, fit.lower_bound, fit.nearly_dependent) == (False, 0, (1,))


def test_no_analysis_claims_more_than_a_single_fit():
    problem = solvers.Problem.of(powers(YEAR[:14], 6), NOISE[:14])
    assert not fit_quantiles(problem, [0.3, 0.5], None).optimal.any()
    assert not fit_windows(problem, Windows(13, step=1)).optimal.any()
    assert not solvers.fit(problem.X, problem.y, rho="arctan").optimal
