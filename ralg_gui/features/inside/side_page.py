"""The surface in three dimensions. Drag it, or use the sliders, to turn it."""

import math

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSlider, QWidget

from ralg_gui.features.inside.side_picture import TITLE, side_view_picture
from ralg_gui.model.contours import ContourBuilder
from ralg_gui.state.app_state import AppState
from ralg_gui.state.tasks import LatestTaskRunner
from ralg_gui.ui.canvas.widget import Canvas, Drag
from ralg_gui.ui.controls import column, configured, row
from ralg_gui.ui.text import PlainLabel
from ralg_gui.ui.timeline_bar import TimelineBar
from solvers.driver import Driver
from solvers.picture import Picture

_GRID = (240, 240)
_PIXELS = 640
_DEGREES_PER_PIXEL = 0.4


class SidePage(QWidget):
    def __init__(self, state: AppState) -> None:
        """It shows the plane and the range chosen on the Solve page."""
        super().__init__()
        self._state, timeline = state, state.timeline
        self._picture = Picture(TITLE)
        self._builder = ContourBuilder()
        self._drawing = LatestTaskRunner(self)
        self.canvas = Canvas(lambda: self._picture)
        self.canvas.grabber = self._grab
        self.turn = configured(
            QSlider(Qt.Orientation.Horizontal), minimum=-180, maximum=180, value=-28, accessibleName="Turn"
        )
        self.tilt = configured(
            QSlider(Qt.Orientation.Horizontal), minimum=0, maximum=90, value=52, accessibleName="Tilt"
        )
        angles = row(PlainLabel("Turn", wrap=False), self.turn, PlainLabel("Tilt", wrap=False), self.tilt)
        self.setLayout(column(self.canvas, angles, TimelineBar(timeline), margin=4, grows=self.canvas))
        for signal in (timeline.changed, self.turn.valueChanged, self.tilt.valueChanged):
            signal.connect(self._request)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._request()

    def _grab(self, x: float, y: float) -> Drag:
        origin, turn, tilt = self.canvas.pixel_at(x, y), self.turn.value(), self.tilt.value()

        def rotate(x: float, y: float, _: bool) -> None:
            moved = self.canvas.pixel_at(x, y) - origin
            self.turn.setValue(round(turn - moved.x() * _DEGREES_PER_PIXEL + 180) % 360 - 180)
            self.tilt.setValue(round(tilt + moved.y() * _DEGREES_PER_PIXEL))

        return rotate

    def _request(self) -> None:
        playback, builder, view = self._state.timeline.playback, self._builder, self._state.plot_view()
        azimuth, elevation = math.radians(self.turn.value()), math.radians(self.tilt.value())

        def work(driver: Driver) -> Picture:
            contour_data = builder.make(playback, view, _GRID, driver)
            return side_view_picture(playback, contour_data, azimuth, elevation, _PIXELS)

        if not playback.has_surface:
            self._drawing.cancel()
            self._builder = ContourBuilder()
            self._show(Picture(TITLE))
        elif self.isVisible():
            self._drawing.follow(work, self._show)

    def _show(self, picture: Picture) -> None:
        self._picture = picture
        self.canvas.refresh()
