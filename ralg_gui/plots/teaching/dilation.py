"""The r-algorithm from inside: one iteration in the ordinary and in the dilated space, and its step sizes."""

import numpy as np

from ralg_gui.model.stage import Track
from ralg_gui.model.teaching.dilation import Dilation
from ralg_gui.model.terrain import Ground, build_terrain, frame_of
from ralg_gui.plots.picture import Axis, Ink, Line, Mark, Picture, Points, Rule
from ralg_gui.plots.surface import close_up, ellipse_mark, path_marks
from ralg_gui.plots.teaching.arrows import arrow, of_length
from ralg_gui.plots.thinning import peaks
from solvers.arrays import Floats
from solvers.driver import Driver
from solvers.geometry.framing import around
from solvers.geometry.plane import Box, Plane
from solvers.geometry.section import Section
from solvers.trace import StepKind

SUBGRADIENT, STRETCH = Ink.TEXT, Ink.SELECTED
_RECENT_STEPS = 6
_FINEST = 1e-11  # relative to the point; a closer view would show only rounding error


def dilation_pictures(track: Track, ground: Ground, size: tuple[int, int], driver: Driver) -> list[Picture]:
    step = Dilation.at(track)
    if step is None or ground.is_curve:
        note = "These views need the r-algorithm with 2 to 12 coefficients."
        spaces = [Picture("The ordinary space", note=note), Picture("The dilated space", note=note)]
    else:
        spaces = [_ordinary(track, step, ground, size, driver), _dilated(track, step, ground, size, driver)]
    return [*spaces, *_step_sizes(track)]


def _ordinary(track: Track, step: Dilation, ground: Ground, size: tuple[int, int], driver: Driver) -> Picture:
    plane = Plane(
        step.point - ground.plane.project(step.point) @ ground.plane.axes,
        ground.plane.axes,
        ground.plane.readers,
    )
    places = np.vstack([step.ellipse(plane), plane.project(np.vstack([step.previous, step.trials]))])
    # The view keeps the proportions of the main one, so that the ellipse's shape can be followed.
    shape = frame_of(ground, step.point[None]).half_size
    reach = (np.ptp(places, axis=0) / shape).max() * shape
    view = around(places, np.maximum(reach, _FINEST * np.abs(places).max(axis=0)))
    return _space("The ordinary space", track, step, _on(ground, plane, ground.labels), view, size, driver)


def _dilated(track: Track, step: Dilation, ground: Ground, size: tuple[int, int], driver: Driver) -> Picture:
    title, shadow = "The dilated space", step.h * step.shadow(ground.plane)
    if not (
        np.abs(shadow).max(axis=1) > _FINEST * np.abs(ground.plane.project(step.point))
    ).all() or _is_flat(shadow):
        return Picture(title, note="The ellipse is now as thin as rounding error.")
    plane = Plane(step.point, shadow.T @ ground.plane.axes, np.linalg.inv(shadow) @ ground.plane.readers)
    reach = max(2.5, 1.25 * float(np.abs(plane.project(step.previous)).max()))
    across, up = reach * np.array(size) / min(size)
    dilated = _on(ground, plane, ("z₁, in steps", "z₂, in steps"))
    return _space(title, track, step, dilated, Box(-across, across, -up, up), size, driver, equal_scales=True)


def _is_flat(shadow: Floats) -> bool:
    return bool(np.linalg.matrix_rank(shadow / np.abs(shadow).max(axis=1, keepdims=True), rtol=_FINEST) < 2)


def _on(ground: Ground, plane: Plane, labels: tuple[str, str]) -> Ground:
    problem = ground.scene.problem
    return Ground(
        ground.scene, plane, None if problem is None else Section.of(problem, plane), np.zeros(2), labels
    )


def _space(
    title: str,
    track: Track,
    step: Dilation,
    ground: Ground,
    view: Box,
    size: tuple[int, int],
    driver: Driver,
    equal_scales: bool = False,
) -> Picture:
    plane, pixel = ground.plane, 2 * view.half_size / size
    terrain = build_terrain(ground, view, size, driver)
    here, trials = plane.project(step.point), plane.project(step.trials)
    # A gradient is normal to the contours only on the screen, so it is carried there first.
    uphill: Floats = plane.axes @ step.subgradient * pixel**2
    stretch = of_length(plane.readers @ step.stretched, 46, pixel)
    marks: list[Mark] = [
        *path_marks(track, plane, first=max(track.row - _RECENT_STEPS, 0), faint=True),
        ellipse_mark(step, plane, track.colour),
        *arrow(plane.project(step.previous), here, pixel, track.colour, "direction", 2.4),
        Points(
            trials[:, 0],
            trials[:, 1],
            9,
            ring=True,
            colour=track.colour,
            label="trial steps" if len(trials) else None,
        ),
        *arrow(here, here + stretch, pixel, STRETCH, "dilation"),
        *arrow(here, here - stretch, pixel, STRETCH),
        *arrow(here, here + of_length(uphill, 70, pixel), pixel, SUBGRADIENT, "subgradient"),
    ]
    note = "a slice through the point" if len(step.point) > 2 else ""
    return close_up(title, terrain, marks, note, lines=False, equal_scales=equal_scales)


def _step_sizes(track: Track) -> list[Picture]:
    trace = track.trace
    own = trace.kind != StepKind.FINISH
    iterations, cursor = trace.iteration[own], Rule(x=trace.iteration[track.row], colour=Ink.MUTED)
    steps = np.diff(trace.evaluations[own]) / np.maximum(np.diff(iterations), 1)

    def plotted(title: str, x: Floats, y: Floats, up: Axis) -> Picture:
        shown = peaks(y)
        return Picture(
            title,
            Axis("iteration", whole=True),
            up,
            [Line(x[shown], y[shown], 1.5, colour=track.colour), cursor],
            grid=True,
        )

    return [
        plotted("Step size", iterations.astype(float), trace["h"][own], Axis("h", log=True)),
        plotted(
            "Steps per iteration",
            iterations[1:].astype(float),
            steps,
            Axis("steps", (0, steps.max(initial=1) + 0.5), whole=True),
        ),
    ]
