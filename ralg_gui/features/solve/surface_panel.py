"""The map of the objective, with the choice of its axes."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QFrame

from ralg_gui.model.contours import ContourBuilder, ContourData, Cut, PlotView
from ralg_gui.state.session import Session
from ralg_gui.state.tasks import LatestTaskRunner
from ralg_gui.state.timeline import Timeline
from ralg_gui.ui.canvas.widget import Canvas
from ralg_gui.ui.controls import STRETCH, Choice, check_box, column, configured, icon_button, row
from ralg_gui.ui.pictures.surface import surface_picture
from ralg_gui.ui.text import tooltip
from solvers.geometry.plane import Box

MOST_PIXELS = 400  # along one side; the image is smooth, so more would not show


class SurfaceCanvas(Canvas):
    """Keeps its contours in step with the reference fits and the visible range, off the window's thread."""

    contoursChanged = Signal()

    def __init__(self, timeline: Timeline) -> None:
        super().__init__(lambda: surface_picture(timeline.playback, self.contour_data))
        self.cut, self.follows_path = Cut(), False
        self.fixed_frame: Box | None = None
        self.contour_data: ContourData | None = None
        self._timeline, self._builder = timeline, ContourBuilder()
        self._asked: object = None
        self._building = LatestTaskRunner(self)
        timeline.changed.connect(self._follow_playback)
        self.viewChanged.connect(self._request)

    @property
    def view(self) -> PlotView:
        """It has no box unless the user has panned or zoomed."""
        box = None if self.following else self.visible_box
        return PlotView(self.cut, box, follow=self.follows_path, map_frame=self.fixed_frame)

    def follow_path(self, follow: bool) -> None:
        self.follows_path = follow
        self.reset_view()

    def set_cut(self, cut: Cut, frame: Box | None = None) -> None:
        self.cut, self.fixed_frame = cut, frame
        self.reset_view()

    def _follow_playback(self) -> None:
        reference = self._timeline.playback.reference
        if reference is None:
            self._building.cancel()
            self._asked, self._builder = None, ContourBuilder()
            self._show(None)
        elif (
            self.isVisible()
            and self.contour_data is not None
            and reference is not self.contour_data.sliced.reference
        ):
            self._request()  # a new problem has nothing to draw until its contours are built
        else:
            self.refresh()

    def _request(self) -> None:
        playback, view = self._timeline.playback, self.view
        width, height = (min(side, MOST_PIXELS) for side in self.plot_size)
        paths = [track.result or track.title for track in playback.tracks]
        moment = (
            view.follow
            and playback.timeline_track
            and playback.timeline_track.row + playback.timeline_track.share
        )
        asked = playback.reference, paths, view, moment, width // 16, height // 16
        if playback.has_surface and asked != self._asked:
            self._asked = asked
            self._building.follow(partial(self._builder.make, playback, view, (width, height)), self._show)

    def _show(self, contour_data: ContourData | None) -> None:
        self.contour_data = contour_data
        self.contoursChanged.emit()
        self.refresh()


class SurfacePanel(QFrame):
    def __init__(self, session: Session, timeline: Timeline) -> None:
        super().__init__()
        self.setObjectName("paper")
        self._pair = 0, 1  # the coordinates across and up
        self.canvas = SurfaceCanvas(timeline)
        self.across = Choice(
            "The coefficient that runs across.", chosen=lambda index: self._cut(index, self._pair[1])
        )
        self.up = Choice(
            "The coefficient that runs up.", chosen=lambda index: self._cut(self._pair[0], index)
        )
        self.centred = check_box(
            "Centred", lambda on: self.canvas.set_cut(replace(self.canvas.cut, centred=on))
        )
        self.centred.setToolTip(
            tooltip("Replace the intercept by the fit at the predictors' means: a thin valley turns round.")
        )
        self.frame = icon_button(
            "image-filter-center-focus", "Frame the minimum (double-click)", self.canvas.reset_view
        )
        self.follow = configured(
            QCheckBox("Follow"), toolTip="Close in on the minimum as the path does, while a run is replayed."
        )
        self.follow.toggled.connect(self.canvas.follow_path)
        self.tools = row(self.across, self.up, self.centred, self.follow, STRETCH, self.frame, margin=3)
        for choice in (self.across, self.up):
            self.tools.setStretchFactor(choice, 4)
        self.setLayout(column(self.canvas, self.tools, spacing=0))

        self.canvas.contoursChanged.connect(self._show)
        session.opened.connect(lambda: self.canvas.set_cut(Cut()))
        session.opened.connect(lambda: self.follow.setChecked(False))
        self._show()

    def _cut(self, across: int, up: int) -> None:
        if across == up:  # choosing the other axis's coefficient swaps the two
            up, across = self._pair
        self._pair = across, up
        self.canvas.set_cut(replace(self.canvas.cut, across=across, up=up))

    def _show(self) -> None:
        contour_data = self.canvas.contour_data
        reference = None if contour_data is None else contour_data.sliced.reference
        names = [] if reference is None else reference.names
        self._pair = (0, 1) if reference is None else self.canvas.cut.pair(reference)
        for choice, index in zip((self.across, self.up), self._pair, strict=True):
            choice.offer(enumerate(names))
            choice.show_value(index)
            choice.setVisible(len(names) > 2)
        problem = None if reference is None else reference.problem
        self.centred.setVisible(problem is not None and problem.intercept and problem.m > 1)
        self.centred.setChecked(contour_data is not None and contour_data.sliced.centred)
