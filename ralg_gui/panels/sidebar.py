"""Data, model, solver and runs, in the order that they are used."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from ralg_gui.jobs.desk import Desk
from ralg_gui.panels.controls import column
from ralg_gui.panels.data_panel import DataPanel
from ralg_gui.panels.function_panel import FunctionPanel
from ralg_gui.panels.model_panel import ModelPanel
from ralg_gui.panels.runs_panel import RunsPanel
from ralg_gui.panels.solver_panel import SolverPanel


class Sidebar(QScrollArea):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._session = session = desk.session
        self.data, self.model, self.function = DataPanel(session), ModelPanel(session), FunctionPanel(session)
        self.solver, self.runs = SolverPanel(session), RunsPanel(desk)
        layout = column(self.data, self.model, self.function, self.solver, self.runs, margin=6)
        layout.setStretchFactor(self.runs, 1)
        content = QWidget()
        content.setLayout(layout)
        self.setWidget(content)
        self.setWidgetResizable(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        self.setMinimumWidth(284)
        session.documentChanged.connect(self._show)

    def _show(self) -> None:
        has_data = self._session.regression is not None
        self.data.setVisible(has_data)
        self.model.setVisible(has_data)
        self.function.setVisible(not has_data)
