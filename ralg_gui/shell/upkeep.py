"""What the process does around its window: errors, garbage and warming up."""

import gc
import sys
from types import TracebackType

from PySide6.QtCore import QSettings, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from ralg_gui.jobs.warmup import warm_up
from ralg_gui.jobs.workers import Lane
from ralg_gui.panels.messages import show_exception
from ralg_gui.resources import ASSETS
from ralg_gui.shell.appearance import remembered_look
from ralg_gui.shell.theme import apply_look
from ralg_gui.shell.window import build_window
from ralg_gui.shell.workbench import Workbench


def launch(application: QApplication, settings: QSettings) -> Workbench:
    application.setStyle("Fusion")
    application.setWindowIcon(QIcon(str(ASSETS / "icon.svg")))
    apply_look(remembered_look(settings))
    bench = build_window(settings)
    bench.show()
    report_exceptions(bench)
    collect_garbage_in(bench)
    warming = Lane(bench)
    QTimer.singleShot(50, bench, lambda: warming.start(warm_up, lambda _: gc.freeze()))
    return bench


def report_exceptions(bench: Workbench) -> None:
    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        sys.__excepthook__(kind, error, trace)
        show_exception(bench, error)

    sys.excepthook = report


def collect_garbage_in(bench: Workbench) -> None:
    """Collect in the window's thread alone: a worker that frees a widget crashes Qt.

    The libraries' own objects are frozen, since walking them all would stall the window.
    """
    gc.freeze()
    timer = QTimer(bench, interval=500)
    timer.timeout.connect(_collect_what_is_due)
    timer.start()


def _collect_what_is_due() -> None:
    counts, thresholds = gc.get_count(), gc.get_threshold()
    due = [generation for generation in range(3) if counts[generation] > thresholds[generation]]
    if due:
        gc.collect(due[-1])
