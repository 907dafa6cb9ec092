"""A canvas that keeps the terrain in step with the scene and the visible range, off the window's thread."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Signal

from ralg_gui.jobs.timeline import Timeline
from ralg_gui.jobs.workers import Lane
from ralg_gui.model.scene import Scene
from ralg_gui.model.stage import Stage
from ralg_gui.model.terrain import Cut, Ground, Terrain, build_terrain, framed_points, sliced_ground
from ralg_gui.plots.canvas import Canvas
from ralg_gui.plots.picture import Picture
from ralg_gui.plots.surface import surface_picture
from solvers.driver import Driver
from solvers.geometry.plane import Box

MOST_PIXELS = 520  # along one side; the image is smooth, so more would not show


class _Footing(NamedTuple):
    """What decides the ground."""

    scene: Scene
    through: tuple[float, ...]
    cut: Cut


class SurfaceCanvas(Canvas):
    terrainChanged = Signal()

    def __init__(self, timeline: Timeline) -> None:
        super().__init__(self._picture)
        self.cut = Cut()
        self.terrain: Terrain | None = None
        self._timeline = timeline
        self._footing: _Footing | None = None  # of `terrain`
        self._asked: object = None
        self._building = Lane(self)
        timeline.changed.connect(self.refresh)
        self.viewChanged.connect(self._request)

    def set_cut(self, cut: Cut) -> None:
        self.cut = cut
        self.reset_view()

    def _picture(self) -> Picture:
        if self._timeline.stage.scene is None and self.terrain is not None:
            self._show(None, None)
        return surface_picture(self._timeline.stage, self.terrain)

    def _request(self) -> None:
        stage = self._timeline.stage
        scene, through = stage.scene, stage.centre
        if scene is None or through is None or not scene.has_surface:
            self._building.cancel()
            self._asked = None
            return
        footing = _Footing(scene, tuple(through), self.cut)
        view = None if self.following else self.visible_box
        width, height = (min(side, MOST_PIXELS) for side in self.plot_size)
        asked = (
            footing,
            view,
            width // 16,
            height // 16,
            [track.result or track.title for track in stage.tracks],
        )
        if asked != self._asked:
            self._asked = asked
            self._building.follow(
                self._work(footing, stage, view, (width, height)), lambda new: self._show(new, footing)
            )

    def _work(
        self, footing: _Footing, stage: Stage, view: Box | None, size: tuple[int, int]
    ) -> Callable[[Driver], Terrain]:
        known: Ground | None = self.terrain.ground if self.terrain and footing == self._footing else None

        def work(driver: Driver) -> Terrain:
            ground = known or sliced_ground(footing.scene, np.array(footing.through), footing.cut)
            return build_terrain(ground, framed_points(stage), view, size, driver)

        return work

    def _show(self, terrain: Terrain | None, footing: _Footing | None) -> None:
        self.terrain, self._footing = terrain, footing
        self.terrainChanged.emit()
        self.refresh()
