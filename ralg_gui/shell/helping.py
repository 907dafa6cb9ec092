"""The Help menu."""

from functools import partial

from PySide6.QtWidgets import QMessageBox

from ralg_gui.panels.manual import Manual
from ralg_gui.ui.dialogs import message_box
from ralg_gui.ui.main_window import MainWindow

ABOUT = (
    "ralg-gui: robust regression that shows its solvers at work. MIT licence.\n\n"
    "The r-algorithm is N. Z. Shor's, as programmed by P. I. Stetsyuk and O. M. Khomiak. "
    "Descent along nodal lines and generalised LAD are A. N. Tyrsin's and O. A. Golovanov's."
)


def install(window: MainWindow) -> None:
    def show_page(name: str) -> None:
        (window.findChild(Manual) or Manual(window)).show_page(name)

    def about() -> None:
        message_box(window, QMessageBox.Icon.NoIcon, "About ralg-gui", ABOUT).open()

    window.commands.add(
        "help/manual", "Manual", partial(show_page, "index.md"), icon="help-circle-outline", key="F1"
    )
    window.commands.add("help/manual", "A first analysis", partial(show_page, "first-analysis.md"))
    window.commands.add("help/manual", "About", about)
