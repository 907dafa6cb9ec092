import numpy as np
import pytest
from PySide6.QtCore import Qt

from ralg_gui.features.predict.input_table import VALUE_COLUMN
from ralg_gui.model.spec import Term
from ralg_gui.state.tasks import TASKS
from ralg_gui.tables.child import request
from ralg_gui.ui.canvas.widget import Canvas
from solvers.criterion import Criterion
from tests.analyst import (
    click_cell,
    columns,
    computed,
    dialog,
    ok_button,
    open_generated,
    open_text,
    predict_file,
    r_fit,
    rows,
)
from tests.files import answer
from tests.oracles import reference_data
from tests.user import LEFT, mark


@pytest.fixture
def costly(monkeypatch):
    """Nothing counts as quick."""
    monkeypatch.setattr(request, "_QUICK_WORK", 0)


def type_input(user, page, row, text):
    click_cell(user, page.inputs, row, VALUE_COLUMN)
    user.type(page.inputs.indexWidget(page.inputs.currentIndex()), text)


def test_a_quick_page_follows_the_model_but_not_while_hidden(user):
    user.command("Stack loss")
    page = user.page("Quantiles")
    user.tick(user.sidebar.data.predictors, "ACIDCONC")
    assert "ACIDCONC" not in rows(page.table)
    user.page("Solve")
    user.command("Undo")
    assert "ACIDCONC" not in rows(page.table)
    assert "ACIDCONC" in rows(user.page("Quantiles").table)


def test_a_costly_page_waits_for_its_button_and_goes_out_of_date(user, costly):
    user.command("Engel")
    page = user.page("Quantiles")
    assert page.banner.text.startswith("Not computed yet.") and not len(page.table.grid)
    user.click(page.start)
    assert page.table.isEnabled() and not page.start.isVisible()
    user.choose(user.sidebar.model.kind, "Least squares")  # which the quantiles do not depend on
    assert page.table.isEnabled()

    user.click(user.sidebar.data.intercept)
    assert page.banner.text.startswith("Out of date.") and page.start.isVisible()
    assert not page.table.isEnabled() and "OUT OF DATE" in page.plot.picture.note
    user.command("Undo")
    assert page.table.isEnabled() and page.plot.picture.note == ""
    user.command("Wages")
    answer(user, "Discard")
    assert not len(user.page("Quantiles").table.grid)


def test_a_stopped_map_keeps_its_finished_cells(user):
    open_generated(user, rows=300, predictors=8)
    tabs = user.page("Penalty")
    tabs.setCurrentWidget(view := tabs.powers)
    user.click(view.options)
    user.type(dialog(user).form.fields["steps"], "21")
    user.qtbot.mouseClick(view.start, LEFT)
    user.wait_until(lambda: len(view.table.grid))
    assert view.progress.isVisible()
    user.click(view.stop)
    assert view.banner.text.startswith("Stopped.") and view.start.isVisible() and not TASKS.running
    assert len(view.table.grid) < 21**2 and "The map is not finished." in view.table.grid.notes

    user.click(view.standardize)
    user.qtbot.mouseClick(view.start, LEFT)
    user.click(view.stop)  # before any cell of the new map
    assert view.banner.text.startswith("Out of date.") and not view.use_best.isEnabled()


def test_quantiles_match_r_and_a_bad_list_is_refused_in_place(user):
    user.command("Engel")
    page = user.page("Quantiles")
    user.type(page.taus.lineEdit(), "0.25 75")
    assert "“75” is not a number strictly between 0 and 1" in page.banner.text
    user.type(page.taus.lineEdit(), "0.25 to 0.75 by 0.25")
    user.click(page.options)
    user.choose(dialog(user).form.fields["method"], "Sandwich")
    user.click(ok_button(dialog(user)))
    assert "Wald test (nid): F(2, 703) = 15.56" in page.banner.text  # as anova.rq has it
    user.click(page.intervals)
    table = columns(page.table)
    assert table["Statistic"][:5] == ["estimate", "std. error (nid)", "95 % from", "95 % to", "p-value"]
    assert table["τ = 0.75"][5] == pytest.approx(r_fit("engel", 0.75)["coef"][1])
    assert table["Least squares (hc3)"][5] == pytest.approx(0.4851784)
    assert table["τ = 0.75"][-1] == pytest.approx(r_fit("engel", 0.75)["pseudo_R1"])
    line, (intercept, slope) = mark(page.fan, "0.25"), r_fit("engel", 0.25)["coef"]
    assert line.y == pytest.approx(intercept + slope * line.x)
    click_cell(user, page.table, 0)
    assert page.plot.picture.title == "Intercept against τ"


def test_crossing_lines_and_missing_errors_are_noted(user):
    user.command("Stack loss")
    page = user.page("Quantiles")
    for words in ("cross", "At τ = 0.1 and 0.9, there are no standard errors", "2 of 21 rows lie beyond"):
        assert words in page.banner.text and words in " ".join(page.table.grid.notes)


def test_a_row_selected_anywhere_is_marked_in_every_plot_and_listed(user):
    user.command("Engel")
    page = user.page("Diagnostics")
    (X, y, _), (intercept, slope) = reference_data("engel"), r_fit("engel")["coef"]
    residuals = y - intercept - slope * X[:, 0]
    click_cell(user, page.table, 1)
    assert user.session.selected_row == np.argsort(-np.abs(residuals))[1]
    assert page.histogram.picture.marks[-1].x == pytest.approx(residuals[user.session.selected_row])

    user.session.select(ordinary := int(np.argsort(np.abs(residuals))[5]))
    user.choose(page.against, "income")
    ring = page.residuals.picture.marks[-2]
    assert (ring.x, ring.y) == pytest.approx((X[ordinary, 0], residuals[ordinary]))
    assert page.table.currentIndex().data() == f"row {ordinary + 2}"
    user.choose(page.ranking, "Largest leverage")
    click_cell(user, page.table, 0)
    assert user.session.selected_row == X.argmax()

    user.click(page.exclude)
    assert user.run.design.problem.n == 234 and not page.exclude.isEnabled()
    user.click(page.restore)
    assert user.run.design.problem.n == 235 and not page.restore.isVisible()


