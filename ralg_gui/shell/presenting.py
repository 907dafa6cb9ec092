"""For the lecture hall: large type, thick lines, and the whole screen for the plots."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction

from ralg_gui.panels.enlarging import Enlarger
from ralg_gui.plots.canvas import Canvas
from ralg_gui.plots.look import CURRENT
from ralg_gui.shell.theme import apply_look
from ralg_gui.shell.workbench import Workbench

SCALE, SMALL_SCREEN_SCALE = 1.5, 1.25
_SMALL_SCREEN = 1000  # pixels high


def install(bench: Workbench) -> None:
    def switch(name: str, show: Callable[[bool], object], key: str | None = None) -> QAction:
        action = bench.commands.add("View/parts", name, bench.update, key=key, checked=True)
        action.toggled.connect(show)
        return action

    def present() -> None:
        on = presentation.isChecked()
        scale = SMALL_SCREEN_SCALE if bench.screen().size().height() < _SMALL_SCREEN else SCALE
        apply_look(replace(CURRENT.look, scale=scale if on else 1.0))
        for each in frills:
            each.setChecked(not on)
        bench.statusBar().setVisible(not on)
        if on != bench.isFullScreen():
            bench.setWindowState(bench.windowState() ^ Qt.WindowState.WindowFullScreen)

    _install_enlarging(bench)
    frills = (
        switch("Toolbar", bench.commands.toolbar.setVisible),
        switch("Sidebar", bench.sidebar.setVisible, "Ctrl+B"),
        switch("Coefficients", bench.want_coefficients),
    )
    switch("Convergence", bench.solve.convergence.setVisible)
    switch("Data and fit", bench.solve.want_fit)
    presentation = bench.commands.add("View/look", "Presentation", present, key="F11", checked=False)
    bench.closing.connect(lambda: presentation.trigger() if presentation.isChecked() else None)


def _install_enlarging(bench: Workbench) -> None:
    enlarger = Enlarger()

    def toggle() -> None:
        page = bench.pages.currentWidget()
        plots = [each for each in page.findChildren(Canvas) if each.isVisible()]
        if enlarger.is_enlarged or not plots:
            enlarger.restore()
        else:
            meant = max(plots, key=lambda each: (each.underMouse(), each.hasFocus(), each.width()))
            enlarger.enlarge(meant, page)

    tip = "Show the plot under the pointer alone, or bring back the others"
    bench.commands.add("View/look", "One plot alone", toggle, key="F12", tip=tip, when=bench.has_subject)
    bench.pages.currentChanged.connect(lambda: enlarger.restore())
    bench.pages.resetting.connect(lambda: enlarger.restore())
