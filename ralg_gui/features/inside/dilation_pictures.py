"""The r-algorithm from inside: one iteration in the ordinary and in the dilated space, and its step sizes."""

import numpy as np

from ralg_gui.model.contours import ObjectiveSlice, build_contours, frame_of
from ralg_gui.model.dilation_step import DilationStep
from ralg_gui.model.playback import Track
from ralg_gui.ui.pictures.shapes import arrow, of_length, peaks
from ralg_gui.ui.pictures.surface import close_up, ellipse_mark, path_marks
from solvers.arrays import Floats
from solvers.driver import Driver
from solvers.geometry.framing import around
from solvers.geometry.plane import Box, Plane
from solvers.geometry.section import Section
from solvers.picture import Axis, ColourRole, Line, Mark, Picture, Points, Rule
from solvers.trace import StepKind

SUBGRADIENT, STRETCH = ColourRole.TEXT, ColourRole.SELECTED
_RECENT_STEPS = 6
_FINEST = 1e-11  # relative to the point; a closer view would show only rounding error


def dilation_pictures(
    track: Track, sliced: ObjectiveSlice, size: tuple[int, int], driver: Driver
) -> list[Picture]:
    step = DilationStep.at(track)
    if step is None or sliced.is_curve:
        note = "These views need the r-algorithm with 2 to 12 coefficients."
        spaces = [Picture("The ordinary space", note=note), Picture("The dilated space", note=note)]
    else:
        spaces = [_ordinary(track, step, sliced, size, driver), _dilated(track, step, sliced, size, driver)]
    return [*spaces, *_step_sizes(track)]


def _ordinary(
    track: Track, step: DilationStep, sliced: ObjectiveSlice, size: tuple[int, int], driver: Driver
) -> Picture:
    plane = Plane(
        step.point - sliced.plane.project(step.point) @ sliced.plane.axes,
        sliced.plane.axes,
        sliced.plane.readers,
    )
    places = np.vstack([step.ellipse(plane), plane.project(np.vstack([step.previous, step.trials]))])
    # The view keeps the proportions of the main one, so that the ellipse's shape can be followed.
    shape = frame_of(sliced, step.point[None]).half_size
    reach = (np.ptp(places, axis=0) / shape).max() * shape
    view = around(places, np.maximum(reach, _FINEST * np.abs(places).max(axis=0)))
    return _space("The ordinary space", track, step, _on(sliced, plane, sliced.labels), view, size, driver)


def _dilated(
    track: Track, step: DilationStep, sliced: ObjectiveSlice, size: tuple[int, int], driver: Driver
) -> Picture:
    title, outline = "The dilated space", step.h * step.outline(sliced.plane)
    if not (
        np.abs(outline).max(axis=1) > _FINEST * np.abs(sliced.plane.project(step.point))
    ).all() or _is_flat(outline):
        return Picture(title, note="The ellipse is now as thin as rounding error.")
    plane = Plane(step.point, outline.T @ sliced.plane.axes, np.linalg.inv(outline) @ sliced.plane.readers)
    reach = max(2.5, 1.25 * float(np.abs(plane.project(step.previous)).max()))
    across, up = reach * np.array(size) / min(size)
    dilated = _on(sliced, plane, ("z₁, in steps", "z₂, in steps"))
    return _space(title, track, step, dilated, Box(-across, across, -up, up), size, driver, equal_scales=True)


def _is_flat(outline: Floats) -> bool:
    return bool(np.linalg.matrix_rank(outline / np.abs(outline).max(axis=1, keepdims=True), rtol=_FINEST) < 2)


def _on(sliced: ObjectiveSlice, plane: Plane, labels: tuple[str, str]) -> ObjectiveSlice:
    problem = sliced.reference.problem
    return ObjectiveSlice(
        sliced.reference, plane, None if problem is None else Section.of(problem, plane), np.zeros(2), labels
    )


def _space(
    title: str,
    track: Track,
    step: DilationStep,
    sliced: ObjectiveSlice,
    view: Box,
    size: tuple[int, int],
    driver: Driver,
    equal_scales: bool = False,
) -> Picture:
    plane, pixel = sliced.plane, 2 * view.half_size / size
    contour_data = build_contours(sliced, view, size, driver)
    here, trials = plane.project(step.point), plane.project(step.trials)
    # A gradient is normal to the contours only on the screen, so it is carried there first.
    uphill: Floats = plane.axes @ step.subgradient * pixel**2
    stretch = of_length(plane.readers @ step.stretched, 46, pixel)
    marks: list[Mark] = [
        *path_marks(track, plane, first=max(track.row - _RECENT_STEPS, 0), faint=True),
        ellipse_mark(step, plane, track.colour),
        *arrow("direction", plane.project(step.previous), here, pixel, track.colour, "direction", 2.4),
        Points(
            trials[:, 0],
            trials[:, 1],
            9,
            ring=True,
            colour=track.colour,
            id="trial-steps",
            label="trial steps" if len(trials) else None,
        ),
        *arrow("dilation", here, here + stretch, pixel, STRETCH, "dilation"),
        *arrow("dilation-back", here, here - stretch, pixel, STRETCH),
        *arrow("subgradient", here, here + of_length(uphill, 70, pixel), pixel, SUBGRADIENT, "subgradient"),
    ]
    note = "a slice through the point" if len(step.point) > 2 else ""
    return close_up(title, contour_data, marks, note, lines=False, equal_scales=equal_scales)


def _step_sizes(track: Track) -> list[Picture]:
    trace = track.trace
    own = trace.kind != StepKind.FINISH
    iterations, cursor = (
        trace.iteration[own],
        Rule(x=trace.iteration[track.row], colour=ColourRole.MUTED, id="cursor"),
    )
    steps = np.diff(trace.evaluations[own]) / np.maximum(np.diff(iterations), 1)

    def plotted(title: str, x: Floats, y: Floats, up: Axis) -> Picture:
        shown = peaks(y)
        return Picture(
            title,
            Axis("iteration", whole=True),
            up,
            [Line(x[shown], y[shown], 1.5, colour=track.colour, id="curve"), cursor],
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
