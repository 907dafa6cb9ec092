"""The Help menu: the manual, read offline from the same pages as docs/, and About."""

from functools import partial
from typing import Any

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QTextDocument
from PySide6.QtWidgets import QDialog, QMessageBox, QTextBrowser, QWidget

from ralg_gui.resources import DOCS
from ralg_gui.ui.controls import STRETCH, column, icon_button, row
from ralg_gui.ui.dialogs import message_box
from ralg_gui.ui.main_window import MainWindow

WIDTH = 900
_IMAGE_WIDTH = WIDTH - 70  # less the margins and the scroll bar
ABOUT = (
    "ralg-gui: robust regression that shows its solvers at work. MIT licence.\n\n"
    "The r-algorithm is N. Z. Shor's, as programmed by P. I. Stetsyuk and O. M. Khomiak. "
    "Descent along nodal lines and generalised LAD are A. N. Tyrsin's and O. A. Golovanov's."
)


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
        """Shrink images to the page's width, which screenshots exceed."""
        resource = super().loadResource(kind, name)
        if kind != QTextDocument.ResourceType.ImageResource or resource is None:
            return resource
        image = QImage.fromData(resource)
        return image.scaledToWidth(
            min(image.width(), _IMAGE_WIDTH), Qt.TransformationMode.SmoothTransformation
        )


def install(window: MainWindow) -> None:
    def show_page(name: str) -> None:
        (window.findChild(Manual) or Manual(window)).show_page(name)

    def about() -> None:
        message_box(window, QMessageBox.Icon.NoIcon, "About ralg-gui", ABOUT).open()

    window.commands.add(
        "manual",
        "help/manual",
        "Manual",
        partial(show_page, "index.md"),
        icon="help-circle-outline",
        key="F1",
    )
    window.commands.add(
        "first-analysis", "help/manual", "A first analysis", partial(show_page, "first-analysis.md")
    )
    window.commands.add("about", "help/manual", "About", about)
