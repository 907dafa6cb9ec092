"""The fan of fitted quantiles, and the coefficients against τ."""

from dataclasses import replace

import numpy as np

from ralg_gui.features.quantiles.analysis import QuantileResult
from ralg_gui.features.quantiles.fan import Fan, percent
from ralg_gui.ui.pictures.data_fit import data_points, framed_on_bulk, selection_marks
from ralg_gui.ui.pictures.shapes import band, bundle
from solvers.picture import Axis, ColourRole, Line, Mark, Picture, Points, Rule
from solvers.wording import counted, listed

_TAU = Axis("quantile τ", (0.0, 1.0))
_SHORT_TAU = replace(_TAU, ticks=((0.0, "0"), (0.5, "0.5"), (1.0, "1")))
_MOST_NAMED = 8  # as many as there are colours
_MOST_DRAWN = 50
_MOST_DOTTED = 12  # quantiles, in a small panel
_MANY_POINTS = 1_000  # are drawn faint, or they would hide the curves


def fan_picture(fan: Fan, selected_row: int | None) -> Picture:
    design, taus, curves = fan.found.design, fan.found.fits.taus, fan.curves.values
    named, points = np.arange(len(taus)), data_points(*fan.points)
    marks: list[Mark] = [replace(points, alpha=0.3) if len(fan.drawn) > _MANY_POINTS else points]
    if len(taus) > _MOST_NAMED:
        named = named[[0, len(taus) // 2, -1]]
        others = curves[:: 1 + len(taus) // _MOST_DRAWN]
        marks.append(bundle("other-quantiles", fan.curve_x, others, ColourRole.MUTED))
    marks += [
        Line(fan.curve_x, curves[k], 1.8, colour=colour, id=f"quantile-{taus[k]}", label=percent(taus[k]))
        for colour, k in enumerate(named)
    ]
    if (index := design.index_of(selected_row)) is not None and index in fan.drawn:
        marks += selection_marks(design, selected_row, fan.x, fan.y)
    picture = Picture(
        f"Centiles of {fan.response}",
        Axis(fan.along.name, dates=fan.dates),
        Axis(f"{fan.response}, adjusted" if fan.adjusted else fan.response),
        marks,
    ).with_notes(
        f"at {listed(fan.held_words, 3)}" if fan.held else "",
        f"the {counted(len(fan.drawn), 'row')} of those levels" if len(fan.drawn) < len(fan.x) else "",
        "extrapolated" if fan.outside else "",
        "put in order where they cross" if fan.curves.rearranged.any() else "",
    )
    return framed_on_bulk(picture, *fan.points) if selected_row is None else picture


def panels_picture(found: QuantileResult, coefficients: range) -> Picture:
    """A panel for each of these coefficients, as in R's plot(summary(rq(…)))."""
    names, dot = found.design.names, 6.0 if len(found.fits.taus) <= _MOST_DOTTED else 0.0
    panels = [Picture(names[j], marks=_tau_marks(found, j, dot)) for j in coefficients]
    some = f"{coefficients.start + 1:,} to {coefficients.stop:,} of {len(names):,}"
    note = some if len(panels) < len(names) else ""
    return Picture(
        "Coefficients against τ", _SHORT_TAU if len(panels) > 2 else _TAU, note=note, panels=panels
    )


def tau_picture(found: QuantileResult, coefficient: int) -> Picture:
    marks = _tau_marks(found, coefficient, 7.0 if len(found.fits.taus) <= _MOST_DRAWN else 0.0)
    return Picture(f"{found.design.names[coefficient]} against τ", _TAU, Axis("coefficient"), marks)


def _tau_marks(found: QuantileResult, coefficient: int, dot: float) -> list[Mark]:
    """`dot` is the size of the point at each τ, or 0 for none. One that is not identified has no marks."""
    fits = found.fits
    taus, estimates = fits.taus, found.estimates[:, coefficient]
    if np.isnan(estimates).any():
        return []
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
    if dot:
        marks.append(Points(taus, estimates, dot, colour=1, id="estimates"))
    return marks
