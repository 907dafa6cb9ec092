import numpy as np
import pytest

from ralg_gui.features.predict.analysis import file_request, prediction_finding, prediction_grid
from ralg_gui.features.predict.input_table import VALUE_COLUMN
from ralg_gui.features.predict.inputs import read_new_rows
from ralg_gui.features.predict.model import model_request
from ralg_gui.model import terms
from ralg_gui.model.document import Document
from ralg_gui.model.run import perform
from ralg_gui.model.spec import Factor, Spec, Transform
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
