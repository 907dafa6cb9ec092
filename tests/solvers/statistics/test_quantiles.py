from functools import partial

import numpy as np
import pytest

import solvers
from ralg_gui.model.spline import basis, place_knots
from solvers import cost
from solvers.criterion import Criterion
from solvers.problem import Problem
from solvers.statistics.equal_slopes import compare_quantiles
from solvers.statistics.inference import InferenceOptions, infer
from solvers.statistics.quantiles import fit_quantiles
from tests.coverage import draws, grouped, plain, series
from tests.oracles import REFERENCE, highs_minimum, reference_data

FIVE = [0.1, 0.25, 0.5, 0.75, 0.9]


def reference_problem(name, columns=slice(None)):
    X, y, weights = reference_data(name)
    return Problem.of(X[:, columns], y, weights=weights)


def test_engel_matches_r_whatever_the_order_of_the_quantiles():
    fits = fit_quantiles(
        reference_problem("engel"), [0.9, 0.1, 0.5, 0.25, 0.75, 0.5], InferenceOptions("nid")
    )
    expected = REFERENCE["engel"]["fits"]
    assert fits.taus.tolist() == FIVE
    assert fits.optimal.all()
    assert fits.points == pytest.approx(np.array([each["coef"] for each in expected]), rel=1e-9)
    assert fits.objectives == pytest.approx([2 * each["check_loss"] for each in expected], rel=1e-9)
    assert fits.se == pytest.approx(np.array([each["se"]["nid"]["values"] for each in expected]), rel=1e-4)
    assert (fits.low < fits.points).all() and (fits.points < fits.high).all()
    assert fits.goodness == pytest.approx([each["pseudo_R1"] for each in expected])
    assert fits.least_squares == pytest.approx([147.4753885, 0.4851784237])
    assert fits.least_squares_inference.method == "hc3"


@pytest.mark.parametrize(
    ("name", "taus", "method", "statistic", "degrees", "p_value"),
    [  # anova.rq of quantreg 5.94
        ("engel", FIVE, "nid", 11.4657498588, (4, 1171), 3.92690369111e-09),
        ("engel", FIVE, "ker", 10.7770098961, (4, 1171), 1.39837696977e-08),
        ("engel_weighted", FIVE[1:4], "nid", 24.1790743126, (2, 703), 6.99158508866e-11),
    ],
)
def test_equal_slopes_matches_r(name, taus, method, statistic, degrees, p_value):
    test = fit_quantiles(reference_problem(name), taus, InferenceOptions(method, replicates=20)).slope_test
    assert (test.statistic, test.p_value) == pytest.approx((statistic, p_value), rel=1e-3)
    assert (test.degrees, test.method) == (degrees, method)


def test_equal_slopes_are_seldom_rejected_when_there_are_many():
    """On these samples the test with nid errors rejects most of the time."""
    random = np.random.default_rng(1)
    problems = [
        Problem.of(random.standard_normal((1000, 20)), random.standard_normal(1000)) for _ in range(12)
    ]
    assert sum(fit_quantiles(each, FIVE).slope_test.p_value < 0.05 for each in problems) <= 2


@pytest.mark.parametrize("degree", [2, 3, 4])
def test_equal_slopes_is_the_same_for_raw_and_centred_powers(degree):
    random = np.random.default_rng(degree)
    year, y = random.uniform(1990, 2020, 300), random.standard_normal(300)
    raw, centred = (
        fit_quantiles(Problem.of(each[:, None] ** np.arange(1, degree + 1), y), FIVE).slope_test
        for each in (year, year - 2005)
    )
    assert raw.statistic == pytest.approx(centred.statistic, rel=1e-2)


def test_each_slope_alone_matches_r():
    test = fit_quantiles(
        reference_problem("grunfeld", slice(2)), FIVE[1:4], InferenceOptions("nid")
    ).slope_test
    assert test.statistic == pytest.approx(15.0749164572, rel=1e-4)
    assert test.p_values == pytest.approx([np.nan, 1.02852439321e-06, 2.18114390583e-03], 1e-3, nan_ok=True)


@pytest.mark.parametrize("quick_seconds", [1.0, 0.0], ids=["bootstrap", "sandwich"])
@pytest.mark.parametrize("kind", [plain, partial(grouped, groups=40), partial(series, rho=0.7)])
def test_two_quantiles_are_compared_by_their_joint_spread(kind, quick_seconds, monkeypatch):
    monkeypatch.setattr(cost, "QUICK_SECONDS", quick_seconds)
    differences, widths = [], []
    for drawn in draws(partial(kind, n=800, k=1), 60):
        options = InferenceOptions(replicates=50)
        fits = fit_quantiles(drawn.problem(Criterion()), [0.4, 0.6], options, sampling=drawn.sampling)
        compared = compare_quantiles(fits, 0, 1)
        assert compared.p_values[1] == pytest.approx(compared.joint.p_value)
        differences.append(compared.difference[1])
        widths.append(compared.high[1] - compared.low[1])
    # Taken as independent, quantiles so near would get intervals at least 1.7 times too wide.
    assert 0.8 < np.mean(widths) / (4 * np.std(differences)) < 1.5


