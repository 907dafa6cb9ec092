"""The Results page, and what Solve keeps of the answer."""

import numpy as np
import pytest

from tests.analyst import columns, open_generated, open_text
from tests.user import mark


def test_results_are_one_click_from_the_verdict_with_the_table_the_intervals_and_the_notes(user):
    user.command("Grunfeld")
    user.command("Run")
    assert user.solve.summary.isHidden() and user.verdict.results.text() == "Results, with 4 notes"
    user.click(user.verdict.results)
    assert user.page_title == "Results" and user.verdict.results.isHidden()
    page = user.page("Results")
    assert len(page.table.grid) == 13 and "measured from “American Steel”" in page.notes.toPlainText()
    assert not page.table.geometry().intersects(page.notes.parentWidget().geometry())
    table, spread = columns(page.table), user.run.design.problem.X[:, 0].std()
    ends = [table["95 % from"][1], table["95 % to"][1]]
    assert mark(page.plot, "intervals").x[-2:] == pytest.approx(spread * np.array(ends))
    user.click(page.scaled)
    assert mark(page.plot, "intervals").x[-2:] == pytest.approx(ends)
    assert page.plot.picture.y.ticks[-1][1] == "value"


def test_solve_keeps_the_coefficients_when_they_are_few(user):
    user.command("Engel")
    user.command("Run")
    table = user.solve.summary.table
    assert columns(table)["Estimate"] == pytest.approx([81.482247, 0.5601806]) and table.isVisible()
    assert table.horizontalScrollBar().maximum() == table.verticalScrollBar().maximum() == 0
    user.command("Stack loss")
    user.command("Run")
    assert len(table.grid) == 4 and table.horizontalScrollBar().maximum() == 0
    user.command("Coefficients")
    assert not table.isVisible()


def test_the_plot_follows_a_long_table_as_it_scrolls(user):
    open_generated(user, rows=300, predictors=60)
    user.command("Run")
    page = user.page("Results")
    assert page.plot.picture.y.ticks[-1][1] == "x1" and len(page.plot.picture.y.ticks) < 15
    page.table.scrollToBottom()
    user.settle()
    assert page.plot.picture.y.ticks[0][1] == "x60"
    assert mark(page.plot, "estimates").x[0] == user.run.result.point[-1]


def test_names_in_the_notes_stay_text(user, tmp_path):
    open_text(user, tmp_path, "x,<b>y</b>\n" + "".join(f"{k},{k * k % 7}\n" for k in range(12)))
    user.command("Run")
    assert "“<b>y</b>”" in user.page("Results").notes.toPlainText()


def test_a_run_has_one_name_in_the_list_the_legend_the_results_and_the_comparison(user):
    user.command("Stack loss")
    user.command("Run")
    user.tick(user.sidebar.data.predictors, "ACIDCONC")
    user.command("Run")
    names, runs = ["LAD with ACIDCONC", "LAD without ACIDCONC"], user.sidebar.runs.list
    assert [runs.item(k).text() for k in (1, 0)] == names
    assert mark(user.solve.convergence.canvas, f"rows-{user.run.colour}").label == names[1]
    assert mark(user.solve.surface.canvas, f"point-{user.run.colour}").label == names[1]
    assert user.page("Results").title.text() == f"Run: {names[1]}"
    assert list(user.page("Compare").table.grid.header[1:]) == names
