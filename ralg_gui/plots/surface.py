"""The objective as a map, with the nodal lines and the solvers' paths. With one coefficient it is a curve."""

import functools

import numpy as np
from numpy.typing import ArrayLike

from ralg_gui.model.document import objective_symbol
from ralg_gui.model.stage import Stage, Track
from ralg_gui.model.teaching.dilation import Dilation
from ralg_gui.model.terrain import Terrain
from ralg_gui.plots.picture import Axis, Colour, Image, Ink, Line, Mark, Picture, Points, segments
from solvers.arrays import Ints
from solvers.geometry.plane import Plane
from solvers.trace import StepKind

TITLE = "Objective surface"
_MOST_PATH_POINTS = 1_500
_MOST_DOTS = 100
_MOST_BOLD_LINES = 8


def surface_picture(stage: Stage, terrain: Terrain | None) -> Picture:
    if terrain is None:
        return Picture(TITLE)
    ground, box = terrain.ground, terrain.frame
    if ground.scene is not stage.scene:
        stage = Stage(ground.scene)  # the terrain is a moment behind, and these paths are not its own
    across = Axis(ground.labels[0], (box.left, box.right))
    if ground.is_curve:
        symbol = objective_symbol(ground.scene.subject)
        return Picture("Objective", across, Axis(symbol), _curve_marks(stage, terrain), _note(terrain))

    marks = list(_backdrop(terrain))
    if stage.current is not None and stage.current.basis.size:
        marks.append(row_lines(terrain, stage.current.basis, Ink.TEXT, "lines of this node"))
    if stage.design is not None and (selected := stage.design.index_of(stage.selected_row)) is not None:
        marks.append(row_lines(terrain, np.array([selected]), Ink.SELECTED, stage.design.row_name(selected)))
    for each in stage.tracks:
        marks += path_marks(each, ground.plane)
    track = stage.current
    if track is not None and (track.result is None or not track.at_end) and (step := Dilation.at(track)):
        marks.append(ellipse_mark(step, ground.plane, track.colour))
    if (best := stage.best) is not None:
        x, y = ground.plane.project(best.point)
        marks.append(star(x, y, stage))
    title = f"{TITLE} and nodal lines" if terrain.crossing else TITLE
    up = Axis(ground.labels[1], (box.bottom, box.top))
    return Picture(f"{title}: a slice" if ground.note else title, across, up, marks, _note(terrain))


def row_lines(terrain: Terrain, rows: Ints, colour: Ink, label: str | None = None) -> Line:
    """The nodal lines of these rows of the problem, drawn boldly."""
    section = terrain.ground.section
    ends = np.empty((0, 2, 2)) if section is None else section.segments(rows, terrain.surface.box)
    width, alpha = (1.6, 1.0) if len(rows) <= _MOST_BOLD_LINES else (0.9, 0.45)
    return Line(*segments(ends), width, pairs=True, colour=colour, alpha=alpha, label=label)


@functools.lru_cache(maxsize=4)
def _backdrop(terrain: Terrain) -> tuple[Mark, ...]:
    """The same marks for as long as the terrain lasts, so that the canvas does not redraw them."""
    surface = terrain.surface
    faintness = 0.38 if len(terrain.rows) < 50 else 0.24
    crease = "a slope is zero" if len(terrain.creases) else None
    return (
        Image(surface.values, surface.box, objective_symbol(terrain.ground.scene.subject)),
        Line(*segments(terrain.lines), 0.8, pairs=True, colour=Ink.TEXT, alpha=faintness),
        Line(terrain.contours[:, 0], terrain.contours[:, 1], 1.0, colour=Ink.CONTOUR),
        Line(*segments(terrain.creases), 1.2, dashed=True, pairs=True, label=crease),
    )


def path_marks(track: Track, plane: Plane, first: int = 0, faint: bool = False) -> list[Mark]:
    """A run's path from row `first` of its trace. The finish is dashed, since it is no iteration."""
    rows = rows_so_far(track, first)
    x, y = plane.project(track.trace.point[rows]).T
    if faint:
        return [Line(x, y, 1.2, colour=track.colour, alpha=0.55)]
    own = max(int(np.sum(track.trace.kind[rows] != StepKind.FINISH)), 1)
    width = 2.2 if own <= _MOST_DOTS else 1.0
    marks: list[Mark] = [Line(x[:own], y[:own], width, colour=track.colour, label=track.title)]
    if own < len(rows):
        marks.append(Line(x[own - 1 :], y[own - 1 :], dashed=True, colour=track.colour))
    if own <= _MOST_DOTS:
        at_nodes = "basis" in track.trace
        marks.append(Points(x[:own], y[:own], 8 if at_nodes else 5, ring=at_nodes, colour=track.colour))
    if first == 0:
        marks.append(Points(x[0], y[0], 9, "s", colour=track.colour))
    return [*marks, Points(x[-1], y[-1], 11, colour=track.colour)]


def rows_so_far(track: Track, first: int = 0) -> Ints:
    count = min(track.row - first + 1, _MOST_PATH_POINTS)
    return np.linspace(first, track.row, count).round().astype(np.int64)


def ellipse_mark(step: Dilation, plane: Plane, colour: Colour) -> Line:
    x, y = step.ellipse(plane).T
    return Line(x, y, 1.4, dashed=True, colour=colour, label="ellipse of B")


def close_up(
    title: str, terrain: Terrain, marks: list[Mark], note: str, lines: bool = True, equal_scales: bool = False
) -> Picture:
    """Just the terrain's own range, under these marks."""
    image, nodal_lines, *rest = _backdrop(terrain)
    (across, up), box = terrain.ground.labels, terrain.surface.box
    ground = [image, nodal_lines, *rest] if lines else [image, *rest]
    axes = Axis(across, (box.left, box.right)), Axis(up, (box.bottom, box.top))
    return Picture(title, *axes, [*ground, *marks], note, equal_scales=equal_scales)


def _curve_marks(stage: Stage, terrain: Terrain) -> list[Mark]:
    xs, values = terrain.surface.xs, terrain.surface.values[0]
    nodes = terrain.lines[:, :, 0].mean(axis=1)
    marks: list[Mark] = [
        Line(xs, values, colour=Ink.DATA),
        Points(
            nodes, np.interp(nodes, xs, values), 5, colour=Ink.TEXT, label="nodes" if nodes.size else None
        ),
    ]
    for track in stage.tracks:
        rows = rows_so_far(track)
        x, f = track.trace.point[rows, 0], track.trace.f[rows]
        marks.append(Line(x, f, 1.5, colour=track.colour, label=track.title, framed=False))
        marks.append(
            Points(x[-_MOST_DOTS:], f[-_MOST_DOTS:], 8, ring=True, colour=track.colour, framed=False)
        )
    if (best := stage.best) is not None:
        marks.append(star(best.point[0], best.objective, stage))
    return marks


def star(x: ArrayLike, y: ArrayLike, stage: Stage) -> Points:
    """On the stage's best point."""
    if stage.design is None:
        label = "minimum"
    else:
        label = "optimum" if stage.best and stage.best.optimal else "best found"
    return Points(x, y, 17, "star", label=label, framed=False)


def _note(terrain: Terrain) -> str:
    parts = [terrain.ground.note]
    if terrain.crossing > len(terrain.rows):
        parts.append(f"{len(terrain.rows)} of {terrain.crossing:,} lines")
    if terrain.surface.sample is not None:
        parts.append(f"surface estimated from {terrain.surface.sample:,} rows")
    return "; ".join(filter(None, parts))
