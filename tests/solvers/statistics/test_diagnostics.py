import numpy as np
import pytest
from scipy import stats

import solvers
from solvers.criterion import Criterion
from solvers.problem import Problem
from solvers.statistics.diagnostics import QQ_POINTS, diagnose, leverages, normal_qq
from tests.oracles import reference_data

DISTRICT_OF_COLUMBIA = 8


def hat_diagonal(design):
    return np.diag(design @ np.linalg.pinv(design))


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("p", [1, 2])
def test_leverages_are_the_diagonal_of_the_weighted_hat_matrix(intercept, p):
    X, y, _ = reference_data("statecrime")
    weights = np.arange(51) % 4
    problem = Problem.of(X, y, Criterion(p=p), weights=weights, intercept=intercept)
    assert leverages(problem) == pytest.approx(hat_diagonal(problem.design() * weights[:, None] ** (1 / p)))


def test_leverages_ignore_units_offsets_and_redundant_columns():
    X, y, _ = reference_data("stackloss")
    awkward = np.column_stack(
        [X[:, 0] + 1.7e9, X[:, 1] * 1e-12, X[:, 2] * 1e12, X @ [1, 2, 3], np.full(21, 0.1)]
    )
    assert leverages(Problem.of(awkward, y)) == pytest.approx(hat_diagonal(Problem.of(X, y).design()), 1e-6)


def test_with_more_columns_than_rows_every_leverage_is_one():
    X = np.random.default_rng(1).standard_normal((5, 9))
    assert leverages(Problem.of(X, X[:, 0])) == pytest.approx(np.ones(5))


def test_the_district_of_columbia_stands_out():
    X, y, _ = reference_data("statecrime")
    found = diagnose(Problem.of(X, y), solvers.fit(X, y))
    assert found.largest_residuals[0] == found.largest_leverages[0] == DISTRICT_OF_COLUMBIA
    assert found.qq.rows[-1] == DISTRICT_OF_COLUMBIA
    assert found.high_leverage == pytest.approx(10 / 51)
    assert np.count_nonzero(found.residuals == 0) == 5
    assert found.fitted + found.residuals == pytest.approx(y)
    assert (np.diff(np.abs(found.residuals[found.largest_residuals])) <= 0).all()


def test_a_row_of_zero_weight_is_in_no_list():
    X, y, _ = reference_data("statecrime")
    weights = np.arange(51) != DISTRICT_OF_COLUMBIA
    found = diagnose(Problem.of(X, y, weights=weights), solvers.fit(X, y, weights=weights))
    assert DISTRICT_OF_COLUMBIA not in np.r_[found.largest_residuals, found.largest_leverages, found.qq.rows]


def test_a_long_qq_plot_is_thinned_but_keeps_its_tails():
    residuals = 5 + 2 * np.random.default_rng(1).standard_normal(50_000)
    qq = normal_qq(residuals, np.arange(50_000))
    assert len(set(qq.rows)) == QQ_POINTS
    assert qq.residuals[-100:] == pytest.approx(np.sort(residuals)[-100:])
    assert qq.positions == pytest.approx(
        stats.norm.ppf((stats.rankdata(residuals) - 0.375) / 50_000.25)[qq.rows]
    )
    assert (qq.centre, qq.spread) == pytest.approx((5, 2), abs=0.05)
