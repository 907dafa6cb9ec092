"""The theme and the remembered layout."""

from dataclasses import replace

from PySide6.QtCore import QByteArray, QSettings, QSize, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QSplitter

from ralg_gui.ui.main_window import MainWindow
from ralg_gui.ui.theme import CURRENT_THEME, Theme, apply_theme

DEFAULT_SIZE = QSize(1400, 880)


def remembered_theme(settings: QSettings) -> Theme:
    system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    return Theme(dark=bool(settings.value("dark", system_is_dark, bool)))


def install(window: MainWindow) -> None:
    settings = window.settings

    def switch_theme() -> None:
        settings.setValue("dark", dark.isChecked())
        apply_theme(replace(CURRENT_THEME.theme, dark=dark.isChecked()))

    dark = window.commands.add(
        "dark-theme",
        "view/look",
        "Dark theme",
        switch_theme,
        key="Ctrl+Shift+D",
        checked=CURRENT_THEME.theme.dark,
    )

    splitters = {
        f"splitters/{each.objectName()}": each for each in window.findChildren(QSplitter) if each.objectName()
    }
    usual = {name: each.saveState() for name, each in splitters.items()}

    def reset_layout() -> None:
        for name, each in splitters.items():
            each.restoreState(usual[name])

    def remember() -> None:
        settings.setValue("geometry", window.saveGeometry())
        for name, each in splitters.items():
            settings.setValue(name, each.saveState())

    window.commands.add("reset-layout", "view/look", "Reset the layout", reset_layout)
    window.closing.connect(remember)
    screen = window.screen().availableSize()
    window.resize(DEFAULT_SIZE.boundedTo(screen * 0.9))
    if isinstance(geometry := settings.value("geometry"), QByteArray):
        window.restoreGeometry(geometry)
    elif window.size() != DEFAULT_SIZE and QGuiApplication.platformName() != "offscreen":
        window.setWindowState(Qt.WindowState.WindowMaximized)  # a small screen has no room to spare
    for name, each in splitters.items():
        if isinstance(state := settings.value(name), QByteArray):
            each.restoreState(state)
