"""Four jobs of an analyst, each from an empty window to its answer."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QAbstractButton, QApplication

from solvers.samples import Recipe
from tests.analyst import (
    columns,
    computed,
    dialog,
    open_generated,
    open_text,
    pick,
    predict_file,
    r_fit,
    rows,
)
from tests.files import answer
from tests.oracles import highs_minimum, reference_data
from tests.user import LEFT, mark


class ClickCounter(QObject):
    def __init__(self):
        super().__init__()
        self.clicked = []

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.MouseButtonPress and event.spontaneous():
            self.clicked.append(watched)
        return False


def click_button(user, text):
    (button,) = [
        each
        for each in user.window.findChildren(QAbstractButton)
        if each.isVisible() and each.text().startswith(text)
    ]
    user.click(button)


def click_menu(user, title, text):
    bar = user.window.menuBar()
    heading = next(each for each in bar.actions() if each.iconText() == title)
    user.qtbot.mouseClick(bar, LEFT, pos=bar.actionGeometry(heading).center())
    menu = QApplication.activePopupWidget()
    user.qtbot.mouseClick(menu, LEFT, pos=menu.actionGeometry(user.action(text)).center())
    user.settle()


def test_state_crime_outlier_is_named_excluded_and_brought_back(user):
    X, y, _ = reference_data("statecrime")
    user.command("State crime")
    user.command("Run")
    user.choose(user.sidebar.model.kind, "Least squares")
    user.command("Run")
    compared = user.page("Compare").table
    assert compared.grid.header == ["Run", "LAD", "Least squares"]
    squares = np.linalg.lstsq(np.column_stack([np.ones(51), X]), y)[0]
    assert rows(compared)["poverty"] == pytest.approx([r_fit("statecrime")["coef"][2], squares[2]])

    user.choose(user.sidebar.model.kind, "Median")
    user.command("Run")
    page, before = user.page("Diagnostics"), user.run.result.point
    points = page.residuals.picture.marks[-1]
    user.click_plot(page.residuals, points.x.max(), points.y[points.x.argmax()])
    for canvas in (page.residuals, page.qq, page.outliers):
        assert canvas.picture.marks[-1].text == "District of Columbia"
    assert page.table.currentIndex().data() == "District of Columbia"

    user.click(page.exclude)
    assert user.banner.startswith("Optimal")
    assert user.run.result.objective == pytest.approx(highs_minimum(np.delete(X, 8, 0), np.delete(y, 8)))
    assert "District of Columbia" not in rows(page.table)

    user.command("Undo")
    assert next(iter(rows(page.table))) == "District of Columbia"
    user.command("Run")
    assert user.run.result.point == pytest.approx(before)


def test_engel_quantiles_are_plotted_and_copied_in_few_clicks(user, qapp):
    counter = ClickCounter()
    qapp.installEventFilter(counter)
    click_button(user, "Engel")
    click_menu(user, "Analyse", "Quantiles")
    click_menu(user, "Edit", "Copy table")
    qapp.removeEventFilter(counter)
    assert len(counter.clicked) == 5

    fits = [r_fit("engel", tau) for tau in (0.1, 0.25, 0.5, 0.75, 0.9)]
    slopes = [fit["coef"][1] for fit in fits]
    assert user.page_title == "Quantiles"
    _, income = user.page("Quantiles").plot.picture.panels
    assert [each.y for each in income.marks if each.id == "estimate"] == [pytest.approx(slopes)]
    pasted = [line.split("\t") for line in qapp.clipboard().text().splitlines()]
    estimates, errors = ([float(cell) for cell in line[2:7]] for line in pasted if line[0] == "income")
    assert estimates == pytest.approx(slopes)
    assert errors == user.page("Quantiles").analysis.value.fits.se[:, 1].tolist()
    assert errors == pytest.approx([fit["se"]["nid"]["values"][1] for fit in fits], rel=0.4)  # resampled


def test_grunfeld_with_another_base_and_a_log_is_compared_with_the_plain_model(user):
    user.command("Grunfeld")
    user.command("Run")
    page = user.page("Compare")
    user.type(page.name, "Plain")

    click_button(user, "Terms")
    terms = dialog(user)
    pick(user, terms.columns, "value")
    user.click(terms.log)
    user.choose(terms.base, "IBM")
    user.click(terms.confirm)
    user.command("Run")
    user.type(page.name, "Logged", enter=False)
    user.click(page.keep)

    X, y, _ = reference_data("grunfeld")
    logged, table = np.column_stack([np.log(X[:, 0]), X[:, 1:]]), rows(page.table)
    assert page.table.grid.header == ["Run", "Plain", "Logged"]
    assert table["Objective"] == pytest.approx([highs_minimum(X, y), highs_minimum(logged, y)])
    for term, absent in (("log(value)", 0), ("value", 1), ("firm: American Steel", 0), ("firm: IBM", 1)):
        assert np.isnan(table[term]).tolist() == [absent == 0, absent == 1]
    assert "“firm” are measured from different bases" in page.banner.text


def test_a_cross_validated_lasso_is_adopted_and_predicts_a_new_file(user, tmp_path, monkeypatch):
    recipe = {"rows": 150, "predictors": 20, "relevant": 3, "seed": 2}
    open_generated(user, **recipe)
    user.command("Penalty")
    view = computed(user, user.page("Penalty").curve)
    chosen = mark(view.errors, "one-error")
    user.click_plot(view.errors, chosen.x, chosen.y)
    assert user.session.regression.spec.criterion.lam == chosen.x
    user.command("Run")
    kept = np.flatnonzero(user.run.fit.coef)
    assert user.banner.startswith("Optimal") and kept[:3].tolist() == [0, 1, 2] and len(kept) < 8

    new, truth = np.random.default_rng(0).uniform(-1, 1, (30, 20)), Recipe(**recipe).draw().truth
    frame = pd.DataFrame(new, columns=[f"x{j + 1}" for j in range(20)])
    frame.iloc[:, ::-1].to_csv(tmp_path / "new.csv", index=False)
    user.command("Predict")
    page = user.page("Predict")
    predict_file(user, page, tmp_path / "new.csv", monkeypatch)
    table, expected = columns(page.table), truth[0] + new @ truth[1:]
    assert page.banner.text.startswith("Predicted 30 of the 30 rows of new.csv.")
    assert table["Predicted y"] == pytest.approx(user.run.fit.intercept + new @ user.run.fit.coef)
    assert (table["90 % from"] < expected).all() and (expected < table["90 % to"]).all()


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


def test_a_model_that_cannot_be_built_says_why_on_the_page(user, tmp_path):
    open_text(user, tmp_path, "x,y\n1,2\n2,3\n3,5\n")
    page = user.page("Predict")
    user.tick(user.sidebar.data.predictors, "x")
    user.click(user.sidebar.data.intercept)
    assert "no predictors and no intercept" in page.banner.text and not page.table.isEnabled()
