"""Undo, and the table's page."""

from PySide6.QtGui import QKeySequence

from ralg_gui.panels.data_page import DataPage
from ralg_gui.shell.workbench import Workbench


def install(bench: Workbench) -> None:
    history, keys = bench.desk.session.history, QKeySequence.StandardKey
    for action, key, icon in (
        (history.createUndoAction(bench, "&Undo"), keys.Undo, "undo"),
        (history.createRedoAction(bench, "&Redo"), keys.Redo, "redo"),
    ):
        action.setShortcuts(key)
        bench.commands.place("Edit/history", action, icon=icon)
    bench.add_page("View/pages", "&Data", lambda: DataPage(bench.desk), pinned=True)
