from dataclasses import replace

import numpy as np
import pytest

import solvers
from ralg_gui.features.series.analysis import Horizon, forecast
from ralg_gui.model.dataset import Dataset
from ralg_gui.model.design import Regression, build_design
from ralg_gui.model.examples import generate
from ralg_gui.model.spec import Factor, Spec, Term, Transform
from ralg_gui.model.spline import basis
from ralg_gui.tables.options import Pasted
from ralg_gui.tables.reading import read_table
from solvers.driver import Driver
from solvers.samples import Recipe
from tests.user import mark

LAG, LOG = Term.of("y", lag=1), Transform.LOG


def ahead(text, terms, point, response=Transform.NONE, excluded=()):
    dataset = replace(Dataset.of(Pasted(text), read_table(Pasted(text))), excluded=frozenset(excluded))
    design = build_design(Regression(dataset, Spec(Factor("y", response), tuple(terms))))
    return forecast(design, np.array(point, float), Horizon(3), Driver())


def test_forecasts_are_fed_back_as_lags():
    made = ahead("y\n1\n2\n3\n5\n", [LAG, Term.of("y", lag=2)], [0, 1, 1])
    assert made.values.tolist() == [8, 13, 21] and made.shortfall is None


def test_log_response_is_fed_back_in_its_own_units():
    made = ahead("y\n1\n2\n4\n8\n", [Term.of("y", LOG, 1)], [np.log(2), 1], response=LOG)
    assert np.exp(made.values) == pytest.approx([16, 32, 64])


def test_a_spline_of_a_lag_keeps_its_knots_in_the_future():
    text, curve = "y\n1\n3\n7\n15\n31\n", Term.of("y", Transform.LOG1P, 1, knots=(0.5, 1.5, 3.0))
    columns = np.c_[np.ones(4), basis(curve.factors[0].knots, np.log([2, 4, 8, 16]))]
    doubling = np.linalg.lstsq(columns, np.log([4, 8, 16, 32]))[0]
    assert np.exp(ahead(text, [curve], doubling, response=Transform.LOG1P).values) == pytest.approx(
        [64, 128, 256]
    )


def test_other_predictors_carry_it_only_as_far_as_they_are_known():
    made = ahead("x,y\n1,1\n2,2\n3,3\n10,\n", [LAG, Term.of("x")], [0, 1, 1])
    assert made.values.tolist() == [13] and "x is not known" in made.shortfall


def test_excluded_last_value_is_not_used():
    made = ahead("y\n1\n2\n3\n99\n", [LAG], [1, 1], excluded={3})
    assert len(made.values) == 0 and "not known" in made.shortfall


def test_dates_run_on_even_when_the_newest_comes_first():
    made = ahead("d,y\n1970-01-07,3\n1970-01-05,2\n1970-01-03,1\n", [LAG, Term.of("d")], [0, 0, 1])
    assert made.values.tolist() == [8, 10, 12]


def test_band_widens_as_theory_says():
    design = build_design(generate(Recipe(model="series", rows=5_000, outlier_share=0)))
    made = forecast(design, np.array([1, 0.7]), Horizon(30), Driver())
    widths = (made.high - made.low)[[0, -1]]
    assert widths == pytest.approx(2 * 1.645 * np.array([1, 1 / np.sqrt(1 - 0.49)]), rel=0.12)


def test_series_example_tells_the_three_estimators_apart(user):
    user.command("Series with outliers")
    user.command("Run")
    squares, lad = user.run.least_squares.intercept, user.run.fit.intercept
    user.choose(user.sidebar.model.kind, "Generalised")
    user.command("Run")
    assert squares > lad + 1 and abs(user.run.fit.intercept - 1) < abs(lad - 1) - 0.1


def test_nile_forecast_follows_the_lags(user):
    user.command("Nile")
    page = user.page("Series")
    user.choose(page.lags, "2")
    volume = user.session.regression.dataset.table["volume"].values
    a0, a1, a2 = solvers.fit(np.column_stack([volume[1:-1], volume[:-2]]), volume[2:]).point
    assert page.table.grid.columns[1][:2] == ["1971", "1972"]
    assert page.table.grid.columns[2][0] == pytest.approx(a0 + a1 * volume[-1] + a2 * volume[-2])
    assert len(mark(page.canvas, "forecast").x) == 10
