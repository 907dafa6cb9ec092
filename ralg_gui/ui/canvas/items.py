"""The pyqtgraph item that draws each kind of mark. Items are reused from one frame to the next."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyqtgraph as pg
from pyqtgraph.graphicsItems.PlotCurveItem import arrayToLineSegments
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPen, QTransform
from PySide6.QtWidgets import QGraphicsPathItem

from ralg_gui.ui.canvas.axes import AxisScale
from ralg_gui.ui.canvas.density import DensityItem
from ralg_gui.ui.theme import Theme
from solvers.arrays import Floats
from solvers.picture import Area, ColourRole, Image, Line, Mark, Plotted, Points, Rule, Text

MOST_SYMBOLS = 5_000
_FEW_POINTS = 100
_FEW_CELLS = 50
_LONG_LINE = 300  # Qt strokes a longer thick line far faster piece by piece


@dataclass(frozen=True)
class DrawingContext:
    """All that an item needs besides its mark."""

    theme: Theme
    x: AxisScale
    y: AxisScale

    def place(self, mark: Plotted) -> tuple[Floats, Floats]:
        return self.x.to_view(mark.x), self.y.to_view(mark.y)

    def pen(self, mark: Mark, width: float, dashed: bool = False) -> QPen:
        pen = self.theme.pen(mark.colour, width, mark.alpha)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        if dashed:
            pen.setDashPattern([4, 3])
        return pen


class LineItem(pg.PlotCurveItem):
    def paint(self, painter: QPainter, *options: Any) -> None:
        """Qt has a fast way to draw thick segments, but takes it only if both axes have one scale."""
        if self.opts["segmentedLineMode"] != "on":
            super().paint(painter, *options)
            return
        to_pixels = painter.worldTransform()
        x, y = pg.transformCoordinates(to_pixels, np.array(self.getData()))
        segments = arrayToLineSegments(x, y, self.opts["connect"], finiteCheck=False)
        painter.setWorldTransform(QTransform())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(self.opts["pen"])
        painter.drawLines(*segments.drawargs())
        painter.setWorldTransform(to_pixels)

    def draw(self, mark: Line, context: DrawingContext) -> None:
        x, y = context.place(mark)
        self.setSegmentedLineMode("on" if mark.pairs or (len(x) > _LONG_LINE and not mark.dashed) else "off")
        pen = context.pen(mark, mark.width, mark.dashed)
        if len(x) > _LONG_LINE and not mark.pairs and _is_jagged(y):
            pen.setWidthF(1.0)  # a hairline is drawn fifty times faster
        if mark.pairs:
            known = np.isfinite(x + y).reshape(-1, 2).all(axis=1).repeat(2)
            x, y = x[known], y[known]
        self.setData(x, y, pen=pen, connect="pairs" if mark.pairs else "finite", antialias=True)


class PointsItem(pg.ScatterPlotItem):
    _applied_style: object = None

    def draw(self, mark: Points, context: DrawingContext) -> None:
        x, y = context.place(mark)
        known = np.isfinite(x + y)
        x, y = x[known], y[known]
        style = len(x), mark.size, mark.symbol, mark.ring, mark.fill, mark.colour, mark.alpha, context.theme
        if style == self._applied_style:
            self._move(x, y)
            return
        self._applied_style, theme = style, context.theme
        if mark.ring:
            pen, fill = context.pen(mark, 1.6), None if mark.fill is None else theme.colour(mark.fill)
        else:
            # An outline parts neighbours, but would bleach a crowd.
            pen = theme.pen(ColourRole.PAPER, 0.6, 0.8) if len(x) <= _FEW_POINTS else pg.mkPen(None)
            fill = theme.colour(mark.colour, mark.alpha)
        size = mark.size * theme.scale
        self.setData(x, y, pen=pen, brush=pg.mkBrush(fill), size=size, symbol=mark.symbol, antialias=True)

    def _move(self, x: Floats, y: Floats) -> None:
        """Change only the points' places. `setData` would look up each one's symbol again, in Python."""
        self.prepareGeometryChange()
        self.data["x"], self.data["y"] = x, y
        self.bounds = [None, None]
        self.invalidate()

    def mouseClickEvent(self, event: Any) -> None:
        event.ignore()  # clicks belong to the canvas


class AreaItem(QGraphicsPathItem):
    def draw(self, mark: Area, context: DrawingContext) -> None:
        x, y = context.place(mark)
        known = np.isfinite(x + y)
        self.setPath(pg.arrayToQPath(x[known], y[known]))
        self.setPen(pg.mkPen(None))
        self.setBrush(context.theme.colour(mark.colour, mark.alpha))


class TextItem(pg.TextItem):
    def draw(self, mark: Text, context: DrawingContext) -> None:
        (x,), (y,) = context.place(mark)
        self.setFont(context.theme.font(8.5))
        self.setColor(context.theme.colour(mark.colour, mark.alpha))
        self.fill = pg.mkBrush(context.theme.colour(ColourRole.PAPER, 0.85 if mark.boxed else 0.0))
        self.textItem.document().setDocumentMargin(2)
        self.setPlainText(mark.text)
        self.setAnchor(mark.anchor)
        self.setPos(x, y)


class RuleItem(pg.InfiniteLine):
    def draw(self, mark: Rule, context: DrawingContext) -> None:
        self.setAngle(90 if mark.y is None else 0)
        self.setValue(
            float((context.x.to_view(mark.x or 0) if mark.y is None else context.y.to_view(mark.y))[0])
        )
        self.setPen(context.pen(mark, 1.0, mark.dashed))


class ImageItem(pg.ImageItem):
    def paint(self, painter: QPainter, *options: Any) -> None:
        """A surface is smoothed; a map of a few cells keeps their edges."""
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, (self.width() or 0) > _FEW_CELLS)
        super().paint(painter, *options)

    def draw(self, mark: Image, context: DrawingContext) -> None:
        left, right = context.x.to_view(mark.box[:2])
        bottom, top = context.y.to_view(mark.box[2:])
        rows, columns = mark.values.shape
        cell_x, cell_y = (right - left) / max(columns - 1, 1), (top - bottom) / max(rows - 1, 1)
        low, high = value_span(mark)
        self.setOpts(axisOrder="row-major")
        self.setImage((mark.values - low) / (high - low), levels=(0, 1), lut=context.theme.surface_colours)
        self.setRect(QRectF(left - cell_x / 2, bottom - cell_y / 2, cell_x * columns, cell_y * rows))


def _is_jagged(y: Floats) -> bool:
    known = y[np.isfinite(y)]
    # Jagged means that the line travels up and down more than 50 times its own height.
    return bool(known.size and np.abs(np.diff(known)).sum() > 50 * np.ptp(known))


def value_span(mark: Image) -> tuple[float, float]:
    known = mark.values[np.isfinite(mark.values)]
    low, high = (float(known.min()), float(known.max())) if known.size else (0.0, 1.0)
    return low, high if high > low else low + max(abs(low), 1.0)


_ITEMS = {
    Line: LineItem,
    Points: PointsItem,
    Area: AreaItem,
    Text: TextItem,
    Rule: RuleItem,
    Image: ImageItem,
}


def item_class(mark: Mark) -> Any:
    crowded = isinstance(mark, Points) and np.size(mark.x) > MOST_SYMBOLS
    return DensityItem if crowded else _ITEMS[type(mark)]
