"""The surface in three dimensions, with the nodal lines and the paths lying on it."""

import numpy as np

from ralg_gui.model.contours import ContourData
from ralg_gui.model.document import objective_symbol
from ralg_gui.model.playback import PlaybackFrame
from ralg_gui.ui.pictures.surface import MOST_BOLD_LINES, rows_so_far, star
from solvers.arrays import Floats
from solvers.geometry.projection import SurfaceProjection
from solvers.picture import Axis, ColourRole, Image, Line, Mark, Picture, Points, Text, run_symbol
from solvers.wording import number

TITLE = "Side view"
_SQUARE = np.array([[-1.0, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]])
_PATH_SAMPLES = 3_000


def side_view_picture(
    playback: PlaybackFrame, contour_data: ContourData, azimuth: float, elevation: float, pixels: int
) -> Picture:
    """Slow: call it in the background. Angles are in radians."""
    sliced, box = contour_data.sliced, contour_data.surface.box
    if sliced.is_curve:
        return Picture(TITLE, note="With one coefficient the objective is a curve: see the Solve page.")
    projection = SurfaceProjection.of(contour_data.surface, azimuth, elevation, pixels)
    corners = box.centre + _SQUARE * box.half_size

    def draped(places: Floats, hide: bool = True) -> tuple[Floats, Floats]:
        x, y = projection.drape(places, hide=hide).T
        return x, y

    marks: list[Mark] = [
        *_floor(projection, corners, sliced.labels),
        Image(
            projection.values,
            projection.screen,
            objective_symbol(sliced.reference.subject),
            framed=False,
            id="surface",
        ),
        Line(*draped(contour_data.contours), 1.0, colour=ColourRole.CONTOUR, id="contours"),
        Line(
            *draped(_joined(contour_data.lines)),
            0.9,
            colour=ColourRole.NODAL_LINE,
            alpha=0.45,
            id="nodal-lines",
        ),
        Line(*draped(_subdivided(corners, 200)), 1.4, colour=ColourRole.MUTED, id="rim"),
        Line(
            *draped(_joined(contour_data.creases)),
            1.4,
            id="creases",
            label="a slope is zero" if len(contour_data.creases) else None,
        ),
    ]
    if playback.node_rows.size and sliced.section is not None:
        lines = _joined(sliced.section.segments(playback.node_rows[:MOST_BOLD_LINES], box))
        marks.append(
            Line(
                *draped(lines), 1.8, colour=ColourRole.NODAL_LINE, id="node-lines", label="lines of this node"
            )
        )
    for track in playback.tracks:
        points = track.trace.point
        path = sliced.plane.project(np.vstack([points[rows_so_far(track)], track.between(points)]))
        fine = _subdivided(path, min(max(_PATH_SAMPLES // len(path), 1), 80))
        marks.append(
            Line(
                *draped(fine, hide=False),
                1.0,
                colour=track.colour,
                alpha=0.4,
                id=f"hidden-path-{track.colour}",
            )
        )
        marks.append(
            Line(*draped(fine), 2.4, colour=track.colour, id=f"path-{track.colour}", label=track.title)
        )
        marks.append(
            Points(
                *draped(path[-1:], hide=False),
                13,
                run_symbol(track.colour),
                colour=track.colour,
                id=f"point-{track.colour}",
            )
        )
    if playback.best is not None:
        best = draped(sliced.plane.project(playback.best.point[None]), hide=False)
        marks.append(star(*best, playback))
    screen = projection.screen
    across, up = (
        Axis(span=(screen.left - 0.45, screen.right + 0.45)),
        Axis(span=(screen.bottom - 0.15, screen.top)),
    )
    return Picture(TITLE, across, up, marks, sliced.note, bare=True)


def _floor(projection: SurfaceProjection, corners: Floats, labels: tuple[str, str]) -> list[Mark]:
    """The outline of the plane, its posts, and names and ranges on the two edges nearest the eye."""
    floor, tops = projection.floor(_SQUARE[:, 0], _SQUARE[:, 1]), projection.drape(corners, hide=False)
    posts = np.stack([floor, tops], axis=1).reshape(-1, 2)
    marks: list[Mark] = [
        Line(floor[:, 0], floor[:, 1], 1.0, colour=ColourRole.MUTED, id="floor"),
        Line(posts[:, 0], posts[:, 1], 0.8, pairs=True, colour=ColourRole.MUTED, alpha=0.6, id="posts"),
    ]
    for side, label in enumerate(labels):
        edge = min((side, side + 2), key=lambda k: floor[k, 1] + floor[k + 1, 1])
        ends = sorted((edge, edge + 1), key=lambda k: floor[k, 0])  # the range reads left to right
        x, y = floor[ends].mean(axis=0)
        text = f"{label}\n{number(corners[ends[0], side], 4)} … {number(corners[ends[1], side], 4)}"
        marks.append(Text(x, y - 0.03, text, (float(np.clip(0.5 - 2 * x, 0, 1)), 0.0), id=f"axis-{side}"))
    return marks


def _subdivided(path: Floats, pieces: int) -> Floats:
    """The path with each move cut into `pieces`, since a straight move is a curve on the surface."""
    places = np.linspace(0, len(path) - 1, (len(path) - 1) * pieces + 1)
    return np.column_stack([np.interp(places, np.arange(len(path)), coordinate) for coordinate in path.T])


def _joined(segments: Floats) -> Floats:
    """Segments as one subdivided line, with NaN between them."""
    shares = np.r_[np.linspace(0, 1, 150), np.nan][:, None]
    return (segments[:, None, 0] * (1 - shares) + segments[:, None, 1] * shares).reshape(-1, 2)
