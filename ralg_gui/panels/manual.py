"""The manual, read offline from the same pages as docs/."""

from typing import Any

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QTextDocument
from PySide6.QtWidgets import QDialog, QTextBrowser, QWidget

from ralg_gui.resources import DOCS
from ralg_gui.ui.controls import STRETCH, column, icon_button, row

WIDTH = 900


class Manual(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("ralg-gui manual")
        self.browser = _Browser(openExternalLinks=True)
        self.browser.document().setDocumentMargin(16)
        back = icon_button("arrow-left", "Back", self.browser.backward)
        contents = icon_button("home-outline", "Contents", lambda: self.show_page("index.md"))
        self.setLayout(column(row(back, contents, STRETCH), self.browser, margin=4))
        self.resize(WIDTH, 680)

    def show_page(self, name: str) -> None:
        self.browser.setSource(QUrl.fromLocalFile(DOCS / name))
        self.browser.reload()  # links take their colour from the theme when a page is read
        self.show()
        self.raise_()
        self.browser.setFocus()


class _Browser(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        """Screenshots are wider than the page."""
        resource = super().loadResource(kind, name)
        if kind != QTextDocument.ResourceType.ImageResource or resource is None:
            return resource
        image = QImage.fromData(resource)
        return image.scaledToWidth(min(image.width(), WIDTH - 70), Qt.TransformationMode.SmoothTransformation)
