import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication

from ralg_gui.model.dataset import Dataset
from ralg_gui.model.design import Regression
from ralg_gui.model.document import Document
from ralg_gui.model.spec import Factor, Spec
from ralg_gui.tables.table import Kind, Table
from ralg_gui.ui import data_table
from ralg_gui.ui.import_dialog import ImportDialog
from tests.analyst import generate_by_dialog
from tests.user import LEFT

TEXT = "Survey\nname,g,x,y\nOla,1,3,7\nbo,2,1,3\nAnn,1,,4\nCy,2,2,<5\nDi,1,5,11\nEd,2,4,90\n"
CONTROL, SHIFT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier


@pytest.fixture
def page(user, tmp_path):
    path = tmp_path / "data.csv"
    path.write_text(TEXT)
    user.open(path)
    yield user.page("Data")
    assert path.read_text() == TEXT


def click_cell(user, view, row, column, modifier=Qt.KeyboardModifier.NoModifier):
    view.setFocus()
    user.qtbot.mouseClick(
        view.viewport(), LEFT, modifier, view.visualRect(view.model().index(row, column)).center()
    )
    user.settle()


def click_name(user, view, column):
    header = view.horizontalHeader()
    user.qtbot.mouseClick(header.viewport(), LEFT, pos=QPoint(header.sectionViewportPosition(column) + 20, 9))
    user.settle()


def type_in(user, view, row, column, text):
    click_cell(user, view, row, column)
    user.qtbot.keyClick(view, Qt.Key.Key_F2)
    user.type(view.focusWidget(), text)


def shown(view, column):
    return [view.model().index(row, column).data() for row in range(view.model().rowCount())]


def row_headings(view):
    return [view.model().headerData(row, Qt.Orientation.Vertical) for row in range(view.model().rowCount())]


def dataset(user):
    return user.session.regression.dataset


def test_it_marks_and_lists_the_rows_left_out(user, page):
    assert row_headings(page.table) == ["3", "4", "✕ 5", "✕ 6", "7", "8"]
    assert (shown(page.table, 2)[2], shown(page.table, 3)[3]) == ("–", "<5")
    assert "&lt;5” is no number" in page.table.model().index(3, 3).data(Qt.ItemDataRole.ToolTipRole)
    assert list(zip(*page.remarks.left_out.grid.columns, strict=True)) == [
        (5, "Ann", "“x” is missing"),
        (6, "Cy", "“y” is unreadable: <5"),
    ]
    click_cell(user, page.remarks.left_out, 1, 0)
    assert user.session.selected_row == page.table.current_row == 3


def test_sorting_goes_up_then_down_then_back(user, page):
    for order in ("12345–", "54321–", "31–254"):
        click_name(user, page.table, 2)
        assert "".join(shown(page.table, 2)) == order
    click_name(user, page.table, 0)
    assert list(page.table.grid.columns[0]) == ["Ann", "bo", "Cy", "Di", "Ed", "Ola"]
    assert list(page.table.grid.columns[3]) == [4, 3, "<5", 11, 90, 7]
    assert not user.window.isWindowModified() and not page.exclude.isEnabled()


def test_an_edit_of_a_sorted_table_reaches_its_own_row_and_undoes(user, page):
    user.command("Run")
    click_name(user, page.table, 2)
    type_in(user, page.table, 1, 3, "5,5")
    assert dataset(user).table["y"].values[3] == 5.5 and user.state.fresh_run is None
    assert len(page.remarks.left_out.grid) == 1
    user.command("Undo")
    assert shown(page.table, 3)[1] == "<5" and user.state.fresh_run is not None


def test_sorting_while_typing_keeps_the_text_in_its_row(user, page):
    click_cell(user, page.table, 0, 3)
    user.qtbot.keyClick(page.table, "8")
    click_name(user, page.table, 2)
    assert dataset(user).table["y"].values[:2].tolist() == [8, 3]


def test_a_refused_or_unchanged_cell_is_no_edit(user, page):
    type_in(user, page.table, 0, 2, "3")
    type_in(user, page.table, 0, 2, "three")
    assert "“three” is not a number" in page.notice.text() and user.session.history.count() == 0


def test_pasting_and_emptying_a_cell(user, page):
    click_cell(user, page.table, 0, 2)
    QApplication.clipboard().setText("12.5\r\n")
    user.qtbot.keyClick(page.table, Qt.Key.Key_V, CONTROL)
    user.settle()
    assert shown(page.table, 2)[0] == "12.5"
    user.qtbot.keyClick(page.table, Qt.Key.Key_Delete)
    assert shown(page.table, 2)[0] == "–"


def test_excluding_and_restoring(user, page):
    click_cell(user, page.table, 4, 0)
    click_cell(user, page.table, 5, 1, SHIFT)
    user.click(page.exclude)
    assert dataset(user).excluded == {4, 5} and user.session.design.problem.n == 2
    click_cell(user, page.table, 4, 0)
    user.click(page.restore)
    assert dataset(user).excluded == {5}
    user.page("Solve")
    user.session.select(0)
    user.command("Exclude selected rows")
    assert dataset(user).excluded == {0, 5} and user.page("Data").table.current_row == 0
    user.command("Restore all rows")
    assert not dataset(user).excluded


def test_reasons_are_listed_even_when_no_row_is_left(user, page):
    click_cell(user, page.table, 0, 0)
    user.qtbot.keyClick(page.table, Qt.Key.Key_A, CONTROL)
    user.command("Exclude selected rows")
    assert user.session.fault and list(page.remarks.left_out.grid.columns[-1]) == ["excluded by you"] * 6


def test_labels_and_types(user, page):
    user.choose(page.label, "Row numbers")
    assert dataset(user).label is None
    click_cell(user, page.table, 0, 1)
    user.choose(page.kind.choice, "Category")
    assert user.session.design.names == ["Intercept", "g: 2", "x"]
    user.choose(page.kind.choice, "Label")
    assert user.session.design.names == ["Intercept", "x"]
    for column, kind, refusal in ((0, "Number", "can be read as a number"), (3, "Label", "is the response")):
        click_cell(user, page.table, 0, column)
        user.choose(page.kind.choice, kind)
        assert refusal in page.notice.text() and page.kind.choice.currentText() != kind
    user.command("Undo")
    assert dataset(user).table["g"].kind is Kind.CATEGORY
    user.command("Import options")
    user.click(user.window.findChild(ImportDialog).confirm)
    assert user.session.design.names == ["Intercept", "g: 2", "x"]


def test_only_the_cells_on_screen_are_looked_at(user, monkeypatch):
    asked = []
    flags = data_table._TableModel.flags
    monkeypatch.setattr(data_table._TableModel, "flags", lambda *given: asked.append(1) or flags(*given))
    table = Table.of_numbers({"x": np.arange(200_000.0), "y": np.ones(200_000)})
    user.session.open(Document(Regression(Dataset("long", table), Spec(Factor("y")))))
    view = user.page("Data").table
    click_cell(user, view, 0, 0)
    user.qtbot.keyClick(view, Qt.Key.Key_End, CONTROL)
    user.qtbot.keyClick(view, Qt.Key.Key_A, CONTROL)
    view.grab()
    assert len(view.selected_rows) == 200_000 and user.session.selected_row == 199_999
    assert 0 < len(asked) < 2_000


def test_generated_data_show_the_truth_beside_the_estimates(user):
    generate_by_dialog(user, rows="400", predictors="2")
    user.command("Run")
    grid = user.page("Results").table.grid
    assert grid.header[2] == "True value"
    assert list(grid.columns[1]) == pytest.approx(grid.columns[2], abs=0.3)
