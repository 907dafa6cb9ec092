import numpy as np
import pytest
from scipy.special import ndtri

from solvers.inputs import Refusal
from solvers.problem import Problem
from solvers.statistics.centiles import centiles_at
from solvers.statistics.quantiles import fit_quantiles

TAUS = np.linspace(0.05, 0.95, 19)


@pytest.fixture(scope="module")
def fitted():
    random = np.random.default_rng(2)
    X = random.normal(size=(40, 2))
    problem = Problem.of(X, X @ [1, 2] + random.normal(size=40))
    return problem, fit_quantiles(problem, TAUS, None)


def test_sorted_quantiles_never_cross_and_are_nearer_the_truth(fitted):
    problem, fits = fitted
    X = np.random.default_rng(3).normal(size=(300, 2)) * np.linspace(0, 3, 300)[:, None]
    raw, truth = fits.points[:, :1] + fits.points[:, 1:] @ X.T, X @ [1, 2] + ndtri(TAUS)[:, None]
    values, rearranged = centiles_at(problem, fits, X)
    assert (np.diff(values, axis=0) >= 0).all()
    assert rearranged.tolist() == (np.diff(raw, axis=0) < -1e-9).any(axis=0).tolist()
    assert 0 < rearranged.sum() < 300 and values[:, ~rearranged] == pytest.approx(raw[:, ~rearranged])
    after, before = (((each - truth) ** 2).sum(axis=0) for each in (values, raw))
    assert (after < before)[rearranged].all()


def test_fits_that_meet_at_a_row_of_the_data_do_not_count_as_crossing(fitted):
    problem, fits = fitted
    gaps = np.diff(fits.points @ problem.design().T, axis=0)
    only_meet = (np.abs(gaps) < 1e-9).any(axis=0) & (gaps > -1e-9).all(axis=0)
    assert only_meet.any() and not centiles_at(problem, fits, problem.X).rearranged[only_meet].any()


def test_a_missing_value_gives_nan_and_another_width_is_refused(fitted):
    values, rearranged = centiles_at(*fitted, [np.nan, 1.0])
    assert np.isnan(values).all() and not rearranged.any()
    with pytest.raises(Refusal, match="2 columns"):
        centiles_at(*fitted, np.ones((4, 3)))
