import json
import math

import numpy as np
import pytest

from solvers import RAlgorithm, Subgradient, minimize
from solvers.driver import Driver
from solvers.functions import TITLES, ConvexFunction
from solvers.method import Stop
from tests.convex_functions import CONVEX, in_units
from tests.oracles import DATA

OCTAVE = json.loads((DATA / "reference" / "test-functions.json").read_text())
NAMES = {"maxquad": "maxquad", "shor": "shor", "sabs": "ravine", "squad": "smooth-ravine"}


def absolute(x):
    return np.abs(x).sum(), np.sign(x)


@pytest.mark.parametrize("key", NAMES)
def test_runs_as_in_octave(key):
    run, function = OCTAVE[key], ConvexFunction(NAMES[key])
    method = RAlgorithm.published(
        **{name: run[name] for name in ("alpha", "h0", "q1", "epsg", "epsx", "maxitn")}
    )
    found = minimize(function, function.start, method, trace=True)
    trace = found.trace
    rows = np.column_stack([trace.iteration, trace.f, trace.record, trace.evaluations, trace["h"]])
    np.testing.assert_allclose(rows[: len(run["trace"])], run["trace"], rtol=1e-8)
    assert (found.iterations, found.evaluations, found.stop.exit_code) == (run["itn"], run["nfg"], run["ist"])
    np.testing.assert_allclose(found.x, run["xr"], atol=1e-8)


@pytest.mark.parametrize("step_rule", ["adaptive", "exact"])
@pytest.mark.parametrize("name", TITLES)
def test_reaches_the_known_minimum(name, step_rule):
    function = ConvexFunction(name)
    found = minimize(function, function.start, RAlgorithm(epsx=1e-10, step_rule=step_rule, maxitn=600))
    assert found.objective == pytest.approx(function.minimum, abs=1e-8 if "ravine" in name else 1e-11)
    assert found.objective == function(found.x)[0]
    assert not found.optimal


@pytest.mark.parametrize(("unit", "f_unit"), [(1, 1), (1e-8, 1), (1e12, 1e-20), (1, 1e200)])
@pytest.mark.parametrize("name", CONVEX)
def test_the_defaults_stop_at_convergence_in_any_units(name, unit, f_unit):
    function, start, minimum = CONVEX[name]
    found = minimize(in_units(function, unit, f_unit), start * unit)
    assert abs(found.objective / f_unit - minimum) <= 1e-9 * (function(start)[0] - minimum)
    assert found.stop.exit_code in (2, 3)
    assert found.iterations < (700 if "Hilbert" in name else 3000)


def test_variables_in_different_units_all_converge():
    units = np.array([1e-8, 1, 1e6])
    found = minimize(in_units(lambda x: absolute(x - 1), units), np.zeros(3))
    np.testing.assert_allclose(found.x, units, rtol=1e-9)


def test_a_steep_kink_far_from_the_origin_ends_as_converged():
    def penalised(x):
        return np.sum(x - 1e4) + 1e6 * np.maximum(1e4 - x, 0).sum(), 1 - 1e6 * (x < 1e4)

    found = minimize(penalised, [10001.3, 10000.7])
    assert found.stop is Stop.SMALL_STEP and found.objective < 1e-9


@pytest.mark.parametrize("start", [-1.7, 0.4, 1.3, 2.9])
def test_a_first_step_below_the_rounding_of_x_is_lengthened(start):
    def barrier(x):
        return np.sum(x / 10 - np.log1p(x / 10)), 0.1 - 1 / (10 + x)

    found = minimize(in_units(barrier, 1e20), [start * 1e20])
    assert found.objective < 1e-9 * barrier(np.array([start]))[0]


def test_a_steep_variable_does_not_hide_the_slope_of_a_gentle_one():
    def logistic(x):
        return np.logaddexp(0, -x).sum(), -1 / (1 + np.exp(x))

    assert minimize(in_units(logistic, np.array([1e-8, 1e8])), np.zeros(2)).objective < 1e-9


def test_a_huge_starting_gap_does_not_end_the_run_early():
    function = ConvexFunction("ravine", dimension=30, steepness=10)
    assert minimize(function, function.start).objective < 0.01


