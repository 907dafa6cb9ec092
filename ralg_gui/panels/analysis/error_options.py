"""The choice of standard errors."""

from PySide6.QtWidgets import QWidget

from ralg_gui.state.session import Session
from ralg_gui.ui.dialogs import OptionsDialog


def ask_error_options(parent: QWidget, session: Session) -> None:
    OptionsDialog(
        parent,
        "Standard errors",
        session.document.inference,
        lambda options: session.edit("Change the standard errors", inference=options),
    ).open()
