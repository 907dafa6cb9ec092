"""Beside the data: the rows left out, and what the reader had to say."""

import numpy as np
from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from ralg_gui.jobs.session import Session
from ralg_gui.model.data_grid import left_out_grid
from ralg_gui.model.dataset import Dataset
from ralg_gui.model.screening import Screening
from ralg_gui.panels.controls import column, configured
from ralg_gui.panels.grid_view import GridView
from ralg_gui.panels.text import Notice
from solvers.wording import counted

MOST_NOTES = 200


def notes_box() -> QPlainTextEdit:
    return configured(
        QPlainTextEdit(), readOnly=True, tabChangesFocus=True, accessibleName="Notes on reading"
    )


def notes_text(notes: tuple[str, ...]) -> str:
    more = [f"And {counted(len(notes) - MOST_NOTES, 'more note')}."] * (len(notes) > MOST_NOTES)
    return "\n".join(f"• {note}" for note in (*notes[:MOST_NOTES], *more))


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

    def show_remarks(self, dataset: Dataset, screening: Screening) -> None:
        self._rows = screening.left_out
        count = len(self._rows)
        self.count.say(f"{counted(count, 'row')} left out of the fit" if count else None)
        self.left_out.show_grid(left_out_grid(dataset, screening))
        self.left_out.setVisible(count > 0)
        self._caption.say("Notes on reading" if dataset.notes else None)
        self.notes.setPlainText(notes_text(dataset.notes))
        self.notes.setVisible(bool(dataset.notes))
        self.setVisible(bool(count or dataset.notes))

    def _select(self, index: QModelIndex) -> None:
        regression = self._session.regression
        if index.isValid() and regression and self._rows[index.row()] < len(regression.dataset.table):
            self._session.select(int(self._rows[index.row()]))
