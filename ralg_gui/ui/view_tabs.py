"""The tabs within a page."""

from collections.abc import Mapping

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTabWidget, QWidget

from ralg_gui.state.session import Session


class ViewTabs(QTabWidget):
    """Which one is in front is saved with the project under `name`. It changes no result, so it is no edit."""

    def __init__(self, session: Session, name: str, views: Mapping[str, tuple[str, QWidget]]) -> None:
        """`views` gives each id its title and its widget."""
        super().__init__(documentMode=True)
        self._session, self._name, self._ids = session, name, list(views)
        for title, view in views.values():
            self.addTab(view, title)
        self.currentChanged.connect(self._remember)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        id = self._session.choices.get(self._name)
        self.setCurrentIndex(self._ids.index(id) if id in self._ids else 0)

    def _remember(self, index: int) -> None:
        if self._session.choices.get(self._name, self._ids[0]) != self._ids[index]:
            self._session.choices[self._name] = self._ids[index]
