"""Files as they come, and the roles of their columns, in the window."""

import zipfile

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt

from ralg_gui.features.data.terms_dialog import TermsDialog
from ralg_gui.model.spec import Term
from ralg_gui.tables.options import ImportOptions
from ralg_gui.tables.table import Kind
from ralg_gui.ui.import_dialog import ImportDialog
from tests.files import choose_file
from tests.ledger import assert_reopens_the_same
from tests.oracles import DATA, highs_minimum
from tests.reported import REPORTED, assert_right, each_case
from tests.user import LEFT

GRUNFELD = pd.read_csv(DATA / "reference" / "grunfeld.csv")


def shown(user, kind):
    (dialog,) = [each for each in user.window.findChildren(kind) if each.isVisible()]
    return dialog


@pytest.fixture
def shuffled(tmp_path):
    GRUNFELD.sample(frac=1, random_state=0).to_csv(tmp_path / "firms.csv")
    return tmp_path / "firms.csv"


@each_case
def test_a_reported_file_gives_its_right_result(user, case):
    user.open(REPORTED / case.file)
    data = user.sidebar.data
    if case.answer:
        option, choice = case.answer
        dialog = shown(user, ImportDialog)
        assert not dialog.confirm.isEnabled()
        user.choose(dialog.form.fields[option], ImportOptions.parameters()[option].choices[choice])
        user.click(dialog.confirm)
    if case.y:
        user.choose(data.response, case.y)
    if case.x is not None:
        for term in set(data.predictors.ticked) ^ set(map(Term.of, case.x)):
            box = data.predictors.visualItemRect(data.predictors.item(data.predictors.offered.index(term)))
            user.qtbot.mouseClick(
                data.predictors.viewport(), LEFT, pos=box.topLeft() + type(box.topLeft())(9, 8)
            )
            user.settle()
    if case.lag:
        user.choose(user.page("Series").lags, "1")
    user.command("Run")
    design = user.run.design
    coef = user.run.result.point[
        np.argsort([":" in name for name in design.names], stable=True)
    ]  # levels last
    assert_right(case, design.spec.response.name, coef, user.run.result.objective, design.problem.n)


def test_an_unread_response_is_named_beside_the_model(user):
    user.open(REPORTED / "formula.xlsx")
    assert "“y” has formulas with no saved value" in user.sidebar.data.notice.text()


def test_a_code_page_is_chosen_in_the_dialog(user):
    user.open(REPORTED / "greek-1253.csv")
    user.command("Import options")
    dialog = shown(user, ImportDialog)
    assert not dialog.form.fields["century"].isVisible()
    user.choose(dialog.form.fields["encoding"], "Greek (Windows")
    user.click(dialog.confirm)
    assert user.session.regression.dataset.table.names == ["ηλικία", "μισθός"]


def test_merged_levels_have_a_way_back(user, tmp_path):
    (tmp_path / "a.csv").write_text("g,y\n" + "mM,1\nMM,2\nnorth,3\nNorth,4\nNA,5\n" * 3)
    user.open(tmp_path / "a.csv")
    assert user.session.regression.dataset.table["g"].levels == ("MM", "mM", "north")
    user.command("Import options")
    dialog = shown(user, ImportDialog)
    user.choose(dialog.form.fields["levels"], "Exactly")
    user.click(dialog.confirm)
    assert len(user.session.regression.dataset.table["g"].levels) == 5


def test_the_file_in_an_archive_is_chosen(user, tmp_path):
    with zipfile.ZipFile(tmp_path / "both.zip", "w") as archive:
        archive.write(REPORTED / "base.csv", "base.csv")
        archive.write(REPORTED / "merged-dose.xlsx", "2024/dose.xlsx")
    user.open(tmp_path / "both.zip")
    dialog = shown(user, ImportDialog)
    user.choose(dialog.member, "2024/dose")
    assert dialog.sheet.isVisible()
    user.click(dialog.confirm)
    assert user.session.regression.dataset.table.names == ["dose", "y"]


