"""Shows a `Table` as a spreadsheet would, whatever its size, and the type of its current column."""

import math
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QItemSelection, QItemSelectionModel, Qt, Signal
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QTableView, QWidget

from ralg_gui.model.data_grid import table_grid
from ralg_gui.model.row_mask import RowMask
from ralg_gui.tables.table import Column, Kind, Table
from ralg_gui.ui.controls import Choice, row
from ralg_gui.ui.grid_view import ALIGN_LEFT, ALIGN_RIGHT, ROOT, Index, set_up_table
from ralg_gui.ui.text import PlainLabel, tooltip
from ralg_gui.ui.theme import CURRENT_THEME
from solvers.arrays import Ints
from solvers.grid import Grid
from solvers.picture import ColourRole

MISSING_MARK = "–"

_Role = Qt.ItemDataRole
_EMPTY = Table((), np.empty(0, np.int64))
_READ_ONLY = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_MISSING_COLOUR, _UNREADABLE_COLOUR = 4, 0  # among the series: amber and vermilion
_MEASURED_ROWS, _MEASURED_COLUMNS = 25, 40
_NARROWEST, _WIDEST = 84, 320
_HELP = "Numbers and dates are fitted as they are, and a category as indicators. Labels only name the rows."
_NAME_WIDTH = 110


class _TableModel(QAbstractTableModel):
    typed = Signal(int, str, str)

    def __init__(self, view: QTableView, editable: bool) -> None:
        super().__init__(view)
        self.table, self.order = _EMPTY, _EMPTY.row_numbers
        self.row_mask: RowMask | None = None
        self._flags = _READ_ONLY | Qt.ItemFlag.ItemIsEditable if editable else _READ_ONLY
        self._struck = QFont()
        self._struck.setStrikeOut(True)
        self._aspects = {
            _Role.DisplayRole: lambda column, row: column.text(row) or MISSING_MARK,
            _Role.EditRole: Column.text,
            _Role.TextAlignmentRole: lambda column, _: _alignment(column),
            _Role.BackgroundRole: _background,
            _Role.ForegroundRole: lambda _, row: self._text_colour(row),
            _Role.FontRole: lambda _, row: self._struck if self._is_left_out(row) else None,
            _Role.ToolTipRole: lambda column, row: tooltip(_about(column, row), self._reason(row)),
        }

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.order)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.table.columns)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return self._flags

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        aspect = self._aspects.get(role)  # type: ignore[call-overload]
        return aspect and aspect(self.table.columns[index.column()], int(self.order[index.row()]))

    def setData(self, index: Index, value: Any, role: int = _Role.EditRole) -> bool:
        column, row = self.table.columns[index.column()], int(self.order[index.row()])
        if value != column.text(row):
            self.typed.emit(row, column.name, value)
        return True

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Horizontal:
            return self._column_heading(section, role) if section < self.columnCount() else None
        return self._row_heading(int(self.order[section]), role) if section < self.rowCount() else None

    def _column_heading(self, section: int, role: int) -> Any:
        column = self.table.columns[section]
        if role == _Role.DisplayRole:
            return f"{column.name}\n({column.kind})"
        return (
            tooltip(column.name, column.description, column.unit and f"In {column.unit}.")
            if role == _Role.ToolTipRole
            else None
        )

    def _row_heading(self, row: int, role: int) -> Any:
        if role == _Role.DisplayRole:
            return f"{'✕ ' if self._is_left_out(row) else ''}{self.table.row_numbers[row]}"
        return (
            tooltip("The row's number in the file.", self._reason(row)) if role == _Role.ToolTipRole else None
        )

    def _is_left_out(self, row: int) -> bool:
        return self.row_mask is not None and not self.row_mask.usable[row]

    def _text_colour(self, row: int) -> object:
        return CURRENT_THEME.theme.colour(ColourRole.MUTED) if self._is_left_out(row) else None

    def _reason(self, row: int) -> str:
        return f"Left out: {self.row_mask.reason(row)}." if self.row_mask and self._is_left_out(row) else ""


def _alignment(column: Column) -> Qt.AlignmentFlag:
    return ALIGN_RIGHT if column.kind is Kind.NUMBER else ALIGN_LEFT


def _background(column: Column, row: int) -> object:
    if not math.isnan(column.values[row]):
        return None
    unreadable = row in column.unreadable
    return CURRENT_THEME.theme.colour(*((_UNREADABLE_COLOUR, 0.3) if unreadable else (_MISSING_COLOUR, 0.14)))


def _about(column: Column, row: int) -> str:
    if row in column.unreadable:
        return f"“{column.text(row)}” is no {column.kind}, so it counts as missing."
    return column.text(row) or "Missing."


