"""A lesson's text above the plots, and the dialog in which a teacher writes it."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QWidget

from ralg_gui.features.lessons.scripts import Lesson, LessonStep
from ralg_gui.ui.controls import STRETCH, column, icon_button, push_button, row
from ralg_gui.ui.dialogs import Dialog
from ralg_gui.ui.text import PlainLabel
from solvers.wording import counted

HINT = (
    "Each paragraph is one step. A paragraph that begins with the name of a kept run and a colon "
    "replays that run. Save the project, and it opens as this lesson."
)


class LessonBar(QFrame):
    entered = Signal(LessonStep)
    stepRequested = Signal(int)  # by Back or Next, with its position
    lessonChanged = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("lesson")
        self.lesson: Lesson | None = None
        self.position = 0
        self.title, self.text = PlainLabel(role="strong"), PlainLabel()
        self.back, self.next = (
            push_button("Back", lambda: self.stepRequested.emit(self.position - 1)),
            push_button("Next", lambda: self.stepRequested.emit(self.position + 1)),
        )
        self.leave = icon_button("close", "Close the lesson", self.end)
        words = column(self.title, self.text, STRETCH)
        self.setLayout(
            row(words, column(row(self.back, self.next, self.leave), STRETCH), margin=8, grows=words)
        )
        self.hide()

    def begin(self, lesson: Lesson, at_once: bool = True) -> None:
        self.lesson = lesson
        self.show()
        self.lessonChanged.emit()
        if at_once:
            self.go(0)
        else:
            self._show(-1, counted(len(lesson.steps), "step"), "Press Next to begin the lesson.")

    def end(self) -> None:
        self.lesson = None
        self.hide()
        self.lessonChanged.emit()

    def go(self, position: int) -> None:
        assert self.lesson is not None
        steps = self.lesson.steps
        self._show(position, f"{position + 1} of {len(steps)}", steps[position].text)
        self.entered.emit(steps[position])

    def _show(self, position: int, place: str, text: str) -> None:
        assert self.lesson is not None
        self.position = position
        self.title.setText(f"{self.lesson.title} · {place}")
        self.text.setText(text)
        self.back.setEnabled(position > 0)
        self.next.setEnabled(position < len(self.lesson.steps) - 1)


class NotesDialog(Dialog):
    def __init__(self, parent: QWidget, notes: str) -> None:
        super().__init__(parent, "Lesson notes", "Keep")
        self.text = QPlainTextEdit(notes, tabChangesFocus=True)
        self.setLayout(column(self.text, PlainLabel(HINT, "muted"), self.buttons, margin=10))
        self.resize(560, 380)
