"""The fan of fitted quantiles, and a coefficient against τ."""

import numpy as np

from ralg_gui.features.quantiles.analysis import QuantileResult
from ralg_gui.features.quantiles.fan import Fan
from ralg_gui.ui.pictures.data_fit import data_points, framed_on_bulk, selection_marks
from ralg_gui.ui.pictures.shapes import band, bundle
from solvers.picture import Axis, ColourRole, Line, Mark, Picture, Points, Rule
from solvers.wording import number

_MOST_NAMED = 7
_MOST_DRAWN = 50


def fan_picture(fan: Fan, selected_row: int | None) -> Picture:
    design, taus = fan.found.design, fan.found.fits.taus
    named = np.arange(len(taus))
    marks: list[Mark] = [data_points(fan.x, fan.y)]
    if len(taus) > _MOST_NAMED:
        named = named[[0, len(taus) // 2, -1]]
        marks.append(
            bundle(
                "other-quantiles", fan.curve_x, fan.curves[:: 1 + len(taus) // _MOST_DRAWN], ColourRole.MUTED
            )
        )
    marks += [
        Line(fan.curve_x, fan.curves[k], 1.8, colour=colour, id=f"quantile-{taus[k]}", label=number(taus[k]))
        for colour, k in enumerate(named)
    ]
    response = design.spec.response.name
    picture = Picture(
        "Fitted quantiles",
        Axis(fan.across, dates=fan.dates),
        Axis(f"{response}, adjusted" if fan.adjusted else response),
        [*marks, *selection_marks(design, selected_row, fan.x, fan.y)],
        "other terms at their means" if fan.adjusted else "",
    )
    return framed_on_bulk(picture, fan.x, fan.y) if selected_row is None else picture


def tau_picture(found: QuantileResult, coefficient: int) -> Picture:
    fits, name = found.fits, found.design.names[coefficient]
    taus, estimates = fits.taus, fits.points[:, coefficient]
    marks: list[Mark] = [
        Rule(y=0.0, dashed=False, colour=ColourRole.MUTED, alpha=0.5, framed=False, id="zero")
    ]
    if fits.least_squares is not None:
        squares, ends = fits.least_squares_inference, np.array([0.0, 1.0])
        if squares is not None and squares.low is not None and squares.high is not None:
            low, high = (np.full(2, edge[coefficient]) for edge in (squares.low, squares.high))
            marks += band("least-squares-band", ends, low, high, ColourRole.MUTED, "least squares", 0.15)
        marks.append(
            Rule(
                y=fits.least_squares[coefficient],
                colour=ColourRole.MUTED,
                id="least-squares",
                label="least squares",
            )
        )
    title = f"{found.level} band ({found.method})"
    marks += band("band", taus, fits.low[:, coefficient], fits.high[:, coefficient], 1, title)
    marks.append(Line(taus, estimates, colour=1, id="estimate", label="estimate"))
    if len(taus) <= _MOST_DRAWN:
        marks.append(Points(taus, estimates, colour=1, id="estimates"))
    return Picture(f"{name} against τ", Axis("quantile τ", (0.0, 1.0)), Axis("coefficient"), marks)