@pytest.mark.parametrize(("name", "new"), [("namibia.csv", "new-namibia.csv"), ("bool.xlsx", "new-bool.csv")])
def test_a_file_for_prediction_has_the_models_levels(user, monkeypatch, name, new):
    user.open(REPORTED / name)
    user.tick(user.sidebar.data.predictors, "g" if name == "namibia.csv" else "treated")
    user.command("Run")
    page = user.page("Predict")
    choose_file(monkeypatch, REPORTED / new)
    user.click(page.browse)
    coef = dict(zip(user.run.names, user.run.result.point, strict=True))
    effects = [coef["g: NA"], coef["g: ZA"]] if name == "namibia.csv" else [coef["treated: TRUE"], 0]
    expected = coef["Intercept"] + 5 * coef["x"] + np.array(effects)
    assert list(page.table.grid.columns[1]) == pytest.approx(expected)


def test_a_code_becomes_a_category_in_one_click(user, tmp_path):
    rows = "".join(f"{k % 3 + 1},{k / 2},{k + [0, 7, 2][k % 3]}\n" for k in range(12))
    (tmp_path / "a.csv").write_text("diet,x,y\n" + rows)
    user.open(tmp_path / "a.csv")
    terms = user.sidebar.data.predictors
    assert terms.button(1) is None
    user.qtbot.mouseClick(terms.viewport(), LEFT, pos=terms.button(0)[1].center())
    user.settle()
    user.command("Run")
    assert user.run.names == ["Intercept", "diet: 2", "diet: 3", "x"]
    assert user.run.result.point == pytest.approx([0, 7, 2, 2], abs=1e-9)
    terms.setFocus()
    user.qtbot.keyClick(terms, Qt.Key.Key_Home)
    assert terms.retype.text() == "Use as a number"
    terms.retype.trigger()
    user.settle()
    assert user.session.regression.dataset.table["diet"].kind is Kind.NUMBER
    user.command("Undo")
    assert user.session.regression.dataset.table["diet"].kind is Kind.CATEGORY


def test_roles_show_when_set_and_are_undone_and_saved(user, new_user, shuffled, tmp_path):
    roles = user.sidebar.data.roles
    user.command("Engel")
    assert not roles.time.isVisible() and not roles.group.isVisible()
    user.open(shuffled)
    assert (roles.time.value, roles.group.value) == ("year", "firm")
    user.choose(roles.group, "None")
    assert not roles.group.isVisible()
    user.choose(user.page("Series").lags, "1")
    assert "Choose the Group" in user.sidebar.data.notice.text()
    user.command("Terms")
    dialog = shown(user, TermsDialog)
    user.choose(dialog.roles.group, "firm")
    user.click(dialog.confirm)
    assert roles.group.isVisible() and user.session.design.problem.n == 209
    user.choose(user.page("Series").member, "IBM")
    assert_reopens_the_same(user, new_user, tmp_path / "firms.ralg")
    user.command("Undo")
    user.command("Undo")
    assert user.session.regression.spec.group is None


def test_a_forecast_is_for_one_firm(user, shuffled):
    user.open(shuffled)
    user.choose(user.sidebar.data.response, "invest")
    user.session.edit_spec("Choose", terms=(Term.of("firm"), Term.of("year")))
    page = user.page("Series")
    user.choose(page.lags, "1")
    user.choose(page.member, "IBM")
    user.command("Run")
    coef = dict(zip(user.run.names, user.run.result.point, strict=True))
    last = GRUNFELD.query("firm == 'IBM' and year == 1954").invest.item()
    expected = coef["Intercept"] + coef["firm: IBM"] + 1955 * coef["year"] + last * coef["invest[t−1]"]
    assert page.table.grid.columns[1][:2] == ["1955", "1956"]
    assert page.table.grid.columns[2][0] == pytest.approx(expected)
    assert "IBM" in page.canvas.picture.title


def test_windows_follow_time_within_each_firm(user, shuffled):
    user.open(shuffled)
    user.choose(user.sidebar.data.response, "invest")
    user.session.edit_spec("Choose", terms=(Term.of("value"), Term.of("firm")))
    grid = user.page("Windows").table.grid
    table = dict(zip(grid.header, map(list, grid.columns), strict=True))
    assert len(grid) == 11 * 11 and "firm: IBM" not in table
    for firm, first, last, objective in zip(
        *map(table.get, ["firm", "First year", "Last year", "Objective"]), strict=True
    ):
        rows = GRUNFELD[(GRUNFELD.firm == firm) & GRUNFELD.year.between(first, last)]
        assert len(rows) == 10
        assert objective == pytest.approx(highs_minimum(rows[["value"]].to_numpy(), rows.invest.to_numpy()))
