"""How pictures are coloured and sized."""

import functools
from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QColor, QFont, QPen

from ralg_gui.plots.picture import Colour, Ink

# Light first, then dark. The series follow Okabe and Ito's palette for colour-blind readers.
_INKS = {
    Ink.TEXT: ("#1f2328", "#e6e9ed"),
    Ink.MUTED: ("#667080", "#9aa5b1"),
    Ink.PAPER: ("#ffffff", "#1b1f24"),
    Ink.DATA: ("#5b84c4", "#93a3bd"),
    Ink.CONTOUR: ("#ffffff", "#7391a8"),
    Ink.SELECTED: ("#c2188f", "#ff7ad9"),
}
_SERIES = (
    ("#d55e00", "#ff8f3f"),
    ("#0062a8", "#56b4e9"),
    ("#008560", "#35d0a0"),
    ("#a84f8c", "#e59cc8"),
    ("#a87400", "#f0e442"),
    ("#4b3bb0", "#b3a6ff"),
    ("#3d3d3d", "#d9d9d9"),
    ("#8c2d19", "#ff8a80"),
)
_SURFACE = (
    ("#fffde4", "#dff0cf", "#b2dfd2", "#92c3de", "#7a9ccb"),
    ("#3f7d70", "#2b5f6b", "#22435c", "#1b2b47", "#141a2e"),
)


@dataclass(frozen=True)
class Look:
    dark: bool = False
    scale: float = 1.0  # of type, lines and points
    pixel_ratio: float = 1.0  # of the screen; Qt measures a plot's pens in the device's own pixels

    def pen(self, colour: Colour, width: float = 1.0, alpha: float = 1.0) -> QPen:
        return pg.mkPen(self.colour(colour, alpha), width=width * self.scale * self.pixel_ratio)

    def colour(self, colour: Colour, alpha: float = 1.0) -> QColor:
        shades = _INKS[colour] if isinstance(colour, Ink) else _SERIES[colour % len(_SERIES)]
        made = QColor(shades[self.dark])
        made.setAlphaF(alpha)
        return made

    def font(self, points: float = 9.0) -> QFont:
        font = QFont()
        font.setPixelSize(round(points * 4 / 3 * self.scale))
        return font

    @property
    def surface_colours(self) -> NDArray[np.uint8]:
        """256 colours, from the minimum up."""
        return _gradient(_SURFACE[self.dark])


@functools.cache
def _gradient(stops: tuple[str, ...]) -> NDArray[np.uint8]:
    return pg.ColorMap([0.0, 0.12, 0.32, 0.62, 1.0], stops).getLookupTable(nPts=256)


class _Current(QObject):
    changed = Signal()
    look = Look()

    def set(self, look: Look) -> None:
        self.look = look
        self.changed.emit()


CURRENT = _Current()
