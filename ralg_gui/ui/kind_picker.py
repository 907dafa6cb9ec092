"""The type of a table's current column."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from ralg_gui.tables.table import Kind
from ralg_gui.ui.controls import Choice, row
from ralg_gui.ui.data_table import DataTable
from ralg_gui.ui.text import PlainLabel

_HELP = "Numbers and dates are fitted as they are, and a category as indicators. Labels only name the rows."
_NAME_WIDTH = 110


class KindPicker(QWidget):
    chosen = Signal(str, object)  # a column's name and its new kind

    def __init__(self, view: DataTable) -> None:
        super().__init__()
        self._view = view
        self._caption = PlainLabel(wrap=False)
        self.choice = Choice(_HELP, ((kind, kind.title()) for kind in Kind), chosen=self._choose)
        self.choice.setAccessibleName("Type of the current column")
        self.setLayout(row(self._caption, self.choice))
        view.moved.connect(self.show_kind)

    def show_kind(self) -> None:
        if (column := self._view.current_column) is not None:
            name = self.fontMetrics().elidedText(column.name, Qt.TextElideMode.ElideRight, _NAME_WIDTH)
            self._caption.setText(f"Type of “{name}”")
            self.choice.show_value(column.kind)

    def _choose(self) -> None:
        column, kind = self._view.current_column, self.choice.value
        self.show_kind()  # until the column really has changed
        if column is not None and kind is not column.kind:
            self.chosen.emit(column.name, kind)
