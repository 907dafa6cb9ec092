import numpy as np
import pytest

import solvers
from solvers.problem import Problem
from solvers.statistics.prediction import PredictionOptions, Predictor, predict
from tests.oracles import REFERENCE, reference_data


def predictor(X, y, level=0.9, **settings):
    fit = solvers.fit(X, y, **settings)
    problem = Problem.of(X, y, fit.criterion, intercept=fit.has_intercept)
    return Predictor.of(problem, fit, PredictionOptions(level))


def test_engels_band_is_rs_fits_of_the_outer_quantiles():
    X, y, _ = reference_data("engel")
    found = predict(Problem.of(X, y), solvers.fit(X, y), [500, 2000], PredictionOptions(0.8))
    low, _, middle, _, high = (
        np.polyval(each["coef"][::-1], [500, 2000]) for each in REFERENCE["engel"]["fits"]
    )
    assert np.array([found.low, found.values, found.high]) == pytest.approx(np.array([low, middle, high]))
    assert found.description.startswith("80 % band")


def test_the_band_never_crosses():
    X, y, _ = reference_data("engel")
    found = predictor(X, y, 0.8).predict(np.linspace(-5000, 5000, 101))
    assert (found.low <= found.values).all() and (found.values <= found.high).all()


@pytest.mark.parametrize(
    ("n", "columns", "settings"),
    [(400, 2, {}), (60, 10, {}), (60, 10, {"p": 2, "intercept": False}), (60, 80, {"lam": 4.0})],
)
def test_the_band_holds_its_share_of_new_rows(n, columns, settings):
    random, shares = np.random.default_rng(2), []
    for _ in range(25):
        X = random.standard_normal((n + 500, columns))
        y = 3 * X[:, 0] + random.exponential(size=n + 500)
        found = predictor(X[:n], y[:n], **settings).predict(X[n:])
        shares.append(np.mean((found.low <= y[n:]) & (y[n:] <= found.high)))
    assert 0.87 < np.mean(shares) < 0.95


def test_too_few_rows_give_values_and_the_reason_for_no_band():
    found = predictor(np.arange(10), np.arange(10) * 2).predict([4.5])
    assert found.values == pytest.approx([9])
    assert found.low is None and "needs 19 rows" in found.description


def test_plain_and_hidden_extrapolation_are_told_apart():
    random = np.random.default_rng(3)
    X = random.uniform(0, 10, (100, 1)) + random.uniform(0, 0.5, (100, 2))
    model = predictor(X, random.standard_normal(100))
    found = model.predict([[5, 5], [2, 8], [5, 20]])
    assert found.outside.tolist() == [[False, False], [False, False], [False, True]]
    assert found.hidden.tolist() == [False, True, False]
    assert found.extrapolated.tolist() == [False, True, True]
    assert not model.predict(X).extrapolated.any()


def test_breaking_a_relation_that_holds_in_every_row_is_hidden_extrapolation():
    random = np.random.default_rng(3)
    X = random.uniform(0, 1, (100, 2)) @ [[1, 0, 1], [0, 1, 1]]
    model = predictor(X, random.standard_normal(100))
    assert model.predict([[0.5, 0.5, 1.0], [0.5, 0.5, 1.1]]).hidden.tolist() == [False, True]
    assert not model.predict(X).hidden.any()


def test_a_missing_value_spoils_only_its_own_row_and_a_wrong_shape_is_refused():
    X, y, _ = reference_data("stackloss")
    model = predictor(X, y)
    assert np.isnan(model.predict([X[0], [np.nan, 20, 80]]).values).tolist() == [False, True]
    with pytest.raises(ValueError, match="3 columns"):
        model.predict([1, 2])


def test_a_band_from_periods_predicts_each_from_those_before_whatever_the_order_of_the_rows():
    random = np.random.default_rng(4)
    periods, y = random.permutation(np.repeat(np.arange(11.0), 5)), random.standard_normal(55)
    y += periods
    problem = Problem.of(np.empty((55, 0)), y).with_criterion(p=2.0)
    found = predict(problem, solvers.solve(problem), np.empty((1, 0)), periods=periods)
    errors = np.sort(np.concatenate([y[periods == t] - y[periods < t].mean() for t in range(1, 11)]))
    assert found.high == pytest.approx(y.mean() + errors[-2])  # of 50 errors, ⌊51 × 0.05⌋ lie at each end
    assert "later rows from earlier ones" in found.description


def test_a_series_too_short_to_predict_enough_rows_has_no_band():
    x = np.arange(19.0)
    found = predict(Problem.of(x, np.sin(x)), solvers.fit(x, np.sin(x)), [3], periods=x)
    assert found.low is None and "19 rows after the earliest" in found.description


@pytest.mark.parametrize("size", [10, 60], ids=["one width", "fitted edges"])
def test_holding_out_whole_groups_makes_the_band_hold_new_groups(size):
    random, shares = np.random.default_rng(5), []

    def draw(count, size):
        groups = np.repeat(np.arange(count), size)
        X = np.c_[random.standard_normal((count, 2))[groups], random.standard_normal(len(groups))]
        return (
            groups,
            X,
            X.sum(axis=1) + random.standard_normal(count)[groups] + random.standard_normal(len(X)),
        )

    for _ in range(60):
        (groups, X, y), (_, new, truth) = draw(10, size), draw(300, 1)
        bands = (predict(Problem.of(X, y), solvers.fit(X, y), new, groups=each) for each in (None, groups))
        shares.append([np.mean((band.low <= truth) & (truth <= band.high)) for band in bands])
    by_rows, by_groups = np.mean(shares, axis=0)
    assert by_rows < 0.85 < by_groups < 0.93
