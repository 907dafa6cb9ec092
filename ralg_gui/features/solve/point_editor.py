"""Move, add and delete the points of the data plot. Off until asked for: a drag usually pans."""

import math

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QToolButton

from ralg_gui.model.design import Regression
from ralg_gui.model.spec import Factor
from ralg_gui.state.app_state import AppState
from ralg_gui.tables.editing import with_point_moved, with_row_added
from ralg_gui.tables.table import Kind, Table
from ralg_gui.ui.canvas.widget import Canvas, Drag
from ralg_gui.ui.controls import STRETCH, column, row, widget_action
from ralg_gui.ui.icons import set_icon
from ralg_gui.ui.pictures.data_fit import data_places

HELP = "Drag a point to move it, click to add one, or select one and press Delete to exclude it."


class PointEditor(QAction):
    """The switch, and what it switches on."""

    def __init__(self, state: AppState, fit: Canvas, surface: Canvas) -> None:
        super().__init__("Edit points", fit, checkable=True, toolTip=HELP)
        self._state, self._session, self._fit, self._surface = state, state.session, fit, surface
        set_icon(self, "cursor-move")
        self.button = QToolButton(autoRaise=True)
        self.button.setDefaultAction(self)
        fit.setLayout(column(row(STRETCH, self.button), STRETCH, margin=3))
        self._delete_action = widget_action(
            fit, "Delete the selected point", self._delete, "Del", "Backspace"
        )

        fit.grabber = self._grab
        fit.clicked.connect(self._add)
        self.toggled.connect(self._show_mode)
        self._session.opened.connect(lambda: self.setChecked(False))
        self._session.documentChanged.connect(self._follow_document)
        self._follow_document()

    @property
    def _columns(self) -> tuple[str, str] | None:
        return None if self._session.regression is None else dragged_columns(self._session.regression)

    def _follow_document(self) -> None:
        possible = self._columns is not None
        self.setEnabled(possible)
        self.setChecked(self.isChecked() and possible)
        self.button.setVisible(possible)

    def _show_mode(self, editing: bool) -> None:
        self._fit.viewport().setCursor(Qt.CursorShape.CrossCursor if editing else Qt.CursorShape.ArrowCursor)
        (self._fit.addAction if editing else self._fit.removeAction)(self._delete_action)

    def _row_at(self, x: float, y: float) -> int | None:
        playback = self._state.timeline.playback
        places = data_places(playback)
        index = None if places is None else self._fit.nearest(*places, x, y)
        return None if index is None or playback.design is None else int(playback.design.rows[index])

    def _cells(self, x: float, y: float) -> dict[str, float]:
        """Rounded to what the pointer can tell apart."""
        assert self._columns is not None
        pixel = 2 * self._fit.visible_box.half_size / self._fit.plot_size
        rounded = [
            round(value, -math.floor(math.log10(size))) for value, size in zip((x, y), pixel, strict=True)
        ]
        return dict(zip(self._columns, rounded, strict=True))

    def _grab(self, x: float, y: float) -> Drag | None:
        grabbed = self._row_at(x, y) if self.isChecked() and self._session.design is not None else None
        if grabbed is None:
            return None
        gesture = object()
        self._fit.hold_view()
        self._surface.hold_view()

        def move(x: float, y: float, finished: bool) -> None:
            regression = self._session.regression
            if regression is None or not self.isChecked() or grabbed >= len(regression.dataset.table):
                return
            table = with_point_moved(regression.dataset.table, grabbed, self._cells(x, y))
            self._session.edit_dataset("Move a point", gesture, table=table)
            if finished:
                self._surface.reset_view()

        return move

    def _add(self, x: float, y: float) -> None:
        regression = self._session.regression
        if self.isChecked() and regression is not None and self._row_at(x, y) is None:
            self._fit.hold_view()
            self._session.edit_dataset(
                "Add a point", object(), table=with_point_added(regression, self._cells(x, y))
            )

    def _delete(self) -> None:
        selected = self._session.selected_row
        if selected is not None:
            self._session.exclude({selected}, gesture=object())


def dragged_columns(regression: Regression) -> tuple[str, str] | None:
    """The columns across and up, if the plot's points are plain cells of the table."""
    spec, table = regression.spec, regression.dataset.table
    if len(spec.terms) != 1 or len(spec.terms[0].factors) != 1:
        return None
    across, up = spec.terms[0].factors[0], spec.response
    plain = all(each == Factor(each.column) and each.column in table for each in (across, up))
    return (across.column, up.column) if plain and table[across.column].kind is Kind.NUMBER else None


def with_point_added(regression: Regression, cells: dict[str, float]) -> Table:
    weight = {} if regression.spec.weights is None else {regression.spec.weights: 1.0}
    return with_row_added(regression.dataset.table, weight | cells)
