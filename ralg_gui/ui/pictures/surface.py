"""The objective as a map, with the nodal lines and the solvers' paths. With one coefficient it is a curve."""

import functools
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from ralg_gui.model.contours import ContourData
from ralg_gui.model.dilation_step import DilationStep
from ralg_gui.model.document import objective_symbol
from ralg_gui.model.playback import PlaybackFrame, Track
from solvers.arrays import Ints
from solvers.geometry.plane import Box, Plane
from solvers.picture import (
    Area,
    Axis,
    Colour,
    ColourRole,
    Image,
    Line,
    Mark,
    Picture,
    Points,
    run_symbol,
    segments,
)
from solvers.trace import StepKind

TITLE = "Objective surface"
_MOST_PATH_POINTS = 1_500
_MOST_DOTS = 100
MOST_BOLD_LINES = 8  # of a node's lines; more would hide the path
_FARTHEST = 1e3  # views away; Qt is slow to stroke a line that runs much farther out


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
    if playback.at_node is not None:
        marks.append(_node_lines(contour_data, playback.at_node, playback.node_rows))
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
        marks += path_marks(replace(each, title=playback.legend[1][each.colour]), sliced.plane, box)
    track = playback.current
    # Centring would shear the ellipse of a method that works in the raw coordinates.
    is_under_way = track is not None and (track.result is None or not track.at_end)
    if track and is_under_way and not (track.is_raw and sliced.centred) and (step := DilationStep.at(track)):
        marks.append(ellipse_mark(step, sliced.plane, track.colour))
    if (best := playback.best) is not None:
        x, y = sliced.plane.project(best.point)
        marks.append(star(x, y, playback))
    title = f"{TITLE} and nodal lines" if contour_data.crossing else TITLE
    up = Axis(sliced.labels[1], (box.bottom, box.top))
    return Picture(f"{title}: a slice" if sliced.note else title, across, up, marks, _note(contour_data))


def _node_lines(contour_data: ContourData, track: Track, rows: Ints) -> Line:
    """A path is projected on the slice, so the lines of its node are carried along with it."""
    is_node = len(rows) >= len(track.point) - len(getattr(track.result, "dropped", ()))
    some = f"{MOST_BOLD_LINES} of the {len(rows):,} " if len(rows) > MOST_BOLD_LINES else ""
    label = some + ("lines of this node" if is_node else "lines met so far")
    lines = row_lines(contour_data, rows, ColourRole.NODAL_LINE, "node-lines", label)
    if len(track.point) <= 2:
        return lines
    ends = np.column_stack([lines.x, lines.y]).reshape(-1, 2, 2)
    x, y = segments(
        contour_data.sliced.plane.project(track.point) + 2 * (ends - ends.mean(axis=1, keepdims=True))
    )
    return replace(lines, x=x, y=y)


def row_lines(
    contour_data: ContourData, rows: Ints, colour: ColourRole, id: str, label: str | None = None
) -> Line:
    """The nodal lines of these rows of the problem, drawn boldly: of many, only the first few."""
    section, box = contour_data.sliced.section, contour_data.surface.box
    ends = np.empty((0, 2, 2)) if section is None else section.segments(rows[:MOST_BOLD_LINES], box)
    width, alpha = (2.0, 1.0) if len(rows) <= 5 else (1.3, 0.7)
    return Line(*segments(ends), width, pairs=True, colour=colour, alpha=alpha, id=id, label=label)


