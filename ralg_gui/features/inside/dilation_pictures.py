"""The r-algorithm from inside: one iteration in the ordinary and in the dilated space, and its step sizes.

Both spaces show the move, with the subgradient g where it began and g′ where it ended. Space is stretched
along g′ − g as the dilated space sees them. In the ordinary space the stretch has another direction, so only
the dilated one shows it.
"""

from dataclasses import replace

import numpy as np

from ralg_gui.model.contours import ObjectiveSlice, build_contours, frame_of
from ralg_gui.model.dilation_step import FINEST, DilationStep, unit_circle
from ralg_gui.model.playback import Track
from ralg_gui.ui.pictures.shapes import arrow, of_length, outline_of
from ralg_gui.ui.pictures.surface import close_up, ellipse_mark, path_marks
from solvers.arrays import Floats
from solvers.driver import Driver
from solvers.geometry.framing import around
from solvers.geometry.plane import Box, Plane
from solvers.picture import Axis, ColourRole, Line, Mark, Picture, Points, Rule, Text
from solvers.trace import StepKind

OLD, NEW, STRETCH = ColourRole.MUTED, ColourRole.TEXT, ColourRole.SELECTED
ORDINARY, DILATED = "The ordinary space", "The dilated space"
_RECENT_ROWS = 6
_ARROW_PIXELS = 62

Size = tuple[int, int]  # of a plot, in pixels


def dilation_pictures(track: Track, sliced: ObjectiveSlice, size: Size, driver: Driver) -> list[Picture]:
    step = DilationStep.at(track)
    if step is None or sliced.is_curve:
        note = "These views need the r-algorithm with 2 to 12 coefficients."
        spaces = [Picture(ORDINARY, note=note), Picture(DILATED, note=note)]
    else:
        spaces = [_ordinary(track, step, sliced, size, driver), _dilated(track, step, sliced, size, driver)]
    return [*spaces, *_step_sizes(track)]


def _ordinary(
    track: Track, step: DilationStep, sliced: ObjectiveSlice, size: Size, driver: Driver
) -> Picture:
    """The main map's plane, shifted to pass through the point, and framed on the move and the ellipse."""
    plane = replace(sliced.plane, origin=step.point - sliced.plane.project(step.point) @ sliced.plane.axes)
    places = np.vstack([step.ellipse(plane), plane.project(np.vstack([step.previous, step.trials]))])
    # Where B began as I, equal scales show its ellipse as the method has it. Otherwise the view keeps the
    # proportions of the main map.
    equal_scales = track.is_raw or sliced.section is None
    proportions = np.array(size, float) if equal_scales else frame_of(sliced, step.point[None]).half_size
    half_size = 1.25 * (np.ptp(places, axis=0) / proportions).max() * proportions  # with room for the arrows
    view = around(places, np.maximum(half_size, FINEST * np.abs(places).max(axis=0)))
    pixel = 2 * view.half_size / size
    marks = path_marks(track, plane, view, max(track.row - _RECENT_ROWS, 0), faint=True)
    marks += _move_marks(step, plane, pixel, track.colour)
    for id, name, point, subgradient, colour in (
        ("old-subgradient", "g", step.previous, step.previous_subgradient, OLD),
        ("subgradient", "g′", step.point, step.subgradient, NEW),
    ):
        if subgradient is not None:
            # On the screen a gradient is g·pixel, and that direction is g·pixel² in the plot's coordinates.
            uphill = of_length(plane.axes @ subgradient * pixel**2, _ARROW_PIXELS, pixel)
            marks += _named_arrow(id, name, plane.project(point), uphill, pixel, colour)
    note = "g and g′ are the subgradients" + ("; a slice through the point" if len(step.point) > 2 else "")
    contour_data = build_contours(sliced.on(plane, sliced.labels), view, size, driver)
    return close_up(ORDINARY, contour_data, marks, note, lines=False, equal_scales=equal_scales)


