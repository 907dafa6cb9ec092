"""The Solve page's pictures of a stage, made without the page: for the report and the replay."""

from dataclasses import dataclass, field, replace

from PySide6.QtCore import QSize

from ralg_gui.model.run import Run
from ralg_gui.model.scene import Scene
from ralg_gui.model.stage import Stage, Track
from ralg_gui.model.terrain import Cut, Terrain, TerrainMaker
from ralg_gui.plots.convergence import ConvergenceView
from ralg_gui.plots.picture import Picture
from solvers.driver import Driver
from solvers.geometry.plane import Box


@dataclass(frozen=True)
class SolveView:
    """What the user has chosen on the Solve page."""

    cut: Cut = field(default_factory=Cut)
    box: Box | None = None  # of the surface; None frames the minimum and the paths
    convergence: ConvergenceView = field(default_factory=ConvergenceView)


def stage_of(run: Run) -> Stage:
    """The run alone, at its end."""
    subject, result, problem = run.document.subject, run.result, None
    assert subject is not None
    if run.design is not None and run.fit is not None:
        problem = replace(run.design.problem, criterion=run.fit.criterion)
    tracks = [Track(run.title, run.colour, result.trace, result.method, result)] if result.trace else []
    return Stage.of(Scene(subject, run.design, problem, run.least_squares, result), tracks)


def terrain_of(stage: Stage, view: SolveView, size: QSize, driver: Driver) -> Terrain:
    terrain = TerrainMaker().make(stage, view.cut, view.box, (size.width(), size.height()), driver)
    return terrain if view.box is None else replace(terrain, frame=view.box)


def with_caveat(picture: Picture, stage: Stage) -> Picture:
    """A plot leaves the window without the banner, so it must itself say what is not proved."""
    return replace(picture, note="; ".join(filter(None, [picture.note, caveat(stage)])))


def caveat(stage: Stage) -> str:
    track = stage.current
    if track is not None and (track.result is None or not track.at_end):
        return f"at iteration {track.trace.iteration[track.row]:,}, not the final fit"
    result = stage.best if track is None else track.result
    return "" if result is None or result.optimal else "this result is not proved optimal"
