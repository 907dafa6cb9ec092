"""For the lecture hall: large type, thick lines, and the whole screen for the plots."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction

from ralg_gui.panels.enlarging import Enlarger
from ralg_gui.ui.canvas.widget import Canvas
from ralg_gui.ui.main_window import MainWindow
from ralg_gui.ui.theme import CURRENT_THEME, apply_theme

SCALE, SMALL_SCREEN_SCALE = 1.5, 1.25
_SMALL_SCREEN = 1000  # pixels high


def install(window: MainWindow) -> None:
    def switch(name: str, show: Callable[[bool], object], key: str | None = None) -> QAction:
        action = window.commands.add("view/parts", name, window.update, key=key, checked=True)
        action.toggled.connect(show)
        return action

    def present() -> None:
        on = presentation.isChecked()
        scale = SMALL_SCREEN_SCALE if window.screen().size().height() < _SMALL_SCREEN else SCALE
        apply_theme(replace(CURRENT_THEME.theme, scale=scale if on else 1.0))
        for each in frills:
            each.setChecked(not on)
        window.statusBar().setVisible(not on)
        if on != window.isFullScreen():
            window.setWindowState(window.windowState() ^ Qt.WindowState.WindowFullScreen)

    _install_enlarging(window)
    frills = (
        switch("Toolbar", window.commands.toolbar.setVisible),
        switch("Sidebar", window.sidebar.setVisible, "Ctrl+B"),
        switch("Coefficients", window.want_coefficients),
    )
    switch("Convergence", window.solve.convergence.setVisible)
    switch("Data and fit", window.solve.want_fit)
    presentation = window.commands.add("view/look", "Presentation", present, key="F11", checked=False)
    window.closing.connect(lambda: presentation.trigger() if presentation.isChecked() else None)


def _install_enlarging(window: MainWindow) -> None:
    enlarger = Enlarger()

    def toggle() -> None:
        page = window.pages.currentWidget()
        plots = [each for each in page.findChildren(Canvas) if each.isVisible()]
        if enlarger.is_enlarged or not plots:
            enlarger.restore()
        else:
            meant = max(plots, key=lambda each: (each.underMouse(), each.hasFocus(), each.width()))
            enlarger.enlarge(meant, page)

    tip = "Show the plot under the pointer alone, or bring back the others"
    window.commands.add("view/look", "One plot alone", toggle, key="F12", tip=tip, when=window.has_subject)
    window.pages.currentChanged.connect(lambda: enlarger.restore())
    window.pages.resetting.connect(lambda: enlarger.restore())
