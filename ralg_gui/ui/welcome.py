"""The empty window: open or paste data, see the two methods at work, or pick an example."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCommandLinkButton, QGridLayout, QToolButton, QWidget

from ralg_gui.ui.controls import STRETCH, column, configured, row
from ralg_gui.ui.icons import set_icon
from ralg_gui.ui.text import PlainLabel

_METHODS = {
    "Nodal descent": "Finds the exact least absolute deviations fit. It walks from one fit through the "
    "data's points to a better one, until no way leads down.",
    "Shor's r-algorithm": "Minimises any convex function, kinks and all. It stretches space after every "
    "iteration, so that a narrow valley turns round.",
}
_EXAMPLES_ABREAST = 4
_MOST_EXAMPLES = 8


class Welcome(QWidget):
    def __init__(self) -> None:
        super().__init__()
        title = PlainLabel("Robust regression that shows its work", "heading")
        hint = PlainLabel("Open a table or drop it here, then press Run.", "muted")
        self._buttons, self._cards, self._examples = row(), row(spacing=14), QGridLayout()
        methods = row(spacing=14)
        for name, about in _METHODS.items():
            methods.addLayout(column(PlainLabel(name, "strong"), PlainLabel(about), STRETCH, spacing=1), 1)
        invitation = PlainLabel("Or start from an example. The Examples button above has more.", "muted")
        examples = column(invitation, self._examples)
        content = QWidget(maximumWidth=960)
        content.setLayout(
            column(title, hint, row(self._buttons, STRETCH), methods, self._cards, examples, spacing=14)
        )
        centred = row(STRETCH, content, STRETCH)
        centred.setStretchFactor(content, 100)
        self.setLayout(column(STRETCH, centred, STRETCH, margin=12))

    def offer(self, action: QAction) -> None:
        button = configured(QToolButton(), objectName="large", iconSize=QSize(22, 22))
        button.setDefaultAction(action)
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self._buttons.addWidget(button)

    def offer_card(self, title: str, about: str, icon: str, act: Callable[[], object]) -> QCommandLinkButton:
        card = configured(_link(title, about, icon, act), objectName="card", iconSize=QSize(30, 30))
        self._cards.addWidget(card, 1)
        return card

    def offer_example(self, title: str, about: str, open_it: Callable[[], object]) -> None:
        """The page shows the first few, so that it stays simple."""
        if self._examples.count() == _MOST_EXAMPLES:
            return
        line, place = divmod(self._examples.count(), _EXAMPLES_ABREAST)
        self._examples.addWidget(_link(title, about, "chart-scatter-plot", open_it), line, place)
        self._examples.setColumnStretch(place, 1)


def _link(title: str, about: str, icon: str, act: Callable[[], object]) -> QCommandLinkButton:
    button = configured(QCommandLinkButton(title, about), minimumWidth=150)
    set_icon(button, icon)
    button.clicked.connect(lambda: act())
    return button
