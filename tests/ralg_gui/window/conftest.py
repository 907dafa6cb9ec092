import gc

import pytest
from PySide6.QtCore import QEvent, QSettings
from PySide6.QtWidgets import QApplication

from ralg_gui.jobs.workers import WORKERS
from ralg_gui.plots.look import Look
from ralg_gui.shell.theme import apply_look
from ralg_gui.shell.window import build_window
from tests.user import PATIENCE, User


@pytest.fixture(autouse=True)
def _own_folders(tmp_path, monkeypatch):
    """Keep recovery files and the like out of the real user's folders."""
    monkeypatch.setenv("RALG_GUI_STATE", str(tmp_path / "state"))


@pytest.fixture
def new_user(qtbot, qapp, tmp_path):
    """Opens windows that share their settings, and checks afterwards that no thread or window is left."""
    qapp.setStyle("Fusion")
    apply_look(Look())
    gc.disable()  # as in the app: only the window's thread may free widgets
    benches = []

    def open_window():
        bench = build_window(QSettings(str(tmp_path / "settings.ini"), QSettings.Format.IniFormat))
        benches.append(bench)
        bench.resize(1280, 720)
        with qtbot.waitActive(bench):
            bench.show()
        return User(qtbot, bench)

    yield open_window
    for bench in benches:
        bench.before_closing = bench.before_leaving = lambda leave: leave()
        bench.close()
    qtbot.waitUntil(lambda: not WORKERS.running, timeout=PATIENCE)
    for bench in benches:
        bench.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not [each for each in QApplication.topLevelWidgets() if each.isVisible()]
    gc.collect(0)
    gc.enable()


@pytest.fixture
def user(new_user):
    return new_user()