class DataTable(QTableView):
    """Its methods and signals speak of the table's rows, in whichever order they are shown."""

    typed = Signal(int, str, str)  # a row, a column's name and the text for that cell
    moved = Signal()  # the current cell or the selection changed

    def __init__(self, *, editable: bool) -> None:
        super().__init__()
        self._model = _TableModel(self, editable)
        self._model.typed.connect(self.typed)
        set_up_table(self, self._model)
        self.setAccessibleName("Data")
        self.verticalHeader().setDefaultAlignment(ALIGN_RIGHT)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            # To paint a section, a header would ask of each of its cells whether it is selected.
            header.setSelectionModel(QItemSelectionModel(self._model, header))
        for signal in (self.horizontalHeader().sectionPressed, self.horizontalHeader().sectionEntered):
            signal.disconnect()  # a click on a name chooses that column, without selecting all its rows
        self.horizontalHeader().sectionPressed.connect(self.go_to_column)

    @property
    def table(self) -> Table:
        return self._model.table

    @property
    def grid(self) -> Grid:
        return table_grid(self.table, self._model.order)

    @property
    def current_row(self) -> int | None:
        index = self.currentIndex()
        return int(self._model.order[index.row()]) if index.isValid() else None

    @property
    def current_column(self) -> Column | None:
        return self.table.columns[max(self.currentIndex().column(), 0)] if self.table.columns else None

    @property
    def selected_rows(self) -> Ints:
        """In the file's order."""
        chosen = np.zeros(len(self.table), bool)
        for block in self.selectionModel().selection().toList():
            chosen[self._model.order[block.top() : block.bottom() + 1]] = True
        return np.flatnonzero(chosen)

    def has_layout_of(self, table: Table) -> bool:
        """Whether the table differs from the one on show in its cells at most."""
        return table.names == self.table.names and np.array_equal(table.row_numbers, self.table.row_numbers)

    def show_table(self, table: Table | None) -> None:
        """After an edit the order, the selection and the widths stay."""
        table, model = _EMPTY if table is None else table, self._model
        if self.has_layout_of(table):
            model.table = table
            self._repaint()
            return
        model.beginResetModel()
        model.table, model.order, model.row_mask = table, np.arange(len(table)), None
        model.endResetModel()
        self._fit_sections()

    def show_order(self, order: Ints) -> None:
        self.commit_typing()  # or the text would go to the row that takes this one's place
        self.clearSelection()
        self._model.order = order
        self.scrollToTop()
        self._repaint()

    def mark_left_out(self, row_mask: RowMask | None) -> None:
        self._model.row_mask = row_mask
        self._repaint()

    def commit_typing(self) -> None:
        if (editor := self.indexWidget(self.currentIndex())) is not None:
            self.commitData(editor)
            self.closeEditor(editor, self.itemDelegate().EndEditHint.NoHint)

    def go_to_row(self, row: int) -> None:
        position = int(np.argmax(self._model.order == row))
        index = self._model.index(position, max(self.currentIndex().column(), 0))
        self.selectionModel().setCurrentIndex(index, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self.scrollTo(index)

    def go_to_column(self, column: int) -> None:
        position = self.verticalScrollBar().value()
        index = self._model.index(max(self.currentIndex().row(), 0), column)
        self.selectionModel().setCurrentIndex(index, QItemSelectionModel.SelectionFlag.NoUpdate)
        self.verticalScrollBar().setValue(position)

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        self.moved.emit()

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        # Where a screen reader may listen, Qt's own lists every selected cell. It hears of the current one.
        self.viewport().update()
        self.moved.emit()

    def _repaint(self) -> None:
        for part in (self, self.horizontalHeader(), self.verticalHeader()):
            part.viewport().update()

    def _fit_sections(self) -> None:
        metrics, table = self.fontMetrics(), self.table
        self.verticalHeader().setDefaultSectionSize(metrics.height() + 6)
        last_number = table.row_numbers.max(initial=0)
        self.verticalHeader().setFixedWidth(metrics.horizontalAdvance(f"✕ {last_number}") + 14)
        rows = range(min(len(table), _MEASURED_ROWS))
        widths = [
            max(
                metrics.horizontalAdvance(column.name) + 40,  # with room for the sorting arrow
                *(metrics.horizontalAdvance(column.text(row)) + 18 for row in rows),
            )
            for column in table.columns[:_MEASURED_COLUMNS]
        ]
        widths = np.clip(widths, _NARROWEST, _WIDEST).tolist()
        self.horizontalHeader().setDefaultSectionSize(int(np.median(widths or [_NARROWEST])))
        for index, width in enumerate(widths):
            self.setColumnWidth(index, width)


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
