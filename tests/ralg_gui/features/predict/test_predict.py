from dataclasses import replace

import numpy as np
import pytest

from ralg_gui.features.predict.analysis import file_request, prediction_finding, prediction_grid
from ralg_gui.features.predict.input_table import VALUE_COLUMN
from ralg_gui.features.predict.inputs import read_new_rows
from ralg_gui.features.predict.model import model_request
from ralg_gui.model import terms
from ralg_gui.model.document import Document
from ralg_gui.model.run import perform
from ralg_gui.model.spec import Factor, Spec, Term, Transform
from ralg_gui.tables.editing import with_kind
from ralg_gui.tables.options import ImportOptions
from ralg_gui.tables.table import Kind
from solvers.driver import Driver
from solvers.statistics.prediction import PredictionOptions
from tests.analyst import (
    click_cell,
    columns,
    dialog,
    edited,
    predict_file,
    r_fit,
    with_table,
)
from tests.splines import ENGEL_SPLINE
from tests.user import mark


def type_input(user, page, row, text):
    click_cell(user, page.inputs, row, VALUE_COLUMN)
    user.type(page.inputs.indexWidget(page.inputs.currentIndex()), text)


def test_typed_values_are_predicted_flagged_or_refused(user):
    user.command("Engel")
    page = user.page("Predict")
    user.choose(page.level, "80 %")
    type_input(user, page, 0, "1000")
    expected = [np.dot(r_fit("engel", tau)["coef"], [1, 1000]) for tau in (0.5, 0.1, 0.9)]
    assert [cells[0] for cells in page.table.grid.columns[:3]] == pytest.approx(expected)
    type_input(user, page, 0, "9000")
    assert "Extrapolated: “income” is outside the data's 377.1 to 4958." in page.banner.text
    type_input(user, page, 0, "")
    assert page.banner.text == "Not predicted: “income” is missing."
    type_input(user, page, 0, "much")
    assert page.banner.text.startswith("Cannot compute. income: ") and not len(page.table.grid)


def test_a_typed_category_is_chosen_from_its_levels(user):
    user.command("Grunfeld")
    user.command("Run")
    page = user.page("Predict")
    (before,) = columns(page.table)["Predicted invest"]
    user.choose(page.inputs.cellWidget(2, VALUE_COLUMN), "IBM")
    shift = user.run.result.point[user.run.names.index("firm: IBM")]
    assert columns(page.table)["Predicted invest"] == pytest.approx([before + shift])


def test_a_file_without_a_needed_column_is_refused_by_name(user, tmp_path, monkeypatch):
    (tmp_path / "new.csv").write_text("wage,size\n1,2\n3,4\n")
    user.command("Engel")
    page = user.page("Predict")
    predict_file(user, page, tmp_path / "new.csv", monkeypatch)
    assert "The file lacks “income”. Its columns are wage and size." in page.banner.text
    user.choose(page.source, "Typed values")
    assert page.inputs.isVisible() and page.banner.text.startswith("foodexp = ")


def test_a_file_is_read_as_the_import_dialog_says_and_its_flags_are_listed(user, tmp_path, monkeypatch):
    (tmp_path / "new.csv").write_text("income;size\n1,250;1\n9,500;2\n2,750;3\n")
    user.command("Engel")
    page = user.page("Predict")
    predict_file(user, page, tmp_path / "new.csv", monkeypatch)
    user.click(page.reading)
    user.choose(dialog(user).form.fields["decimal"], "Comma")
    user.click(dialog(user).confirm)
    assert columns(page.table)["income"] == [1.25, 9.5, 2.75]
    user.click(page.reading)
    user.choose(dialog(user).form.fields["decimal"], "Point")
    user.click(dialog(user).confirm)
    user.click(page.flagged)
    assert (columns(page.table)["Row"], columns(page.table)["income"]) == ([3], [9500])


def predicted(regression, folder, text):
    """The run's coefficients by name, the table of predictions by column, and the finding."""
    (folder / "new.csv").write_text(text, encoding="utf-8")
    run = perform(Document(regression), Driver())
    model = model_request(run, PredictionOptions()).work(Driver())
    result = file_request(
        model, read_new_rows(folder / "new.csv", ImportOptions(), regression.dataset, Driver())
    ).work(Driver())
    grid = prediction_grid(result)
    table = dict(zip(grid.header, map(list, grid.columns), strict=True))
    return dict(zip(run.names, run.result.point, strict=True)), table, prediction_finding(result)


def test_each_doubtful_row_is_flagged_and_a_log_response_comes_back_in_its_units(tmp_path):
    regression = edited(
        "grunfeld", lambda s: terms.with_response_as(terms.with_logs(s, [Factor("value")]), Transform.LOG)
    )
    a, table, finding = predicted(
        regression,
        tmp_path,
        "firm,capital,value,invest\nIBM,100,400,50\nIBM,9000,400,\nIBM,2000,40,\nAcme,100,400,\n,100,400,\n"
        "IBM,,400,\nIBM,100,0,\nIBM,lots,400,\n",
    )
    assert table["Flag"] == [
        "",
        "Extrapolated: “capital” is outside the data's 0.8 to 2226.",
        "Extrapolated: no row of the data is near this combination of values.",
        "Not predicted: “firm” was never “Acme” in the data.",
        "Not predicted: “firm” is missing.",
        "Not predicted: “capital” is missing.",
        "Not predicted: “value” must be above 0 for its logarithm.",
        "Not predicted: “capital” is unreadable.",
    ]
    logged = a["Intercept"] + a["log(value)"] * np.log(400) + a["capital"] * 100 + a["firm: IBM"]
    assert table["Predicted log(invest)"][0] == pytest.approx(logged)
    assert table["Predicted invest"][0] == pytest.approx(np.exp(logged))
    assert np.isnan(table["Predicted invest"][3:]).all() and np.isnan(table["90 % to"][3:]).all()
    assert finding.headline == "Predicted 3 of the 8 rows of new.csv, 2 by extrapolation."


