"""What the process does around its window: errors, garbage and warming up."""

import gc
import sys
from types import TracebackType

import numpy as np
from PySide6.QtCore import QSettings, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from ralg_gui.app.window import build_window
from ralg_gui.features.appearance.layout import remembered_theme
from ralg_gui.model.document import Document
from ralg_gui.model.examples import examples
from ralg_gui.model.run import perform, with_comparison, with_inference
from ralg_gui.resources import ASSETS
from ralg_gui.state.tasks import LatestTaskRunner, new_timer
from ralg_gui.ui.dialogs import show_exception
from ralg_gui.ui.main_window import MainWindow
from ralg_gui.ui.theme import apply_theme
from solvers.driver import Driver
from solvers.geometry.plane import Box, Plane
from solvers.geometry.section import Section
from solvers.geometry.surface import regression_surface
from solvers.ralg.method import RAlgorithm
from solvers.trace import Recorder


def launch(application: QApplication, settings: QSettings) -> MainWindow:
    application.setStyle("Fusion")
    application.setWindowIcon(QIcon(str(ASSETS / "icon.svg")))
    apply_theme(remembered_theme(settings))
    window = build_window(settings)
    window.show()
    report_exceptions(window)
    collect_garbage_in(window)
    # Once the window is up. What the compiler leaves behind is frozen too: see `collect_garbage_in`.
    warming = LatestTaskRunner(window)
    QTimer.singleShot(50, window, lambda: warming.start(warm_up, lambda _: gc.freeze()))
    return window


def report_exceptions(window: MainWindow) -> None:
    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        sys.__excepthook__(kind, error, trace)
        show_exception(window, error)

    sys.excepthook = report


def collect_garbage_in(window: MainWindow) -> None:
    """Collect in the window's thread alone: a worker that frees a widget crashes Qt.

    `main` has switched automatic collection off. The libraries' own objects are frozen, since walking them
    all would stall the window.
    """
    gc.freeze()
    new_timer(window, 500, _collect_what_is_due).start()


def _collect_what_is_due() -> None:
    counts, thresholds = gc.get_count(), gc.get_threshold()
    due = [generation for generation in range(3) if counts[generation] > thresholds[generation]]
    if due:
        gc.collect(due[-1])


def warm_up(driver: Driver) -> None:
    """Compile the usual kernels, by doing what a new user does first, in that order."""
    subject = examples()["wages"].load()
    document = Document(subject)
    run = with_comparison(perform(document, driver.inner(Recorder())), driver)
    assert run.design is not None
    # A throwaway surface of 2 × 2 values.
    section = Section.of(run.design.problem, Plane.slice(np.zeros(2), 0, 1))
    regression_surface(section, Box(0, 1, 0, 1), 2, 2, driver)
    with_inference(run, document.inference, driver)
    driver.check()
    perform(Document(subject, RAlgorithm()), driver.inner(Recorder()))
