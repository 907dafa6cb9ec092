"""A canvas that keeps the terrain in step with the scene and the visible range, off the window's thread."""

from functools import partial

from PySide6.QtCore import Signal

from ralg_gui.model.contours import ContourBuilder, ContourData, Cut
from ralg_gui.state.tasks import LatestTaskRunner
from ralg_gui.state.timeline import Timeline
from ralg_gui.ui.canvas.widget import Canvas
from ralg_gui.ui.pictures.surface import surface_picture
from solvers.geometry.plane import Box

MOST_PIXELS = 400  # along one side; the image is smooth, so more would not show


class SurfaceCanvas(Canvas):
    contoursChanged = Signal()

    def __init__(self, timeline: Timeline) -> None:
        super().__init__(lambda: surface_picture(timeline.playback, self.contour_data))
        self.cut = Cut()
        self.contour_data: ContourData | None = None
        self._timeline, self._builder = timeline, ContourBuilder()
        self._asked: object = None
        self._building = LatestTaskRunner(self)
        timeline.changed.connect(self._follow_playback)
        self.viewChanged.connect(self._request)

    @property
    def chosen_view(self) -> Box | None:
        """None while the view frames the minimum by itself."""
        return None if self.following else self.visible_box

    def set_cut(self, cut: Cut) -> None:
        self.cut = cut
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
            self._request()  # a new scene has nothing to draw until its terrain is built
        else:
            self.refresh()

    def _request(self) -> None:
        playback, view = self._timeline.playback, self.chosen_view
        width, height = (min(side, MOST_PIXELS) for side in self.plot_size)
        paths = [track.result or track.title for track in playback.tracks]
        asked = playback.reference, paths, self.cut, view, width // 16, height // 16
        if playback.has_surface and asked != self._asked:
            self._asked = asked
            self._building.follow(
                partial(self._builder.make, playback, self.cut, view, (width, height)), self._show
            )

    def _show(self, contour_data: ContourData | None) -> None:
        self.contour_data = contour_data
        self.contoursChanged.emit()
        self.refresh()
