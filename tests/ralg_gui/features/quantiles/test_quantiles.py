import pytest
from PySide6.QtCore import Qt

from ralg_gui.features.quantiles.analysis import parse_taus
from tests.analyst import click_cell, columns, computed, dialog, open_generated, r_fit
from tests.user import LEFT, mark


def test_quantiles_match_r_and_a_bad_list_is_refused_in_place(user):
    user.command("Engel")
    page = user.page("Quantiles")
    user.type(page.taus.lineEdit(), "0.25 75")
    assert "“75” is not a number strictly between 0 and 1" in page.banner.text
    user.type(page.taus.lineEdit(), "0.25 to 0.75 by 0.25")
    user.click(page.options)
    user.choose(dialog(user).form.fields["method"], "Sandwich")
    user.click(dialog(user).confirm)
    assert "Wald test (nid): F(2, 703) = 15.56" in page.banner.text  # as anova.rq has it
    user.click(page.intervals)
    table = columns(page.table)
    assert table["Statistic"][:5] == ["estimate", "std. error (nid)", "95 % from", "95 % to", "p-value"]
    assert table["τ = 0.75"][5] == pytest.approx(r_fit("engel", 0.75)["coef"][1])
    assert table["Least squares (hc3)"][5] == pytest.approx(0.4851784)
    assert table["τ = 0.75"][-1] == pytest.approx(r_fit("engel", 0.75)["pseudo_R1"])
    page.views.setCurrentWidget(page.curves)
    user.settle()
    line, (intercept, slope) = mark(page.curves.plot, "quantile-0.25"), r_fit("engel", 0.25)["coef"]
    assert line.y == pytest.approx(intercept + slope * line.x)


def test_every_coefficient_has_a_panel_and_one_can_be_seen_large(user):
    user.command("State crime")
    page = computed(user, user.page("Quantiles"))
    panels, table = page.plot.picture.panels, columns(page.table)
    assert [panel.title for panel in panels] == ["Intercept", "hs_grad", "poverty", "single", "urban"]
    poverty, at = {each.id: each for each in panels[2].marks}, table["Term"].index("poverty")
    assert poverty["estimate"].y[2] == table["τ = 0.5"][at] and "band" in poverty
    assert poverty["least-squares"].y == pytest.approx(0.4121499169)  # R's lm

    user.qtbot.mouseClick(page.plot.viewport(), LEFT, pos=page.plot.panel_at(3).center())
    user.settle()
    assert page.plot.picture.title == "single against τ" and page.term.currentText() == "single"
    click_cell(user, page.table, 0)
    assert page.plot.picture.title == "Intercept against τ"
    user.click(page.all_terms)
    click_cell(user, page.table, at)
    assert len(page.plot.picture.panels) == 5 and not page.all_terms.isVisible()
    user.qtbot.keyClick(page.table, Qt.Key.Key_Return)
    user.settle()
    assert page.plot.picture.title == "poverty against τ"


def test_many_coefficients_come_in_sets_whose_panels_do_not_overlap(user):
    open_generated(user, rows=300, predictors=39)
    page = computed(user, user.page("Quantiles"))
    user.choose(page.term, "Coefficients 29 to 40")
    assert page.plot.picture.note == "29 to 40 of 40" and page.plot.picture.panels[-1].title == "x39"
    boxes = [page.plot.panel_at(index).adjusted(1, 1, -1, -1) for index in range(12)]
    assert all(page.plot.rect().contains(box) and sum(map(box.intersects, boxes)) == 1 for box in boxes)
    user.qtbot.mouseClick(page.plot.viewport(), LEFT, pos=boxes[0].center())
    user.settle()
    assert page.plot.picture.title == "x28 against τ"
    user.click(page.all_terms)
    assert page.term.currentText() == "Coefficients 29 to 40"


def test_crossing_lines_and_missing_errors_are_noted(user):
    user.command("Stack loss")
    page = user.page("Quantiles")
    user.type(page.taus.lineEdit(), "0.02 0.25 0.5 0.98")
    for words in ("cross", "At τ = 0.02 and 0.98, there are no standard errors", "too few rows"):
        assert words in page.banner.text and words in " ".join(page.table.grid.notes)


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
