"""The main window: the frame, with every feature installed."""

from PySide6.QtCore import QSettings
from PySide6.QtGui import QKeySequence

from ralg_gui.shell import analysing, appearance, helping, presenting
from ralg_gui.ui.main_window import MainWindow

# In the order of their tabs and menu entries.
FEATURES = (
    opening,
    saving,
    exporting,
    editing,
    analysing,
    solving,
    crowding,
    talks,
    playing,
    teaching,
    presenting,
    appearance,
    helping,
)


def build_window(settings: QSettings) -> MainWindow:
    window = MainWindow(settings)
    for feature in FEATURES:
        feature.install(window)
    window.commands.add("file/quit", "Quit", window.close, key=QKeySequence.StandardKey.Quit)
    return window
