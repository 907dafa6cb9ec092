"""What explains a picture: its title and legend, which stand above the data, and the key to its colours."""

from html import escape

import numpy as np
import pyqtgraph as pg
from pyqtgraph.graphicsItems.ScatterPlotItem import drawSymbol
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QIcon, QPainter, QPixmap, QTextOption
from PySide6.QtWidgets import QGraphicsTextItem

from ralg_gui.ui.canvas.axes import AxisScale, TickedAxis
from ralg_gui.ui.canvas.items import value_span
from ralg_gui.ui.theme import CURRENT_THEME, Theme
from solvers.picture import Area, Axis, ColourRole, Image, Line, Mark, Picture, Points, Rule, run_symbol

_SYMBOLS = {
    "o": "●",
    "s": "■",
    "d": "◆",
    "t": "▼",
    "t1": "▲",
    "t2": "▶",
    "t3": "◀",
    "p": "⬟",
    "x": "✕",
    "+": "+",
    "star": "★",
}
_SHORT = 44  # letters; such a note or label moves to the next line whole
_SWATCH = 32  # pixels; enough for a screen at 200 %


class Caption(pg.GraphicsWidget):
    def __init__(self) -> None:
        super().__init__()
        self._html = ""
        self._tallest: dict[tuple[float, int], float] = {}  # for the present width and size of type
        self._text = QGraphicsTextItem(self)
        self._text.document().setDocumentMargin(0)
        self._text.document().setDefaultTextOption(QTextOption(Qt.AlignmentFlag.AlignHCenter))
        self.setMinimumWidth(0)

    @staticmethod
    def title_font(theme: Theme) -> QFont:
        font = theme.font(10)
        font.setBold(True)
        return font

    @staticmethod
    def small_font(theme: Theme) -> QFont:
        """Of all that is not the title."""
        return theme.font(8.5)

    def describe(self, picture: Picture, theme: Theme) -> None:
        labelled = {(mark.label, mark.colour): mark for mark in picture.marks if mark.label}
        entries = [_entry(label, mark, theme) for (label, _), mark in labelled.items()]
        if picture.note:
            entries.append(_coloured(_unbroken(picture.note), theme.colour(ColourRole.MUTED)))
        title = f'<b style="font-size:{self.title_font(theme).pixelSize()}px">{escape(picture.title)}</b>'
        title += f" {escape(picture.subtitle)}" if picture.subtitle else ""
        html = _coloured(
            "<br>".join(filter(None, [title, "&nbsp;&nbsp; ".join(entries)])), theme.colour(ColourRole.TEXT)
        )
        if html != self._html:
            self._html = html
            self._text.setFont(self.small_font(theme))
            self._text.setHtml(html)
            self._wrap()

    def resizeEvent(self, _: object) -> None:
        self._wrap()

    def forget_height(self) -> None:
        self._tallest, self._html = {}, ""

    def _wrap(self) -> None:
        """Wrap the text. The height only grows, so the plot stands still while entries come and go."""
        self._text.setTextWidth(max(self.width(), 100))
        key = self.width(), self._text.font().pixelSize()
        self._tallest = {key: max(self._text.boundingRect().height(), self._tallest.get(key, 0))}
        self.setFixedHeight(self._tallest[key])


def _symbol(mark: Mark) -> str:
    match mark:
        case Points():
            return ("□" if mark.symbol == "s" else "○") if mark.ring else _SYMBOLS[mark.symbol]
        case Line(dashed=True) | Rule(dashed=True):
            return "╍╍"
        case Line():
            return "━━" if mark.width > 1.4 else "──"
        case Area():
            return "■"
    return "──"


def _entry(label: str, mark: Mark, theme: Theme) -> str:
    symbol = _coloured(_symbol(mark), theme.colour(mark.colour, max(mark.alpha, 0.45)))
    return symbol + _unbroken(f" {label}")


def _unbroken(text: str) -> str:
    if len(text) > _SHORT:
        return escape(text)
    return escape(text).replace(" ", "&nbsp;").replace("-", "-\N{WORD JOINER}")


def _coloured(html: str, colour: QColor) -> str:
    return f'<span style="color:{colour.name(QColor.NameFormat.HexArgb)}">{html}</span>'


class ColourBar:
    """The key to an image's colours: a strip and its axis, for the canvas to lay out."""

    def __init__(self) -> None:
        self._shown: object = None
        self.axis = TickedAxis("right")
        self.strip = pg.ViewBox(enableMouse=False, enableMenu=False, defaultPadding=0)
        self._colours = pg.ImageItem(np.linspace(0, 1, 256)[None, :], levels=(0, 1))
        self.strip.addItem(self._colours)

    def describe(self, image: Image | None, theme: Theme) -> None:
        if (image, theme) == self._shown:
            return
        self._shown = image, theme
        self.strip.setVisible(image is not None)
        self.axis.setVisible(image is not None)
        self.strip.setFixedWidth(0 if image is None else 12 * theme.scale)
        if image is None:
            self.axis.setWidth(0)
            return
        axis, span = Axis(image.quantity), value_span(image)
        scale = AxisScale.fitting(axis, span)
        self._colours.setLookupTable(theme.surface_colours)
        self.axis.configure(axis, scale, theme)
        self.axis.setRange(*scale.to_view(span))
        self.axis.fit_to_ticks()


def swatch(colour: int) -> QIcon:
    """A run's symbol in its colour."""
    pixmap = QPixmap(_SWATCH, _SWATCH)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(_SWATCH / 2, _SWATCH / 2)
        drawSymbol(
            painter,
            run_symbol(colour),
            0.75 * _SWATCH,
            pg.mkPen(None),
            pg.mkBrush(CURRENT_THEME.theme.colour(colour)),
        )
    icon = QIcon(pixmap)
    icon.addPixmap(pixmap, QIcon.Mode.Selected)  # or Qt tints it
    return icon
