"""A lesson's text above the plots, and the dialog in which a teacher writes it."""

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QWidget

from ralg_gui.features.lessons.scripts import Lesson, Slide
from ralg_gui.ui.controls import STRETCH, column, icon_button, push_button, row
from ralg_gui.ui.dialogs import Dialog
from ralg_gui.ui.text import PlainLabel
from solvers.wording import counted

HINT = (
    "Each paragraph is one slide. A paragraph that begins with the name of a kept run and a colon "
    "replays that run. Save the project, and it opens as this lesson."
)


_MOST_LINES = 4  # that are kept free for a longer slide


class LessonBar(QFrame):
    entered = Signal(Slide)
    slideRequested = Signal(int)  # by Back or Next, with its position
    lessonChanged = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("lesson")
        self.lesson: Lesson | None = None
        self.position = 0
        self.title, self.text = PlainLabel(role="strong"), PlainLabel()
        self.back, self.next = (
            push_button("Back", lambda: self.slideRequested.emit(self.position - 1)),
            push_button("Next", lambda: self.slideRequested.emit(self.position + 1)),
        )
        self.leave = icon_button("close", "Close the lesson", self.end)
        words = column(self.title, self.text, STRETCH)
        self.setLayout(
            row(words, column(row(self.back, self.next, self.leave), STRETCH), margin=8, grows=words)
        )
        self.text.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.hide()

    def begin(self, lesson: Lesson, at_once: bool = True) -> None:
        self.lesson = lesson
        self.show()
        self.lessonChanged.emit()
        if at_once:
            self.go(0)
        else:
            self._show(-1, counted(len(lesson.slides), "slide"), "Press Next to begin the lesson.")

    def end(self) -> None:
        self.lesson = None
        self.hide()
        self.lessonChanged.emit()

    def go(self, position: int) -> None:
        assert self.lesson is not None
        slides = self.lesson.slides
        self._show(position, f"{position + 1} of {len(slides)}", slides[position].text)
        self.entered.emit(slides[position])

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_to_longest_slide()

    def _fit_to_longest_slide(self) -> None:
        """So that the plots stand still from one slide to the next."""
        room, metrics = QRect(0, 0, self.text.width(), 0), self.text.fontMetrics()
        texts = [slide.text for slide in self.lesson.slides] if self.lesson else []
        heights = [metrics.boundingRect(room, Qt.TextFlag.TextWordWrap, text).height() for text in texts]
        self.text.setMinimumHeight(min(max(heights, default=0), _MOST_LINES * metrics.lineSpacing()))

    def _show(self, position: int, place: str, text: str) -> None:
        assert self.lesson is not None
        self.position = position
        self.title.setText(f"{self.lesson.title} · {place}")
        self.text.setText(text)
        self._fit_to_longest_slide()
        self.back.setEnabled(position > 0)
        self.next.setEnabled(position < len(self.lesson.slides) - 1)


class NotesDialog(Dialog):
    def __init__(self, parent: QWidget, notes: str) -> None:
        super().__init__(parent, "Lesson notes", "Keep")
        self.text = QPlainTextEdit(notes, tabChangesFocus=True)
        self.setLayout(column(self.text, PlainLabel(HINT, "muted"), self.buttons, margin=10))
        self.resize(560, 380)
