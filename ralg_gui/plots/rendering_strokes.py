"""A recorded plot, replayed on any painter in plain page coordinates.

pyqtgraph paints in the data's coordinates, with pens whose widths ignore all scaling. Sent straight to
a file, such lines come out as hairs at print resolution, and SVG's six digits lose data far from zero.
"""

from typing import Any

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QFont,
    QFontInfo,
    QImage,
    QPaintDevice,
    QPaintEngine,
    QPaintEngineState,
    QPainter,
    QPainterPath,
    QPen,
    QPicture,
    QPixmap,
    QPolygonF,
    QTextItem,
)

from solvers.driver import Driver



def replay(recording: QPicture, page: QPainter, driver: Driver) -> None:
    device = _Device(recording, _Engine(page, driver))
    page.save()
    with QPainter(device) as painter:
        recording.play(painter)
    page.restore()
    driver.check()


class _Device(QPaintDevice):
    def __init__(self, recording: QPicture, engine: QPaintEngine) -> None:
        super().__init__()
        self._recording, self._engine = recording, engine

    def paintEngine(self) -> QPaintEngine:
        return self._engine

    def metric(self, metric: QPaintDevice.PaintDeviceMetric) -> int:
        return self._recording.metric(metric)


class _Engine(QPaintEngine):
    def __init__(self, page: QPainter, driver: Driver) -> None:
        super().__init__(QPaintEngine.PaintEngineFeature.AllFeatures)
        self._page, self._driver = page, driver
        self._clip = QRectF()
        self._strokes = QPainterPath()  # a long line arrives segment by segment, and leaves as one path

    def begin(self, _: QPaintDevice) -> bool:
        self._page.setRenderHints(QPainter.RenderHint.Antialiasing)
        return True

    def end(self) -> bool:
        self._flush()
        return True

    def type(self) -> QPaintEngine.Type:
        return QPaintEngine.Type.User

    def updateState(self, _: QPaintEngineState) -> None:
        self._flush()

    def drawPath(self, path: QPainterPath) -> None:
        if self._prepare():
            self._page.setBrush(self.painter().brush())
            self._page.drawPath(self.painter().transform().map(path))

    def drawPolygon(self, points: Any, mode: QPaintEngine.PolygonDrawMode) -> None:
        if mode is not QPaintEngine.PolygonDrawMode.PolylineMode:
            outline = QPainterPath()
            outline.addPolygon(QPolygonF([*points, points[0]]))
            self.drawPath(outline)
        elif not self._strokes.isEmpty() or self._prepare():
            first, *rest = map(self.painter().transform().map, points)
            if first != self._strokes.currentPosition():
                self._strokes.moveTo(first)
            for point in rest:
                self._strokes.lineTo(point)

    def drawTextItem(self, place: QPointF, item: QTextItem) -> None:
        if item.text().strip() and self._prepare():
            font = QFont(item.font())
            font.setFamily(QFontInfo(font).family())
            font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
            self._page.save()
            self._page.setTransform(self.painter().transform(), combine=True)
            self._page.setFont(font)
            self._page.drawText(place, item.text())
            self._page.restore()

    def drawImage(self, area: QRectF, image: QImage, part: QRectF, *_: Any) -> None:
        if self._prepare():
            transform, shown = self.painter().transform(), image.copy(part.toRect())
            upright = shown.flipped(Qt.Orientation.Vertical) if transform.m22() < 0 else shown
            self._page.drawImage(transform.mapRect(area), upright)

    def drawPixmap(self, area: QRectF, pixmap: QPixmap, part: QRectF) -> None:
        self.drawImage(area, pixmap.toImage(), part)

    def _prepare(self) -> bool:
        """Carry the pen and the clipping over to the page, and say whether to draw."""
        self._flush()
        painter = self.painter()
        if painter.opacity() == 0 or self._driver.stopped:
            return False
        clip = painter.transform().mapRect(painter.clipBoundingRect())
        if clip != self._clip:
            self._clip = clip
            self._page.setClipRect(clip)
        pen = QPen(painter.pen())
        pen.setWidthF(pen.widthF() or 1.0)
        pen.setCosmetic(False)
        self._page.setPen(pen)
        return True

    def _flush(self) -> None:
        if not self._strokes.isEmpty():
            self._page.setBrush(Qt.BrushStyle.NoBrush)
            self._page.drawPath(self._strokes)
            self._strokes = QPainterPath()
