"""Getting results out: the Export menu, and the commands that any table or plot has."""

from ralg_gui.shell.export_run import RunExports
from ralg_gui.shell.export_views import ViewExports
from ralg_gui.shell.outlet import Exporter
from ralg_gui.ui.main_window import MainWindow


def install(window: MainWindow) -> None:
    exporter = Exporter(window)
    menu = window.commands.add_menu(
        "file/export", "Export", icon="export-variant", tool="out", when=window.has_subject
    )
    RunExports(window, exporter, menu)
    menu.addSeparator()
    ViewExports(window, exporter, menu)
