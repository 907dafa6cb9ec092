"""Message boxes. They never block, so background work and tests go on behind them."""

import traceback
from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

Button = QMessageBox.StandardButton


def message_box(parent: QWidget | None, icon: QMessageBox.Icon, title: str, text: str) -> QMessageBox:
    box = QMessageBox(icon, title, text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box


def ask(
    parent: QWidget, question: str, answers: Mapping[Button, Callable[[], object]], usual: Button
) -> None:
    """A button for each answer, and Cancel."""
    box = message_box(parent, QMessageBox.Icon.Question, "ralg-gui", question)
    for button in (*answers, Button.Cancel):
        box.addButton(button)
    box.setDefaultButton(usual)
    box.finished.connect(lambda answer: answers.get(Button(answer or Button.Cancel), lambda: None)())
    box.open()


def show_refusal(parent: QWidget, text: str) -> None:
    message_box(parent, QMessageBox.Icon.Warning, "ralg-gui", text).open()


def show_exception(parent: QWidget, error: BaseException) -> None:
    """One box at a time: a fault in drawing would otherwise open another with every frame."""
    if parent.findChild(QMessageBox, "exception") is not None:
        return
    details = "".join(traceback.format_exception(error))
    text = f"Something went wrong inside ralg-gui. Your data and runs are still here.\n\n{error!r}"
    box = message_box(parent, QMessageBox.Icon.Critical, "Unexpected error", text[:600])
    box.setObjectName("exception")
    box.setDetailedText(details)
    box.addButton(QMessageBox.StandardButton.Close)
    copy = box.addButton("Copy details", QMessageBox.ButtonRole.ActionRole)
    copy.clicked.connect(lambda: QApplication.clipboard().setText(details))
    box.open()
