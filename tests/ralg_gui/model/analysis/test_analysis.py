from dataclasses import replace

import numpy as np
import pytest

from ralg_gui.features.compare.analysis import comparison_request, estimate
from ralg_gui.features.diagnostics.analysis import histogram
from ralg_gui.features.predict.analysis import file_request, prediction_finding, prediction_grid
from ralg_gui.features.predict.inputs import read_new_rows
from ralg_gui.features.predict.rows import model_request
from ralg_gui.features.quantiles.analysis import parse_taus, quantiles_request
from ralg_gui.features.quantiles.fan import fan_along
from ralg_gui.model.dataset import Dataset
from ralg_gui.model.design import Regression, build_design
from ralg_gui.model.document import Document
from ralg_gui.model.examples import examples
from ralg_gui.model.run import perform
from ralg_gui.model.spec import Factor, Spec, Term, Transform
from ralg_gui.tables.editing import with_cell, with_kind
from ralg_gui.tables.options import ImportOptions
from ralg_gui.tables.table import Kind, Table
from solvers.driver import Driver
from solvers.statistics.inference import DEFAULTS
from solvers.statistics.prediction import PredictionOptions


def edited(example, edit=lambda spec: spec):
    regression = examples()[example].load()
    return replace(regression, spec=edit(regression.spec))


def with_table(regression, edit, *arguments):
    table = edit(regression.dataset.table, *arguments)
    return replace(regression, dataset=replace(regression.dataset, table=table))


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


@pytest.mark.parametrize(
    "text",
    [
        "0.1 0.2 0.3",
        "0.3,0.1,0.2,0.1",
        "0,1; 0,2; 0,3",
        "0,1, 0,2, 0,3",
        "0.10,0.20,0.30",
        ".1 to .35 by .1",
        "0,1 TO 0,3 by 0,1",
    ],
)
def test_quantiles_are_read_as_people_write_them(text):
    assert parse_taus(text) == (0.1, 0.2, 0.3)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "0",
        "1",
        "50",
        "nan",
        "-0.5",
        "0.9 to 0.1 by 0.1",
        "0.1 to 0.9 by 0.0",
        "0.1 to 0.9 by 0.000000000001",
    ],
)
def test_other_text_is_refused(text):
    with pytest.raises(ValueError, match="such as"):
        parse_taus(text)


def test_an_interaction_is_the_same_in_either_order():
    a, b = Factor("a"), Factor("b")
    once = terms.with_interaction(Spec(Factor("y")), [a, b])
    assert terms.with_interaction(once, [b, a]) == once


def test_a_histogram_counts_every_row_in_a_bar_or_as_far_outside():
    bars = histogram(np.r_[np.linspace(-1, 1, 200), 1e9])
    assert (bars.counts.sum(), bars.beyond, bars.edges[-1]) == (200, 1, 1)
    assert histogram(np.zeros(7)).counts.sum() == 7


def test_the_fan_bends_with_a_square_and_holds_other_terms_at_their_means():
    design = build_design(edited("stackloss", lambda spec: terms.with_squares(spec, [Factor("AIRFLOW")])))
    found = quantiles_request(design, (0.5,), DEFAULTS).work(Driver())
    fan, (a, X) = fan_along(found, 1), (found.fits.points[0], design.problem.X)

    def line(x):
        return a[0] + a[1] * x + a[4] * x**2 + X[:, 1:3].mean(axis=0) @ a[2:4]

    assert len(fan.curve_x) > 2 and fan.curves[0] == pytest.approx(line(fan.curve_x))
    assert fan.y - line(fan.x) == pytest.approx(design.problem.residuals(a), abs=1e-9)


def test_runs_on_edited_cells_are_not_called_comparable():
    regression = edited("engel")
    subjects = regression, with_table(regression, with_cell, 3, "income", "900")
    runs = [perform(Document(subject), Driver()) for subject in subjects]
    assert comparison_request(runs).work(Driver()).cautions == [
        "The runs used different data: cells changed between them."
    ]


def test_each_doubtful_row_is_flagged_and_a_log_response_comes_back_in_its_units(tmp_path):
    regression = edited(
        "grunfeld", lambda s: terms.with_log_response(terms.with_logs(s, [Factor("value")]), True)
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


def test_columns_named_like_other_coefficients_keep_their_own_rows():
    x = np.arange(1.0, 9)
    columns = {"Intercept": x % 3, "log(x)": x % 2, "x": x, "y": 5 + 2 * (x % 3) + 7 * (x % 2) - np.log(x)}
    spec = Spec(Factor("y"), (Term.of("Intercept"), Term.of("log(x)"), Term.of("x", Transform.LOG)))
    run = perform(Document(Regression(Dataset("", Table.of_numbers(columns)), spec)), Driver())
    comparison = comparison_request([run]).work(Driver())
    estimates = {term: estimate(comparison.compared[0], term, "point") for term in comparison.terms}
    assert estimates == pytest.approx(
        {"Intercept": 5, "Intercept (column)": 2, "log(x) (column)": 7, "log(x)": -1}
    )
