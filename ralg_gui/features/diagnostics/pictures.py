"""Residuals against anything, their histogram and their Q-Q plot."""

from dataclasses import dataclass

import numpy as np

from ralg_gui.features.diagnostics.analysis import Diagnosis
from ralg_gui.model.spec import Factor
from ralg_gui.tables.table import Kind
from ralg_gui.ui.pictures.data_fit import data_points, selection_marks
from ralg_gui.ui.pictures.shapes import named_ticks
from solvers.arrays import Floats
from solvers.picture import Area, Axis, ColourRole, Line, Mark, Picture, Points, Rule
from solvers.wording import counted

FITTED, ORDER = "fitted values", "order"
_LETTERS_ACROSS = 70
_MOST_NAMED_LEVELS = 14
_RING_ROOM = 0.06  # these plots are low, and the row to select is usually at an edge
_ZERO = Rule(y=0.0, colour=ColourRole.MUTED, id="zero")


@dataclass(frozen=True, eq=False)
class Scatter:
    """A plot of the residuals, with a place across it for each row of the problem."""

    title: str
    axis: Axis
    x: Floats
    marks: tuple[Mark, ...]


def against(diagnosis: Diagnosis, what: str | Factor) -> Scatter:
    design, table = diagnosis.design, diagnosis.design.dataset.table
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
    return Scatter(title, axis, x, (_ZERO, data_points(x, diagnosis.found.residuals)))


def against_leverage(diagnosis: Diagnosis) -> Scatter:
    found = diagnosis.found
    high = Rule(x=found.high_leverage, colour=0, id="high-leverage", label="high")
    marks = _ZERO, high, data_points(found.leverages, found.residuals)
    return Scatter("Leverage", Axis("leverage"), found.leverages, marks)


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
    return Scatter("Q-Q plot", Axis("normal quantile"), diagnosis.normal_places, marks)


def scatter_picture(diagnosis: Diagnosis, scatter: Scatter, selected_row: int | None) -> Picture:
    selection = selection_marks(diagnosis.design, selected_row, scatter.x, diagnosis.found.residuals)
    low, high = diagnosis.found.qq.residuals[[0, -1]]
    room = Points(
        [np.nan, np.nan], np.array([low, high]) + np.array([-1, 1]) * _RING_ROOM * (high - low), id="room"
    )
    return Picture(scatter.title, scatter.axis, Axis("residual"), [room, *scatter.marks, *selection])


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
