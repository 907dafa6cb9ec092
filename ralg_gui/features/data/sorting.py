"""Sorts a `DataTable` in the background. Only the view changes: lags still follow the file's order."""

import numpy as np
from PySide6.QtCore import QObject, Qt

from ralg_gui.model.data_grid import sorted_rows
from ralg_gui.state.tasks import LatestTaskRunner
from ralg_gui.ui.data_table import DataTable
from solvers.arrays import Ints

UP, DOWN = Qt.SortOrder.AscendingOrder, Qt.SortOrder.DescendingOrder


class Sorter(QObject):
    """Clicks on a column's name sort up, then down, then as in the file."""

    def __init__(self, view: DataTable) -> None:
        super().__init__(view)
        self._view, self._header = view, view.horizontalHeader()
        self._tasks = LatestTaskRunner(self, "Sorting")
        self._shown = (-1, UP)
        self._header.setSortIndicatorShown(True)
        self._header.setSortIndicatorClearable(True)
        self._header.sortIndicatorChanged.connect(self._sort)
        self._tasks.busyChanged.connect(self._show_arrow)
        view.model().modelReset.connect(self._forget)
        self._show_arrow()

    def sort(self, order: Qt.SortOrder | None) -> None:
        """By the current column; None gives the file's order."""
        self._sort(-1 if order is None else max(self._view.currentIndex().column(), 0), order or UP)

    def _sort(self, section: int, order: Qt.SortOrder) -> None:
        def done(rows: Ints) -> None:
            self._shown = section, order
            self._view.show_order(rows)
            self._show_arrow()

        if section < 0:
            self._tasks.cancel()
            done(np.arange(len(self._view.table)))
        else:
            column = self._view.table.columns[section]
            self._tasks.start(lambda driver: sorted_rows(column, order == DOWN, driver), done)

    def _forget(self) -> None:
        self._shown = (-1, UP)
        self._tasks.cancel()
        self._show_arrow()

    def _show_arrow(self) -> None:
        """Once sorting is over or stopped, the arrow tells how the rows really stand."""
        if not self._tasks.busy:
            self._header.blockSignals(True)
            self._header.setSortIndicator(*self._shown)
            self._header.blockSignals(False)
