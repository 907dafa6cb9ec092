"""The response in time order, with its fit and its forecast."""

from dataclasses import replace

import numpy as np

from ralg_gui.model.design import Design
from ralg_gui.model.forecast import Forecast, date_step
from ralg_gui.model.formula import model_name
from ralg_gui.model.timing import date_column, time_order
from ralg_gui.model.wording import number
from ralg_gui.plots.picture import Area, Axis, Colour, Ink, Line, Mark, Picture, Points
from ralg_gui.plots.spans import spans_of
from ralg_gui.plots.thinning import peaks
from solvers.arrays import Floats

TITLE = "The series and its fit"
_RECENT_ROWS = 200


def series_picture(design: Design, point: Floats, colour: Colour, forecast: Forecast | None) -> Picture:
    """Slow on long data: call it in the background."""
    table = design.dataset.table
    order, dates = time_order(table), date_column(table)
    dated = dates is not None and bool((np.diff(dates.values[order]) > 0).all())
    times = dates.values if dates is not None and dated else table.row_numbers.astype(float)

    def curve(values: Floats) -> tuple[Floats, Floats]:
        """Rows that are left out break the line."""
        full = np.full(len(table), np.nan)
        full[design.rows] = values
        outline = peaks(np.nan_to_num(full[order], nan=float(np.median(values))))
        shown = order[np.union1d(outline, np.arange(len(order))[-2 * _RECENT_ROWS :])]
        return times[shown], full[shown]

    curves = [
        Line(*curve(design.problem.y), 1.2, colour=Ink.DATA, label="observed"),
        Line(
            *curve(design.problem.fitted(point)), 1.6, colour=colour, label=model_name(design.spec.criterion)
        ),
    ]
    marks: list[Mark] = [*curves]
    if forecast is not None and len(forecast.values):
        step = date_step(table) if dated else 1.0 if order[0] == 0 else -1.0
        x = times[forecast.last_row] + step * np.arange(1, len(forecast.values) + 1)
        band = np.r_[x, x[::-1]], np.r_[forecast.low, forecast.high[::-1]]
        marks.append(Area(*band, colour=colour, alpha=0.2, label=f"{number(100 * forecast.level)} % band"))
        marks.append(Line(x, forecast.values, dashed=True, colour=colour))
        marks.append(Points(x, forecast.values, 5, colour=colour, label="forecast"))
    across = Axis(dates.name, dates=True) if dates is not None and dated else Axis("row", whole=True)
    if forecast is None or len(order) <= 3 * _RECENT_ROWS:
        return Picture(TITLE, across, Axis(design.spec.response.name), marks, grid=True)
    # A forecast would be lost at the end of a long series, so the view opens on its last rows.
    recent = [
        replace(each, x=np.asarray(each.x)[-_RECENT_ROWS:], y=np.asarray(each.y)[-_RECENT_ROWS:])
        for each in curves
    ]
    x_span, y_span = spans_of(Picture(marks=[*recent, *marks[len(curves) :]]))
    up, note = Axis(design.spec.response.name, y_span), "zoom out for earlier rows"
    return Picture(TITLE, replace(across, span=x_span), up, marks, note, grid=True)
