"""Beside the data: the rows left out, and what the reader had to say."""

import numpy as np
from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QWidget

from ralg_gui.model.data_grid import left_out_grid
from ralg_gui.model.dataset import Dataset
from ralg_gui.model.row_mask import RowMask
from ralg_gui.state.session import Session
from ralg_gui.ui.controls import column
from ralg_gui.ui.grid_view import GridView
from ralg_gui.ui.import_dialog import notes_box, notes_text
from ralg_gui.ui.text import Notice
from solvers.wording import counted


class DataRemarks(QWidget):
    """It takes no room while there is nothing to say."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._rows = np.empty(0, np.int64)
        self.count, self.left_out = Notice("muted"), GridView()
        self._caption, self.notes = Notice("muted"), notes_box()
        self.left_out.setSelectionBehavior(GridView.SelectionBehavior.SelectRows)
        self.left_out.setSelectionMode(GridView.SelectionMode.SingleSelection)
        self.left_out.selectionModel().currentRowChanged.connect(self._select)
        layout = column(self.count, self.left_out, self._caption, self.notes)
        layout.setStretchFactor(self.left_out, 2)
        layout.setStretchFactor(self.notes, 1)
        self.setLayout(layout)
        self.hide()

    def show_remarks(self, dataset: Dataset, row_mask: RowMask) -> None:
        self._rows = row_mask.left_out
        count = len(self._rows)
        self.count.say(f"{counted(count, 'row')} left out of the fit" if count else None)
        self.left_out.show_grid(left_out_grid(dataset, row_mask))
        self.left_out.setVisible(count > 0)
        self._caption.say("Notes on reading" if dataset.notes else None)
        self.notes.setPlainText(notes_text(dataset.notes))
        self.notes.setVisible(bool(dataset.notes))
        self.setVisible(bool(count or dataset.notes))

    def _select(self, index: QModelIndex) -> None:
        regression = self._session.regression
        if index.isValid() and regression and self._rows[index.row()] < len(regression.dataset.table):
            self._session.select(int(self._rows[index.row()]))
