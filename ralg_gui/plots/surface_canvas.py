"""A canvas that keeps the terrain in step with the scene and the visible range, off the window's thread."""

from functools import partial

from PySide6.QtCore import Signal

from ralg_gui.jobs.timeline import Timeline
from ralg_gui.jobs.workers import Lane
from ralg_gui.model.terrain import Cut, Terrain, TerrainMaker
from ralg_gui.plots.canvas import Canvas
from ralg_gui.plots.surface import surface_picture
from solvers.geometry.plane import Box

MOST_PIXELS = 400  # along one side; the image is smooth, so more would not show


class SurfaceCanvas(Canvas):
    terrainChanged = Signal()

    def __init__(self, timeline: Timeline) -> None:
        super().__init__(lambda: surface_picture(timeline.stage, self.terrain))
        self.cut = Cut()
        self.terrain: Terrain | None = None
        self._timeline, self._maker = timeline, TerrainMaker()
        self._asked: object = None
        self._building = Lane(self)
        timeline.changed.connect(self._follow_stage)
        self.viewChanged.connect(self._request)

    @property
    def chosen_view(self) -> Box | None:
        """None while the view frames the minimum by itself."""
        return None if self.following else self.visible_box

    def set_cut(self, cut: Cut) -> None:
        self.cut = cut
        self.reset_view()

    def _follow_stage(self) -> None:
        scene = self._timeline.stage.scene
        if scene is None:
            self._building.cancel()
            self._asked, self._maker = None, TerrainMaker()
            self._show(None)
        elif self.isVisible() and self.terrain is not None and scene is not self.terrain.ground.scene:
            self._request()  # a new scene has nothing to draw until its terrain is built
        else:
            self.refresh()

    def _request(self) -> None:
        stage, view = self._timeline.stage, self.chosen_view
        width, height = (min(side, MOST_PIXELS) for side in self.plot_size)
        paths = [track.result or track.title for track in stage.tracks]
        asked = stage.scene, paths, self.cut, view, width // 16, height // 16
        if stage.has_surface and asked != self._asked:
            self._asked = asked
            self._building.follow(
                partial(self._maker.make, stage, self.cut, view, (width, height)), self._show
            )

    def _show(self, terrain: Terrain | None) -> None:
        self.terrain = terrain
        self.terrainChanged.emit()
        self.refresh()
