"""Edits of the data. Each is one step of the session's history, and none touches the source file."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from ralg_gui.model.design import Regression
from ralg_gui.model.replacing import spec_for
from ralg_gui.state.session import Session
from ralg_gui.state.tasks import LatestTaskRunner
from ralg_gui.tables.editing import with_cell, with_kind
from ralg_gui.tables.table import Kind, Table
from solvers.inputs import Refusal


class DataEditor(QObject):
    refused = Signal(str)

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self.retyping = LatestTaskRunner(self, "Changing the column's type")
        session.opened.connect(self.retyping.cancel)

    def set_cell(self, row: int, column: str, text: str) -> None:
        try:
            table = with_cell(self._regression.dataset.table, row, column, text)
        except Refusal as error:
            self.refused.emit(str(error))
        else:
            self._session.edit_dataset("Edit a cell", table=table)

    def set_label(self, column: str | None) -> None:
        if column != self._regression.dataset.label:
            self._session.edit_dataset("Change the label column", label=column)

    def set_kind(self, column: str, kind: Kind) -> None:
        """Terms that the column can no longer give leave the model."""
        before = self._regression.dataset.table
        if kind is before[column].kind:
            return
        if column == self._regression.spec.response.column and kind is not Kind.NUMBER:
            self.refused.emit(
                f"“{column}” is the response, which must be numbers. Choose another response first."
            )
            return

        def done(table: Table) -> None:
            now = self._session.regression
            if now is None or now.dataset.table is not before:
                self.refused.emit(f"The data changed meanwhile. Choose the type of “{column}” again.")
                return
            retyped = Regression(replace(now.dataset, table=table, edited=True), spec_for(table, now.spec))
            self._session.edit("Change a column's type", subject=retyped, start=None)

        self.retyping.start(
            lambda driver: with_kind(before, column, kind, driver),
            done,
            lambda error: self.refused.emit(str(error)),
        )

    @property
    def _regression(self) -> Regression:
        assert self._session.regression is not None, "only a regression has data"
        return self._session.regression
