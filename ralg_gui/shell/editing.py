"""Undo, the Data page, and excluding rows from anywhere."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QToolButton

from ralg_gui.panels.controls import configured
from ralg_gui.panels.data_page import DataPage
from ralg_gui.panels.data_remarks import notes_text
from ralg_gui.panels.icons import set_icon
from ralg_gui.panels.text import tooltip
from ralg_gui.shell.workbench import Workbench
from solvers.wording import counted


def install(bench: Workbench) -> None:
    session, keys = bench.desk.session, QKeySequence.StandardKey
    for action, key, icon in (
        (session.history.createUndoAction(bench, "&Undo"), keys.Undo, "undo"),
        (session.history.createRedoAction(bench, "&Redo"), keys.Redo, "redo"),
    ):
        action.setShortcuts(key)
        bench.commands.place("Edit/history", action, icon=icon)
    options = bench.commands["Import options"]
    bench.add_page("View/pages", "Data", lambda: DataPage(session, options), pinned=True)
    _install_rows(bench)
    _install_notes(bench)


def _install_rows(bench: Workbench) -> None:
    session, add = bench.desk.session, bench.commands.add

    def selected() -> set[int]:
        """One row on a plot; any number on the Data page."""
        page = bench.findChild(DataPage)
        rows = page.selected_rows if page is not None and page.isVisible() else set()
        return rows if rows or session.selected_row is None else {session.selected_row}

    def excluded() -> frozenset[int]:
        return frozenset() if session.regression is None else session.regression.dataset.excluded

    def has_row() -> bool:
        return bench.has_data() and session.selected_row is not None

    add("Edit/data", "Exclude selected rows", lambda: session.exclude(selected()), key="Ctrl+K", when=has_row)
    add(
        "Edit/data",
        "Restore selected rows",
        lambda: session.restore(selected()),
        key="Ctrl+Shift+K",
        when=lambda: has_row() and excluded(),
    )
    add(
        "Edit/data",
        "Restore all rows",
        lambda: session.edit_dataset("Restore all rows", excluded=frozenset()),
        when=excluded,
    )


def _install_notes(bench: Workbench) -> None:
    """What the reader skipped or could not read shows beside the data's name, and leads to the details."""
    session = bench.desk.session
    button = configured(QToolButton(autoRaise=True), objectName="notes")
    button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    set_icon(button, "information-outline")
    button.clicked.connect(lambda: bench.pages.open("Data"))
    bench.sidebar.data.extras.addWidget(button)

    def show() -> None:
        notes = () if session.regression is None else session.regression.dataset.notes
        button.setText(counted(len(notes), "note"))
        button.setToolTip(tooltip(*notes_text(notes).splitlines()[:10]))
        button.setVisible(bool(notes))

    session.documentChanged.connect(show)
