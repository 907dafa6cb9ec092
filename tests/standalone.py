"""The app as it really starts, with a `User` at it, for scripts outside pytest."""

import gc
import os
import sys
import tempfile
from pathlib import Path

from PySide6.QtCore import QSettings, qInstallMessageHandler
from PySide6.QtWidgets import QApplication
from pytestqt.qt_compat import qt_api
from pytestqt.qtbot import QtBot

from ralg_gui.app.main import SWITCH_INTERVAL
from ralg_gui.app.startup import launch
from tests.user import User

SCRATCH = tempfile.TemporaryDirectory()


def start_app(width=1400, height=880, autoplay=False):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    os.environ["RALG_GUI_STATE"] = SCRATCH.name
    sys.setswitchinterval(SWITCH_INTERVAL)
    gc.disable()
    qt_api.set_qt_api("pyside6")
    qInstallMessageHandler(lambda *_: None)  # the offscreen platform lists all that it cannot do
    settings = QSettings(str(Path(SCRATCH.name) / "settings.ini"), QSettings.Format.IniFormat)
    settings.setValue("autoplay", autoplay)
    window = launch(QApplication.instance() or QApplication([]), settings)
    window.before_closing = window.before_leaving = lambda leave: leave()
    window.resize(width, height)
    user = User(QtBot(None), window)
    user.qtbot.wait(100)
    user.settle()
    return user
