from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import solvers
from solvers import cost
from solvers.criterion import Criterion
from solvers.problem import Problem
from solvers.statistics.inference import InferenceOptions, goodness, infer, is_quick
from solvers.statistics.sampling import INDEPENDENT, Sampling
from tests.coverage import (
    category,
    coverage,
    draws,
    grouped,
    plain,
    series,
    survey,
    treated_groups,
    unequal_spread,
    whole_numbers,
)
from tests.oracles import DATA, REFERENCE, reference_data

FITS = [(name, each) for name, entry in REFERENCE.items() for each in entry["fits"]]
FIT_IDS = [f"{name}-{each['tau']}" for name, each in FITS]
KINDS = [("nid", {}), ("iid", {}), ("ker", {}), ("boot", {}), ("auto", {"p": 2}), ("auto", {"p": 1.5})]


def inferred(
    X, y, method="auto", weights=None, intercept=True, level=0.95, sampling=INDEPENDENT, **criterion
):
    problem = Problem.of(X, y, Criterion(**criterion), weights=weights, intercept=intercept)
    return infer(
        problem, solvers.solve(problem), InferenceOptions(method, level, replicates=40), sampling=sampling
    )


def awkward_input(name):
    frame = pd.read_csv(DATA / "inputs" / name)
    return frame.drop(columns="y").to_numpy(float), frame["y"].to_numpy(float)


@pytest.mark.parametrize("method", ["nid", "iid", "ker"])
@pytest.mark.parametrize(("name", "expected"), FITS, ids=FIT_IDS)
def test_errors_match_r(name, expected, method):
    X, y, weights = reference_data(name)
    found, theirs = inferred(X, y, method, weights, tau=expected["tau"]), expected["se"][method]
    assert found.reason is None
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
    found, point = inferred(X, y, "nid", level=0.9), solvers.fit(X, y).point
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
    usual = inferred(X, y, method, **criterion)
    shifted = (X + 1e7) * 1e12
    X = np.vstack([np.column_stack([shifted, 2 * shifted]), [[1e30, 5.0]] * 3])
    awkward = inferred(X, np.r_[y * 1e-12, 1, 2, 3], method, np.r_[np.full(235, 1e-6), 0, 0, 0], **criterion)
    assert awkward.reason is None and np.isnan(awkward.se[2])
    assert awkward.se[1] * 1e24 == pytest.approx(usual.se[1], rel=1e-4)


@pytest.mark.parametrize(
    ("data", "criterion", "words"),
    [
        (reference_data("engel")[:2], {"lam": 1.0}, "penalty"),
        (reference_data("engel")[:2], {"tau": 0.998}, "beyond"),
        (awkward_input("const-y.csv"), {}, "exact"),
        ((np.arange(30) / 7, np.arange(30) / 3 + 0.1), {"p": 2}, "exact"),
        ((np.arange(30), np.r_[np.zeros(20), np.arange(10) + 5]), {"loss": "mm"}, "over half"),
    ],
)
def test_errors_that_the_data_cannot_give_are_withheld_with_the_reason(data, criterion, words):
    found = inferred(*data, **criterion)
    assert words in found.reason
    assert found.se is found.low is found.p_values is found.covariance is None


@pytest.mark.parametrize(("method", "criterion"), KINDS[3:])
@pytest.mark.parametrize("rare_base", [False, True])
def test_a_category_of_one_row_loses_only_its_own_errors(rare_base, method, criterion):
    random = np.random.default_rng(1)
    X = np.column_stack([random.standard_normal(200), (np.arange(200) == 199) != rare_base])
    found = inferred(X, random.standard_normal(200), method, **criterion)
    assert np.isnan(found.se).tolist() == [rare_base, False, True]
    assert "a single row" in found.reason


@pytest.mark.parametrize(
    ("method", "expected"),
    [("nid", [101.56479, 0.06219294]), ("iid", [15.096721, 0.01359179]), ("ker", [12.882525, 0.01457482])],
)
def test_a_formula_gives_rs_figure_in_a_far_tail_with_a_caution(method, expected):
    found = inferred(*reference_data("engel")[:2], method, tau=0.99)
    assert found.se == pytest.approx(expected, rel=1e-4)
    assert "more rows beyond τ = 0.99" in found.cautions[0]


def test_a_formula_says_that_it_ignores_the_groups():
    X, y, _ = reference_data("engel")
    found = inferred(X, y, "nid", sampling=Sampling.of(np.arange(235) % 20))
    assert found.se.tolist() == inferred(X, y, "nid").se.tolist()
    assert "each category" in inferred(np.column_stack([X, np.arange(235) < 9]), y, "nid").cautions[0]
    assert "no account of the groups" in found.cautions[0] and "clustered" not in found.description
    assert inferred(X, y, "nid").cautions == ()


def test_a_tied_response_gets_intervals_that_may_be_one_point():
    treated = np.arange(600) % 2
    y = np.random.default_rng(0).choice([0, 1, 2], 600, p=[0.2, 0.6, 0.2]) + 2 * treated
    found = inferred(np.column_stack([treated, np.arange(600) % 3]), y)
    assert found.low == pytest.approx([1, 2, 0]) and found.high == pytest.approx([1, 2, 0])
    assert found.p_values.tolist() == [1 / 41, 1 / 41, 1] and "single points" in found.cautions[0]


@pytest.mark.parametrize("level", [0.8, 0.95])
@pytest.mark.parametrize(
    "kind", [whole_numbers, plain, partial(grouped, groups=10), partial(series, rho=0.6)]
)
def test_a_p_value_is_small_exactly_when_its_interval_leaves_out_zero(kind, level):
    sides = []
    for drawn in draws(partial(kind, n=80, k=3), 25):
        y = drawn.noise + np.round(0.4 * drawn.X[:, 0])
        found = inferred(drawn.X, y, level=level, sampling=drawn.sampling)
        sides += ((found.low > 0) | (found.high < 0)).tolist()
        assert (found.p_values < 1 - level - 1e-12).tolist() == sides[-4:]
    assert 0 < np.mean(sides) < 1


