"""A field for each input of a model, however many there are."""

from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from ralg_gui.features.predict.inputs import Input
from ralg_gui.ui.controls import Choice, configured
from ralg_gui.ui.text import tooltip

VALUE_COLUMN = 1


class InputTable(QTableWidget):
    edited = Signal(str, str)  # an input's name and its new text

    def __init__(self) -> None:
        super().__init__(0, 3)
        self._names: list[str] = []
        self._shown: object = None
        configured(self, accessibleName="Values to predict for", wordWrap=False, tabKeyNavigation=False)
        self.setHorizontalHeaderLabels(["Input", "Value", "In the data"])
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().setSectionResizeMode(2, QHeaderView.ResizeMode.ResizeToContents)
        self.horizontalHeader().setHighlightSections(False)
        self.verticalHeader().hide()
        self.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        # Qt's own trigger for a click waits for a second one, and drops what is typed meanwhile.
        self.setEditTriggers(
            QTableWidget.EditTrigger.AllEditTriggers ^ QTableWidget.EditTrigger.SelectedClicked
        )
        self.itemClicked.connect(self._open_field)
        self.itemChanged.connect(lambda item: self.edited.emit(self._names[item.row()], item.text()))

    @property
    def current_name(self) -> str | None:
        return self._names[self.currentRow()] if self.currentRow() >= 0 else None

    def show_inputs(self, inputs: Sequence[Input], typed: Mapping[str, str]) -> None:
        self.blockSignals(True)
        # A refit must not close the field that is being typed in.
        if (described := [vars(each) for each in inputs]) != self._shown:
            self._shown, self._names = described, [each.name for each in inputs]
            self.setRowCount(0)
            self.setRowCount(len(inputs))
            for index, each in enumerate(inputs):
                self._show_input(index, each)
        for index, each in enumerate(inputs):
            text, choice = typed.get(each.name, each.usual), self.cellWidget(index, VALUE_COLUMN)
            if isinstance(choice, Choice):
                choice.show_value(text)
            elif (item := self.item(index, VALUE_COLUMN)) is not None:
                item.setText(text)
        self.blockSignals(False)

    def _show_input(self, index: int, each: Input) -> None:
        for column, text in ((0, each.name), (2, each.range_words)):
            item = QTableWidgetItem(text)
            item.setFlags(Qt.ItemFlag.ItemIsEnabled)
            item.setToolTip(tooltip(text))
            self.setItem(index, column, item)
        if each.levels:
            choice = Choice(each.name, ((level, level) for level in each.levels))
            choice.chosen.connect(partial(self.edited.emit, each.name))
            self.setCellWidget(index, VALUE_COLUMN, choice)
        else:
            self.setItem(index, VALUE_COLUMN, QTableWidgetItem())

    def _open_field(self, item: QTableWidgetItem) -> None:
        if item.column() == VALUE_COLUMN and self.state() != QTableWidget.State.EditingState:
            self.editItem(item)
