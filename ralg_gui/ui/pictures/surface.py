"""The objective as a map, with the nodal lines and the solvers' paths. With one coefficient it is a curve."""

import functools

import numpy as np
from numpy.typing import ArrayLike

from ralg_gui.model.contours import ContourData
from ralg_gui.model.dilation_step import DilationStep
from ralg_gui.model.document import objective_symbol
from ralg_gui.model.playback import PlaybackFrame, Track
from solvers.arrays import Ints
from solvers.geometry.plane import Plane
from solvers.picture import Axis, Colour, ColourRole, Image, Line, Mark, Picture, Points, segments
from solvers.trace import StepKind

TITLE = "Objective surface"
_MOST_PATH_POINTS = 1_500
_MOST_DOTS = 100
_MOST_BOLD_LINES = 8


def surface_picture(playback: PlaybackFrame, contour_data: ContourData | None) -> Picture:
    if contour_data is None:
        return Picture(TITLE)
    sliced, box = contour_data.sliced, contour_data.frame
    if sliced.reference is not playback.reference:  # the contours lag, and are of another problem
        playback = PlaybackFrame(sliced.reference)
    across = Axis(sliced.labels[0], (box.left, box.right))
    if sliced.is_curve:
        symbol = objective_symbol(sliced.reference.subject)
        return Picture(
            "Objective", across, Axis(symbol), _curve_marks(playback, contour_data), _note(contour_data)
        )

    marks = list(_backdrop(contour_data))
    if playback.current is not None and playback.current.basis.size:
        marks.append(
            row_lines(
                contour_data, playback.current.basis, ColourRole.TEXT, "node-lines", "lines of this node"
            )
        )
    if (
        playback.design is not None
        and (selected := playback.design.index_of(playback.selected_row)) is not None
    ):
        marks.append(
            row_lines(
                contour_data,
                np.array([selected]),
                ColourRole.SELECTED,
                "selected",
                playback.design.row_name(selected),
            )
        )
    for each in playback.tracks:
        marks += path_marks(each, sliced.plane)
    track = playback.current
    if track is not None and (track.result is None or not track.at_end) and (step := DilationStep.at(track)):
        marks.append(ellipse_mark(step, sliced.plane, track.colour))
    if (best := playback.best) is not None:
        x, y = sliced.plane.project(best.point)
        marks.append(star(x, y, playback))
    title = f"{TITLE} and nodal lines" if contour_data.crossing else TITLE
    up = Axis(sliced.labels[1], (box.bottom, box.top))
    return Picture(f"{title}: a slice" if sliced.note else title, across, up, marks, _note(contour_data))


def row_lines(
    contour_data: ContourData, rows: Ints, colour: ColourRole, id: str, label: str | None = None
) -> Line:
    """The nodal lines of these rows of the problem, drawn boldly."""
    section = contour_data.sliced.section
    ends = np.empty((0, 2, 2)) if section is None else section.segments(rows, contour_data.surface.box)
    width, alpha = (1.6, 1.0) if len(rows) <= _MOST_BOLD_LINES else (0.9, 0.45)
    return Line(*segments(ends), width, pairs=True, colour=colour, alpha=alpha, id=id, label=label)


@functools.lru_cache(maxsize=4)
def _backdrop(contour_data: ContourData) -> tuple[Mark, ...]:
    """The same marks for as long as the contours last, so that the canvas does not redraw them."""
    surface = contour_data.surface
    faintness = 0.38 if len(contour_data.rows) < 50 else 0.24
    crease = "a slope is zero" if len(contour_data.creases) else None
    return (
        Image(
            surface.values, surface.box, objective_symbol(contour_data.sliced.reference.subject), id="surface"
        ),
        Line(*segments(contour_data.lines), 0.8, pairs=True, id="nodal-lines", alpha=faintness),
        Line(
            contour_data.contours[:, 0],
            contour_data.contours[:, 1],
            1.0,
            colour=ColourRole.CONTOUR,
            id="contours",
        ),
        Line(*segments(contour_data.creases), 1.2, dashed=True, pairs=True, id="creases", label=crease),
    )


