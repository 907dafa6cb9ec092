"""Widgets for text that must stay text: Qt reads anything that looks like HTML as HTML."""

from html import escape

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLabel

_MOST_LINES = 4


class PlainLabel(QLabel):
    """`role` is "muted", "fault" or "heading"; the theme styles it."""

    def __init__(self, text: str = "", role: str | None = None, *, wrap: bool = True) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(wrap)
        self.setProperty("role", role)
        self.setText(text)
        if wrap:
            self.setMinimumWidth(40)  # one long word must not widen the window


class Notice(PlainLabel):
    """A message beside its cause. It takes no room while there is nothing to say."""

    def __init__(self, role: str = "fault") -> None:
        super().__init__(role=role)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.hide()

    def say(self, text: str | None) -> None:
        self.setText(text or "")
        self.setVisible(bool(text))
        self._claim_room()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._claim_room()

    def _claim_room(self) -> None:
        """A splitter does not ask how tall wrapped text is."""
        self.setMinimumHeight(0)
        if self.isVisible():
            self.setMinimumHeight(
                min(self.heightForWidth(self.width()), _MOST_LINES * self.fontMetrics().lineSpacing())
            )


def tooltip(*paragraphs: str) -> str:
    return "".join(f"<p>{escape(paragraph)}</p>" for paragraph in paragraphs if paragraph)


def menu_text(text: str) -> str:
    """In menus, tabs and buttons, a lone & would mark a shortcut."""
    return text.replace("&", "&&")