def test_the_automatic_test_finds_that_engels_slopes_differ():
    fits = fit_quantiles(reference_problem("engel"), FIVE)
    assert fits.slope_test.method == "boot" and fits.slope_test.p_value < 0.01
    alone = reference_problem("engel").with_criterion(tau=0.9)
    assert fits.se[-1] == pytest.approx(infer(alone, solvers.solve(alone)).se)


def test_a_spline_on_short_data_has_a_test_between_its_tails():
    random = np.random.default_rng(0)
    x = random.uniform(0, 1, 133)
    y = (0.05 + np.sin(np.pi * x) ** 4) * random.standard_normal(133)
    test = fit_quantiles(Problem.of(basis(place_knots(x, 8), x), y), [0.1, 0.9]).slope_test
    assert test.degrees[0] == 8 and test.p_value < 0.05


def test_a_quantile_without_errors_keeps_its_fit_and_stays_out_of_the_test():
    fits = fit_quantiles(reference_problem("engel"), [0.002, 0.25, 0.75])
    assert "beyond" in fits.inferences[0].reason
    assert np.isnan(fits.se[0]).all() and np.isfinite(fits.points).all()
    assert fits.slope_test.taus == (0.25, 0.75)
    assert "two quantiles" in fit_quantiles(reference_problem("engel"), [0.5]).slope_test.reason


def test_of_too_many_quantiles_an_even_spread_is_tested():
    test = fit_quantiles(
        reference_problem("engel"), np.arange(10, 91) / 100, InferenceOptions("ker")
    ).slope_test
    assert (test.taus[0], test.taus[-1], test.degrees[0]) == (0.1, 0.9, 235 // 5)


def test_of_several_minima_the_single_fits_one_is_given():
    problem = reference_problem("grunfeld")
    assert fit_quantiles(problem, FIVE, None).points[2].tolist() == solvers.solve(problem).point.tolist()


def test_without_options_there_is_no_inference():
    fits = fit_quantiles(reference_problem("engel"), FIVE, None)
    assert fits.inferences == () and fits.slope_test is None and fits.least_squares is None


def test_crossings_are_counted_row_by_row():
    problem = reference_problem("engel")
    fits = fit_quantiles(problem, np.arange(1, 20) / 20, None)
    gaps = np.diff(problem.design() @ fits.points.T, axis=1)
    crossed = np.flatnonzero((gaps < -1e-7).any(axis=0))
    assert len(crossed) > 0
    assert fits.crossings == tuple(
        (fits.taus[k], fits.taus[k + 1], (gaps[:, k] < -1e-7).sum(), gaps[:, k].argmin()) for k in crossed
    )


@pytest.mark.parametrize("kind", ["plain", "ties", "weights", "redundant", "lasso", "no intercept", "sorted"])
def test_every_quantile_is_the_minimum(kind):
    random = np.random.default_rng(4)
    X = random.standard_normal((900, 3))
    y = X.sum(axis=1) + np.exp(X[:, 0]) * random.standard_t(2, 900)
    if kind == "ties":
        X, y = X.round(), y.round()
    if kind == "redundant":
        X[:, 2] = X[:, 0] - X[:, 1]
    if kind == "sorted":
        X, y = X[y.argsort()], np.sort(y)
    weights = random.integers(0, 4, 900) if kind == "weights" else None
    lam, intercept = 30.0 * (kind == "lasso"), kind != "no intercept"
    problem = Problem.of(X, y, Criterion(lam=lam), weights=weights, intercept=intercept)
    fits = fit_quantiles(problem, [0.01, 0.3, 0.31, 0.5, 0.97], None)
    assert fits.optimal.all()
    assert fits.dropped == ((2,) if kind == "redundant" else ())
    assert fits.objectives == pytest.approx(
        [highs_minimum(X, y, tau, lam, weights, intercept) for tau in fits.taus], rel=1e-8
    )


@pytest.mark.parametrize("taus", [[], [0.5, 1], [0], [np.nan]])
def test_bad_quantiles_are_refused(taus):
    with pytest.raises(ValueError, match=r"quantiles|tau"):
        fit_quantiles(reference_problem("engel"), taus)
