"""A recorded plot, replayed on any painter in plain page coordinates.

pyqtgraph paints in the data's coordinates, with pens whose widths ignore all scaling. Sent straight to
a file, such lines come out as hairs at print resolution, and SVG's six digits lose data far from zero.
"""

from typing import Any

from PySide6.QtCore import QRectF, Qt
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
    QPolygonF,
    QTextItem,
)

from solvers.driver import Driver

_PIECE = 100  # points; Qt strokes a long line far faster piece by piece


def play_recording(recording: QPicture, page: QPainter, driver: Driver) -> None:
    device = _RecordingDevice(recording, _PageEngine(page, driver))
    page.save()
    with QPainter(device) as painter:
        recording.play(painter)
    page.restore()
    driver.check()


class _RecordingDevice(QPaintDevice):
    def __init__(self, recording: QPicture, engine: QPaintEngine) -> None:
        super().__init__()
        self._recording, self._engine = recording, engine

    def paintEngine(self) -> QPaintEngine:
        return self._engine

    def metric(self, metric: QPaintDevice.PaintDeviceMetric) -> int:
        return self._recording.metric(metric)


class _PageEngine(QPaintEngine):
    def __init__(self, page: QPainter, driver: Driver) -> None:
        super().__init__(QPaintEngine.PaintEngineFeature.AllFeatures)
        self._page, self._driver = page, driver
        self._clip = QRectF()

    def begin(self, _: QPaintDevice) -> bool:
        self._page.setRenderHints(QPainter.RenderHint.Antialiasing)
        return True

    def end(self) -> bool:
        return True

    def type(self) -> QPaintEngine.Type:
        return QPaintEngine.Type.User

    def updateState(self, _: QPaintEngineState) -> None:
        """Each drawing call reads the state from the painter."""

    def drawPath(self, path: QPainterPath) -> None:
        if not self._prepare():
            return
        brush, placed = self.painter().brush(), self.painter().transform().map(path)
        self._page.setBrush(brush)
        if path.elementCount() <= _PIECE or brush.style() != Qt.BrushStyle.NoBrush:
            self._page.drawPath(placed)
            return
        for line in placed.toSubpathPolygons():
            for start in range(0, line.size() - 1, _PIECE):
                self._page.drawPolyline(QPolygonF(line.mid(start, _PIECE + 1)))

    def drawPolygon(self, points: Any, mode: QPaintEngine.PolygonDrawMode) -> None:
        if self._prepare():
            placed = self.painter().transform().map(QPolygonF(points))
            self._page.setBrush(self.painter().brush())
            is_open = mode is QPaintEngine.PolygonDrawMode.PolylineMode
            (self._page.drawPolyline if is_open else self._page.drawPolygon)(placed)

    def drawTextItem(self, place: Any, item: QTextItem) -> None:
        if item.text().strip() and self._prepare():
            font = QFont(item.font())
            font.setFamily(QFontInfo(font).family())
            font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
            self._page.save()
            self._page.setTransform(self.painter().transform(), combine=True)
            self._page.setFont(font)
            self._page.drawText(place, item.text())
            self._page.restore()

    def drawImage(self, area: Any, image: QImage, part: Any, *_: Any) -> None:
        if self._prepare():
            transform, shown = self.painter().transform(), image.copy(part.toRect())
            upright = shown.flipped(Qt.Orientation.Vertical) if transform.m22() < 0 else shown
            self._page.drawImage(transform.mapRect(area), upright)

    def drawPixmap(self, area: Any, pixmap: Any, part: Any) -> None:
        self.drawImage(area, pixmap.toImage(), part)

    def _prepare(self) -> bool:
        """Carry the pen and the clipping over to the page, and say whether to draw."""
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
        if pen.widthF() < 1 and painter.brush().style() != Qt.BrushStyle.NoBrush:
            # A symbol's faint rim: PDF viewers thicken it, and it would be most of the file.
            pen.setStyle(Qt.PenStyle.NoPen)
        self._page.setPen(pen)
        return True
