"""A dialog with Cancel and one button that names what it does."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLayout, QWidget

from ralg_gui.panels.controls import column
from ralg_gui.panels.form import first_fault


class Dialog(QDialog):
    """Show it with `open`. It is not accepted while one of its forms shows a fault."""

    def __init__(self, parent: QWidget, title: str, verb: str, *parts: QWidget | QLayout | None) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.confirm = buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole)
        self.setLayout(column(*parts, buttons, margin=10))
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)

    def accept(self) -> None:
        if first_fault(self) is None:
            super().accept()
