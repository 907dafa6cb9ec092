"""The outlier map; and residuals against anything, their histogram and their Q-Q plot."""

from dataclasses import dataclass, replace

import numpy as np

from ralg_gui.features.diagnostics.analysis import KIND_NAMES, Diagnosis
from ralg_gui.model.spec import Factor
from ralg_gui.tables.table import Kind
from ralg_gui.ui.pictures.data_fit import data_points, selection_marks
from ralg_gui.ui.pictures.shapes import named_ticks
from solvers.arrays import Floats, Ints
from solvers.picture import Area, Axis, Colour, ColourRole, Line, Mark, Picture, Points, Rule
from solvers.statistics.outlier_map import RESIDUAL_CUTOFF, RowKind
from solvers.wording import counted

FITTED, ORDER, LEVERAGE = "fitted values", "order", "leverage"
_LETTERS_ACROSS = 70
_MOST_NAMED_LEVELS = 14
_RING_ROOM = 0.06  # these plots are low, and the row to select is usually at an edge
_ZERO = Rule(y=0.0, colour=ColourRole.MUTED, id="zero")
_RESIDUAL = Axis("residual")
_KIND_STYLES: dict[RowKind, tuple[Colour, str]] = {
    RowKind.REGULAR: (ColourRole.DATA, "o"),
    RowKind.GOOD_LEVERAGE: (2, "s"),
    RowKind.VERTICAL_OUTLIER: (4, "t1"),
    RowKind.BAD_LEVERAGE: (0, "d"),
}


@dataclass(frozen=True, eq=False)
class Scatter:
    """A plot of the residuals, with a place for each row of the problem."""

    title: str
    axis: Axis
    x: Floats
    y: Floats
    marks: tuple[Mark, ...]
    y_axis: Axis = _RESIDUAL
    note: str = ""


def outlier_map(diagnosis: Diagnosis) -> Scatter:
    """Where there is none, the residuals against leverage, with the reason."""
    found = diagnosis.outliers.map
    if found is None:
        return replace(against_leverage(diagnosis), note=f"No outlier map. {diagnosis.outliers.reason}")
    marks: list[Mark] = [
        Rule(x=found.distance_cutoff, colour=ColourRole.MUTED, id="far"),
        Rule(y=RESIDUAL_CUTOFF, colour=ColourRole.MUTED, id="above"),
        Rule(y=-RESIDUAL_CUTOFF, colour=ColourRole.MUTED, id="below"),
    ]
    every = data_points(found.distances, found.residuals)
    for kind, (colour, symbol) in _KIND_STYLES.items():
        if len(rows := found.rows_of(kind)):
            x, y, label = found.distances[rows], found.residuals[rows], KIND_NAMES[kind]
            marks.append(replace(every, x=x, y=y, colour=colour, symbol=symbol, id=kind.name, label=label))
    across, up = Axis("robust distance of the predictors"), Axis("robust residual")
    return Scatter("Outlier map", across, found.distances, found.residuals, tuple(marks), up)


def against(diagnosis: Diagnosis, what: str | Factor) -> Scatter:
    design, table = diagnosis.design, diagnosis.design.dataset.table
    if what == LEVERAGE:
        return against_leverage(diagnosis)
    if isinstance(what, Factor):
        column, x = table[what.column], design.values_of(what)
        axis = Axis(what.name, dates=column.kind is Kind.DATE)
        if len(column.levels) > _MOST_NAMED_LEVELS:
            axis = Axis(f"{what.name}, levels numbered from 0", whole=True)
        elif column.levels:
            axis = Axis(what.name, ticks=named_ticks(column.levels, _LETTERS_ACROSS // len(column.levels)))
    elif what == ORDER:
        x, axis = table.row_numbers[design.rows].astype(float), Axis("row in the file", whole=True)
    else:
        x, axis = diagnosis.found.fitted, Axis(f"fitted {design.spec.response.name}")
    title = f"Residuals against {what.name if isinstance(what, Factor) else what}"
    residuals = diagnosis.found.residuals
    return Scatter(title, axis, x, residuals, (_ZERO, data_points(x, residuals)))


def against_leverage(diagnosis: Diagnosis) -> Scatter:
    found = diagnosis.found
    high = Rule(x=found.high_leverage, colour=0, id="high-leverage", label="high")
    marks = _ZERO, high, data_points(found.leverages, found.residuals)
    return Scatter("Residuals against leverage", Axis("leverage"), found.leverages, found.residuals, marks)


def against_normal(diagnosis: Diagnosis) -> Scatter:
    qq = diagnosis.found.qq
    ends = qq.positions[[0, -1]]
    line = Line(
        ends,
        qq.centre + qq.spread * ends,
        1.2,
        True,
        colour=ColourRole.MUTED,
        id="normal",
        label="normal",
        framed=False,
    )
    marks = line, data_points(qq.positions, qq.residuals)
    return Scatter(
        "Q-Q plot", Axis("normal quantile"), diagnosis.normal_places, diagnosis.found.residuals, marks
    )


def scatter_picture(
    diagnosis: Diagnosis, scatter: Scatter, selected_row: int | None, chosen: Ints
) -> Picture:
    """`chosen` are the rows of the problem that the table has selected. Several get a ring each."""
    selection = selection_marks(diagnosis.design, selected_row, scatter.x, scatter.y)
    if len(chosen) > 1:
        x, y = scatter.x[chosen], scatter.y[chosen]
        selection.insert(0, Points(x, y, 13, ring=True, fill=None, colour=ColourRole.SELECTED, id="chosen"))
    low, high = scatter.y.min(), scatter.y.max()
    room = Points(
        [np.nan, np.nan], np.array([low, high]) + np.array([-1, 1]) * _RING_ROOM * (high - low), id="room"
    )
    marks = [room, *scatter.marks, *selection]
    return Picture(scatter.title, scatter.axis, scatter.y_axis, marks, scatter.note)


def histogram_picture(diagnosis: Diagnosis, selected_row: int | None) -> Picture:
    bars, index = diagnosis.histogram, diagnosis.design.index_of(selected_row)
    marks: list[Mark] = [
        Area(
            bars.edges.repeat(2),
            np.r_[0, bars.counts.repeat(2), 0],
            colour=ColourRole.DATA,
            alpha=0.85,
            id="histogram",
        )
    ]
    if index is not None:
        marks.append(
            Rule(x=diagnosis.found.residuals[index], dashed=False, colour=ColourRole.SELECTED, id="selected")
        )
    note = f"and {counted(bars.beyond, 'row')} far outside" if bars.beyond else ""
    return Picture("Histogram", Axis("residual"), Axis("rows", whole=True), marks, note)