@functools.lru_cache(maxsize=4)
def _backdrop(contour_data: ContourData) -> tuple[Mark, ...]:
    """The same marks for as long as the contours last, so that the canvas does not redraw them.

    Contours are soft, broad and of the paper's shade. Nodal lines are fine, and in a colour of their own.
    """
    surface, lines, floor = contour_data.surface, contour_data.lines, contour_data.floor
    contours = contour_data.contours
    marks: list[Mark] = [
        Image(
            surface.values, surface.box, objective_symbol(contour_data.sliced.reference.subject), id="surface"
        ),
        Line(contours[:, 0], contours[:, 1], 1.6, colour=ColourRole.CONTOUR, alpha=0.7, id="contours"),
        Line(
            *segments(lines),
            0.9,
            pairs=True,
            colour=ColourRole.NODAL_LINE,
            alpha=0.55 if len(lines) <= 20 else 0.33,
            id="nodal-lines",
            label="nodal lines" if len(lines) else None,
        ),
    ]
    if len(contour_data.creases):
        creases = segments(contour_data.creases)
        marks.append(Line(*creases, 1.2, dashed=True, pairs=True, id="creases", label="a slope is zero"))
    if len(floor):
        # Where the view cuts the floor off, it has no edge.
        edges = np.stack([floor, np.roll(floor, 1, axis=0)], axis=1)
        is_inside = (np.abs(edges.mean(axis=1) - surface.box.centre) < 0.999999 * surface.box.half_size).all(
            axis=1
        )
        marks.append(Area(floor[:, 0], floor[:, 1], colour=ColourRole.SELECTED, alpha=0.2, id="floor"))
        x, y = segments(edges[is_inside])
        marks.append(
            Line(
                x,
                y,
                4.5,
                pairs=True,
                colour=ColourRole.SELECTED,
                id="floor-outline",
                label="all optimal fits",
            )
        )
    return tuple(marks)


def path_marks(track: Track, plane: Plane, box: Box, first: int = 0, faint: bool = False) -> list[Mark]:
    """A run's path from row `first` of its trace. The finish is dashed, since it is no iteration."""
    rows, colour = rows_so_far(track, first), track.colour
    places = plane.project(np.vstack([track.trace.point[rows], track.between(track.trace.point)]))
    places[(np.abs(places - box.centre) > _FARTHEST * box.half_size).any(axis=1)] = np.nan
    x, y = places.T
    if faint:
        return [Line(x, y, 1.2, colour=colour, alpha=0.55, id="recent-path")]
    own = max(int(np.sum(track.trace.kind[rows] != StepKind.FINISH)), 1)
    is_finishing = track.trace.kind[track.row + bool(track.share)] == StepKind.FINISH
    is_short = len(track.trace) - first <= _MOST_DOTS
    drawn, width = own + bool(track.share and not is_finishing), 2.6 if is_short else 1.4
    marks: list[Mark] = [
        Line(x[:drawn], y[:drawn], width + 2.2, colour=ColourRole.PAPER, alpha=0.85, id=f"casing-{colour}"),
        Line(x[:drawn], y[:drawn], width, colour=colour, id=f"path-{colour}"),
    ]
    if is_finishing:
        marks.append(Line(x[own - 1 :], y[own - 1 :], dashed=True, colour=colour, id=f"finish-{colour}"))
    if is_short:
        size = 10 if "basis" in track.trace else 8
        marks.append(
            Points(x[:own], y[:own], size, run_symbol(colour), colour=colour, id=f"iterates-{colour}")
        )
    if first == 0:
        marks.append(Points(x[0], y[0], 15, "s", fill=None, ring=True, colour=colour, id=f"start-{colour}"))
    head = Points(
        x[-1], y[-1], 14, run_symbol(colour), colour=colour, id=f"point-{colour}", label=track.title
    )
    return [*marks, head]


def rows_so_far(track: Track, first: int = 0) -> Ints:
    count = min(track.row - first + 1, _MOST_PATH_POINTS)
    return np.linspace(first, track.row, count).round().astype(np.int64)


def ellipse_mark(step: DilationStep, plane: Plane, colour: Colour) -> Line:
    x, y = step.ellipse(plane).T
    return Line(x, y, 1.4, dashed=True, colour=colour, id="ellipse", label="reach of the next step")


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
        x, f = (
            np.append(each[rows], track.between(each)) for each in (track.trace.point[:, 0], track.trace.f)
        )
        marks.append(
            Line(x, f, 1.5, colour=track.colour, id=f"path-{track.colour}", label=track.title, framed=False)
        )
        marks.append(
            Points(
                x[-_MOST_DOTS:],
                f[-_MOST_DOTS:],
                9,
                run_symbol(track.colour),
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
