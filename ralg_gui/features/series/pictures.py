"""The response in time order, with its fit and its forecast."""

from dataclasses import replace

import numpy as np

from ralg_gui.features.series.analysis import Forecast
from ralg_gui.model.design import Design
from ralg_gui.ui.pictures.shapes import outline_of, time_axis
from solvers.arrays import Floats
from solvers.picture import Area, Axis, Colour, ColourRole, Line, Mark, Picture, Points, spans_of
from solvers.wording import number

TITLE = "The series and its fit"
_RECENT_ROWS = 200


def series_picture(
    design: Design, point: Floats, colour: Colour, forecast: Forecast | None, member: int
) -> Picture:
    """Of the series that has the row `member`. Slow on long data: call it in the background."""
    table, index = design.dataset.table, design.time_index
    order, clock = index.series_of(member), index.clock
    if index.time is None and clock is not None and not (np.diff(clock.values[order]) > 0).all():
        clock = None
    times = table.row_numbers.astype(float) if clock is None else clock.values
    title = TITLE if index.group is None else f"{TITLE}: {index.group.text(member)}"

    def curve(values: Floats) -> tuple[Floats, Floats]:
        """Rows that are left out break the line."""
        full = design.in_table_order(values)
        outline = outline_of(np.nan_to_num(full[order], nan=float(np.median(values))))
        shown = order[np.union1d(outline, np.arange(len(order))[-2 * _RECENT_ROWS :])]
        return times[shown], full[shown]

    curves = [
        Line(*curve(design.problem.y), 1.2, colour=ColourRole.DATA, id="observed", label="observed"),
        Line(
            *curve(design.problem.fitted(point)),
            1.6,
            colour=colour,
            id="fit",
            label=design.spec.criterion.name,
        ),
    ]
    marks: list[Mark] = [*curves]
    if forecast is not None and len(forecast.values):
        step = 1.0 if order[0] <= order[-1] else -1.0
        x = times[forecast.last_row] + step * np.arange(1, len(forecast.values) + 1)
        x = x if clock is None or forecast.times is None else forecast.times.values
        band = np.r_[x, x[::-1]], np.r_[forecast.low, forecast.high[::-1]]
        marks.append(
            Area(*band, colour=colour, alpha=0.2, id="band", label=f"{number(100 * forecast.level)} % band")
        )
        marks.append(Line(x, forecast.values, dashed=True, colour=colour, id=f"forecast-{colour}"))
        marks.append(Points(x, forecast.values, 5, colour=colour, id="forecast", label="forecast"))
    across = Axis("row", whole=True) if clock is None else time_axis(clock)
    if forecast is None or len(order) <= 3 * _RECENT_ROWS:
        return Picture(title, across, Axis(design.spec.response.name), marks, grid=True)
    # A forecast would be lost at the end of a long series, so the view opens on its last rows.
    recent = [
        replace(each, x=np.asarray(each.x)[-_RECENT_ROWS:], y=np.asarray(each.y)[-_RECENT_ROWS:])
        for each in curves
    ]
    x_span, y_span = spans_of(Picture(marks=[*recent, *marks[len(curves) :]]))
    up, note = Axis(design.spec.response.name, y_span), "zoom out for earlier rows"
    return Picture(title, replace(across, span=x_span), up, marks, note, grid=True)
