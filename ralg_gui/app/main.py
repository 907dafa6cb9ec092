"""`ralg-gui [FILE]`."""

import argparse
import gc
import os
import signal
import sys
from pathlib import Path

# A worker that runs Python hands back the interpreter this often, so that the window stays smooth.
SWITCH_INTERVAL = 0.0002


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="ralg-gui", description="Robust regression that shows its solvers at work."
    )
    parser.add_argument("file", nargs="?", type=Path, help="a table or a project to open")
    file = parser.parse_args().file
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # until there is a window, Ctrl+C ends it quietly
    sys.setswitchinterval(SWITCH_INTERVAL)
    gc.disable()  # see `startup`

    # Imported here so that --help answers at once.
    from PySide6.QtCore import QSettings, QTimer
    from PySide6.QtWidgets import QApplication

    from ralg_gui.app.startup import launch
    from ralg_gui.state.tasks import TASKS

    application = QApplication(["ralg-gui"])
    settings = QSettings("ralg-gui", "ralg-gui")
    window = launch(application, settings)
    # Closing asks about unsaved work.
    signal.signal(signal.SIGINT, lambda *_: QTimer.singleShot(0, window.close))
    if file is not None:
        window.fileRequested.emit(file)
    code = application.exec()
    if not TASKS.abandon_all(1_000):
        # A kernel is still compiling. That cannot be interrupted, and holds nothing of the user's.
        settings.sync()
        os._exit(code)
    return code
