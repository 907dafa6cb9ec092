"""A dialog for any `Settings` value, and the one for standard errors."""

from collections.abc import Callable
from typing import Generic

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QWidget

from ralg_gui.jobs.session import Session
from ralg_gui.panels.controls import column
from ralg_gui.panels.form import SettingsForm, Value, first_fault


def ok_and_cancel(dialog: QDialog, title: str) -> QDialogButtonBox:
    """Give a dialog its title and its two buttons. It is deleted when it closes."""
    dialog.setWindowTitle(title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    return buttons


class OptionsDialog(QDialog, Generic[Value]):
    def __init__(self, parent: QWidget, title: str, value: Value, take: Callable[[Value], object]) -> None:
        super().__init__(parent)
        self._take = take
        self.form, self.buttons = SettingsForm(value), ok_and_cancel(self, title)
        self.form.setMinimumWidth(self.fontMetrics().averageCharWidth() * 48)
        layout = column(self.form, self.buttons, margin=10)
        layout.setSizeConstraint(layout.SizeConstraint.SetFixedSize)  # it grows and shrinks with its rows
        self.setLayout(layout)

    def accept(self) -> None:
        if first_fault(self) is None:
            self._take(self.form.value)
            super().accept()


def ask_error_options(parent: QWidget, session: Session) -> None:
    OptionsDialog(
        parent,
        "Standard errors",
        session.document.inference,
        lambda options: session.edit("Change the standard errors", inference=options),
    ).open()
