"""Small multiples: a picture's panels in rows, under one title and legend and over one name for x."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QFontMetricsF

from ralg_gui.ui.canvas.legend import Caption
from ralg_gui.ui.canvas.plot_area import PlotArea
from ralg_gui.ui.theme import Theme
from solvers.picture import Picture

_SHAPE = 1.4  # the width of a panel that reads best, over its height
_PAPER_WIDTHS = (150, 220)  # the least pixels of a panel on paper: with short titles, and with the longest
_LETTER = 6  # pixels of small type
_TITLE_MARGIN = 16
_MARGIN = 4
_CAPTIONS = 64  # pixels that the title, the legend and the name of x take together


class PanelGrid(pg.GraphicsWidget):
    clicked = Signal(int)  # with the panel's position

    def __init__(self) -> None:
        super().__init__()
        self._picture, self._theme = Picture(), Theme()
        self._head, self._foot = Caption(), Caption()
        self._head.setParentItem(self)
        self._foot.setParentItem(self)
        self._areas: list[PlotArea] = []

    @property
    def areas(self) -> list[PlotArea]:
        """One for each panel."""
        return self._areas[: len(self._picture.panels)]

    def draw(self, picture: Picture, theme: Theme) -> None:
        self._picture, self._theme = picture, theme
        while len(self._areas) < len(picture.panels):
            self._areas.append(self._new_area())
        for index, area in enumerate(self._areas):
            area.setVisible(index < len(picture.panels))
        marks = [mark for panel in picture.panels for mark in panel.marks]
        self._head.describe(replace(picture, marks=marks), theme)
        self._foot.describe(Picture(subtitle=picture.x.label), theme)
        self._arrange()

    def resizeEvent(self, _: object) -> None:
        if self.isVisible() and self._picture.panels:
            self._arrange()

    def mouseClickEvent(self, event: Any) -> None:
        under = [k for k, area in enumerate(self.areas) if area.geometry().contains(event.pos())]
        if under and event.button() == Qt.MouseButton.LeftButton:
            event.accept()
            self.clicked.emit(under[0])

    def _new_area(self) -> PlotArea:
        area = PlotArea(pg.ViewBox(enableMouse=False, enableMenu=False))
        area.setContentsMargins(0, 3, 10, 0)
        area.layout.setRowSpacing(0, 2)
        area.setParentItem(self)
        return area

    def _arrange(self) -> None:
        panels, theme, width = self._picture.panels, self._theme, self.width() - 2 * _MARGIN
        for caption in (self._head, self._foot):
            caption.resize(width, caption.height())
        self._head.setPos(_MARGIN, _MARGIN)
        self._foot.setPos(_MARGIN, self.height() - self._foot.height() - _MARGIN)
        top = _MARGIN + self._head.height()
        height = self._foot.y() - top
        columns = columns_for(len(panels), width, height)
        cell = QRectF(_MARGIN, top, width / columns, height / math.ceil(len(panels) / columns))
        headings = _headings([panel.title for panel in panels], cell.width() - _TITLE_MARGIN, theme)
        for index, (area, panel, heading) in enumerate(zip(self.areas, panels, headings, strict=True)):
            marks = [replace(mark, label=None) for mark in panel.marks]
            line, place = divmod(index, columns)
            area.caption.forget_height()
            area.setGeometry(cell.translated(place * cell.width(), line * cell.height()))
            area.draw(replace(heading, x=replace(self._picture.x, label=""), y=panel.y, marks=marks), theme)


def _headings(titles: Sequence[str], room: float, theme: Theme) -> list[Picture]:
    """One line each, or the panels would differ in height. If one is too long, all are set in small type."""
    if max(map(QFontMetricsF(Caption.title_font(theme)).horizontalAdvance, titles)) <= room:
        return [Picture(title) for title in titles]
    small = QFontMetricsF(Caption.small_font(theme))
    return [Picture(subtitle=small.elidedText(title, Qt.TextElideMode.ElideMiddle, room)) for title in titles]


def columns_for(count: int, width: float, height: float) -> int:
    """How many panels to a row make each the largest, in an area of this size."""

    def size(columns: int) -> float:
        return min(width / columns / _SHAPE, height / math.ceil(count / columns))

    rows = math.ceil(count / max(range(1, count + 1), key=size))
    return math.ceil(count / rows)


def paper_size(picture: Picture, usual: QSize) -> QSize:
    """A figure of panels keeps the usual width, and is as tall as its rows need."""
    count = len(picture.panels)
    if count < 2:
        return usual
    titled = _TITLE_MARGIN + _LETTER * max(len(panel.title) for panel in picture.panels)
    narrowest = min(max(titled, _PAPER_WIDTHS[0]), _PAPER_WIDTHS[1])
    columns = min(math.ceil(math.sqrt(count)), max(usual.width() // narrowest, 1))
    panel_height = usual.width() / columns / _SHAPE
    return QSize(usual.width(), _CAPTIONS + round(math.ceil(count / columns) * panel_height))
