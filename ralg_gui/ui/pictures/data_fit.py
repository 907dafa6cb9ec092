"""The data with the fitted line or curve; with several predictors, fitted against observed."""

import functools
from dataclasses import replace

import numpy as np

from ralg_gui.model.curves import CURVE_POINTS, grid_along, rows_along
from ralg_gui.model.design import Design
from ralg_gui.model.playback import PlaybackFrame, Track
from ralg_gui.model.spec import Factor
from ralg_gui.tables.table import Kind
from solvers.arrays import Floats, Ints
from solvers.cost import fits_in_a_frame
from solvers.geometry.plane import Box
from solvers.picture import Axis, Colour, ColourRole, Line, Mark, Picture, Points, Text, span_of
from solvers.problem import linear_predictor
from solvers.wording import counted

TITLE = "Data and fit"
_FAR = 5.0  # times the width of the middle 80 % of the points


def is_line_plot(design: Design) -> bool:
    """Whether the fit is a line among the points."""
    return design.problem.X.shape[1] <= 1 and _curved_along(design) is None


def shows_fit_among_data(design: Design) -> bool:
    """Whether the fit is a line or a curve among the points."""
    return is_line_plot(design) or _curved_along(design) is not None


def data_places(playback: PlaybackFrame) -> tuple[Floats, Floats] | None:
    """Where each row of the problem stands in the picture."""
    design, point = playback.design, _shown_point(playback)
    if design is None:
        return None
    if shows_fit_among_data(design):
        return _abscissae(design), design.problem.y
    return None if point is None else (design.problem.y, _fitted(design, point.tobytes()))


def data_fit_picture(playback: PlaybackFrame, box: Box | None = None) -> Picture:
    """Without a `box`, the view frames the bulk of the data."""
    design, places = playback.design, data_places(playback)
    if design is None or places is None:
        return Picture(TITLE)
    x, y = places
    marks: list[Mark] = [data_points(x, y)]
    response, track = design.spec.response.name, playback.current
    if shows_fit_among_data(design):
        marks += _lines(playback, design, x if box is None else np.array(box[:2], float))
        title, across, up = TITLE, _predictor_axis(design), Axis(response)
    else:
        ends = np.array([x.min(), x.max()])
        marks.append(
            Line(ends, ends, 1.2, dashed=True, id="diagonal", label="fitted = observed", framed=False)
        )
        title, across, up = "Fitted against observed", Axis(response), Axis(f"fitted {response}")
        if track is not None and track.result is not None and fits_in_a_frame(design.problem):
            # The axis is that of the run's end, so that it stands still during a replay.
            up = replace(up, span=span_of(up, [design.problem.fitted(track.result.point)]))
    if playback.at_node is not None and (playback.at_node is track or shows_fit_among_data(design)):
        marks += _rings(playback.at_node, playback.node_rows, x, y)
    picture = Picture(title, across, up, [*marks, *selection_marks(design, playback.selected_row, x, y)])
    if box is not None:
        return picture.within(box[:2], box[2:])
    return framed_on_bulk(picture, x, y) if playback.selected_row is None else picture


def _rings(track: Track, rows: Ints, x: Floats, y: Floats) -> list[Mark]:
    """On the rows that the fit passes through. Between two nodes, those are the rows that both have."""
    if track.share and "basis" in track.trace:
        rows = np.intersect1d(track.basis, track.trace["basis"][track.row + 1])
    rows = rows[rows < len(x)]  # not the penalty's
    size, alpha = (14, 1.0) if len(rows) <= 8 else (7, 0.5)
    return [Points(x[rows], y[rows], size, ring=True, fill=None, alpha=alpha, id="basis", label="on the fit")]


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
    return replace(picture, x=axes[0], y=axes[1]).with_notes(
        f"{counted(int(far.sum()), 'far point')} out of view"
    )


def data_points(x: Floats, y: Floats) -> Points:
    return Points(
        x,
        y,
        8 if len(x) <= 100 else 6 if len(x) <= 1_000 else 4,
        colour=ColourRole.DATA,
        alpha=0.85 if len(x) <= 100 else 0.6,
        id="data",
    )


def selection_marks(design: Design, row: int | None, x: Floats, y: Floats) -> list[Mark]:
    """A ring and a name on the selected row, in any plot with a point for each row of the problem."""
    index = design.index_of(row)
    if index is None:
        return []
    on_right, on_top = (values[index] > (np.nanmin(values) + np.nanmax(values)) / 2 for values in (x, y))
    anchor = (1.08 if on_right else -0.08, 0.0 if on_top else 1.0)
    return [
        Points(x[index], y[index], 16, ring=True, fill=None, colour=ColourRole.SELECTED, id="selected"),
        Text(
            x[index], y[index], design.row_name(index), anchor, colour=ColourRole.SELECTED, id="selected-name"
        ),
    ]


