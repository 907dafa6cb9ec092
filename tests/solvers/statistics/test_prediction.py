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
