"""The main page: the surface, the convergence, the fit, and the timeline that they follow."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QFrame, QWidget

from ralg_gui.features.solve.summary import SummaryPanel
from ralg_gui.features.solve.surface_panel import SurfacePanel
from ralg_gui.model.contours import PlotView
from ralg_gui.state.app_state import AppState
from ralg_gui.state.timeline import Timeline
from ralg_gui.ui.canvas.widget import Canvas
from ralg_gui.ui.controls import STRETCH, Choice, column, configured, holding, row, splitter
from ralg_gui.ui.main_window import MainWindow
from ralg_gui.ui.pictures.convergence import CLOCKS, convergence_picture
from ralg_gui.ui.pictures.data_fit import data_fit_picture, data_places
from ralg_gui.ui.timeline_bar import TimelineBar
from solvers.geometry.plane import Box

_LEAST_CURVE_HEIGHT = 205  # pixels, inside the convergence plot's axes


class SolvePage(QWidget):
    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state, timeline = state, state.timeline
        self._wants_fit, self._is_divided_by_user = True, False
        self._data_frame: Box | None = None
        self.surface = SurfacePanel(state.session, timeline)
        self.convergence = ConvergencePanel(timeline)
        self.fit = Canvas(lambda: data_fit_picture(timeline.playback, self._data_frame))
        self.summary = SummaryPanel(state)
        self.timeline = TimelineBar(timeline)
        self._side = side = splitter(
            "solve-side", Qt.Orientation.Vertical, (self.convergence, 6), (self.fit, 5)
        )
        self.left = holding(column(self.surface, self.summary, grows=self.surface))
        plots = splitter("solve", Qt.Orientation.Horizontal, (self.left, 5), (side, 4))
        self.column = column(plots, self.timeline, margin=4, grows=plots)
        self.setLayout(self.column)

        timeline.changed.connect(self.fit.refresh)
        self.fit.clicked.connect(self._select)
        self.convergence.canvas.viewChanged.connect(self._make_room, Qt.ConnectionType.QueuedConnection)
        side.splitterMoved.connect(self._keep_divider)
        state.session.opened.connect(self._reset)
        state.session.viewRestored.connect(self._restore)
        state.plot_view = self._view

    def want_fit(self, wanted: bool) -> None:
        self._wants_fit = wanted
        self.fit.setVisible(wanted and self._state.session.regression is not None)

    def _keep_divider(self) -> None:
        self._is_divided_by_user = True

    def _make_room(self) -> None:
        """A long legend or a small window takes its room from the data plot, and not from the curves."""
        lacking, (upper, lower) = (
            _LEAST_CURVE_HEIGHT - self.convergence.canvas.plot_size[1],
            self._side.sizes(),
        )
        # In a presentation's large type, the data plot needs more than its least height to be of use.
        lacking = min(lacking, lower - int(self.fit.minimumHeight() * self.fit.theme.scale**2))
        if lacking > 0 and self.convergence.isVisible() and not self._is_divided_by_user:
            self._side.setSizes([upper + lacking, lower - lacking])

    def _view(self) -> PlotView:
        view = self.surface.canvas.view
        return replace(
            view,
            clock=self.convergence.view.clock,
            distance=self.convergence.view.distance,
            data_frame=self._data_frame,
        )

    def _restore(self, view: PlotView) -> None:
        self._data_frame = view.data_frame
        self.surface.canvas.set_cut(view.cut, view.map_frame)
        self.surface.follow.setChecked(view.follow)
        self.convergence.clock.show_value(view.clock if view.clock in CLOCKS else PlotView.clock)
        self.convergence.distance.setChecked(view.distance)

    def _reset(self) -> None:
        self._data_frame = None
        self.want_fit(self._wants_fit)
        self.fit.reset_view()
        self.convergence.canvas.reset_view()

    def _select(self, x: float, y: float) -> None:
        playback = self._state.timeline.playback
        places = data_places(playback)
        if playback.design is not None and places is not None:
            index = self.fit.nearest(*places, x, y)
            self._state.session.select(None if index is None else int(playback.design.rows[index]))


class ConvergencePanel(QFrame):
    """The convergence plot, with the choice of its axes."""

    def __init__(self, timeline: Timeline) -> None:
        super().__init__()
        self.setObjectName("paper")
        self.clock = Choice("What runs across.", CLOCKS.items()).fit_to_options()
        self.distance = configured(
            QCheckBox("Log distance"),
            toolTip="Plot the distance to the optimum, on a log scale.",
            checked=True,
        )
        self.canvas = Canvas(lambda: convergence_picture(timeline.playback, self.view))
        self.canvas.put_in_footer(row(self.distance, STRETCH, self.clock))
        self.setLayout(column(self.canvas))
        for signal in (self.clock.currentIndexChanged, self.distance.toggled):
            signal.connect(self.canvas.refresh)
        self._timeline = timeline
        timeline.changed.connect(self._follow_playback)

    def _follow_playback(self) -> None:
        """During a drag it stays empty, and need not be drawn again."""
        if self._timeline.playback.tracks or self.canvas.picture.marks:
            self.canvas.refresh()

    @property
    def view(self) -> PlotView:
        return PlotView(clock=self.clock.value, distance=self.distance.isChecked())


def install(window: MainWindow) -> None:
    page = SolvePage(window.state)
    window.add_page("solve", "view/pages", "Solve", lambda: page, pinned=True, needs_data=False)
