"""An experiment's chart."""

from solvers.experiments.experiment import Chart
from solvers.picture import Axis, Line, Mark, Picture, Points


def chart_picture(chart: Chart) -> Picture:
    names = list(dict.fromkeys(series.name for series in chart.series))
    marks: list[Mark] = []
    for series in sorted(chart.series, key=lambda series: series.style != "dashed"):
        colour = names.index(series.name)
        if series.style == "points" or len(series.x) == 1:
            marks.append(Points(series.x, series.y, colour=colour, label=series.name))
        else:
            dashed = series.style == "dashed"
            marks.append(
                Line(series.x, series.y, 1.3 if dashed else 2.0, dashed, colour=colour, label=series.name)
            )
    return Picture(
        chart.title,
        Axis(chart.x_label, log=chart.log_x),
        Axis(chart.y_label, log=chart.log_y),
        marks,
        grid=True,
    )