def test_a_category_of_numbers_is_read_as_a_category(tmp_path):
    regression = edited("grunfeld", lambda spec: terms.with_factors(Spec(spec.response), [Factor("year")]))
    regression = with_table(regression, with_kind, "year", Kind.CATEGORY)
    a, table, _ = predicted(regression, tmp_path, "year\n1940\n1960\n")
    assert table["Predicted invest"][0] == pytest.approx(a["Intercept"] + a["year: 1940"])
    assert table["Flag"][1] == "Not predicted: “year” was never “1960” in the data."


@pytest.mark.parametrize(
    ("text", "lags"), [("volume[t-1]\n900\n1000\n", [900, 1000]), ("volume\n900\n1000\n", [np.nan, 900])]
)
def test_a_lag_comes_from_its_own_column_or_from_the_row_before(tmp_path, text, lags):
    a, table, _ = predicted(edited("nile"), tmp_path, text)
    expected = a["Intercept"] + a["volume[t−1]"] * np.array(lags)
    assert table["Predicted volume"] == pytest.approx(expected, nan_ok=True)


def test_a_file_with_the_response_is_scored_plotted_and_keeps_its_columns(user, tmp_path, monkeypatch):
    (tmp_path / "new.csv").write_text(
        "income,household_id,Flag,foodexp,town\n500,71,a,400,Gent\n1000,72,b,600,Gent\n900,75,a,,Mons\n,79,a,3,Mons\n"
    )
    user.command("Engel")
    page = user.page("Predict")
    assert not page.truth.isVisible()
    predict_file(user, page, tmp_path / "new.csv", monkeypatch)
    by_r = np.polyval(r_fit("engel")["coef"][::-1], [500, 1000])
    errors = [400, 600] - by_r
    sentence = (
        f"absolute error {abs(errors).mean():.5g}, root mean square error {np.mean(errors**2) ** 0.5:.5g}."
    )
    assert sentence in page.banner.text and any(sentence in note for note in page.table.grid.notes)
    table = columns(page.table)
    assert list(table) == [
        *("Row", "household_id", "Predicted foodexp", "90 % from", "90 % to", "foodexp", "Error"),
        *("Flag (new)", "income", "Flag", "town"),
    ]
    assert (table["household_id"], table["town"][2]) == ([71, 72, 75, 79], "Mons")
    assert table["Error"][:2] == pytest.approx(errors)
    points = mark(page.truth, "predicted")
    assert page.truth.isVisible() and points.x.tolist() == [400, 600] and points.y == pytest.approx(by_r)
    user.choose(page.source, "Typed values")
    assert not page.truth.isVisible()


def test_errors_of_a_log_response_are_in_its_own_units(tmp_path):
    regression = edited("engel", lambda spec: terms.with_response_as(spec, Transform.LOG1P))
    a, _, finding = predicted(regression, tmp_path, "income,foodexp\n1000,100\n")
    error = np.exp(a["Intercept"] + 1000 * a["income"]) - 1 - 100
    assert f"Mean absolute error {error:.5g}, root mean square error {error:.5g}." in finding.detail


def test_a_spline_predicts_as_in_r_and_is_extrapolated_only_beyond_its_column(tmp_path):
    engel = edited("engel")
    engel = replace(engel, spec=terms.with_splines(engel.spec, [Factor("income")], engel.dataset, 4))
    incomes = [*ENGEL_SPLINE["at"], *range(400, 2800, 50)]
    _, table, _ = predicted(engel, tmp_path, "\n".join(map(str, ["income", *incomes])))
    assert table["Predicted foodexp"][:3] == pytest.approx(ENGEL_SPLINE["predicted"])
    beyond = "Extrapolated: “income” is outside the data's 377.1 to 4958."
    assert table["Flag"][:3] == [beyond, "", beyond] and not any(table["Flag"][3:])


LATER, OTHERS, AT_RANDOM = "later rows from earlier ones", "groups that were left out", "cross-validated"
LAG, FIRM = Term.of("invest", lag=1), Term.of("firm")


@pytest.mark.parametrize(
    ("time", "group", "term", "source"),
    [
        ("year", "firm", LAG, LATER),
        (None, "firm", LAG, LATER),
        (None, None, LAG, LATER),
        ("year", "firm", FIRM, LATER),
        ("year", "firm", Term.of("capital"), OTHERS),
        (None, "firm", Term.of("capital"), OTHERS),
        (None, "firm", FIRM, AT_RANDOM),
        ("year", None, Term.of("year", knots=(1935.0, 1945.0, 1954.0)), AT_RANDOM),
    ],
)
def test_rows_are_held_out_as_new_ones_will_come(time, group, term, source):
    spec = Spec(Factor("invest"), (Term.of("value"), term), time=time, group=group)
    run = perform(Document(edited("grunfeld", lambda _: spec)), Driver())
    assert source in model_request(run, PredictionOptions(0.95)).work(Driver()).predictor.description


def test_a_panel_with_one_period_left_after_its_lag_holds_out_members():
    grunfeld = edited("grunfeld", lambda spec: replace(spec, terms=(LAG,)))
    later = np.flatnonzero(grunfeld.dataset.table["year"].values > 1936)
    two_waves = replace(grunfeld, dataset=replace(grunfeld.dataset, excluded=frozenset(later.tolist())))
    model = model_request(perform(Document(two_waves), Driver()), PredictionOptions(0.5)).work(Driver())
    assert OTHERS in model.predictor.description
