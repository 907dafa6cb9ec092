"""The Help menu."""

from functools import partial

from PySide6.QtWidgets import QMessageBox

from ralg_gui.panels.manual import Manual
from ralg_gui.panels.messages import message_box
from ralg_gui.shell.workbench import Workbench

ABOUT = (
    "ralg-gui: robust regression that shows its solvers at work. MIT licence.\n\n"
    "The r-algorithm is N. Z. Shor's, as programmed by P. I. Stetsyuk and O. M. Khomiak. "
    "Descent along nodal lines and generalised LAD are A. N. Tyrsin's and O. A. Golovanov's."
)


def install(bench: Workbench) -> None:
    def show_page(name: str) -> None:
        (bench.findChild(Manual) or Manual(bench)).show_page(name)

    def about() -> None:
        message_box(bench, QMessageBox.Icon.NoIcon, "About ralg-gui", ABOUT).open()

    bench.commands.add(
        "Help/manual", "Manual", partial(show_page, "index.md"), icon="help-circle-outline", key="F1"
    )
    bench.commands.add("Help/manual", "A first analysis", partial(show_page, "first-analysis.md"))
    bench.commands.add("Help/manual", "About", about)
