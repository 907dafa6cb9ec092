"""The Solve page's pictures of a stage, made without the page: for the report and the replay."""

from dataclasses import dataclass, field, replace

from PySide6.QtCore import QSize

from ralg_gui.model.contours import ContourBuilder, ContourData, Cut, PlotView
from ralg_gui.model.playback import PlaybackFrame
from solvers.driver import Driver
from solvers.geometry.plane import Box
from solvers.picture import Picture


@dataclass(frozen=True)
class PlotView:
    """What the user has chosen on the Solve page."""

    cut: Cut = field(default_factory=Cut)
    box: Box | None = None  # of the surface; None frames the minimum and the paths
    convergence: PlotView = field(default_factory=PlotView)


def contours_for(playback: PlaybackFrame, view: PlotView, size: QSize, driver: Driver) -> ContourData:
    contour_data = ContourBuilder().make(playback, view.cut, view.box, (size.width(), size.height()), driver)
    return contour_data if view.box is None else replace(contour_data, frame=view.box)


def with_caveat(picture: Picture, playback: PlaybackFrame) -> Picture:
    """A plot leaves the window without the banner, so it must itself say what is not proved."""
    return replace(picture, note="; ".join(filter(None, [picture.note, caveat(playback)])))


def caveat(playback: PlaybackFrame) -> str:
    track = playback.current
    if track is not None and (track.result is None or not track.at_end):
        return f"at iteration {track.trace.iteration[track.row]:,}, not the final fit"
    result = playback.best if track is None else track.result
    return "" if result is None or result.optimal else "this result is not proved optimal"
