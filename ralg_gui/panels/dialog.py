"""Dialogs with Cancel and one button that goes ahead."""

from collections.abc import Callable
from typing import Generic

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QWidget

from ralg_gui.panels.controls import column
from ralg_gui.panels.form import SettingsForm, Value, first_fault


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


class OptionsDialog(Dialog, Generic[Value]):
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
