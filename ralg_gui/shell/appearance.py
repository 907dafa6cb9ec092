"""The theme and the remembered layout."""

from dataclasses import replace

from PySide6.QtCore import QByteArray, QSettings, QSize, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QSplitter

from ralg_gui.plots.look import CURRENT, Look
from ralg_gui.shell.theme import apply_look
from ralg_gui.shell.workbench import Workbench

DEFAULT_SIZE = QSize(1400, 880)


def remembered_look(settings: QSettings) -> Look:
    system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    return Look(dark=bool(settings.value("dark", system_is_dark, bool)))


def install(bench: Workbench) -> None:
    settings = bench.settings

    def switch_theme() -> None:
        settings.setValue("dark", dark.isChecked())
        apply_look(replace(CURRENT.look, dark=dark.isChecked()))

    dark = bench.commands.add(
        "View/look", "Dark theme", switch_theme, key="Ctrl+Shift+D", checked=CURRENT.look.dark
    )

    splitters = {
        f"splitters/{each.objectName()}": each for each in bench.findChildren(QSplitter) if each.objectName()
    }
    usual = {name: each.saveState() for name, each in splitters.items()}

    def reset_layout() -> None:
        for name, each in splitters.items():
            each.restoreState(usual[name])

    def remember() -> None:
        settings.setValue("geometry", bench.saveGeometry())
        for name, each in splitters.items():
            settings.setValue(name, each.saveState())

    bench.commands.add("View/look", "Reset the layout", reset_layout)
    bench.closing.connect(remember)
    screen = bench.screen().availableSize()
    bench.resize(DEFAULT_SIZE.boundedTo(screen * 0.9))
    if isinstance(geometry := settings.value("geometry"), QByteArray):
        bench.restoreGeometry(geometry)
    elif bench.size() != DEFAULT_SIZE and QGuiApplication.platformName() != "offscreen":
        bench.setWindowState(Qt.WindowState.WindowMaximized)  # a small screen has no room to spare
    for name, each in splitters.items():
        if isinstance(state := settings.value(name), QByteArray):
            each.restoreState(state)
