import re
import subprocess
import sys

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QCommandLinkButton, QMenu, QSplitter

from ralg_gui.app.startup import report_exceptions
from ralg_gui.features.appearance.layout import remembered_theme
from ralg_gui.features.help.manual import Manual
from ralg_gui.state.tasks import LatestTaskRunner
from ralg_gui.ui.number_field import parse_number
from ralg_gui.ui.theme import CURRENT_THEME
from solvers.parameters import Parameter
from tests.oracles import DATA


def test_empty_window_offers_the_examples(user):
    assert not user.action("Run").isEnabled()
    user.click(next(each for each in user.window.findChildren(QCommandLinkButton) if each.text() == "Engel"))
    assert user.sidebar.data.summary.text() == "Engel · 235 rows, none left out"


def test_dropped_file_opens(user):
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(str(DATA / "inputs" / "wages-labelled.csv"))])
    copy, left, none = Qt.DropAction.CopyAction, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    user.window.dropEvent(QDropEvent(QPointF(9, 9), copy, mime, left, none))
    user.settle()
    assert user.sidebar.data.summary.text() == "wages-labelled.csv · 12 rows, 2 left out"


def test_layout_and_theme_are_remembered(new_user):
    first = new_user()
    first.command("Wages")
    first.command("Dark theme")
    first.window.findChild(QSplitter, "solve").setSizes([300, 700])
    assert CURRENT_THEME.theme.dark and first.window.palette().window().color().lightness() < 80
    first.window.close()
    second = new_user()
    second.command("Wages")
    left, right = second.window.findChild(QSplitter, "solve").sizes()
    assert left < right and remembered_theme(second.window.settings).dark


@pytest.mark.qt_no_exception_capture
@pytest.mark.parametrize(
    ("bug", "name"), [(lambda _: 1 / 0, "ZeroDivisionError"), (lambda _: np.ones(2) @ np.ones(3), "matmul")]
)
def test_unexpected_exception_becomes_a_dialog_and_the_work_stays(user, monkeypatch, bug, name):
    user.command("Wages")
    user.command("Run")
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    report_exceptions(user.window)
    LatestTaskRunner(user.window).start(bug, print)
    user.wait_until(user.message)
    assert "inside ralg-gui" in user.message().text()
    user.click(next(each for each in user.message().buttons() if each.text() == "Copy details"))
    assert name in QApplication.clipboard().text()
    assert user.banner.startswith("Optimal")


@pytest.mark.skipif(sys.platform != "linux", reason="sets the default stack through a resource limit")
def test_a_worker_has_a_large_stack_where_threads_get_a_small_one():
    script = """
import os, numpy as np, solvers
from PySide6.QtCore import QCoreApplication
from ralg_gui.state.tasks import LatestTaskRunner
app, data = QCoreApplication([]), np.random.default_rng(0).normal(size=(1000, 151))
runner = LatestTaskRunner(app)
runner.start(lambda _: solvers.fit(data[:, 1:], data[:, 0]), lambda fit: os._exit(7 * fit.optimal))
app.exec()
"""
    command = ["sh", "-c", 'ulimit -s 512 && exec "$0" -c "$1"', sys.executable, script]
    assert subprocess.run(command, cwd=DATA.parents[1], timeout=300).returncode == 7


def test_no_menu_underlines_a_letter_twice(user):
    for menu in user.window.findChildren(QMenu):
        letters = re.findall(r"&(\w)", " ".join(action.text() for action in menu.actions()).lower())
        assert len(letters) == len(set(letters)), menu.title()


def test_every_shortcut_is_used_once(user):
    keys = [key.toString() for action in user.window.actions() for key in action.shortcuts()]
    assert {"F5", "F6", "F10", "Shift+F5"} <= set(keys) and len(keys) == len(set(keys))


@pytest.mark.parametrize(
    ("text", "kind", "value"),
    [("1,5", float, 1.5), ("0,250", float, 0.25), ("1e-6", float, 1e-6), ("10,000", int, 10_000)],
)
def test_numbers_read_the_same_in_every_locale(text, kind, value):
    assert parse_number(text, Parameter("x", "", 0, kind=kind)) == value


@pytest.mark.parametrize(("text", "kind"), [("1,500", float), ("nan", float), ("", float), ("2.5", int)])
def test_doubtful_numbers_are_refused(text, kind):
    with pytest.raises(ValueError, match="x"):
        parse_number(text, Parameter("x", "", 0, kind=kind))


def test_help_opens_the_manual_offline(user):
    user.command("Manual")
    manual = user.window.findChild(Manual)
    manual.browser.setSource(QUrl("teaching.md"))
    assert "The timeline" in manual.browser.toPlainText()
    image = manual.browser.document().resource(2, QUrl("images/side-view.png"))
    assert 0 < image.width() < manual.width()
    manual.close()
