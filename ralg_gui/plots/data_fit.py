"""The data with the fitted line; with several predictors, fitted against observed."""

import functools
from dataclasses import replace

import numpy as np

from ralg_gui.model.design import Design
from ralg_gui.model.stage import Stage
from ralg_gui.plots.picture import Axis, Colour, Ink, Line, Mark, Picture, Points, Text
from ralg_gui.plots.spans import span_of
from ralg_gui.tables.table import Kind
from solvers.arrays import Floats
from solvers.wording import counted

TITLE = "Data and fit"
_FAR = 5.0  # times the width of the middle 80 % of the points
_FOLLOWED_CELLS = 500_000  # past this, fitted values are too costly to recompute at every step


def is_line_plot(design: Design) -> bool:
    """Whether the fit is a line among the points."""
    return design.problem.X.shape[1] <= 1


def data_places(stage: Stage) -> tuple[Floats, Floats] | None:
    """Where each row of the problem stands in the picture."""
    design, point = stage.design, _shown_point(stage)
    if design is None:
        return None
    if is_line_plot(design):
        return _abscissae(design), design.problem.y
    return None if point is None else (design.problem.y, _fitted(design, point.tobytes()))


def data_fit_picture(stage: Stage) -> Picture:
    design, places = stage.design, data_places(stage)
    if design is None or places is None:
        return Picture(TITLE)
    x, y = places
    marks: list[Mark] = [data_points(x, y)]
    response = design.spec.response.name
    if is_line_plot(design):
        marks += _lines(stage, design, x)
        title, across, up = TITLE, _predictor_axis(design), Axis(response)
    else:
        ends = np.array([x.min(), x.max()])
        marks.append(Line(ends, ends, 1.2, dashed=True, label="fitted = observed", framed=False))
        title, across, up = "Fitted against observed", Axis(response), Axis(f"fitted {response}")
    if stage.current is not None:
        basis = stage.current.basis[stage.current.basis < len(x)]
        if basis.size:
            size, alpha = (14, 1.0) if len(basis) <= 8 else (7, 0.5)
            marks.append(
                Points(x[basis], y[basis], size, ring=True, fill=None, alpha=alpha, label="on the fit")
            )
    picture = Picture(title, across, up, [*marks, *selection_marks(design, stage.selected_row, x, y)])
    return framed_on_bulk(picture, x, y) if stage.selected_row is None else picture


def framed_on_bulk(picture: Picture, x: Floats, y: Floats) -> Picture:
    """Leave out of the view any points so far off that they would flatten the rest, and say so."""
    axes, far = [], np.zeros(len(x), bool)
    for axis, values in ((picture.x, x), (picture.y, y)):
        low, high = np.quantile(values[:: 1 + len(values) // 2_000], [0.1, 0.9], method="nearest")
        reach = _FAR * (high - low)
        if reach > 0 and (values.min() < low - reach or values.max() > high + reach):
            outside = (values < low - reach) | (values > high + reach)
            far |= outside
            axis = replace(axis, span=span_of(axis, [values[~outside]]))
        axes.append(axis)
    if not far.any():
        return picture
    note = "; ".join(filter(None, [picture.note, f"{counted(int(far.sum()), 'far point')} out of view"]))
    return replace(picture, x=axes[0], y=axes[1], note=note)


def data_points(x: Floats, y: Floats) -> Points:
    return Points(
        x,
        y,
        8 if len(x) <= 100 else 6 if len(x) <= 1_000 else 4,
        colour=Ink.DATA,
        alpha=0.85 if len(x) <= 100 else 0.6,
    )


def selection_marks(design: Design, row: int | None, x: Floats, y: Floats) -> list[Mark]:
    """A ring and a name on the selected row, in any plot with a point for each row of the problem."""
    index = design.index_of(row)
    if index is None:
        return []
    on_right, on_top = (values[index] > (np.nanmin(values) + np.nanmax(values)) / 2 for values in (x, y))
    anchor = (1.08 if on_right else -0.08, 0.0 if on_top else 1.0)
    return [
        Points(x[index], y[index], 16, ring=True, fill=None, colour=Ink.SELECTED),
        Text(x[index], y[index], design.row_name(index), anchor, colour=Ink.SELECTED),
    ]


def line_of(design: Design, point: Floats, x: Floats) -> Floats:
    """The fitted line of a line plot at x."""
    intercept = point[0] if design.problem.intercept else 0.0
    return intercept + (point[-1] * x if design.regressors else np.zeros_like(x))


def _lines(stage: Stage, design: Design, x: Floats) -> list[Mark]:
    assert stage.scene is not None
    ends = np.array([x.min(), x.max()])
    ends += np.array([-0.03, 0.03]) * np.ptp(ends)
    name, best = design.spec.criterion.name, stage.best

    def line(point: Floats, colour: Colour, label: str, width: float = 2.2, dashed: bool = False) -> Line:
        return Line(
            ends, line_of(design, point, ends), width, dashed, colour=colour, label=label, framed=False
        )

    lines: list[Mark] = []
    if (truth := design.dataset.truth).keys() >= set(design.names):
        lines.append(line(np.array([truth[each] for each in design.names]), Ink.TEXT, "true line", 0.8))
    if stage.scene.least_squares is not None and name != "Least squares":
        lines.append(line(stage.scene.least_squares.point, Ink.MUTED, "least squares", 1.5, dashed=True))
    if stage.current is not None:
        lines.append(line(stage.current.point, stage.current.colour, name))
    elif best is not None:
        lines.append(line(best.point, Ink.TEXT, name, 1.6))
    return lines


def _shown_point(stage: Stage) -> Floats | None:
    track, scene = stage.current, stage.scene
    if scene is None or scene.design is None:
        return None
    if track is not None and scene.design.problem.X.size <= _FOLLOWED_CELLS:
        return track.point
    return track.result.point if track is not None and track.result is not None else scene.centre


def _predictor_axis(design: Design) -> Axis:
    if not design.regressors:
        return Axis("row", whole=True)
    (factor, _), *others = design.regressors[0].parts
    return Axis(design.names[-1], dates=not others and design.dataset.table[factor.column].kind is Kind.DATE)


# One array for as long as nothing changes, so that a density image is not binned again.
@functools.lru_cache(maxsize=1)
def _abscissae(design: Design) -> Floats:
    return (
        design.problem.X[:, 0]
        if design.regressors
        else design.dataset.table.row_numbers[design.rows].astype(float)
    )


@functools.lru_cache(maxsize=1)
def _fitted(design: Design, point: bytes) -> Floats:
    return design.problem.fitted(np.frombuffer(point))
