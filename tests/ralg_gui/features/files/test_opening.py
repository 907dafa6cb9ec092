import numpy as np
import pytest
import xlsxwriter
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QToolButton

from ralg_gui.tables.table import Kind
from ralg_gui.ui.import_dialog import ImportDialog
from tests.files import answer, choose_file

CONTROL = Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def file(tmp_path):
    def write(text, name="data.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


def dialog_of(user):
    return next((each for each in user.window.findChildren(ImportDialog) if each.isVisible()), None)


def values(user, column):
    return user.session.regression.dataset.table[column].values.tolist()


def test_pasting_from_the_welcome_screen_and_by_keyboard(user):
    QApplication.clipboard().setText("x\ty\r\n1\t2,5\r\n2\t4,5\r\n3\t6,5\r\n")
    (button,) = [each for each in user.window.welcome.findChildren(QToolButton) if "Paste" in each.text()]
    user.click(button)
    user.command("Run")
    assert user.run.result.point == pytest.approx([0.5, 2])
    QApplication.clipboard().setText("a\tb\n1\t2\n3\t5\n")
    user.qtbot.keyClick(user.window, Qt.Key.Key_V, CONTROL)
    user.settle()
    answer(user, "Discard")
    assert values(user, "b") == [2, 5]
    user.command("Import options")
    assert dialog_of(user).table.table.names == ["a", "b"]
    dialog_of(user).reject()
    QApplication.clipboard().setText("")
    user.command("Paste data")
    assert "nothing to paste" in answer(user, "OK")


def test_an_ambiguous_file_opens_the_dialog_and_names_the_doubt(user, file):
    user.open(file("x;y\n1;1,250\n2;2,500\n3;3,750\n".replace(";", "\t")))
    dialog = dialog_of(user)
    assert "Choose the decimal mark" in dialog.notice.text() and not user.window.has_data()
    assert dialog.raw.isVisible() and dialog.raw.grid.columns[2][1] == "1,250"
    user.choose(dialog.form.fields["decimal"], "Comma")
    assert dialog.notice.isHidden() and dialog.table.isVisible()
    assert dialog.table.table["y"].values[0] == 1.25
    user.click(dialog.confirm)
    assert values(user, "y") == [1.25, 2.5, 3.75]


def test_a_doubt_past_the_preview_is_still_named(user, file):
    user.open(file("x\ty\n" + "1\t2\n" * 300 + "3\t1,250\n"))
    dialog = dialog_of(user)
    assert "302" in dialog.notice.text() and dialog.table.isVisible()
    dialog.reject()
    assert not user.window.has_data()


def test_choosing_a_sheet(user, file, tmp_path, monkeypatch):
    with xlsxwriter.Workbook(tmp_path / "two.xlsx") as book:
        for name, slope in (("May", 2), ("June", 3)):
            sheet = book.add_worksheet(name)
            for row, cells in enumerate([("x", "y"), *((x, slope * x) for x in range(1, 6))]):
                sheet.write_row(row, 0, cells)
    user.open(tmp_path / "two.xlsx")
    dialog = dialog_of(user)
    assert "Choose the sheet" in dialog.notice.text() and not dialog.form.fields["separator"].isVisible()
    user.choose(dialog.sheet, "June")
    user.click(dialog.confirm)
    assert values(user, "y")[0] == 3
    choose_file(monkeypatch, file("x,y\n1,4\n2,8\n"))
    user.command("Replace data")
    assert values(user, "y") == [4, 8]


def test_options_for_the_open_file_keep_the_model_and_undo(user, file):
    user.open(file("g,x,y\n1,1,2\n2,-55,3\n1,3,5\n2,4,9\n"))
    user.click(user.sidebar.data.intercept)
    user.session.exclude({3})
    user.command("Import options")
    dialog = dialog_of(user)
    assert dialog.form.fields["separator"].currentText() == "Found: comma"
    user.type(dialog.missing, "-55; none")
    assert np.isnan(dialog.table.table["x"].values[1])
    user.choose(dialog.kind.choice, "Category")
    user.click(dialog.confirm)
    regression = user.session.regression
    assert regression.dataset.table["g"].kind is Kind.CATEGORY and not regression.spec.intercept
    assert user.session.design.row_mask.left_out.tolist() == [1, 3]
    user.command("Undo")
    assert values(user, "x")[1] == -55


def test_a_refusal_keeps_the_old_work_and_offers_the_options(user, file, tmp_path):
    user.command("Wages")
    user.open(tmp_path / "absent.csv")
    assert len(user.message().buttons()) == 1 and "Cannot read absent.csv" in answer(user, "Close")
    user.open(file("a,b\nred,up\nblue,down\nred,up\n"))
    assert "numbers" in answer(user, "Import options…")
    dialog_of(user).reject()
    assert user.session.document.title == "Wages"


def test_reading_can_be_stopped(user, file):
    user.window.fileRequested.emit(file("x,y\n" + "1.5,2\n" * 500_000))
    user.command("Stop")
    assert not user.window.has_data() and user.message() is None


def test_the_readers_notes_are_a_click_away(user, file):
    user.open(file("x,y\n1,2\n2,<0.05\n3,5\n4,7\n5,8\n"))
    button = user.window.sidebar.findChild(QToolButton, "notes")
    assert button.text() == "1 note"
    user.click(button)
    assert user.page_title == "Data"
    assert "“<0.05” in row 3" in user.page("Data").remarks.notes.toPlainText()


def test_replace_data_is_one_step_under_the_same_model(user, file, monkeypatch):
    user.open(file("x,z,y\n1,0,2\n2,1,4\n3,0,6\n4,1,80\n"))
    user.tick(user.sidebar.data.predictors, "z")
    user.session.exclude({0})
    user.command("Run")
    before = user.session.document

    choose_file(monkeypatch, file("X1,y\n1,2\n2,3\n", "other.csv"))
    user.command("Replace data")
    assert "other.csv has no column “x”" in answer(user, "Close")
    assert user.session.document is before

    choose_file(monkeypatch, file("y;x\n3;1\n6;2\n9;3\n", "june.csv"))
    user.command("Replace data")
    assert user.state.fresh_run is None and user.window.windowTitle().startswith("june.csv")
    assert user.session.regression.spec == before.regression.spec and user.session.design.problem.n == 3
    user.command("Undo")
    assert user.session.document is before and user.state.fresh_run is not None
