import random
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import Qt

from ralg_gui.features.files import recovery
from ralg_gui.features.files.snapshots import project_of
from ralg_gui.model.project import read_project, write_project
from tests.files import answer, choose_file
from tests.projects import full_project, mutate, plain

CRASHER = """
import os, sys
from pathlib import Path
from ralg_gui.features.files.recovery import RecoveryCopy
copy = RecoveryCopy.new()
copy.name(Path(sys.argv[1]))
copy.path.write_bytes(Path(sys.argv[1]).read_bytes())
os._exit(1)
"""


@pytest.fixture(autouse=True)
def _quick_autosave(monkeypatch):
    monkeypatch.setattr(recovery, "LEAST_DELAY_MILLISECONDS", 1)


@pytest.fixture
def saved(tmp_path):
    write_project(full_project(), tmp_path / "harvest.ralg")
    return tmp_path / "harvest.ralg"


def copies():
    return list(recovery.recovery_folder().glob("*/work.ralg"))


def change_the_model(user):
    user.command("Wages")
    user.click(user.sidebar.data.intercept)


def test_a_project_reopens_as_it_was_and_saves_the_same(user, saved, tmp_path, monkeypatch):
    user.open(saved)
    window = user.window
    assert window.windowTitle().startswith("harvest.ralg") and not window.isWindowModified()
    assert (user.page_title, user.state.timeline.position) == ("Data", 1)
    assert user.banner.startswith("Optimal")
    choose_file(monkeypatch, tmp_path / "copy")
    user.command("Save as")
    assert plain(read_project(tmp_path / "copy.ralg")) == plain(read_project(saved))
    assert window.windowTitle().startswith("copy.ralg")


def test_a_run_alone_is_no_work_but_a_named_run_is(user):
    user.command("Wages")
    user.command("Run")
    assert not user.window.isWindowModified()
    user.state.name_run(user.run, "mine")
    assert user.window.isWindowModified()
    user.window.close()
    answer(user, "Cancel")
    assert user.window.isVisible()
    user.command("Undo")
    assert user.window.close()


def test_undoing_to_the_saved_state_clears_the_mark(user):
    change_the_model(user)
    assert user.window.isWindowModified()
    user.command("Undo")
    assert not user.window.isWindowModified()


def test_closing_can_save_first(user, tmp_path, monkeypatch):
    change_the_model(user)
    choose_file(monkeypatch, None)
    user.window.close()
    answer(user, "Save")
    assert user.window.isVisible()
    choose_file(monkeypatch, tmp_path / "a.ralg")
    user.window.close()
    answer(user, "Save")
    assert not user.window.isVisible() and not copies()
    assert not read_project(tmp_path / "a.ralg").document.regression.spec.intercept


def test_closing_waits_for_a_save_under_way(user, tmp_path, monkeypatch):
    user.command("Wages")
    choose_file(monkeypatch, tmp_path / "a.ralg")
    user.command("Save", settle=False)
    assert not user.window.close()
    user.settle()
    assert not user.window.isVisible() and read_project(tmp_path / "a.ralg").document.title == "Wages"


def test_a_failed_save_keeps_the_work_open(user, tmp_path, monkeypatch):
    change_the_model(user)
    choose_file(monkeypatch, tmp_path / "gone" / "a.ralg")
    user.window.close()
    answer(user, "Save")
    assert "could not be saved" in answer(user, "OK")
    assert user.window.isVisible() and user.window.isWindowModified()
    assert user.window.statusBar().currentMessage() == "The project was not saved."


def test_opening_something_else_asks(user, saved):
    change_the_model(user)
    user.open(saved)
    assert "Wages" in answer(user, "Cancel")
    assert user.session.document.title == "Wages"
    user.open(saved)
    answer(user, "Discard")
    assert len(list(user.state.runs)) == 4 and not user.window.isWindowModified()


def test_saving_never_replaces_a_table_or_anothers_changes(user, saved, tmp_path, monkeypatch):
    (tmp_path / "data.csv").write_text("x,y\n")
    user.open(saved)
    saved.write_bytes(b"changed elsewhere")
    user.command("Save")
    assert "changed elsewhere" in answer(user, "Cancel")
    assert saved.read_bytes() == b"changed elsewhere"
    choose_file(monkeypatch, tmp_path / "data.csv")
    user.command("Save as")
    assert (tmp_path / "data.csv").read_text() == "x,y\n"
    user.command("Save as")
    assert "data.csv.ralg” already exists" in answer(user, "Yes")


def test_saving_takes_the_cell_that_is_being_typed(user, saved):
    user.open(saved)
    table = user.page("Data").table
    table.setFocus()
    table.setCurrentIndex(table.model().index(0, 5))
    user.qtbot.keyClick(table, "7")
    user.qtbot.keyClick(table.focusWidget(), Qt.Key.Key_S, Qt.KeyboardModifier.ControlModifier)
    user.settle()
    assert read_project(saved).document.regression.dataset.table["crop"].values[0] == 7


def test_a_damaged_project_leaves_the_old_work(user, saved):
    user.command("Wages")
    saved.write_bytes(saved.read_bytes()[:-100])
    user.open(saved)
    assert "damaged" in answer(user, "OK")
    assert user.session.document.title == "Wages"


def test_unsaved_work_is_copied_and_another_window_leaves_it_alone(new_user):
    first = new_user()
    change_the_model(first)
    first.wait_until(copies)
    assert plain(read_project(copies()[0])) == plain(project_of(first.window))
    second = new_user()
    second.settle()
    assert second.message() is None and second.window.close()
    assert len(copies()) == 1
    first.window.close()
    answer(first, "Discard")
    assert not list(recovery.recovery_folder().iterdir())


def test_work_is_offered_back_after_a_crash(new_user, saved, monkeypatch):
    subprocess.run([sys.executable, "-c", CRASHER, str(saved)], cwd=Path(__file__).parents[4], check=False)
    user = new_user()
    user.settle()
    assert "“harvest”" in answer(user, "Later")
    user.command("Recover unsaved work")
    answer(user, "Recover")
    assert user.window.isWindowModified() and user.session.document.notes.startswith("Перший")
    assert len(copies()) == 1 and not list(recovery.orphans())
    asked = choose_file(monkeypatch, saved)
    user.command("Save")
    assert asked == [str(saved)] and not copies()


def test_an_offer_can_be_discarded(user):
    copy = recovery.RecoveryCopy.new()
    copy.name(Path("a.ralg"))
    copy.path.write_bytes(b"damaged")
    copy.release()
    user.command("Recover unsaved work")
    answer(user, "Recover")
    assert "damaged" in answer(user, "OK") and copies()
    user.command("Recover unsaved work")
    answer(user, "Discard")
    assert not copies()


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_whatever_opens_can_be_shown(user, saved, tmp_path):
    path, shown = tmp_path / "mutant.ralg", 0
    for seed in range(1000, 1014):
        mutate(saved, path, random.Random(seed))
        user.open(path)
        if user.message() is not None:
            answer(user, "OK")
            continue
        shown += 1
        for page in ("Log", "Solve"):
            user.page(page)
    assert shown > 1
