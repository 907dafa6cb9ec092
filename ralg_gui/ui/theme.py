"""Colours and sizes, light and dark, for pictures and for widgets."""

import functools
from dataclasses import dataclass
from string import Template

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QColor, QFont, QPalette, QPen
from PySide6.QtWidgets import QApplication

from ralg_gui.resources import ASSETS
from solvers.picture import Colour, ColourRole

# Light first, then dark. The series follow Okabe and Ito's palette for colour-blind readers.
_ROLE_COLOURS = {
    ColourRole.TEXT: ("#1f2328", "#e6e9ed"),
    ColourRole.MUTED: ("#667080", "#9aa5b1"),
    ColourRole.PAPER: ("#ffffff", "#1b1f24"),
    ColourRole.DATA: ("#5b84c4", "#93a3bd"),
    ColourRole.CONTOUR: ("#ffffff", "#0b0f16"),
    ColourRole.NODAL_LINE: ("#3b2a55", "#eadfff"),
    ColourRole.SELECTED: ("#c2188f", "#ff7ad9"),
}
_SERIES = (
    ("#d55e00", "#ff8f3f"),
    ("#0062a8", "#56b4e9"),
    ("#008560", "#35d0a0"),
    ("#a84f8c", "#e59cc8"),
    ("#a87400", "#f0e442"),
    ("#4b3bb0", "#b3a6ff"),
    ("#5c7000", "#b5d334"),
    ("#8c2d19", "#ff8a80"),
)
_SURFACE = (
    ("#fffde4", "#dff0cf", "#b2dfd2", "#92c3de", "#7a9ccb"),
    ("#3f7d70", "#2f6470", "#294c66", "#26395a", "#242d4b"),
)
# Light first, then dark.
_WIDGET_COLOURS = {
    "window": ("#f1f3f5", "#252a31"),
    "panel": ("#f9fafb", "#2b313a"),
    "button": ("#f7f8fa", "#353c46"),
    "stripe": ("#f5f7fa", "#21262d"),
    "border": ("#d3d8df", "#434c58"),
    "faint": ("#a2a9b3", "#697380"),
    "accent": ("#0b69c7", "#2a7de1"),
    "chosen": ("#d6e7fa", "#27466b"),
    "good": ("#e3f6e6", "#1c3a28"),
    "good_text": ("#14592a", "#9be3b0"),
    "doubt": ("#fff4d6", "#40371a"),
    "doubt_text": ("#6b4c00", "#f3d98a"),
    "bad": ("#fde7e7", "#482325"),
    "bad_text": ("#a31919", "#ffaaa5"),
}
_Role = QPalette.ColorRole


@dataclass(frozen=True)
class Theme:
    dark: bool = False
    scale: float = 1.0  # of type, lines and points
    pixel_ratio: float = 1.0  # of the screen; Qt measures a plot's pens in the device's own pixels

    def pen(self, colour: Colour, width: float = 1.0, alpha: float = 1.0) -> QPen:
        return pg.mkPen(self.colour(colour, alpha), width=width * self.scale * self.pixel_ratio)

    def colour(self, colour: Colour, alpha: float = 1.0) -> QColor:
        shades = _ROLE_COLOURS[colour] if isinstance(colour, ColourRole) else _SERIES[colour % len(_SERIES)]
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


class _CurrentTheme(QObject):
    changed = Signal()
    theme = Theme()

    def set(self, theme: Theme) -> None:
        self.theme = theme
        self.changed.emit()


CURRENT_THEME = _CurrentTheme()


def apply_theme(theme: Theme) -> None:
    colours = {name: shades[theme.dark] for name, shades in _WIDGET_COLOURS.items()}
    colours |= {role.name.lower(): theme.colour(role).name() for role in ColourRole}
    colours["assets"] = ASSETS.as_posix()
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    application.setPalette(_palette(colours))
    sizes = {
        name: theme.font(points).pixelSize() for name, points in (("body", 9), ("large", 11), ("huge", 20))
    }
    application.setStyleSheet(Template((ASSETS / "style.qss").read_text()).substitute(colours, **sizes))
    CURRENT_THEME.set(theme)


def _palette(colours: dict[str, str]) -> QPalette:
    """Set by hand, because Qt's colour schemes do nothing on bare X11."""
    palette = QPalette(QColor(colours["button"]), QColor(colours["window"]))
    roles = {
        "paper": (_Role.Base, _Role.ToolTipBase),
        "stripe": (_Role.AlternateBase,),
        "text": (_Role.Text, _Role.WindowText, _Role.ButtonText, _Role.ToolTipText),
        "muted": (_Role.PlaceholderText,),
        "accent": (_Role.Highlight, _Role.Accent, _Role.Link),
    }
    for name, painted in roles.items():
        for role in painted:
            palette.setColor(role, QColor(colours[name]))
    palette.setColor(_Role.HighlightedText, QColor("white"))
    for role in roles["text"]:
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(colours["faint"]))
    return palette
