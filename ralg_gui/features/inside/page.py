"""The method from inside, at the iteration that the timeline has reached."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from ralg_gui.features.inside.dilation_pictures import dilation_pictures
from ralg_gui.features.inside.nodal_pictures import nodal_pictures
from ralg_gui.features.inside.side_page import SidePage
from ralg_gui.model.contours import Cut, slice_objective
from ralg_gui.model.playback import PlaybackFrame
from ralg_gui.state.app_state import AppState
from ralg_gui.state.tasks import LatestTaskRunner
from ralg_gui.ui.canvas.widget import Canvas
from ralg_gui.ui.controls import column, splitter
from ralg_gui.ui.main_window import MainWindow
from ralg_gui.ui.theme import CURRENT_THEME
from ralg_gui.ui.timeline_bar import TimelineBar
from solvers.driver import Driver
from solvers.picture import Picture

_ROOM_FOR_FOUR = 480  # pixels; a lower page shows the two large plots alone


class InsidePage(QWidget):
    def __init__(self, state: AppState) -> None:
        """The planes are those chosen on the Solve page."""
        super().__init__()
        self._state, timeline = state, state.timeline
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
        self.setLayout(column(plots, self.timeline, margin=4, grows=plots))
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
        playback, cut, size = (
            self._state.timeline.playback,
            self._state.plot_view().cut,
            self.canvases[0].plot_size,
        )
        # Draw again only for a new whole iteration, run or cut, or a clear change of size. A new picture
        # shifts the axes a little, and that must not ask for another.
        row = playback.current and playback.current.row
        asked = self._state.timeline.at_end, row, cut, size[0] // 64, size[1] // 64
        if self.isVisible() and asked != self._asked:
            self._asked = asked
            self._drawing.follow(partial(inside_pictures, playback, cut, size), self._show)

    def _show(self, pictures: list[Picture]) -> None:
        self._pictures = pictures
        for canvas in self.canvases:
            canvas.reset_view()


def inside_pictures(
    playback: PlaybackFrame, cut: Cut, size: tuple[int, int], driver: Driver
) -> list[Picture]:
    """Two large pictures and two small; or one, if there is nothing to show. This is slow."""
    playback = replace(playback, tracks=tuple(replace(each, share=0.0) for each in playback.tracks))
    track, reference = playback.current, playback.reference
    if track is None or reference is None or not playback.has_surface:
        return [Picture("Inside the method", note="Press Run, or go one iteration at a time.")]
    if "basis" not in track.trace and not track.has_step_size:
        return [
            Picture("Inside the method", note="Run a nodal descent or the r-algorithm to see it from inside.")
        ]
    cut = replace(cut, centred=False) if track.is_raw else cut  # centring would shear its ellipse
    sliced = slice_objective(reference, (playback.best or track).point, cut)
    if "basis" in track.trace:
        return nodal_pictures(playback, sliced, size, driver)
    return dilation_pictures(track, sliced, size, driver)


def install(window: MainWindow) -> None:
    window.add_page(
        "inside", "view/inside", "Inside", lambda: InsidePage(window.state), needs_data=False, key="Ctrl+I"
    )
    window.add_page("side-view", "view/inside", "Side view", lambda: SidePage(window.state), needs_data=False)
