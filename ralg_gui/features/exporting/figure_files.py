"""A figure as PNG, SVG or PDF."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QPoint, QRect, QRectF, QSizeF, Qt
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from ralg_gui.features.exporting.figure import PIXELS_PER_INCH, Figure
from ralg_gui.model.atomic import atomic_path
from solvers.driver import Driver

PRINT_DOTS_PER_INCH = 300
_INCHES_PER_METRE = 39.3701


def save_figure(figure: Figure, path: Path, driver: Driver) -> None:
    """The suffix names the format."""
    data = {".png": png_of, ".svg": svg_of, ".pdf": pdf_of}[path.suffix.lower()](figure, driver)
    with atomic_path(path) as temporary:
        temporary.write_bytes(data)


def image_of(figure: Figure, driver: Driver, dots_per_inch: int = PRINT_DOTS_PER_INCH) -> QImage:
    image = QImage(figure.size * (dots_per_inch / PIXELS_PER_INCH), QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        _paint_page(figure, painter, image.rect(), driver)
    image.setDotsPerMeterX(round(dots_per_inch * _INCHES_PER_METRE))
    image.setDotsPerMeterY(image.dotsPerMeterX())
    return image


def png_of(figure: Figure, driver: Driver) -> bytes:
    buffer = QBuffer()
    image_of(figure, driver).save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def svg_of(figure: Figure, driver: Driver) -> bytes:
    buffer, area = QBuffer(), QRect(QPoint(), figure.size)
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default, SVG Tiny, cannot clip
    generator.setOutputDevice(buffer)
    generator.setResolution(PIXELS_PER_INCH)
    generator.setSize(figure.size)
    generator.setViewBox(area)
    generator.setTitle(figure.title)
    with QPainter(generator) as painter:
        _paint_page(figure, painter, area, driver)
    # A viewer that lacks this machine's font would otherwise fall back on a serif one.
    return re.sub(rb'font-family="([^"]*)"', rb"""font-family="'\1', sans-serif" """, buffer.data().data())


def pdf_of(figure: Figure, driver: Driver) -> bytes:
    buffer, inches = QBuffer(), QSizeF(figure.size) / PIXELS_PER_INCH
    paper = QPageSize(inches, QPageSize.Unit.Inch, matchPolicy=QPageSize.SizeMatchPolicy.ExactMatch)
    with pdf_pages(buffer, figure.title, paper) as (_, painter):
        _paint_page(figure, painter, QRect(QPoint(), figure.size), driver)
    return bytes(buffer.data().data())


@contextmanager
def pdf_pages(buffer: QBuffer, title: str, paper: QPageSize) -> Iterator[tuple[QPdfWriter, QPainter]]:
    """Pages with no margins, measured in a figure's pixels."""
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(title)
    writer.setCreator("ralg-gui")
    writer.setResolution(PIXELS_PER_INCH)
    writer.setPageSize(paper)
    writer.setPageMargins(QMarginsF())
    with QPainter(writer) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        yield writer, painter


def _paint_page(figure: Figure, painter: QPainter, area: QRect, driver: Driver) -> None:
    painter.fillRect(area, Qt.GlobalColor.white)
    figure.paint(painter, QRectF(area), driver)
