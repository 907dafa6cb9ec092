"""A field for each input of a model, however many there are."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from ralg_gui.model.analysis.inputs import Input
from ralg_gui.panels.controls import Choice
from ralg_gui.panels.text import tooltip

VALUE_COLUMN = 1


class InputTable(QTableWidget):
    edited = Signal()

    def __init__(self) -> None:
        super().__init__(0, 3)
        self.typed: dict[str, str] = {}  # by input; it outlives changes of the model
        self._names: list[str] = []
        self._shown: object = None
        self.setAccessibleName("Values to predict for")
        self.setHorizontalHeaderLabels(["Input", "Value", "In the data"])
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().setSectionResizeMode(2, QHeaderView.ResizeMode.ResizeToContents)
        self.horizontalHeader().setHighlightSections(False)
        self.verticalHeader().hide()
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        # Qt's own trigger for a click waits for a second one, and drops what is typed meanwhile.
        self.setEditTriggers(
            QTableWidget.EditTrigger.AllEditTriggers ^ QTableWidget.EditTrigger.SelectedClicked
        )
        self.itemClicked.connect(self._open_field)
        self.itemChanged.connect(lambda item: self._take(self._names[item.row()], item.text()))

    @property
    def current_name(self) -> str | None:
        return self._names[self.currentRow()] if self.currentRow() >= 0 else None

    def show_inputs(self, inputs: Sequence[Input]) -> None:
        described = [vars(each) for each in inputs]
        if described == self._shown:
            return  # a refit must not close the field that is being typed in
        self._shown, self._names = described, [each.name for each in inputs]
        self.blockSignals(True)
        self.setRowCount(0)
        self.setRowCount(len(inputs))
        for index, each in enumerate(inputs):
            self._show_input(index, each)
        self.blockSignals(False)

    def forget(self) -> None:
        self.typed = {}
        self.show_inputs([])

    def _show_input(self, index: int, each: Input) -> None:
        for column, text in ((0, each.name), (2, each.range_words)):
            item = QTableWidgetItem(text)
            item.setFlags(Qt.ItemFlag.ItemIsEnabled)
            item.setToolTip(tooltip(text))
            self.setItem(index, column, item)
        text = self.typed.get(each.name, each.usual)
        if each.levels:
            choice = Choice(each.name, ((level, level) for level in each.levels))
            choice.show_value(text)
            choice.chosen.connect(partial(self._take, each.name))
            self.setCellWidget(index, VALUE_COLUMN, choice)
        else:
            self.setItem(index, VALUE_COLUMN, QTableWidgetItem(text))

    def _open_field(self, item: QTableWidgetItem) -> None:
        if item.column() == VALUE_COLUMN and self.state() != QTableWidget.State.EditingState:
            self.editItem(item)

    def _take(self, name: str, text: str) -> None:
        self.typed[name] = text
        self.edited.emit()
