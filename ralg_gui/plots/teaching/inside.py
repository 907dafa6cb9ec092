"""The four pictures of the current step, for whichever method made it."""

from ralg_gui.model.contours import Cut, slice_objective
from ralg_gui.model.playback import PlaybackFrame
from ralg_gui.plots.teaching.dilation import dilation_pictures
from ralg_gui.plots.teaching.nodal import nodal_pictures
from solvers.driver import Driver
from solvers.picture import Picture


def inside_pictures(
    playback: PlaybackFrame, cut: Cut, size: tuple[int, int], driver: Driver
) -> list[Picture]:
    """Two large ones and two small; or one, if there is nothing to show. Slow: call it in the background."""
    track, reference = playback.current, playback.reference
    if track is None or reference is None or not playback.has_surface:
        return [Picture("Inside the method", note="Press Run or Step.")]
    if "basis" not in track.trace and "h" not in track.trace:
        return [
            Picture("Inside the method", note="Run a nodal descent or the r-algorithm to see it from inside.")
        ]
    sliced = slice_objective(reference, (playback.best or track).point, cut)
    if "basis" in track.trace:
        return nodal_pictures(playback, sliced, size, driver)
    return dilation_pictures(track, sliced, size, driver)
