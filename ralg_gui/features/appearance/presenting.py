"""For the lecture hall: large type, thick lines, and the whole screen for the plots."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QWidget

from ralg_gui.ui.canvas.widget import Canvas
from ralg_gui.ui.main_window import NOT_PRESENTED, MainWindow
from ralg_gui.ui.theme import CURRENT_THEME, apply_theme

SCALE, SMALL_SCREEN_SCALE = 1.5, 1.25
_SMALL_SCREEN = 1000  # pixels high


def install(window: MainWindow) -> None:

    def present() -> None:
        on = presentation.isChecked()
        scale = SMALL_SCREEN_SCALE if window.screen().size().height() < _SMALL_SCREEN else SCALE
        apply_theme(replace(CURRENT_THEME.theme, scale=scale if on else 1.0))
        for part in NOT_PRESENTED:
            window.commands[f"show-{part}"].setChecked(not on)
        window.statusBar().setVisible(not on)
        if on != window.isFullScreen():
            window.setWindowState(window.windowState() ^ Qt.WindowState.WindowFullScreen)

    _install_enlarging(window)
    presentation = window.commands.add(
        "presentation", "view/look", "Presentation", present, key="F11", checked=False
    )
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
    window.commands.add(
        "one-plot", "view/look", "One plot alone", toggle, key="F12", tip=tip, when=window.has_subject
    )
    window.pages.currentChanged.connect(lambda: enlarger.restore())
    window.pages.resetting.connect(lambda: enlarger.restore())


class Enlarger:
    """Shows one plot alone on its page."""

    def __init__(self) -> None:
        self._hidden: list[QWidget] = []

    @property
    def is_enlarged(self) -> bool:
        return bool(self._hidden)

    def enlarge(self, plot: QWidget, page: QWidget) -> None:
        """Hide whatever shares a splitter with the plot."""
        part = plot
        while (parent := part.parentWidget()) is not None and part is not page:
            if isinstance(parent, QSplitter):
                others = (parent.widget(index) for index in range(parent.count()))
                self._hidden += [each for each in others if each and each is not part and each.isVisible()]
            part = parent
        for each in self._hidden:
            each.hide()

    def restore(self) -> None:
        while self._hidden:
            self._hidden.pop().show()
