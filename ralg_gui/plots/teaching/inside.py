"""The four pictures of the current step, for whichever method made it."""

from ralg_gui.model.stage import Stage
from ralg_gui.model.terrain import Cut, sliced_ground
from ralg_gui.plots.picture import Picture
from ralg_gui.plots.teaching.dilation import dilation_pictures
from ralg_gui.plots.teaching.nodal import nodal_pictures
from solvers.driver import Driver


def inside_pictures(stage: Stage, cut: Cut, size: tuple[int, int], driver: Driver) -> list[Picture]:
    """Two large ones and two small; or one, if there is nothing to show. Slow: call it in the background."""
    track, scene = stage.current, stage.scene
    if track is None or scene is None or not stage.has_surface:
        return [Picture("Inside the method", note="Press Run or Step.")]
    if "basis" not in track.trace and "h" not in track.trace:
        return [
            Picture("Inside the method", note="Run a nodal descent or the r-algorithm to see it from inside.")
        ]
    ground = sliced_ground(scene, (stage.best or track).point, cut)
    if "basis" in track.trace:
        return nodal_pictures(stage, ground, size, driver)
    return dilation_pictures(track, ground, size, driver)