def path_marks(track: Track, plane: Plane, first: int = 0, faint: bool = False) -> list[Mark]:
    """A run's path from row `first` of its trace. The finish is dashed, since it is no iteration."""
    rows = rows_so_far(track, first)
    x, y = plane.project(track.trace.point[rows]).T
    if faint:
        return [Line(x, y, 1.2, colour=track.colour, alpha=0.55, id="recent-path")]
    own = max(int(np.sum(track.trace.kind[rows] != StepKind.FINISH)), 1)
    width = 2.2 if own <= _MOST_DOTS else 1.0
    marks: list[Mark] = [
        Line(x[:own], y[:own], width, colour=track.colour, id=f"path-{track.colour}", label=track.title)
    ]
    if own < len(rows):
        marks.append(
            Line(x[own - 1 :], y[own - 1 :], dashed=True, colour=track.colour, id=f"finish-{track.colour}")
        )
    if own <= _MOST_DOTS:
        at_nodes = "basis" in track.trace
        marks.append(
            Points(
                x[:own],
                y[:own],
                8 if at_nodes else 5,
                ring=at_nodes,
                colour=track.colour,
                id=f"iterates-{track.colour}",
            )
        )
    if first == 0:
        marks.append(Points(x[0], y[0], 9, "s", colour=track.colour, id=f"start-{track.colour}"))
    return [*marks, Points(x[-1], y[-1], 11, colour=track.colour, id=f"point-{track.colour}")]


def rows_so_far(track: Track, first: int = 0) -> Ints:
    count = min(track.row - first + 1, _MOST_PATH_POINTS)
    return np.linspace(first, track.row, count).round().astype(np.int64)


def ellipse_mark(step: DilationStep, plane: Plane, colour: Colour) -> Line:
    x, y = step.ellipse(plane).T
    return Line(x, y, 1.4, dashed=True, colour=colour, id="ellipse", label="ellipse of B")


def close_up(
    title: str,
    contour_data: ContourData,
    marks: list[Mark],
    note: str,
    lines: bool = True,
    equal_scales: bool = False,
) -> Picture:
    """Just the range of the contours, under these marks."""
    backdrop = [each for each in _backdrop(contour_data) if lines or each.id != "nodal-lines"]
    (across, up), box = contour_data.sliced.labels, contour_data.surface.box
    axes = Axis(across, (box.left, box.right)), Axis(up, (box.bottom, box.top))
    return Picture(title, *axes, [*backdrop, *marks], note, equal_scales=equal_scales)


def _curve_marks(playback: PlaybackFrame, contour_data: ContourData) -> list[Mark]:
    xs, values = contour_data.surface.xs, contour_data.surface.values[0]
    nodes = contour_data.lines[:, :, 0].mean(axis=1)
    marks: list[Mark] = [
        Line(xs, values, colour=ColourRole.DATA, id="objective"),
        Points(
            nodes,
            np.interp(nodes, xs, values),
            5,
            colour=ColourRole.TEXT,
            id="nodes",
            label="nodes" if nodes.size else None,
        ),
    ]
    for track in playback.tracks:
        rows = rows_so_far(track)
        x, f = track.trace.point[rows, 0], track.trace.f[rows]
        marks.append(
            Line(x, f, 1.5, colour=track.colour, id=f"path-{track.colour}", label=track.title, framed=False)
        )
        marks.append(
            Points(
                x[-_MOST_DOTS:],
                f[-_MOST_DOTS:],
                8,
                ring=True,
                colour=track.colour,
                framed=False,
                id=f"iterates-{track.colour}",
            )
        )
    if (best := playback.best) is not None:
        marks.append(star(best.point[0], best.objective, playback))
    return marks


def star(x: ArrayLike, y: ArrayLike, playback: PlaybackFrame) -> Points:
    """On the best point that is known."""
    if playback.design is None:
        label = "minimum"
    else:
        label = "optimum" if playback.best and playback.best.optimal else "best found"
    return Points(x, y, 17, "star", id="optimum", label=label, framed=False)


def _note(contour_data: ContourData) -> str:
    parts = [contour_data.sliced.note]
    if contour_data.crossing > len(contour_data.rows):
        parts.append(f"{len(contour_data.rows)} of {contour_data.crossing:,} lines")
    if contour_data.surface.sample is not None:
        parts.append(f"surface estimated from {contour_data.surface.sample:,} rows")
    return "; ".join(filter(None, parts))
