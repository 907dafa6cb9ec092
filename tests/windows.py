"""Fixtures for the tests that open the window."""

import gc

import pytest
from PySide6.QtCore import QEvent, QSettings
from PySide6.QtWidgets import QApplication

from ralg_gui.app.window import build_window
from ralg_gui.state.tasks import TASKS
from ralg_gui.ui.theme import Theme, apply_theme
from solvers import cost
from tests.user import PATIENCE, User


@pytest.fixture(autouse=True)
def _own_folders(tmp_path, monkeypatch):
    """Keep recovery files and the like out of the real user's folders."""
    monkeypatch.setenv("RALG_GUI_STATE", str(tmp_path / "state"))


@pytest.fixture
def new_user(qtbot, qapp, tmp_path):
    """Opens windows that share their settings, and checks afterwards that no thread or window is left."""
    qapp.setStyle("Fusion")
    apply_theme(Theme())
    gc.disable()  # as in the app: only the window's thread may free widgets
    windows = []

    def open_window(autoplay=False):
        settings = QSettings(str(tmp_path / "settings.ini"), QSettings.Format.IniFormat)
        if not autoplay:  # or every test would look at a moving picture
            settings.setValue("autoplay", False)
        window = build_window(settings)
        windows.append(window)
        window.resize(1280, 720)
        with qtbot.waitActive(window):
            window.show()
        return User(qtbot, window)

    yield open_window
    for window in windows:
        window.before_closing = window.before_leaving = lambda leave: leave()
        window.close()
    qtbot.waitUntil(lambda: not TASKS.running, timeout=PATIENCE)
    for window in windows:
        window.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not [each for each in QApplication.topLevelWidgets() if each.isVisible()]
    qapp.clipboard().clear()  # offscreen, Qt would free its data after Python has ended, and crash
    gc.collect(0)
    gc.enable()


@pytest.fixture
def user(new_user):
    return new_user()


@pytest.fixture
def costly(monkeypatch):
    """Nothing counts as quick."""
    monkeypatch.setattr(cost, "QUICK_SECONDS", 0)