def line_of(design: Design, point: Floats, x: Floats) -> Floats:
    """The fitted line of a line plot at x. With only an intercept, x gives no column."""
    return linear_predictor(x[:, None][:, : len(design.regressors)], point)


def curve_of(design: Design, point: Floats, ends: Floats) -> tuple[Floats, Floats]:
    """The fit among the points, as x and y. A line runs between these ends, and a curve over the data."""
    if (along := _curved_along(design)) is None:
        return ends, line_of(design, point, ends)
    grid, rows = _curve_rows(design, along)
    return grid, linear_predictor(rows, point)


def _lines(playback: PlaybackFrame, design: Design, x: Floats) -> list[Mark]:
    assert playback.reference is not None
    ends = np.array([x.min(), x.max()])
    ends += np.array([-0.03, 0.03]) * np.ptp(ends)
    name, best = design.spec.criterion.name, playback.best

    def line(
        id: str, point: Floats, colour: Colour, label: str | None, width: float = 2.2, dashed: bool = False
    ) -> Line:
        return Line(
            *curve_of(design, point, ends), width, dashed, colour=colour, id=id, label=label, framed=False
        )

    lines: list[Mark] = []
    if (truth := design.dataset.truth).keys() >= set(design.names):
        lines.append(
            line("truth", np.array([truth[each] for each in design.names]), ColourRole.TEXT, "true line", 0.8)
        )
    if playback.reference.least_squares is not None and not design.spec.criterion.is_least_squares:
        lines.append(
            line(
                "least-squares",
                playback.reference.least_squares.point,
                ColourRole.MUTED,
                "least squares",
                1.5,
                dashed=True,
            )
        )
    for track in playback.tracks:
        if track is playback.current:
            lines.append(line("fit", track.moving_point, track.colour, name, 2.6))
        elif not track.at_end:
            lines.append(line(f"fit-{track.colour}", track.moving_point, track.colour, None))
    if playback.current is None and best is not None:
        lines.append(line("fit", best.point, ColourRole.TEXT, name, 1.6))
    return lines


def _shown_point(playback: PlaybackFrame) -> Floats | None:
    track, reference = playback.current, playback.reference
    if reference is None or reference.design is None:
        return None
    # On large data, finding the fitted values at each iteration would stall the window.
    if track is not None and fits_in_a_frame(reference.design.problem):
        return track.moving_point
    return track.result.point if track is not None and track.result is not None else reference.centre


def _predictor_axis(design: Design) -> Axis:
    if not design.regressors:
        return Axis("row", whole=True)
    if (along := _curved_along(design)) is not None:
        return Axis(along.name, dates=design.dataset.table[along.column].kind is Kind.DATE)
    (factor, _level), *others = design.regressors[0].parts  # the factors that it multiplies
    return Axis(design.names[-1], dates=not others and design.dataset.table[factor.column].kind is Kind.DATE)


@functools.lru_cache(maxsize=1)
def _curved_along(design: Design) -> Factor | None:
    """The model's one predictor, if it has a spline or several terms of it."""
    spec = design.spec
    if design.levels or len(spec.sources) != 1:
        return None
    return spec.sources[0] if len(design.regressors) > 1 or spec.predictors[0].knots else None


@functools.lru_cache(maxsize=1)
def _curve_rows(design: Design, along: Factor) -> tuple[Floats, Floats]:
    # Even steps alone would cut the corners where skewed data are dense.
    values = design.values_of(along)
    dense = np.quantile(values[:: 1 + len(values) // 2_000], np.linspace(0, 1, CURVE_POINTS))
    grid = np.union1d(grid_along(design, along), dense)
    return grid, rows_along(design, along, grid)


# One array for as long as nothing changes, so that a density image is not binned again. A point comes as
# bytes, which can be hashed.
@functools.lru_cache(maxsize=1)
def _abscissae(design: Design) -> Floats:
    if (along := _curved_along(design)) is not None:
        return design.values_of(along)
    return (
        design.problem.X[:, 0]
        if design.regressors
        else design.dataset.table.row_numbers[design.rows].astype(float)
    )


@functools.lru_cache(maxsize=1)
def _fitted(design: Design, point: bytes) -> Floats:
    return design.problem.fitted(np.frombuffer(point))
