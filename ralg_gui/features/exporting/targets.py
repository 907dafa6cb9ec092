"""Which table or plot a command means. A table is any widget with a `grid`."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTableView, QWidget

from ralg_gui.model.data_grid import LazyCells
from ralg_gui.ui.canvas.widget import Canvas
from solvers.arrays import Ints
from solvers.grid import Grid

Test = Callable[[QWidget], bool]


def is_table(widget: QWidget) -> bool:
    return isinstance(getattr(type(widget), "grid", None), property)


def is_plot(widget: QWidget) -> bool:
    return isinstance(widget, Canvas)


def lineage(widget: QWidget | None) -> Iterator[QWidget]:
    """The widget, and all that hold it."""
    while widget is not None:
        yield widget
        widget = widget.parentWidget()


def meant(test: Test, focused: QWidget | None, *places: QWidget) -> QWidget | None:
    """The one that has the focus, or else the largest in the first place that shows any."""
    choices = [[each for each in lineage(focused) if test(each)][:1]]
    choices += [[each for each in place.findChildren(QWidget) if test(each)] for place in places]
    for widgets in choices:
        if shown := [each for each in widgets if each.isVisible()]:
            return max(shown, key=lambda each: each.width() * each.height())
    return None


def grid_of(table: Any) -> Grid:
    return table.grid


def selected_grid(table: QWidget) -> Grid | None:
    """The rows and columns that the selection touches; None unless it has several cells."""
    if not isinstance(table, QTableView):
        return None
    blocks = table.selectionModel().selection().toList()
    if sum(block.width() * block.height() for block in blocks) < 2:
        return None
    grid = grid_of(table)
    rows = _covered([(block.top(), block.bottom()) for block in blocks])
    columns = _covered([(block.left(), block.right()) for block in blocks]).tolist()
    return replace(
        grid,
        header=[grid.header[index] for index in columns],
        columns=[_picked(grid.columns[index], rows) for index in columns],
    )


def editable_cell(widget: QWidget | None) -> str | None:
    """The text of the one cell chosen in a table that can be edited, where it may be pasted back."""
    if not isinstance(widget, QTableView) or not is_table(widget) or selected_grid(widget) is not None:
        return None
    index = widget.currentIndex()
    return index.data(Qt.ItemDataRole.EditRole) if index.flags() & Qt.ItemFlag.ItemIsEditable else None


def _covered(ranges: list[tuple[int, int]]) -> Ints:
    covered = np.zeros(max(last for _, last in ranges) + 1, bool)
    for first, last in ranges:
        covered[first : last + 1] = True
    return np.flatnonzero(covered)


def _picked(cells: Any, rows: Ints) -> LazyCells:
    return LazyCells(rows, lambda some: [cells[row] for row in some.tolist()])
