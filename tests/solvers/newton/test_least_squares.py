from fractions import Fraction

import numpy as np
import pytest
from sklearn.linear_model import Ridge

import solvers
from tests.hard_cases import hard_case


def exact_least_squares(X, y, weights=None):
    """Gauss–Jordan elimination of the normal equations, in rational arithmetic."""
    rational = np.vectorize(Fraction, otypes=[object])
    data = rational(np.column_stack([np.ones(len(y)), X, y]))
    system = (data[:, :-1].T * (1 if weights is None else rational(weights * 1.0))) @ data
    for j in range(len(system)):
        pivot = system[j] / system[j, j]
        system -= np.outer(system[:, j], pivot)
        system[j] = pivot
    return system[:, -1].astype(float)


@pytest.mark.parametrize(
    "name", ["Longley", "timestamps", "cubic in the year", "mixed units", "uneven weights", "zero weights"]
)
def test_it_has_ten_right_digits(name):
    case = hard_case(name)
    fit = solvers.fit(**case, method="least-squares", p=2)
    np.testing.assert_allclose(fit.point, exact_least_squares(**case), rtol=1e-10)
    assert fit.optimal


@pytest.mark.parametrize("name", ["zero weights", "wide"])
def test_ridge_agrees_with_scikit_learn(name):
    case = hard_case(name)
    fit = solvers.fit(**case, p=2, lam=3, q=2)
    ridge = Ridge(3).fit(case["X"], case["y"], case.get("weights"))
    assert fit.method.name == "least-squares"
    np.testing.assert_allclose(fit.point, np.r_[ridge.intercept_, ridge.coef_], atol=1e-12)


def test_redundant_columns_are_named():
    case = hard_case("redundant columns")
    k = case["X"].shape[1]
    fit = solvers.fit(**case, method="least-squares", p=2, trace=True)
    assert fit.dropped == (k - 2, k - 1)
    np.testing.assert_allclose(fit.point, np.r_[exact_least_squares(case["X"][:, :-2], case["y"]), 0, 0])
    assert fit.trace.f[-1] == fit.objective


@pytest.mark.parametrize("criterion", [{"p": 1}, {"p": 2, "tau": 0.3}, {"p": 2, "lam": 1}])
def test_other_criteria_are_refused(criterion):
    with pytest.raises(ValueError, match="Least squares needs"):
        solvers.fit([1, 2], [1, 3], "least-squares", **criterion)
