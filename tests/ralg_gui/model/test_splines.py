"""The figures are those of R's `splines::ns` and `quantreg::rq`."""

from dataclasses import replace

import numpy as np
import pytest

from ralg_gui.model import spline, terms
from ralg_gui.model.curves import grid_along, rows_along
from ralg_gui.model.dataset import Dataset
from ralg_gui.model.design import Regression, build_design
from ralg_gui.model.document import Document
from ralg_gui.model.examples import examples
from ralg_gui.model.replacing import with_new_data, with_new_reading
from ralg_gui.model.run import perform
from ralg_gui.model.spec import Factor, Spec, Term, Transform
from ralg_gui.tables.table import Table
from solvers.driver import Driver
from solvers.inputs import Refusal
from solvers.problem import linear_predictor
from tests.analyst import edited
from tests.splines import ENGEL_SPLINE

INCOME = Factor("income")


def splined(regression, factor, df):
    return replace(regression, spec=terms.with_splines(regression.spec, [factor], regression.dataset, df))


def fitted(regression):
    return perform(Document(regression), Driver())


def engel_with(**columns):
    engel = examples()["engel"].load()
    table = Table.of_numbers(
        {each.name: columns.get(each.name, np.copy)(each.values) for each in engel.dataset.table.columns}
    )
    return replace(engel, dataset=Dataset("engel", table))


def test_knots_coefficients_and_the_straight_ends_are_those_of_r():
    run = fitted(splined(examples()["engel"].load(), INCOME, 4))
    (factor,) = run.design.spec.predictors
    assert factor.knots == pytest.approx(
        [377.05836885, 638.875788444, 883.984916757, 1163.986672068, 4957.81302448]
    )
    assert run.result.point == pytest.approx(ENGEL_SPLINE["coef"], rel=1e-9)
    rows = rows_along(run.design, INCOME, np.array(ENGEL_SPLINE["at"]))
    assert linear_predictor(rows, run.result.point) == pytest.approx(ENGEL_SPLINE["predicted"], rel=1e-9)


def test_rows_without_a_response_count_towards_the_knots_as_in_r():
    gappy = engel_with(foodexp=lambda y: np.r_[np.full(40, np.nan), y[40:]])
    by_r = [262.876923619, 351.710617073, 1059.665646787, 1508.337262365, 1485.610115520]
    assert fitted(splined(gappy, INCOME, 4)).result.point == pytest.approx(by_r, rel=1e-9)


def test_a_tied_inner_knot_is_kept_as_in_r():
    knots = spline.place_knots(np.array([1, 2, 3, 3, 3, 3, 3, 3, 4, 5, 6, 9.0]), 4)
    assert knots == (1, 3, 3, 4.25, 9)
    by_r = [0.6153846153846, -0.123832514154, 0.280252532033, -0.156420017879]
    assert spline.basis(knots, np.array([3.0]))[0] == pytest.approx(by_r)


def test_any_ties_give_full_rank_and_knots_move_only_when_they_must():
    random, moved = np.random.default_rng(0), 0
    for _ in range(400):
        values, df = random.geometric(0.3, 25) * random.choice([-1.0, 1.0], 25), int(random.integers(1, 9))
        values = np.abs(values) if random.random() < 0.5 else values

        def has_full_rank(knots, values=values, df=df):
            columns = np.c_[np.ones(25), spline.basis(tuple(knots), values)]
            return np.linalg.matrix_rank(columns) == df + 1

        knots, usual = spline.place_knots(values, df), np.quantile(values, np.linspace(0, 1, df + 1)).round(9)
        assert (knots is None) == (len(set(values)) <= df)
        if knots is not None:
            assert has_full_rank(knots)
            assert np.allclose(knots, usual) == (spline.are_sound(usual) and has_full_rank(usual))
            moved += not np.allclose(knots, usual)
    assert moved > 50


def test_too_few_values_and_unsound_knots_are_refused():
    few = Dataset("few", Table.of_numbers({"x": [1, 2, 2, 3, np.nan]}))
    with pytest.raises(Refusal, match="needs 4 different values, but x has 3"):
        terms.spline_of(few, Factor("x"), 3)
    for knots in [(1.0,), (1.0, 3.0, 2.0, 4.0), (1.0, 1.0, 2.0), (1.0, np.inf)]:
        with pytest.raises(Refusal, match="give no spline"):
            Factor("x", knots=knots)


