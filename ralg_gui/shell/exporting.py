"""Getting results out: the Export menu, and the commands that any table or plot has."""

from ralg_gui.shell.export_run import RunExports
from ralg_gui.shell.export_views import ViewExports
from ralg_gui.shell.outlet import Outlet
from ralg_gui.shell.workbench import Workbench


def install(bench: Workbench) -> None:
    outlet = Outlet(bench)
    menu = bench.commands.add_menu(
        "File/export", "Export", icon="export-variant", tool="out", when=bench.has_subject
    )
    RunExports(bench, outlet, menu)
    menu.addSeparator()
    ViewExports(bench, outlet, menu)