def test_compare_says_when_runs_differ_in_rows_or_response_or_are_not_proved(user):
    user.command("Engel")
    page = user.page("Compare")
    assert page.banner.text.startswith("Nothing to compare yet.")
    user.command("Run")
    user.session.exclude({0})
    user.choose(user.sidebar.data.response, "income")
    user.command("Step")
    user.command("Stop")
    assert rows(page.table)["Proved optimal"] == ["yes", "no"]
    notes = " ".join(page.table.grid.notes)
    for words in ("different rows (235 and 234", "responses, “foodexp” and “income”", "LAD (2): "):
        assert words in page.banner.text and words in notes


def test_adopting_a_penalty_keeps_the_curve_and_can_be_undone(user, costly):
    open_generated(user, rows=60, predictors=4, relevant=2)
    view = user.page("Penalty").curve
    user.choose(view.shape, "Ridge")
    user.click(view.standardize)
    user.click(view.start)
    table = columns(view.table)
    user.click(view.use_best)
    best = table["λ"][np.argmin(table["Error"])]
    assert user.session.regression.spec.criterion == Criterion(lam=best, q=2, standardize=False)
    assert view.table.isEnabled() and mark(view.errors, "in use").x == best

    click_cell(user, view.table, 30)
    user.qtbot.keyClick(view.table, Qt.Key.Key_Return)
    user.command("Run")
    assert user.run.result.point == pytest.approx([table[name][30] for name in user.run.names], abs=1e-4)
    user.command("Undo")
    user.command("Undo")
    assert user.session.regression.spec.criterion.lam == 0 and view.table.isEnabled()


def test_a_lagged_model_is_always_validated_in_time_order(user):
    user.command("Nile")
    view = computed(user, user.page("Penalty").curve)
    assert "5 folds in time order" in view.banner.text
    user.click(view.options)
    assert not dialog(user).form.fields["ordered"].isVisible()
    user.click(ok_button(dialog(user)))
    user.command("Engel")
    assert "5 folds from seed 1" in computed(user, user.page("Penalty").curve).banner.text


def test_clicking_a_cell_of_the_map_adopts_its_p_q_and_lambda(user):
    open_generated(user, rows=40, predictors=3)
    tabs = user.page("Penalty")
    tabs.setCurrentWidget(view := tabs.powers)
    user.click(view.options)
    user.type(dialog(user).form.fields["steps"], "2")
    user.click_plot(computed(user, view).map, 2.1, 0.9)
    (lam,) = [lam for p, q, lam, *_ in zip(*view.table.grid.columns, strict=True) if (p, q) == (2, 1)]
    assert user.session.regression.spec.criterion == Criterion(p=2, q=1, lam=lam, standardize=True)
    assert view.table.isEnabled()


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


def test_a_model_that_cannot_be_built_says_why_on_the_page(user, tmp_path):
    open_text(user, tmp_path, "x,y\n1,2\n2,3\n3,5\n")
    page = user.page("Predict")
    user.tick(user.sidebar.data.predictors, "x")
    user.click(user.sidebar.data.intercept)
    assert "no predictors and no intercept" in page.banner.text and not page.table.isEnabled()


@pytest.mark.parametrize(
    ("recipe", "spec"),
    [
        pytest.param({"predictors": 3}, {"intercept": False}, id="no intercept"),
        pytest.param({}, {"terms": ()}, id="no predictors"),
        pytest.param({"predictors": 3}, {"criterion": Criterion(lam=5, q=1.5)}, id="penalised"),
        pytest.param({}, {"criterion": Criterion(rho="arctan")}, id="GLAD"),
        pytest.param({"predictors": 2, "noise_size": 0, "outlier_share": 0}, {}, id="exact"),
        pytest.param({"rows": 6, "predictors": 8}, {}, id="more columns than rows"),
    ],
)
def test_every_page_draws_an_unusual_model(user, recipe, spec):
    open_generated(user, spec, **{"rows": 40, **recipe})
    visit_every_page(user)


def test_every_page_draws_categories_and_weights_of_which_some_are_zero(user, tmp_path):
    lines = [f"{k * k % 17},{'abc'[k % 3]},{k % 4},{k * 3 % 11}" for k in range(40)]
    open_text(user, tmp_path, "\n".join(["x,group,w,y", *lines]))
    user.session.edit_spec("Change the terms", terms=(Term.of("x"), Term.of("group")), weights="w")
    visit_every_page(user)


def visit_every_page(user):
    user.command("Run")
    for title in ("Diagnostics", "Compare", "Quantiles", "Predict", "Penalty"):
        page = user.page(title)
        page = computed(user, getattr(page, "curve", page))
        if title == "Penalty" and not (user.run.fit.coef.size and user.run.fit.criterion.is_convex):
            assert "no predictors" in page.banner.text or "takes no penalty" in page.banner.text
        else:
            assert len(page.table.grid), page.banner.text
            assert all(canvas.picture.marks for canvas in page.findChildren(Canvas)), title