def test_knots_stay_through_exclusions_and_new_data_until_they_are_placed_again():
    before = splined(engel := examples()["engel"].load(), INCOME, 4)
    incomes = engel.dataset.table["income"].values
    richest = int(incomes.argmax())
    without = replace(before, dataset=replace(engel.dataset, excluded=frozenset({richest})))
    X = build_design(before).problem.X
    assert np.array_equal(build_design(without).problem.X, np.delete(X, richest, axis=0))
    assert splined(without, INCOME, 4).spec.predictors[0].knots[-1] == np.sort(incomes)[-2]
    first = engel_with(income=lambda x: x[:100], foodexp=lambda y: y[:100]).dataset
    assert np.array_equal(build_design(with_new_data(before, first)).problem.X, X[:100])


def test_knots_follow_a_column_that_is_read_another_way():
    before = splined(engel_with(), INCOME, 4)
    knots = np.array(before.spec.predictors[0].knots)
    reread = with_new_reading(before, engel_with(income=lambda x: 1000 * x).dataset)
    assert reread.spec.predictors[0].knots == pytest.approx(1000 * knots)
    other = replace(before, spec=replace(before.spec, terms=(Term.of("income", knots=(0.0, 900.0, 5000.0)),)))
    assert with_new_reading(other, engel_with(foodexp=np.log).dataset).spec == other.spec


def test_a_spline_replaces_its_line_and_powers_in_interactions_too():
    firm, capital = Factor("firm"), Factor("capital")
    lines = Spec(Factor("invest"), (Term((firm,)), Term((capital,)), Term((firm, capital))))
    run = fitted(splined(edited("grunfeld", lambda _: terms.with_powers(lines, [capital], 3)), capital, 2))
    assert run.result.objective == pytest.approx(4725.70592298)  # invest ~ firm * ns(capital, 2)
    assert {term.name: columns for term, columns in run.design.term_columns.items()} == {
        "firm": tuple(range(1, 11)),
        "spline(capital, 2)": (11, 12),
        "firm × spline(capital, 2)": tuple(range(13, 33)),
    }


def test_slopes_by_level_beside_a_spline_leave_the_base_level_to_it():
    curve = splined(edited("grunfeld", lambda spec: Spec(spec.response)), Factor("capital"), 3)
    spec = terms.with_interaction(curve.spec, [Factor("firm"), Factor("capital")])
    X = build_design(replace(curve, spec=spec)).problem.X
    assert X.shape[1] == np.linalg.matrix_rank(X - X.mean(axis=0)) == 3 + 10


def test_powers_are_those_of_a_raw_polynomial():
    run = fitted(edited("engel", lambda spec: terms.with_powers(spec, [INCOME], 3)))
    assert run.names == ["Intercept", "income", "income²", "income³"]
    by_r = [49.7197130304, 0.5972710788, 1.64093708112e-05, -1.30230191005e-08]
    assert run.result.point == pytest.approx(by_r, rel=1e-8)


def test_rows_along_a_predictor_hold_the_others_at_typical_or_chosen_values():
    x, z, g = Factor("value"), Factor("capital", Transform.LOG1P, lag=1), Factor("firm")
    grunfeld = edited("grunfeld", lambda spec: replace(spec, terms=(Term((x, z)), Term((g,)))))
    firms = grunfeld.dataset.table["firm"]
    is_ibm = firms.values == firms.levels.index("IBM")
    fifth_years = np.flatnonzero(~is_ibm & (grunfeld.dataset.table["year"].values == 1939))
    dataset = replace(grunfeld.dataset, excluded=frozenset(fifth_years.tolist()))
    design = build_design(Regression(dataset, grunfeld.spec))
    grid = grid_along(design, x, 3)
    assert grid[[0, -1]].tolist() == [design.values_of(x).min(), design.values_of(x).max()]

    def row(held=None):
        values = rows_along(design, x, grid, held)[1]
        return {name: value for name, value in zip(design.names[1:], values, strict=True) if value}

    product, median = "value × log(1 + capital[t−1])", np.median(design.values_of(z.source))
    assert row() == pytest.approx({product: grid[1] * np.log(1 + median), "firm: IBM": 1})
    chosen = row({z.source: 9.0, g: "Chrysler"})
    assert chosen == pytest.approx({product: grid[1] * np.log(10), "firm: Chrysler": 1})