def test_a_start_at_the_minimum_stays_there():
    found = minimize(lambda x: (np.abs(x).sum(), np.where(x < 0, -1.0, 1.0)), np.zeros(5))
    assert (found.objective, found.stop) == (0, Stop.SMALL_STEP)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("fun", "x0"),
    [
        (lambda x: (np.sum(np.exp(x) - x), np.exp(x) - 1), [-1e6, 5]),
        (lambda x: (math.exp(x[0]) - x[0], [math.exp(x[0]) - 1]), [-1e5]),
        (lambda x: (np.sum(x - np.log(x)), 1 - 1 / x), [50, 0.01, 3]),
    ],
)
def test_it_backs_off_from_where_f_is_not_finite(fun, x0):
    found = minimize(fun, x0, trace=True)
    assert found.objective == pytest.approx(len(x0), abs=1e-6) and np.isfinite(found.trace.f).all()


def test_the_exact_search_ends_where_the_gradient_is_square_to_the_line():
    function = ConvexFunction("smooth-ravine", dimension=3)
    trace = minimize(function, function.start, RAlgorithm(step_rule="exact", maxitn=4), trace=True).trace
    d, g = trace["direction"][1:], trace["subgradient"][1:]
    cosines = (d * g).sum(axis=1) / np.linalg.norm(d, axis=1) / np.linalg.norm(g, axis=1)
    assert ((cosines > -1e-5) & (cosines <= 0)).all()


def test_subgradient_descent_takes_shrinking_steps_and_falls_behind():
    function = ConvexFunction("ravine")
    plain = minimize(function, function.start, Subgradient(h0=2, maxitn=300), trace=True)
    moves = np.linalg.norm(np.diff(plain.trace.point, axis=0), axis=1)
    np.testing.assert_allclose(moves, 2 / np.sqrt(np.arange(1, 301)))
    assert np.isnan(plain.trace["dilation"]).all()
    assert plain.objective > 1e4 * minimize(function, function.start).objective


@pytest.mark.parametrize(
    ("fun", "method", "stop", "iterations"),
    [
        (lambda x: (1.0, 0 * x), RAlgorithm(epsg=0), Stop.SMALL_GRADIENT, 0),
        (absolute, RAlgorithm(maxitn=3), Stop.ITERATION_LIMIT, 3),
        (lambda x: (x[0], [1, 0]), RAlgorithm(), Stop.LONG_DESCENT, 1),
    ],
)
def test_exit_codes(fun, method, stop, iterations):
    found = minimize(fun, [0.3, 2.1], method, trace=True)
    assert (found.stop, found.iterations, len(found.trace)) == (stop, iterations, iterations + 1)


def test_breakdown_keeps_the_record_and_a_finite_trace():
    function = ConvexFunction("shor")
    found = minimize(function, function.start, RAlgorithm(alpha=20, epsx=0, epsg=0), trace=True)
    assert found.stop is Stop.BREAKDOWN
    assert found.objective == pytest.approx(function.minimum, abs=1e-9)
    assert np.isfinite(found.trace.point).all()
    assert np.isfinite(found.trace["B"]).all()


def test_a_run_stopped_at_once_gives_its_start():
    driver = Driver()
    driver.stop()
    found = minimize(absolute, [1, -2], driver=driver)
    assert (found.stop, found.objective, found.x.tolist()) == (Stop.USER, 3, [1, -2])


def test_a_function_may_change_its_argument():
    def spoiling(x):
        x -= 5
        return absolute(x)

    np.testing.assert_allclose(minimize(spoiling, [0.1, 0.2]).x, 5, atol=1e-5)


@pytest.mark.parametrize(
    ("fun", "x0", "method", "message"),
    [
        (lambda x: (np.nan, x), [1], "r-algorithm", "must be finite"),
        (lambda x: (1, [np.inf]), [1], "subgradient", "must be finite"),
        (lambda x: (x[0] if x[0] >= 1 else np.inf, [1]), [3], "r-algorithm", "use a penalty"),
        (lambda x: (1, [1, 2]), [1], "r-algorithm", "of shape"),
        (lambda x: 1.0, [1], "r-algorithm", "as a pair"),
        (lambda x: (x, x), [1, 2], "r-algorithm", "a number"),
        (absolute, [np.nan], "r-algorithm", "x0 is"),
        (absolute, [[1]], "r-algorithm", "a vector"),
        (absolute, ["one"], "r-algorithm", "numbers only"),
        (absolute, [1], "nodal", "Only the methods"),
        (absolute, np.ones(200_000), "r-algorithm", "up to 10,000"),
    ],
)
def test_refusals(fun, x0, method, message):
    with pytest.raises(ValueError, match=message):
        minimize(fun, x0, method)
