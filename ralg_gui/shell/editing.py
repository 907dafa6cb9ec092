"""Undo, the Data page, and excluding rows from anywhere."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QToolButton

from ralg_gui.panels.data_page import DataPage
from ralg_gui.ui.controls import configured
from ralg_gui.ui.icons import set_icon
from ralg_gui.ui.import_dialog import notes_text
from ralg_gui.ui.main_window import MainWindow
from ralg_gui.ui.text import tooltip
from solvers.wording import counted


def install(window: MainWindow) -> None:
    session, keys = window.state.session, QKeySequence.StandardKey
    for action, key, icon in (
        (session.history.createUndoAction(window, "&Undo"), keys.Undo, "undo"),
        (session.history.createRedoAction(window, "&Redo"), keys.Redo, "redo"),
    ):
        action.setShortcuts(key)
        window.commands.place("edit/history", action, icon=icon)
    options = window.commands["Import options"]
    window.add_page("view/pages", "Data", lambda: DataPage(session, options), pinned=True)
    _install_rows(window)
    _install_notes(window)


def _install_rows(window: MainWindow) -> None:
    session, add = window.state.session, window.commands.add

    def selected() -> set[int]:
        """One row on a plot; any number on the Data page."""
        page = window.findChild(DataPage)
        rows = page.selected_rows if page is not None and page.isVisible() else set()
        return rows if rows or session.selected_row is None else {session.selected_row}

    def excluded() -> frozenset[int]:
        return frozenset() if session.regression is None else session.regression.dataset.excluded

    def has_row() -> bool:
        return window.has_data() and session.selected_row is not None

    add("edit/data", "Exclude selected rows", lambda: session.exclude(selected()), key="Ctrl+K", when=has_row)
    add(
        "edit/data",
        "Restore selected rows",
        lambda: session.restore(selected()),
        key="Ctrl+Shift+K",
        when=lambda: has_row() and excluded(),
    )
    add(
        "edit/data",
        "Restore all rows",
        lambda: session.edit_dataset("Restore all rows", excluded=frozenset()),
        when=excluded,
    )


def _install_notes(window: MainWindow) -> None:
    """What the reader skipped or could not read shows beside the data's name, and leads to the details."""
    session = window.state.session
    button = configured(QToolButton(autoRaise=True), objectName="notes")
    button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    set_icon(button, "information-outline")
    button.clicked.connect(lambda: window.pages.open("Data"))
    window.sidebar.data.extras.addWidget(button)

    def show() -> None:
        notes = () if session.regression is None else session.regression.dataset.notes
        button.setText(counted(len(notes), "note"))
        button.setToolTip(tooltip(*notes_text(notes).splitlines()[:10]))
        button.setVisible(bool(notes))

    session.documentChanged.connect(show)
