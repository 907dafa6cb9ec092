"""Shows any `Grid`, however long."""

import math
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from ralg_gui.ui.controls import configured
from ralg_gui.ui.text import tooltip
from solvers.grid import Grid, cell_text
from solvers.wording import number

Index = QModelIndex | QPersistentModelIndex
_EMPTY = Grid("", (), ())
ROOT = QModelIndex()
ALIGN_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
ALIGN_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_MEASURED_ROWS = 30
_WIDEST = 320
_SQUEEZE = 8  # pixels of its padding that a column gives up before the table scrolls


class _GridModel(QAbstractTableModel):
    grid = _EMPTY
    digits: int | None = None

    def text(self, cell: Any, column: int) -> str:
        if self.digits and column > 0 and isinstance(cell, float):  # the first column tells rows apart
            return number(cell, self.digits)
        return cell_text(cell)

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.grid)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.grid.header)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        cell = self.grid.columns[index.column()][index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            return self.text(cell, index.column())
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return self._alignment(index.column())
        if role == Qt.ItemDataRole.ToolTipRole and cell is not None:
            return None if isinstance(cell, float) and math.isnan(cell) else tooltip(str(cell))
        return None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        if orientation == Qt.Orientation.Horizontal and role == Qt.ItemDataRole.DisplayRole:
            return self.grid.header[section]
        if orientation == Qt.Orientation.Horizontal and role == Qt.ItemDataRole.TextAlignmentRole:
            return self._alignment(section)
        return None

    def _alignment(self, column: int) -> Qt.AlignmentFlag:
        """A column of numbers may have words among them."""
        cells = self.grid.columns[column][:_MEASURED_ROWS]
        is_text = (
            len(cells) and isinstance(cells[0], str) and not any(isinstance(each, float) for each in cells)
        )
        return ALIGN_LEFT if is_text else ALIGN_RIGHT


def set_up_table(view: QTableView, model: QAbstractTableModel) -> None:
    """Rows of one height, which are never measured, and a Tab key that leaves the table."""
    view.setModel(model)
    configured(view, alternatingRowColors=True, wordWrap=False, tabKeyNavigation=False)
    view.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
    view.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)


class GridView(QTableView):
    """The window gives every one of these a menu to copy and save its grid."""

    def __init__(self, digits: int | None = None) -> None:
        """`digits` shortens the numbers on screen, so that a wide table fits. Exports are not shortened."""
        super().__init__()
        self._model = _GridModel(self)
        self._model.digits = digits
        self._widths: list[int] = []
        set_up_table(self, self._model)
        self.setShowGrid(False)
        self.verticalHeader().hide()
        self.horizontalHeader().setHighlightSections(False)

    @property
    def grid(self) -> Grid:
        return self._model.grid

    def show_grid(self, grid: Grid | None) -> None:
        self._model.beginResetModel()
        self._model.grid = grid = _EMPTY if grid is None else grid
        self._model.endResetModel()
        self.setAccessibleName(grid.title)
        metrics = self.fontMetrics()
        self.verticalHeader().setDefaultSectionSize(metrics.height() + 6)
        self._widths = []
        for column, (name, cells) in enumerate(zip(grid.header, grid.columns, strict=True)):
            texts = [name, *(self._model.text(cell, column) for cell in cells[:_MEASURED_ROWS])]
            self._widths.append(min(max(map(metrics.horizontalAdvance, texts)) + 26, _WIDEST))
        self._spread_columns()

    def height_for(self, rows: int) -> int:
        """The height at which this many rows show."""
        header, row = self.horizontalHeader().sizeHint().height(), self.verticalHeader().defaultSectionSize()
        if sum(self._widths) - _SQUEEZE * len(self._widths) > self.viewport().width():
            header += self.horizontalScrollBar().sizeHint().height()
        return header + row * max(rows, 1) + 2 * self.frameWidth()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._spread_columns()

    def _spread_columns(self) -> None:
        spare = max((self.viewport().width() - sum(self._widths)) // max(len(self._widths), 1), -_SQUEEZE)
        for index, width in enumerate(self._widths):
            self.setColumnWidth(index, width + min(spare, 110))
