"""The main window: the frame, with every feature installed."""

from pkgutil import resolve_name

from PySide6.QtCore import QSettings
from PySide6.QtGui import QKeySequence

from ralg_gui.features.appearance import layout
from ralg_gui.ui.main_window import MainWindow

# Each module has an `install(window)`. They are in the order of their tabs, panels and menu entries.
FEATURES = (
    "solve.page",
    "results.page",
    "files.opening",
    "files.saving",
    "exporting.commands",
    "data.commands",
    "functions.panel",
    "diagnostics.page",
    "compare.page",
    "quantiles.page",
    "penalty.page",
    "predict.page",
    "solve.controls",
    "series.page",
    "windows.page",
    "experiments.screen",
    "inside.page",
    "appearance.presenting",
    "lessons.player",
    "help.manual",
)


def build_window(settings: QSettings) -> MainWindow:
    window = MainWindow(settings)
    for feature in FEATURES:
        resolve_name(f"ralg_gui.features.{feature}:install")(window)
    window.commands.add("quit", "file/quit", "Quit", window.close, key=QKeySequence.StandardKey.Quit)
    window.commands.add_menu_to_toolbar("analyse/fit", "chart-line")
    window.assemble()
    layout.install(window)  # it remembers the splitters, so they must be in place
    return window
