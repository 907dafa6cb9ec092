"""The main page: the surface, the convergence, the fit, and the timeline that they follow."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from ralg_gui.panels.convergence_panel import ConvergencePanel
from ralg_gui.panels.surface_panel import SurfacePanel
from ralg_gui.state.app_state import AppState
from ralg_gui.ui.canvas.widget import Canvas
from ralg_gui.ui.controls import column, splitter
from ralg_gui.ui.pictures.data_fit import data_fit_picture, data_places
from ralg_gui.ui.timeline_bar import TimelineBar


class SolvePage(QWidget):
    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state, timeline = state, state.timeline
        self._wants_fit = True
        self.surface = SurfacePanel(state.session, timeline)
        self.convergence = ConvergencePanel(timeline)
        self.fit = Canvas(lambda: data_fit_picture(timeline.playback))
        self.timeline = TimelineBar(timeline)
        side = splitter("solve-side", Qt.Orientation.Vertical, (self.convergence, 1), (self.fit, 1))
        plots = splitter("solve", Qt.Orientation.Horizontal, (self.surface, 4), (side, 3))
        self.column = column(plots, self.timeline, margin=4)
        self.column.setStretchFactor(plots, 1)
        self.setLayout(self.column)

        timeline.changed.connect(self.fit.refresh)
        self.fit.clicked.connect(self._select)
        state.session.opened.connect(self._reset)

    def want_fit(self, wanted: bool) -> None:
        self._wants_fit = wanted
        self.fit.setVisible(wanted and self._state.session.regression is not None)

    def _reset(self) -> None:
        self.want_fit(self._wants_fit)
        self.fit.reset_view()
        self.convergence.canvas.reset_view()

    def _select(self, x: float, y: float) -> None:
        playback = self._state.timeline.playback
        places = data_places(playback)
        if playback.design is not None and places is not None:
            index = self.fit.nearest(*places, x, y)
            self._state.session.select(None if index is None else int(playback.design.rows[index]))
