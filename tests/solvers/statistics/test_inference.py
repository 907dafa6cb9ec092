from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import solvers
from solvers.criterion import Criterion
from solvers.problem import Problem
from solvers.statistics.inference import InferenceOptions, goodness, infer, is_quick
from tests.oracles import DATA, REFERENCE, reference_data

FITS = [(name, each) for name, entry in REFERENCE.items() for each in entry["fits"]]
FIT_IDS = [f"{name}-{each['tau']}" for name, each in FITS]
KINDS = [("nid", {}), ("iid", {}), ("ker", {}), ("boot", {}), ("auto", {"p": 2}), ("auto", {"p": 1.5})]


def inferred(X, y, method="auto", weights=None, intercept=True, level=0.95, **criterion):
    problem = Problem.of(X, y, Criterion(**criterion), weights=weights, intercept=intercept)
    return infer(problem, solvers.solve(problem), InferenceOptions(method, level, replicates=40))


def awkward_input(name):
    frame = pd.read_csv(DATA / "inputs" / name)
    return frame.drop(columns="y").to_numpy(float), frame["y"].to_numpy(float)


@pytest.mark.parametrize("method", ["nid", "iid", "ker"])
@pytest.mark.parametrize(("name", "expected"), FITS, ids=FIT_IDS)
def test_errors_match_r(name, expected, method):
    X, y, weights = reference_data(name)
    found, theirs = inferred(X, y, method, weights, tau=expected["tau"]), expected["se"][method]
    assert found.reason is None
    if method == "nid":
        assert inferred(X, y, "auto", weights, tau=expected["tau"]).se.tolist() == found.se.tolist()
    if expected["unique"] and "Solution may be nonunique" not in theirs["messages"]:
        assert found.se == pytest.approx(theirs["values"], rel=1e-4)
    else:
        assert found.se == pytest.approx(theirs["values"], rel=0.5)


@pytest.mark.parametrize(("name", "expected"), FITS, ids=FIT_IDS)
def test_pseudo_r1_matches_r(name, expected):
    X, y, weights = reference_data(name)
    problem = Problem.of(X, y, Criterion(tau=expected["tau"]), weights=weights)
    assert goodness(problem, solvers.solve(problem)) == pytest.approx(expected["pseudo_R1"])


def test_goodness_is_r_squared_for_least_squares_and_undefined_for_a_constant():
    X, y, _ = reference_data("engel")
    assert goodness(Problem.of(X, y), solvers.fit(X, y, p=2)) == pytest.approx(
        np.corrcoef(X[:, 0], y)[0, 1] ** 2
    )
    X, y = awkward_input("const-y.csv")
    for settings in ({}, {"p": 2}, {"p": 1.5}, {"rho": "arctan"}):
        assert goodness(Problem.of(X, y / 3), solvers.fit(X, y / 3, **settings)) is None


def test_intervals_and_p_values_follow_students_t():
    X, y, _ = reference_data("stackloss")
    found, point = inferred(X, y, level=0.9), solvers.fit(X, y).point
    assert np.array([found.low, found.high]) == pytest.approx(
        np.array(stats.t.interval(0.9, 17, point, found.se))
    )
    assert found.p_values == pytest.approx(2 * stats.t.sf(np.abs(point / found.se), 17))
    assert found.covariance.diagonal() == pytest.approx(found.se**2)
    assert (found.method, found.description) == ("nid", "Sandwich (nid) standard errors, 90 % intervals")


@pytest.mark.parametrize(
    ("name", "expected"),
    [  # HC3_se of statsmodels 0.15.0
        ("engel", [59.95527, 0.06638955]),
        ("engel_weighted", [21.91101, 0.02853534]),
        ("statecrime", [37.61802, 0.33238, 0.207165, 0.2533211, 0.01727646]),
        ("longley", [1799477, 91.11939, 0.05562399, 0.8221335, 0.2987893, 0.3249058, 922.8078]),
    ],
)
def test_least_squares_errors_match_statsmodels(name, expected):
    X, y, weights = reference_data(name)
    assert inferred(X, y, "nid", weights, p=2).se == pytest.approx(expected, rel=1e-5)


def test_the_bootstrap_is_seeded_and_near_rs():
    X, y, _ = reference_data("engel")
    problem, fit = Problem.of(X, y), solvers.fit(X, y)
    first, again, other = (
        infer(problem, fit, InferenceOptions("boot", 0.95, 2000, seed)) for seed in (1, 1, 2)
    )
    assert first.se.tolist() == again.se.tolist() != other.se.tolist()
    assert first.se == pytest.approx([27.1, 0.0348], rel=0.08)  # boot.rq, 1,000 pairs
    assert "2,000 refits, seed 1" in first.description