def _dilated(track: Track, step: DilationStep, sliced: ObjectiveSlice, size: Size, driver: Driver) -> Picture:
    """The space after this iteration's dilation. Its origin is the point, and its unit the step h."""
    plane = step.dilated_plane()
    if plane is None:
        return Picture(DILATED, note="The ellipse is now as thin as rounding error.")
    # Half the view's shorter side, in steps: room for the circle stretched by α (up to 4), and for the move.
    reach = max(1.3 * min(step.alpha, 4.0), 1.2 * float(np.abs(plane.project(step.previous)).max()), 2.5)
    half_size = reach * np.array(size) / min(size)
    view, pixel = Box.between(-half_size, half_size), 2 * half_size / size
    marks = [*_move_marks(step, plane, pixel, track.colour), *_stretch_marks(step, plane, reach, pixel)]
    note = "the plane of g and g′: exact, not a projection" if step.B.shape[1] > 2 else ""
    contour_data = build_contours(sliced.on(plane, ("z₁, in steps", "z₂, in steps")), view, size, driver)
    return close_up(DILATED, contour_data, marks, note, lines=False, equal_scales=True)


def _move_marks(step: DilationStep, plane: Plane, pixel: Floats, colour: int) -> list[Mark]:
    start, end, (x, y) = plane.project(step.previous), plane.project(step.point), plane.project(step.trials).T
    return [
        ellipse_mark(step, plane, colour),
        *arrow("direction", start, end, pixel, colour, "move", 2.6),
        Points(x, y, 9, ring=True, colour=colour, id="trial-steps", label="steps" if len(x) else None),
    ]


def _stretch_marks(step: DilationStep, plane: Plane, reach: float, pixel: Floats) -> list[Mark]:
    """Both subgradients from the origin, to one scale; their difference; and the stretch along it."""
    origin, new = np.zeros(2), plane.axes @ step.subgradient
    if step.previous_subgradient is None:
        return _named_arrow("subgradient", "g′", origin, of_length(new, _ARROW_PIXELS, pixel), pixel, NEW)
    old = plane.axes @ step.previous_subgradient
    scale = 0.75 * reach / (max(np.hypot(*old), np.hypot(*new)) or 1.0)
    old, new = scale * old, scale * new
    marks = [
        *_named_arrow("old-subgradient", "g", origin, old, pixel, OLD),
        *_named_arrow("subgradient", "g′", origin, new, pixel, NEW),
        *arrow("difference", old, new, pixel, STRETCH, "g′ − g", 2.4),
    ]
    if step.has_dilated and (length := np.hypot(*(new - old))) > 0:
        along, circle = (new - old) / length, unit_circle()
        x, y = (circle + (step.alpha - 1) * np.outer(circle @ along, along)).T
        # The circle of the space before, as the dilation has left it.
        marks.append(Line(x, y, 1.4, dashed=True, colour=STRETCH, id="stretch", label="stretch"))
    return marks


def _named_arrow(
    id: str, name: str, start: Floats, vector: Floats, pixel: Floats, colour: ColourRole
) -> list[Mark]:
    x, y = start + vector + of_length(vector, 12, pixel)
    marks = arrow(id, start, start + vector, pixel, colour, width=2.2)
    return marks and [*marks, Text(x, y, name, (0.5, 0.5), boxed=True, colour=colour, id=f"{id}-name")]


def _step_sizes(track: Track) -> list[Picture]:
    trace = track.trace
    own = trace.kind != StepKind.FINISH
    iterations = trace.iteration[own]
    cursor = Rule(x=trace.iteration[track.row], colour=ColourRole.MUTED, id="cursor")
    steps = np.diff(trace.evaluations[own]) / np.maximum(np.diff(iterations), 1)

    def plotted(title: str, x: Floats, y: Floats, up: Axis) -> Picture:
        shown = outline_of(y)
        curve = Line(x[shown], y[shown], 1.5, colour=track.colour, id="curve")
        return Picture(title, Axis("iteration", whole=True), up, [curve, cursor], grid=True)

    return [
        plotted("Step size", iterations.astype(float), trace["h"][own], Axis("h", log=True)),
        plotted(
            "Steps per iteration",
            iterations[1:].astype(float),
            steps,
            Axis("steps", (0, steps.max(initial=1) + 0.5), whole=True),
        ),
    ]
