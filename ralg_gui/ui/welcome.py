"""The empty window: open, paste, or pick an example."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCommandLinkButton, QGridLayout, QToolButton, QWidget

from ralg_gui.ui.controls import STRETCH, column, configured, row
from ralg_gui.ui.icons import set_icon
from ralg_gui.ui.text import PlainLabel


class Welcome(QWidget):
    def __init__(self) -> None:
        super().__init__()
        title = PlainLabel("Robust regression that shows its work", "heading")
        hint = PlainLabel("Open a table or drop it here, then press Run. Or start from an example.", "muted")
        self._buttons, self._examples = row(), QGridLayout()
        content = QWidget(maximumWidth=820)
        content.setLayout(column(title, hint, row(self._buttons, STRETCH), self._examples, spacing=14))
        centred = row(STRETCH, content, STRETCH)
        centred.setStretchFactor(content, 100)
        self.setLayout(column(STRETCH, centred, STRETCH, margin=20))

    def offer(self, action: QAction) -> None:
        button = configured(QToolButton(), objectName="large", iconSize=QSize(22, 22))
        button.setDefaultAction(action)
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self._buttons.addWidget(button)

    def offer_example(self, title: str, about: str, open_it: Callable[[], object]) -> None:
        button = QCommandLinkButton(title, about)
        set_icon(button, "chart-scatter-plot")
        button.clicked.connect(lambda: open_it())
        self._examples.addWidget(button, *divmod(self._examples.count(), 2))
