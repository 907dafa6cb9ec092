"""Nodal descent from inside: the lines at a node, their slopes, and the objective along the line taken.

Every length along a line, and so every slope, is in one unit: `fit_distance`, how far the fitted values move.
"""

from dataclasses import replace

import numpy as np

from ralg_gui.model.contours import ObjectiveSlice, build_contours, frame_of
from ralg_gui.model.design import Design
from ralg_gui.model.document import objective_symbol
from ralg_gui.model.playback import PlaybackFrame, Track
from ralg_gui.ui.pictures.data_fit import data_fit_picture, data_places
from ralg_gui.ui.pictures.shapes import arrow, of_length
from ralg_gui.ui.pictures.surface import close_up, path_marks, row_lines
from solvers.arrays import Floats, Ints
from solvers.driver import Driver
from solvers.geometry.framing import around
from solvers.geometry.node import NodeEdges, fit_distance, node_edges, profile, slopes_of_move
from solvers.geometry.plane import Box, Plane
from solvers.picture import Area, Axis, ColourRole, Line, Mark, Picture, Points, Rule, Text
from solvers.wording import number

DESCENDS, RISES = 2, ColourRole.MUTED
_PROFILE_SPAN = (-0.5, 2.5)  # in lengths of the move: 0 is the last node, and 1 this one
_EDGE_BOX = Box(-1.5, 1.2, -1.2, 1.5)  # in lengths of the incoming and the outgoing move
_DISTANCE = "distance that the fit moves"
_MOST_KINKS = 150
_MOST_BARS = 8
_MOST_CELLS = 20_000_000  # the slopes need an n × m array


def nodal_pictures(
    playback: PlaybackFrame, sliced: ObjectiveSlice, size: tuple[int, int], driver: Driver
) -> list[Picture]:
    track, design = playback.current, playback.design
    assert track is not None and design is not None
    affordable = design.problem.n * design.problem.m <= _MOST_CELLS
    edges = node_edges(design.problem, track.point, track.basis) if affordable else None
    return [
        _node_map(track, playback.node_rows, sliced, edges, size, driver),
        _profile(track, sliced, driver),
        _slopes(design, edges),
        _rows_in_play(playback),
    ]


def _node_map(
    track: Track,
    node_rows: Ints,
    sliced: ObjectiveSlice,
    edges: NodeEdges | None,
    size: tuple[int, int],
    driver: Driver,
) -> Picture:
    title = "The lines through this node"
    if sliced.is_curve:
        return Picture(title, note="With one coefficient there is only one line.")
    neighbours = track.trace.point[max(track.row - 1, 0) : track.row + 2]
    edge = _edge_plane(track, edges) if len(track.point) > 2 else None
    if edge is not None and sliced.reference.problem is not None:
        lengths = np.array([[fit_distance(sliced.reference.problem, move)] for move in edge.axes])
        labels = "distance along the incoming line", "along the outgoing line"
        sliced = sliced.on(Plane.spanned(edge.origin, *edge.axes / lengths), labels)
        view = Box(*(np.reshape(_EDGE_BOX, (2, 2)) * lengths).ravel())
        note = "the plane of these two lines: exact, not a projection"
    else:
        framed = frame_of(sliced, neighbours)
        places = sliced.plane.project(neighbours)
        mirrored = 2 * sliced.plane.project(track.point) - places  # puts this node in the middle
        view, note = around(np.vstack([places, mirrored]), framed.half_size / 8), sliced.note
    contour_data, plane = build_contours(sliced, view, size, driver), sliced.plane
    marks: list[Mark] = (
        [row_lines(contour_data, node_rows, ColourRole.NODAL_LINE, "node-lines")]
        if edge is None
        else [Rule(x=0, id="node-lines"), Rule(y=0, id="node-lines")]
    )
    marks += path_marks(track, plane, view, first=max(track.row - 1, 0) if edge is not None else 0)
    if edges is not None:
        marks += _slope_arrows(edges, plane, plane.project(track.point), 2 * view.half_size / size, min(size))
    slopes = "" if edges is None else f"slopes per unit of {_DISTANCE}"
    return close_up(title, contour_data, marks, note).with_notes(slopes)


def _edge_plane(track: Track, edges: NodeEdges | None) -> Plane | None:
    """The plane of the move into this node and the move out of it; None if there are no two such directions.

    With no move out, or one parallel to the move in, it takes the line of least slope that is not parallel.
    """
    points, row = track.trace.point, track.row
    if row == 0 or not (incoming := points[row] - points[row - 1]).any():
        return None
    candidates = [] if track.at_end else [points[row + 1] - points[row]]
    if edges is not None:
        # Make the lines comparable in length to the move in. Each then points the way of its lesser slope.
        scaled = edges.directions * np.abs(np.linalg.solve(edges.directions.T, incoming)).max()
        candidates += [
            scaled[k] * (1 - 2 * edges.slopes[k].argmin()) for k in edges.slopes.min(axis=1).argsort()
        ]
    # Each coefficient is measured by its own size, so that its units do not decide what counts as parallel.
    unit = np.abs(points[row]) + np.abs(incoming) + np.finfo(float).tiny
    for outgoing in candidates:
        if np.linalg.matrix_rank(np.array([incoming, outgoing]) / unit, rtol=1e-8) == 2:
            return Plane.spanned(points[row], incoming, outgoing)
    return None