@pytest.mark.parametrize(("method", "criterion"), [*KINDS, ("auto", {"loss": "huber", "rho_scale": 80.0})])
def test_counts_give_the_errors_of_repeated_rows_and_relative_weights_have_no_unit(method, criterion):
    X, y, _ = reference_data("engel")
    counts = np.random.default_rng(0).integers(0, 12, 235)
    options, criterion = InferenceOptions(method, replicates=1500), Criterion(**criterion)

    def errors(X, y, weights=None, sampling=INDEPENDENT):
        problem = Problem.of(X, y, criterion, weights=weights)
        return infer(problem, solvers.solve(problem), options, sampling=sampling).se

    counted = errors(X, y, counts, Sampling(counts=True))
    tolerance = 0.08 if method == "boot" else 0.01
    assert counted == pytest.approx(errors(X.repeat(counts, axis=0), y.repeat(counts)), rel=tolerance)
    assert errors(X, y, counts) == pytest.approx(errors(X, y, counts / 1000), rel=1e-6)


@pytest.mark.parametrize(
    ("kind", "criterion"),
    [
        (partial(unequal_spread, n=200, k=2), {"tau": 0.9}),
        (partial(plain, n=160, k=12), {"tau": 0.1}),
        (partial(category, n=100, k=2, size=3), {}),
        (partial(survey, n=300, k=2), {}),
        (partial(treated_groups, n=200, k=2, groups=10), {}),
        (partial(treated_groups, n=200, k=2, groups=10), {"p": 2}),
        (partial(series, n=300, k=2, rho=0.8), {}),
        (partial(series, n=300, k=2, rho=0.8), {"loss": "huber"}),
    ],
)
def test_automatic_intervals_cover_and_are_not_far_too_wide(kind, criterion):
    share, width, withheld = coverage(kind, Criterion(**criterion), 150, InferenceOptions(replicates=60))
    assert share >= 0.9 and width < 2 and withheld == 0


@pytest.mark.parametrize("kind", [unequal_spread, partial(grouped, groups=30), partial(series, rho=0.8)])
def test_the_sandwich_of_long_data_covers_too(kind, monkeypatch):
    monkeypatch.setattr(cost, "QUICK_SECONDS", 0.0)
    share, width, _ = coverage(partial(kind, n=1500, k=2), Criterion(tau=0.75), 150)
    assert share >= 0.9 and width < 1.4


def test_the_sandwich_of_a_series_is_newey_and_wests():
    drawn = series(np.random.default_rng(0), n=20_000, k=1, rho=0.5)
    found, design = (
        inferred(drawn.X, drawn.y, p=2, sampling=drawn.sampling),
        drawn.problem(Criterion()).design(),
    )
    residuals = drawn.y - design @ np.linalg.lstsq(design, drawn.y)[0]
    influences = design * residuals[:, None] @ np.linalg.inv(design.T @ design)
    variances = sum(
        (1 + (lag > 0))
        * (1 - lag / found.span)
        * np.sum(influences[lag:] * influences[: 20_000 - lag], axis=0)
        for lag in range(found.span)
    )
    assert found.span > 20 and found.se == pytest.approx(np.sqrt(variances), rel=0.01)


def test_a_period_of_many_rows_has_no_error_for_its_own_effect():
    x, y = np.random.default_rng(0).standard_normal((2, 400))
    years = np.arange(400) // 10
    found = inferred(np.column_stack([x, years == 7]), y, sampling=Sampling.of(times=years, name="year"))
    assert np.isnan(found.se).tolist() == [False, False, True] and "a single “year”" in found.reason


def test_few_groups_get_a_caution_and_bad_ones_a_refusal():
    X, y, _ = reference_data("engel")
    assert "only 5 groups" in inferred(X, y, sampling=Sampling.of(np.arange(235) % 5)).cautions[0]
    with pytest.raises(solvers.Refusal, match="235 rows, but 3 groups"):
        inferred(X, y, sampling=Sampling.of(["a", "b", "a"]))
    with pytest.raises(solvers.Refusal, match="none missing"):
        Sampling.of(times=[1.0, np.nan])
    with pytest.raises(solvers.Refusal, match="whole numbers"):
        inferred(X, y, weights=np.full(235, 0.5), sampling=Sampling(counts=True))


def test_a_constant_category_gets_no_error_of_zero_unless_as_a_tied_quantile():
    others = np.arange(400) >= 20
    y = 0.1 + others * np.random.default_rng(1).standard_normal(400)
    assert np.isnan(inferred(others, y, p=2).se).tolist() == [True, False]
    assert "ties" in inferred(others, y, "nid").reason
    assert "single points" in inferred(others, y).cautions[0]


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


def test_only_a_long_bootstrap_is_not_quick():
    random = np.random.default_rng(0)
    long = Problem.of(random.random((200_000, 5)), random.random(200_000))
    assert is_quick(long, fit=solvers.solve(long)) and is_quick(long.with_criterion(p=1.5))
    assert is_quick(Problem.of(*reference_data("engel")[:2]), InferenceOptions("boot", replicates=1000))
    assert not is_quick(long, InferenceOptions("boot")) and not is_quick(long.with_criterion(rho="arctan"))
    tied = replace(long, y=np.round(2 * long.y))  # which the sandwich cannot serve
    assert not is_quick(tied, fit=solvers.solve(tied))
