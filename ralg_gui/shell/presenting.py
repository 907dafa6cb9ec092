"""For the lecture hall: large type, thick lines, and the whole screen for the plots."""

from dataclasses import replace

from PySide6.QtCore import Qt

from ralg_gui.plots.look import CURRENT
from ralg_gui.shell.theme import apply_look
from ralg_gui.shell.workbench import Workbench

SCALE = 1.5


def install(bench: Workbench) -> None:
    def present() -> None:
        on = presentation.isChecked()
        apply_look(replace(CURRENT.look, scale=SCALE if on else 1.0))
        sidebar.setChecked(not on)
        results.setChecked(not on)
        if on != bench.isFullScreen():
            bench.setWindowState(bench.windowState() ^ Qt.WindowState.WindowFullScreen)

    def show_coefficients(wanted: bool) -> None:
        bench.wants_coefficients = wanted
        bench.place_coefficients()

    presentation = bench.commands.add("View/look", "Presentation", present, key="F11", checked=False)
    sidebar = bench.commands.add("View/look", "Sidebar", bench.update, key="Ctrl+B", checked=True)
    results = bench.commands.add("View/look", "Coefficients", bench.update, checked=True)
    sidebar.toggled.connect(bench.sidebar.setVisible)
    results.toggled.connect(show_coefficients)
    bench.closing.connect(lambda: presentation.trigger() if presentation.isChecked() else None)
