"""The tabs within a page."""

from collections.abc import Mapping, Sequence

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTabWidget, QWidget

from ralg_gui.state.session import Session
from ralg_gui.ui.controls import holding, row


class ViewTabs(QTabWidget):
    """Which is in front is saved with the project under `name`. It changes no result, so it is no edit."""

    def __init__(self, session: Session, name: str, views: Mapping[str, tuple[str, QWidget]]) -> None:
        """`views` gives each id its title and its widget."""
        super().__init__(documentMode=True)
        self._session, self._name, self._ids = session, name, list(views)
        for title, view in views.values():
            self.addTab(view, title)
        self.currentChanged.connect(self._remember)

    def put_in_corner(self, controls: Sequence[QWidget]) -> None:
        """Each view's own, to show beside the tabs while it is in front, where they take no height."""

        def show(current: int) -> None:
            for index, each in enumerate(controls):
                each.setVisible(index == current)

        corner = row(*controls)
        corner.setContentsMargins(0, 0, 2, 1)
        self.setCornerWidget(holding(corner))
        self.currentChanged.connect(show)
        show(self.currentIndex())

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        id = self._session.choices.get(self._name)
        self.setCurrentIndex(self._ids.index(id) if id in self._ids else 0)

    def _remember(self, index: int) -> None:
        if self._session.choices.get(self._name, self._ids[0]) != self._ids[index]:
            self._session.choices[self._name] = self._ids[index]
