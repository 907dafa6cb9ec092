"""Icons that follow the theme."""

import qtawesome
from PySide6.QtCore import QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QAbstractButton

from ralg_gui.ui.theme import CURRENT_THEME
from solvers.picture import ColourRole


class _Tinter(QObject):
    def __init__(self, target: QAction | QAbstractButton) -> None:
        super().__init__(target)
        self.name = ""
        self.colour: str | None = None
        CURRENT_THEME.changed.connect(self.tint)

    def tint(self) -> None:
        theme, target = CURRENT_THEME.theme, self.parent()
        assert isinstance(target, QAction | QAbstractButton)
        colour = self.colour or theme.colour(ColourRole.TEXT, 0.85)
        target.setIcon(
            qtawesome.icon(
                f"mdi6.{self.name}", color=colour, color_disabled=theme.colour(ColourRole.MUTED, 0.45)
            )
        )


def set_icon(target: QAction | QAbstractButton, name: str, colour: str | None = None) -> None:
    """`name` is one of the Material Design Icons."""
    tinter = target.findChild(_Tinter) or _Tinter(target)
    if (tinter.name, tinter.colour) != (name, colour):
        tinter.name, tinter.colour = name, colour
        tinter.tint()