@pytest.mark.parametrize(("method", "criterion"), [*KINDS, ("auto", {"rho": "arctan"})])
def test_units_idle_rows_and_redundant_columns_change_nothing(method, criterion):
    X, y, _ = reference_data("engel")
    plain = inferred(X, y, method, **criterion)
    shifted = (X + 1e7) * 1e12
    X = np.vstack([np.column_stack([shifted, 2 * shifted]), [[1e30, 5.0]] * 3])
    awkward = inferred(X, np.r_[y * 1e-12, 1, 2, 3], method, np.r_[np.full(235, 1e-6), 0, 0, 0], **criterion)
    assert awkward.reason is None and np.isnan(awkward.se[2])
    assert awkward.se[1] * 1e24 == pytest.approx(plain.se[1], rel=1e-4)


@pytest.mark.parametrize(
    ("data", "criterion", "words"),
    [
        (reference_data("engel")[:2], {"lam": 1.0}, "penalty"),
        (reference_data("engel")[:2], {"tau": 0.99}, "beyond"),
        (awkward_input("zeros.csv"), {}, "tied"),
        (awkward_input("lattice5000.csv"), {}, "tied"),
        (awkward_input("const-y.csv"), {}, "exact"),
        ((np.arange(30) / 7, np.arange(30) / 3 + 0.1), {"p": 2}, "exact"),
        (([1, 2, 3], [1, 5, 4]), {}, "at least 5 rows"),
    ],
)
def test_errors_that_would_mislead_are_withheld_with_the_reason(data, criterion, words):
    found = inferred(*data, **criterion)
    assert words in found.reason
    assert found.se is found.low is found.p_values is found.covariance is None


@pytest.mark.parametrize(("method", "criterion"), [kind for kind in KINDS if kind[0] != "iid"])
@pytest.mark.parametrize("rare_base", [False, True])
@pytest.mark.parametrize("size", [1, 3])
def test_a_rare_category_loses_only_its_own_errors(size, rare_base, method, criterion):
    random = np.random.default_rng(1)
    X = np.column_stack([random.standard_normal(200), (np.arange(200) >= 200 - size) != rare_base])
    found = inferred(X, random.standard_normal(200), method, **criterion)
    assert np.isnan(found.se).tolist() == [rare_base, False, True]
    assert "category" in found.reason


@pytest.mark.parametrize(
    ("method", "criterion"),
    [("nid", {"tau": 0.25}), ("boot", {"tau": 0.75}), ("auto", {"p": 2})],
)
def test_intervals_cover_the_truth_under_unequal_spread(method, criterion):
    random, hits = np.random.default_rng(5), 0
    slope = 2 + stats.norm.ppf(criterion.get("tau", 0.5))
    for _ in range(200):
        x = random.uniform(0, 4, 200)
        found = inferred(x, 2 * x + (1 + x) * random.standard_normal(200), method, **criterion)
        hits += found.low[1] <= slope <= found.high[1]
    assert 0.9 <= hits / 200 <= 0.995


@pytest.mark.parametrize(("method", "criterion"), [("boot", {}), ("auto", {"p": 2})])
def test_a_constant_category_gets_no_error_of_zero(method, criterion):
    others = np.arange(400) >= 20
    y = 0.1 + others * np.random.default_rng(1).standard_normal(400)
    assert np.isnan(inferred(others, y, method, **criterion).se).tolist() == [True, False]
    assert "ties" in inferred(others, y, "nid").reason


@pytest.mark.parametrize("intercept", [True, False])
def test_automatic_intervals_cover_where_plain_nid_fails(intercept):
    """With 20 categories of 10 rows nid covers about 80 %, and without an intercept about 20 %."""
    random, hits = np.random.default_rng(6), 0
    categories = np.eye(20).repeat(10, axis=0)[:, 1 : 20 if intercept else 1]
    for _ in range(100):
        X, y = np.column_stack([categories, random.standard_normal(200)]), random.standard_normal(200)
        found = inferred(X, y, intercept=intercept)
        hits += found.low[-1] <= 0 <= found.high[-1]
    assert hits >= 88
    assert ("capped" if intercept else "(ker)") in found.description


def test_only_a_long_bootstrap_is_not_quick():
    long = Problem.of(np.zeros((200_000, 5)), np.zeros(200_000))
    assert is_quick(long) and is_quick(replace(long, criterion=Criterion(p=1.5, lam=1.0)))
    assert is_quick(Problem.of(*reference_data("engel")[:2]), InferenceOptions("boot", replicates=1000))
    assert not is_quick(long, InferenceOptions("boot"))
    assert not is_quick(replace(long, criterion=Criterion(p=1.5)))
