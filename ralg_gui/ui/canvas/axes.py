"""Axes whose ticks stay readable at any scale."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetricsF

from ralg_gui.model.round_values import DAYS_FOR_MONTHS, month_starts, round_step
from ralg_gui.ui.theme import Theme
from solvers.arrays import Floats
from solvers.picture import Axis, ColourRole, Span

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_NAME_HEIGHT = 11  # pixels
_OVERHANG = 50  # pixels by which a label may be longer than its axis


@dataclass(frozen=True)
class AxisScale:
    """From data to view coordinates. Qt cannot invert a transform of 1e-12, so such data get a unit."""

    log: bool = False
    unit: float = 1.0

    @classmethod
    def fitting(cls, axis: Axis, span: Span) -> AxisScale:
        width = span[1] - span[0]
        ordinary = axis.log or not 0 < width < math.inf or 1e-4 < width < 1e6
        return cls(axis.log, 1.0 if ordinary else 10.0 ** round(math.log10(width)))

    def to_view(self, values: ArrayLike) -> Floats:
        array = np.atleast_1d(np.asarray(values, float))
        if self.log:
            return np.log10(np.where(array > 0, array, np.nan))
        return array if self.unit == 1 else array / self.unit

    def to_data(self, value: float) -> float:
        return 10.0 ** min(value, 300) if self.log else value * self.unit


class TickedAxis(pg.AxisItem):
    def __init__(self, side: str) -> None:
        super().__init__(side, maxTickLength=4)
        self._axis, self._scale, self._theme = Axis(), AxisScale(), Theme()
        self._configured = False
        self.enableAutoSIPrefix(False)

    def configure(self, axis: Axis, scale: AxisScale, theme: Theme) -> None:
        axis = replace(axis, span=None)
        if self._configured and (axis, scale, theme) == (self._axis, self._scale, self._theme):
            return
        self._axis, self._scale, self._theme, self._configured = axis, scale, theme, True
        self.setPen(theme.pen(ColourRole.MUTED))
        self.setTextPen(theme.colour(ColourRole.TEXT))
        self.setStyle(tickFont=theme.font(8.5), hideOverlappingLabels=False, tickTextOffset=3)
        self.setLabel(" " if axis.label else None)
        self.label.setFont(theme.font())
        self._caption()
        self.fit_to_ticks()

    def fit_to_ticks(self) -> None:
        """Take just the room that the ticks need, before they are first painted."""
        metrics = QFontMetricsF(self._theme.font(8.5))
        room = metrics.height() * (1.3 if self._axis.label else 0.2) + 7
        if self.orientation == "bottom":
            self.setHeight(room + metrics.height())
            return
        ((spacing, values),) = self.tickValues(self.range[0], self.range[1], self.height())
        lines = "\n".join(self.tickStrings(values, 1, spacing)).split("\n")
        widest = max(map(metrics.horizontalAdvance, lines))
        width = room + 8 * math.ceil(widest / 8)  # in steps, so that panning does not shake the plot
        if width != self.fixedWidth:
            self.setWidth(width)

    def boundingRect(self) -> QRectF:
        """The usual bounds, made taller. With a grid, pyqtgraph would drop the labels at the ends."""
        room = 8 * self._theme.scale if hasattr(self, "_theme") else 0
        return super().boundingRect().adjusted(0, -room, 0, room)

    def _updateLabel(self) -> None:
        """pyqtgraph would set the label as HTML; a column's name must stay text."""
        self._caption()

    def resizeEvent(self, event: object = None) -> None:
        self._caption()

    def _caption(self) -> None:
        if not hasattr(self, "_axis"):  # pyqtgraph's constructor gets here first
            return
        length = self.width() if self.orientation == "bottom" else self.height()
        metrics = QFontMetricsF(self._theme.font())
        self.label.setPlainText(
            metrics.elidedText(self._axis.label, Qt.TextElideMode.ElideRight, length + _OVERHANG)
        )
        self.label.setDefaultTextColor(self._theme.colour(ColourRole.TEXT))
        self.picture = None
        super().resizeEvent()
        self.update()

    def tickValues(self, low: float, high: float, pixels: float) -> list[tuple[float, list[float]]]:
        if self._axis.ticks is not None:
            places = self._scale.to_view([place for place, _ in self._axis.ticks])
            shown = [place for place in places if low <= place <= high]
            # Names that would print over one another are thinned, and come back on zooming in.
            return [(1.0, shown[:: 1 + int(len(shown) * _NAME_HEIGHT * self._theme.scale / max(pixels, 1))])]
        if not 0 < high - low < math.inf:
            return [(1.0, [])]
        gap = (30 if self.orientation != "bottom" else 70) * self._theme.scale
        # Aim at a tick every `gap` pixels. On the bottom axis, widen the gap until the labels fit.
        for _ in range(4):
            spacing, values = self._spaced(
                low, high, min(max(pixels / gap, 3.5 if pixels > 2 * gap else 1.5), 8)
            )
            longest = max(map(len, self.tickStrings(values, 1, spacing)), default=0)
            if self.orientation != "bottom" or len(values) * (longest + 2) * 7 * self._theme.scale < pixels:
                break
            gap *= 1.5
        for count in (2.5, 4, 6):
            if len(values) < 2 and self.orientation != "bottom":  # one tick alone gives no scale
                spacing, values = self._spaced(low, high, count)
        if self._axis.zero is not None and low < (zero := math.log10(self._axis.zero)) < high:
            # The value that stands for zero gets a tick, and ticks below it or too close above it go.
            clearance = 0.6 * gap * (high - low) / max(pixels, 1)
            values = [zero, *(value for value in values if value > zero + clearance)]
        return [(spacing, values)]

    def _spaced(self, low: float, high: float, count: float) -> tuple[float, list[float]]:
        # Returns the spacing and about `count` ticks. A spacing of 30 tells `tickStrings` to write months.
        if self._axis.log and high - low < 2.2:
            return 0.1, [place for place in _within_decades(low, high, count) if low <= place <= high]
        if self._axis.dates and self._scale.unit == 1 and (high - low) / count > DAYS_FOR_MONTHS:
            return 30.0, month_starts(low, high, count)
        spacing = round_step((high - low) / count)
        if self._axis.log or self._axis.whole:
            spacing = max(spacing, 1 / self._scale.unit)
        return spacing, [k * spacing for k in range(math.ceil(low / spacing), math.floor(high / spacing) + 1)]

    def tickStrings(self, values: Sequence[float], _: float, spacing: float) -> list[str]:
        if self._axis.ticks is not None:
            names = dict(
                zip(
                    self._scale.to_view([place for place, _ in self._axis.ticks]),
                    self._axis.ticks,
                    strict=True,
                )
            )
            return [names[value][1] for value in values]
        data = [self._scale.to_data(value) for value in values]
        if self._axis.log:
            return [
                "0" if math.isclose(value, self._axis.zero or 0) else _logarithmic(value) for value in data
            ]
        step = spacing * self._scale.unit
        if self._axis.dates and all(abs(value) < 1e6 for value in data):
            moments = [np.datetime64(round(value * 86_400), "s") for value in data]
            return [
                str(np.datetime_as_string(moment, "M" if step == 30 else "D" if step >= 1 else "m"))
                for moment in moments
            ]
        return _evenly_written(data, step)


