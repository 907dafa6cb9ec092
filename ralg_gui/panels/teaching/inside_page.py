"""The method from inside, at the step that the timeline has reached."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from ralg_gui.features.solve.surface_panel import SurfaceCanvas
from ralg_gui.plots.teaching.inside import inside_pictures
from ralg_gui.state.tasks import LatestTaskRunner
from ralg_gui.state.timeline import Timeline
from ralg_gui.ui.canvas.widget import Canvas
from ralg_gui.ui.controls import column, splitter
from ralg_gui.ui.theme import CURRENT_THEME
from ralg_gui.ui.timeline_bar import TimelineBar
from solvers.picture import Picture

_ROOM_FOR_FOUR = 480  # pixels; a lower page shows the two large plots alone


class InsidePage(QWidget):
    def __init__(self, timeline: Timeline, surface: SurfaceCanvas) -> None:
        """The planes are those chosen for `surface`."""
        super().__init__()
        self._timeline, self._surface = timeline, surface
        self._pictures: list[Picture] = []
        self._asked: object = None
        self._drawing = LatestTaskRunner(self)
        self.canvases = [Canvas(partial(self._picture, index)) for index in range(4)]
        large, self._small = (
            splitter("", Qt.Orientation.Horizontal, (self.canvases[first], 1), (self.canvases[first + 1], 1))
            for first in (0, 2)
        )
        plots = splitter("", Qt.Orientation.Vertical, (large, 13), (self._small, 7))
        self.timeline = TimelineBar(timeline)
        layout = column(plots, self.timeline, margin=4)
        layout.setStretchFactor(plots, 1)
        self.setLayout(layout)
        timeline.changed.connect(self._request)
        self.canvases[0].viewChanged.connect(self._request)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._request()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._small.setVisible(self.height() > _ROOM_FOR_FOUR * CURRENT_THEME.theme.scale)

    def _picture(self, index: int) -> Picture:
        return self._pictures[index] if index < len(self._pictures) else Picture()

    def _request(self) -> None:
        playback, cut, size = self._timeline.playback, self._surface.cut, self.canvases[0].plot_size
        asked = (
            playback,
            cut,
            size[0] // 64,
            size[1] // 64,
        )  # coarse, since a new picture shifts the axes a little
        if self.isVisible() and asked != self._asked:
            self._asked = asked
            self._drawing.follow(partial(inside_pictures, playback, cut, size), self._show)

    def _show(self, pictures: list[Picture]) -> None:
        self._pictures = pictures
        for canvas in self.canvases:
            canvas.reset_view()
