"""A teacher's notes."""

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from ralg_gui.ui.controls import column
from ralg_gui.ui.dialogs import Dialog
from ralg_gui.ui.text import PlainLabel

HINT = (
    "Each paragraph is one step. A paragraph that begins with the name of a kept run and a colon "
    "replays that run. Save the project, and it opens as this lesson."
)


class NotesDialog(Dialog):
    def __init__(self, parent: QWidget, notes: str) -> None:
        super().__init__(parent, "Lesson notes", "Keep")
        self.text = QPlainTextEdit(notes, tabChangesFocus=True)
        self.setLayout(column(self.text, PlainLabel(HINT, "muted"), self.buttons, margin=10))
        self.resize(560, 380)
