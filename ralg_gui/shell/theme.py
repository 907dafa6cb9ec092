"""Light and dark. A palette is set by hand because Qt's colour schemes do nothing on bare X11."""

from string import Template

from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from ralg_gui.plots.look import CURRENT, Look
from ralg_gui.plots.picture import Ink
from ralg_gui.resources import ASSETS

# Light first, then dark.
_COLOURS = {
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


def apply_look(look: Look) -> None:
    colours = {name: shades[look.dark] for name, shades in _COLOURS.items()}
    colours |= {ink.name.lower(): look.colour(ink).name() for ink in Ink}
    colours["assets"] = ASSETS.as_posix()
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    application.setPalette(_palette(colours))
    sizes = {
        name: look.font(points).pixelSize() for name, points in (("body", 9), ("large", 11), ("huge", 20))
    }
    application.setStyleSheet(Template((ASSETS / "style.qss").read_text()).substitute(colours, **sizes))
    CURRENT.set(look)


def _palette(colours: dict[str, str]) -> QPalette:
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