def _within_decades(low: float, high: float, count: float) -> list[float]:
    # Ticks for a short log axis, as logarithms: at 1, 2, 5 or 1, 3 in each decade, or else at even steps.
    if high - low > 0.7:
        decades = range(math.floor(low), math.ceil(high))
        return [
            decade + math.log10(factor)
            for decade in decades
            for factor in ((1, 2, 5) if count > 4 else (1, 3))
        ]
    first, last = 10.0**low, 10.0**high
    step = round_step((last - first) / count)
    return [math.log10(k * step) for k in range(math.ceil(first / step), math.floor(last / step) + 1)]


def _logarithmic(value: float) -> str:
    if 0.9e-3 < value < 1.1e3:
        return f"{value:.6g}"
    mantissa, exponent = f"{value:.2e}".split("e")
    factor = mantissa.rstrip("0").rstrip(".")
    return ("" if factor == "1" else f"{factor}·") + "10" + str(int(exponent)).translate(_RAISED)


def _evenly_written(values: Sequence[float], step: float) -> list[str]:
    """Labels for ticks that are `step` apart, with just enough digits to tell neighbours apart."""
    last_digit = math.floor(math.log10(step) + 1e-9)
    if last_digit > -6 and (last_digit < 4 or max(map(abs, values), default=0) < 1e7):
        texts = [f"{round(value, -last_digit) + 0.0:.{max(-last_digit, 0)}f}" for value in values]
    else:
        first_digit = math.floor(math.log10(max([step, *map(abs, values)])) + 1e-9)
        texts = [
            f"{value:.{first_digit - last_digit + 1}g}" if abs(value) > step / 2 else "0" for value in values
        ]
        texts = [re.sub(r"(?<=e)\+0*|(?<=e-)0+", "", text) for text in texts]
    return [text.replace("-", "−") for text in texts]
