"""A picture's title and legend. They stand above the plot, so they never hide the data."""

from html import escape

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QTextOption
from PySide6.QtWidgets import QGraphicsTextItem

from ralg_gui.plots.look import Look
from ralg_gui.plots.picture import Area, Ink, Line, Mark, Picture, Points, Rule

_SYMBOLS = {"o": "●", "s": "■", "d": "◆", "t": "▼", "x": "✕", "+": "+", "star": "★"}
_SHORT_NOTE = 50  # letters; such a note moves to the next line whole


class Caption(pg.GraphicsWidget):
    def __init__(self) -> None:
        super().__init__()
        self._html = ""
        self._text = QGraphicsTextItem(self)
        self._text.document().setDocumentMargin(0)
        self._text.document().setDefaultTextOption(QTextOption(Qt.AlignmentFlag.AlignHCenter))
        self.setMinimumWidth(0)

    def describe(self, picture: Picture, look: Look) -> None:
        labelled = {(mark.label, mark.colour): mark for mark in picture.marks if mark.label}
        entries = [_entry(label, mark, look) for (label, _), mark in labelled.items()]
        if picture.note:
            note = _unbroken(picture.note) if len(picture.note) <= _SHORT_NOTE else escape(picture.note)
            entries.append(_coloured(note, look.colour(Ink.MUTED)))
        title = f'<b style="font-size:{look.font(10).pixelSize()}px">{escape(picture.title)}</b>'
        html = _coloured(
            "<br>".join(filter(None, [title, "&nbsp;&nbsp; ".join(entries)])), look.colour(Ink.TEXT)
        )
        if html != self._html:
            self._html = html
            self._text.setFont(look.font(8.5))
            self._text.setHtml(html)
            self._wrap()

    def resizeEvent(self, _: object) -> None:
        self._wrap()

    def _wrap(self) -> None:
        self._text.setTextWidth(max(self.width(), 100))
        self.setFixedHeight(self._text.boundingRect().height())


def _symbol(mark: Mark) -> str:
    match mark:
        case Points():
            return ("□" if mark.symbol == "s" else "○") if mark.ring else _SYMBOLS[mark.symbol]
        case Line(dashed=True) | Rule(dashed=True):
            return "╍╍"
        case Line():
            return "━━" if mark.width > 1.2 else "──"
        case Area():
            return "■"
    return "──"


def _entry(label: str, mark: Mark, look: Look) -> str:
    symbol = _coloured(_symbol(mark), look.colour(mark.colour, max(mark.alpha, 0.45)))
    return symbol + _unbroken(f" {label}")


def _unbroken(text: str) -> str:
    return escape(text).replace(" ", "&nbsp;").replace("-", "-\N{WORD JOINER}")


def _coloured(html: str, colour: QColor) -> str:
    return f'<span style="color:{colour.name(QColor.NameFormat.HexArgb)}">{html}</span>'