def _slope_arrows(edges: NodeEdges, plane: Plane, node: Floats, pixel: Floats, room: int) -> list[Mark]:
    """An arrow and a slope each way along each line in the plane. `room` is the plot's shorter side."""
    length = min(52, room / 5)
    marks: list[Mark] = []
    for direction, slopes in zip(edges.directions, edges.slopes, strict=True):
        flat = plane.readers @ direction
        if np.abs(flat @ plane.axes - direction).max() > 1e-6 * np.abs(direction).max():
            continue
        for sign, slope in zip((1, -1), slopes, strict=True):
            colour, label = (DESCENDS, "descends") if slope < 0 else (ColourRole.TEXT, "no descent")
            marks += arrow(
                "edge", node, node + of_length(sign * flat, length, pixel), pixel, colour, label, 2.4
            )
            x, y = node + of_length(sign * flat, 1.5 * length, pixel)
            marks.append(
                Text(
                    x,
                    y,
                    _signed(slope),
                    (0.5, 0.5),
                    boxed=True,
                    colour=colour,
                    id="slope",
                )
            )
    return marks


def _signed(slope: float) -> str:
    return f"{'+' if slope > 0 else ''}{number(slope, 3)}"


def _profile(track: Track, sliced: ObjectiveSlice, driver: Driver) -> Picture:
    symbol, problem, design = (
        objective_symbol(sliced.reference.subject),
        sliced.reference.problem,
        sliced.reference.design,
    )
    title, (start, end) = (
        f"{symbol} along the line just taken",
        track.trace.point[[max(track.row - 1, 0), track.row]],
    )
    if problem is None or design is None or np.allclose(start, end, rtol=1e-12, atol=0):
        return Picture(
            title,
            note="Go on one iteration to see a move." if track.row == 0 else "This move had length zero.",
        )
    curve = profile(problem, start, end, _PROFILE_SPAN, driver)
    ends, length = np.interp([0, 1], curve.places, curve.values), fit_distance(problem, end - start)
    marks: list[Mark] = [Line(length * curve.places, curve.values, colour=ColourRole.DATA, id="profile")]
    if len(curve.kinks) <= _MOST_KINKS:
        heights = np.interp(curve.kinks, curve.places, curve.values)
        marks.append(
            Points(
                length * curve.kinks,
                heights,
                6,
                colour=ColourRole.TEXT,
                id="kinks",
                label="kinks, one for each row crossed",
            )
        )
    before, after = (track.trace["basis"][row] for row in (track.row - 1, track.row))
    marks.append(Points(0, ends[0], 12, ring=True, colour=track.colour, id="last-node", label="last node"))
    marks.append(Points(length, ends[1], 12, colour=track.colour, id="this-node", label="this node"))
    for place, height, rows, verb in zip(
        (0, 1), ends, (set(before) - set(after), set(after) - set(before)), ("leaves", "enters"), strict=True
    ):
        if len(rows) == 1 and min(rows) >= 0:
            text = f"{design.row_name(int(min(rows)))} {verb}"
            marks.append(
                Text(
                    length * place,
                    height,
                    text,
                    (0.5 * place - 0.05, 1.5),
                    boxed=True,
                    colour=track.colour,
                    id=verb,
                )
            )
    note = ""
    if problem.criterion.is_piecewise_linear:
        slopes = np.array(slopes_of_move(problem, start, end, curve.kinks))
        first, last, beyond = map(_signed, np.where(np.abs(slopes) < 1e-7 * np.abs(slopes).max(), 0, slopes))
        on_the_way = first if first == last else f"{first} at first, {last} on arriving"
        note = f"slope {on_the_way}, and {beyond} beyond"
    return Picture(title, Axis(_DISTANCE), Axis(symbol), marks, note, grid=True)


def _slopes(design: Design, edges: NodeEdges | None) -> Picture:
    title = "Slopes from this node"
    if edges is None:
        return Picture(title, note="Slopes are shown at the nodes of a LAD or quantile fit.")
    least = edges.slopes.min(axis=1)
    lines = sorted(least.argsort()[:_MOST_BARS], key=lambda line: edges.basis[line])
    marks: list[Mark] = [Rule(y=0, dashed=False, id="zero")]
    for place, line in enumerate(lines):
        for side, slope in enumerate(edges.slopes[line]):
            # Two bars at each tick, one for each way along the line.
            left = place - 0.36 + 0.38 * side
            x, y = [left, left, left + 0.34, left + 0.34], [0, slope, slope, 0]
            marks.append(Area(x, y, colour=DESCENDS if slope < 0 else RISES, id="slope"))
    ticks = [(float(place), design.row_name(int(edges.basis[line]))[:12]) for place, line in enumerate(lines)]
    if least.min() < 0:
        note = "a bar below zero is a way down"
    elif edges.ties:
        note = f"none descends, but {edges.ties:,} more rows meet here, with lines of their own"
    else:
        note = "none descends, so this is the minimum" + (
            "" if least.min() else ", and a flat line leads to others"
        )
    return Picture(
        title, Axis("the row let go: fit raised, fit lowered", ticks=ticks), Axis("slope"), marks, note
    )


def _rows_in_play(playback: PlaybackFrame) -> Picture:
    picture, places, track = data_fit_picture(playback), data_places(playback), playback.current
    if places is None or track is None or track.row == 0:
        return picture
    before = track.trace["basis"][track.row - 1]
    left = [row for row in before if 0 <= row < len(places[0]) and row not in track.basis]
    gone = Points(
        places[0][left],
        places[1][left],
        12,
        "x",
        colour=track.colour,
        id="leaving",
        label="just let go" if left else None,
    )
    return replace(picture, marks=[*picture.marks, gone])
