"""The data: sort them, edit cells, exclude rows, and see what is left out and why."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import QApplication, QToolButton, QWidget

from ralg_gui.features.data.editor import DataEditor
from ralg_gui.features.data.remarks import DataRemarks
from ralg_gui.features.data.sorting import DOWN, UP, Sorter
from ralg_gui.model.design import Regression
from ralg_gui.model.row_mask import RowMask
from ralg_gui.state.session import Session
from ralg_gui.state.tasks import LatestTaskRunner
from ralg_gui.ui.controls import STRETCH, Choice, column, row, splitter, widget_action
from ralg_gui.ui.data_table import DataTable, KindPicker
from ralg_gui.ui.icons import set_icon
from ralg_gui.ui.text import Notice, PlainLabel


class DataPage(QWidget):
    def __init__(self, session: Session, import_options: QAction) -> None:
        super().__init__()
        self._session = session
        self._shown: Regression | None = None
        self._editor, self._masking = DataEditor(session, self), LatestTaskRunner(self)
        self.table, self.remarks, self.notice = DataTable(editable=True), DataRemarks(session), Notice()
        self.kind = KindPicker(self.table)
        self.label = Choice("The column that names the rows.", chosen=self._editor.set_label)
        self._sorter = Sorter(self.table)

        self.exclude = _button(self._action("Exclude rows", partial(self._change_rows, session.exclude)))
        self.restore = _button(self._action("Restore rows", partial(self._change_rows, session.restore)))
        set_icon(self.exclude.defaultAction(), "table-row-remove")
        set_icon(self.restore.defaultAction(), "table-row-plus-after")
        self._action("Empty this cell", partial(self._type, ""), QKeySequence.StandardKey.Delete)
        for text, order in (("Sort ascending", UP), ("Sort descending", DOWN), ("Sort as in the file", None)):
            self._action(text, partial(self._sorter.sort, order))
        labels = PlainLabel("Labels", wrap=False), self.label
        tools = row(self.exclude, self.restore, STRETCH, self.kind, *labels, STRETCH, _button(import_options))
        views = splitter("", Qt.Orientation.Horizontal, (self.table, 3), (self.remarks, 1))
        self.setLayout(column(tools, self.notice, views, margin=4, grows=views))
        self.setFocusProxy(self.table)

        self.table.installEventFilter(self)
        self.table.typed.connect(self._editor.set_cell)
        self.table.moved.connect(self._announce_selection)
        self.kind.chosen.connect(self._editor.set_kind)
        self._editor.refused.connect(self.notice.say)
        self._editor.retyping.busyChanged.connect(self.kind.show_kind)
        session.opened.connect(self._forget)
        session.documentChanged.connect(self._show)
        session.selectionChanged.connect(self._follow_selection)

    @property
    def selected_rows(self) -> set[int]:
        return set(self.table.selected_rows.tolist())

    def showEvent(self, event: QShowEvent) -> None:
        self._show()
        self._follow_selection()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """One cell on the clipboard is pasted into the current cell; a table is left to the window."""
        if not isinstance(event, QKeyEvent) or not event.matches(QKeySequence.StandardKey.Paste):
            return False
        text = QApplication.clipboard().text().rstrip("\r\n")
        if not text or "\n" in text or "\t" in text or self.table.current_row is None:
            return False
        event.accept()
        if event.type() == QEvent.Type.KeyPress:
            self._type(text)
        return True

    def _action(self, text: str, run: Callable[[], object], *keys: QKeySequence.StandardKey) -> QAction:
        action = widget_action(self.table, text, run, *keys)
        self.table.addAction(action)
        return action

    def _change_rows(self, change: Callable[[set[int]], None]) -> None:
        change(self.selected_rows)

    def _type(self, text: str) -> None:
        if self.table.currentIndex().isValid():
            self.table.model().setData(self.table.currentIndex(), text)

    def _forget(self) -> None:
        self._shown = None
        self._masking.cancel()
        self.table.show_table(None)
        self.remarks.hide()

    def _show(self) -> None:
        regression = self._session.regression
        if not self.isVisible() or regression is None or regression is self._shown:
            return
        self._shown, dataset = regression, regression.dataset
        self.notice.say(None)
        self.table.show_table(dataset.table)
        self.label.offer([(None, "Row numbers"), *((name, name) for name in dataset.table.names)])
        self.label.show_value(dataset.label)
        self.kind.show_kind()
        self._follow_selection()

        def done(row_mask: RowMask) -> None:
            self.table.mark_left_out(row_mask)
            self.remarks.show_remarks(dataset, row_mask)

        # The design has one too, but not when no row can be used, which is when it is needed most.
        self._masking.start(lambda _: RowMask(dataset, regression.spec), done)

    def _announce_selection(self) -> None:
        if self.table.selectionModel().hasSelection() and self.table.current_row is not None:
            self._session.select(self.table.current_row)
        self._show_buttons()

    def _follow_selection(self) -> None:
        row, table = self._session.selected_row, self.table
        if not self.isVisible() or self._shown is not self._session.regression:
            return
        if row is None:
            table.clearSelection()
        elif row != table.current_row or not table.selectionModel().hasSelection():
            table.go_to_row(row)
        self._show_buttons()

    def _show_buttons(self) -> None:
        chosen = self.table.selectionModel().hasSelection()
        self.exclude.defaultAction().setEnabled(chosen)
        self.restore.defaultAction().setEnabled(chosen and bool(self._shown and self._shown.dataset.excluded))


def _button(action: QAction) -> QToolButton:
    button = QToolButton(autoRaise=True, toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    button.setDefaultAction(action)
    return button
