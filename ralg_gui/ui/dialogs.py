"""Dialogs and message boxes. They never block, so background work and tests go on behind them."""

import traceback
from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QDialog, QDialogButtonBox, QMessageBox, QWidget

from ralg_gui.ui.controls import column
from ralg_gui.ui.form import SettingsForm, first_fault
from solvers.parameters import Settings

Button = QMessageBox.StandardButton


class Dialog(QDialog):
    """Lay out `buttons`, and show it with `open`. It is not accepted while a form shows a fault."""

    def __init__(self, parent: QWidget, title: str, verb: str = "OK") -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.confirm = self.buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)

    def accept(self) -> None:
        if first_fault(self) is None:
            super().accept()


class OptionsDialog[Value: Settings](Dialog):
    """For any `Settings` value."""

    def __init__(
        self, parent: QWidget, title: str, value: Value, take: Callable[[Value], object], verb: str = "OK"
    ) -> None:
        super().__init__(parent, title, verb)
        self.form = SettingsForm(value)
        self.form.setMinimumWidth(self.fontMetrics().averageCharWidth() * 48)
        layout = column(self.form, self.buttons, margin=10)
        layout.setSizeConstraint(layout.SizeConstraint.SetFixedSize)  # it grows and shrinks with its rows
        self.setLayout(layout)
        self.accepted.connect(lambda: take(self.form.value))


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


def confirm(parent: QWidget, question: str, go_on: Callable[[], object]) -> None:
    """Yes, or by default Cancel."""
    ask(parent, question, {Button.Yes: go_on}, Button.Cancel)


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
