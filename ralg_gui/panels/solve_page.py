"""The main page: the surface, the convergence, the fit, and the timeline that they follow."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from ralg_gui.jobs.desk import Desk
from ralg_gui.panels.controls import column, splitter
from ralg_gui.panels.convergence_panel import ConvergencePanel
from ralg_gui.panels.surface_panel import SurfacePanel
from ralg_gui.panels.timeline_bar import TimelineBar
from ralg_gui.plots.canvas import Canvas
from ralg_gui.plots.data_fit import data_fit_picture, data_places


class SolvePage(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk, timeline = desk, desk.timeline
        self._wants_fit = True
        self.surface = SurfacePanel(desk.session, timeline)
        self.convergence = ConvergencePanel(timeline)
        self.fit = Canvas(lambda: data_fit_picture(timeline.stage))
        self.timeline = TimelineBar(timeline)
        side = splitter("solve-side", Qt.Orientation.Vertical, (self.convergence, 1), (self.fit, 1))
        plots = splitter("solve", Qt.Orientation.Horizontal, (self.surface, 4), (side, 3))
        self.column = column(plots, self.timeline, margin=4)
        self.column.setStretchFactor(plots, 1)
        self.setLayout(self.column)

        timeline.changed.connect(self.fit.refresh)
        self.fit.clicked.connect(self._select)
        desk.session.opened.connect(self._reset)

    def want_fit(self, wanted: bool) -> None:
        self._wants_fit = wanted
        self.fit.setVisible(wanted and self._desk.session.regression is not None)

    def _reset(self) -> None:
        self.want_fit(self._wants_fit)
        self.fit.reset_view()
        self.convergence.canvas.reset_view()

    def _select(self, x: float, y: float) -> None:
        stage = self._desk.timeline.stage
        places = data_places(stage)
        if stage.design is not None and places is not None:
            index = self.fit.nearest(*places, x, y)
            self._desk.session.select(None if index is None else int(stage.design.rows[index]))
