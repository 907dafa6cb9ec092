"""Takes the window through a lesson's steps."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QAction

from ralg_gui.features.lessons.scripts import Lesson, LessonStep, bundled_scripts, own_lesson, scripted_lesson
from ralg_gui.features.lessons.widgets import LessonBar, NotesDialog
from ralg_gui.model.run import Run
from ralg_gui.state.tasks import LatestTaskRunner
from ralg_gui.ui.main_window import MainWindow


class LessonPlayer(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self._state, add = window, window.state, window.commands.add
        self._step: LessonStep | None = None
        self._awaiting_run = False
        self._hidden: list[QAction] = []  # the switches that the lesson has turned off
        self._loading = LatestTaskRunner(self)
        self.bar = bar = LessonBar()
        window.above_pages.insertWidget(0, bar)
        for name, script in bundled_scripts().items():
            add(f"lesson-{name}", "lessons/bundled", script["title"], partial(self._load, script))
        add(
            "next-step",
            "lessons/own",
            "Next step",
            bar.next.click,
            key="PgDown",
            when=lambda: bar.lesson and bar.next.isEnabled(),
        )
        add(
            "previous-step",
            "lessons/own",
            "Previous step",
            bar.back.click,
            key="PgUp",
            when=lambda: bar.lesson and bar.back.isEnabled(),
        )
        add(
            "write-notes",
            "lessons/own",
            "Write notes for a lesson…",
            self._write_notes,
            when=window.has_subject,
        )

        bar.stepRequested.connect(self._request)
        bar.lessonChanged.connect(lambda: window.exerciseChanged.emit(False))
        bar.entered.connect(self._enter)
        bar.lessonChanged.connect(self._make_room)
        self._state.session.opened.connect(self._follow_opening)
        self._state.timeline.changed.connect(self._replay_when_ready)

    def _load(self, script: Mapping[str, Any]) -> None:
        def begin(lesson: Lesson) -> None:
            self._window.before_leaving(lambda: self.bar.begin(lesson))

        self._loading.start(lambda _: scripted_lesson(script), begin)

    def _request(self, position: int) -> None:
        """A step that brings its own document replaces the work, as opening a file does."""
        lesson = self.bar.lesson
        assert lesson is not None

        def go() -> None:
            if self.bar.lesson is lesson:
                self.bar.go(position)

        if lesson.steps[position].document is None:
            go()
        else:
            self._window.before_leaving(go)

    def _make_room(self) -> None:
        for switch in self._hidden:
            switch.setChecked(True)
        names = () if self.bar.lesson is None else self.bar.lesson.hidden
        self._hidden = [
            switch for name in names if (switch := self._window.commands[f"show-{name}"]).isChecked()
        ]
        for switch in self._hidden:
            switch.setChecked(False)

    def _enter(self, step: LessonStep) -> None:
        window, state = self._window, self._state
        self._step, self._awaiting_run = step, False
        if step.document is not None:
            state.session.open(step.document)
            window.exerciseChanged.emit(True)
            window.pages.open(step.page)
            window.commands["edit-points"].setChecked(step.editing)
            state.runner.race(step.methods)
            self._awaiting_run = bool(step.methods)
        elif (run := self._run_of(step)) is not None:
            state.go_back_to(run)
            self._awaiting_run = True
            self._replay_when_ready()
        window.commands.update()

    def _run_of(self, step: LessonStep) -> Run | None:
        return next((run for run in self._state.runs if run.name and run.name == step.run_name), None)

    def _replay_when_ready(self) -> None:
        step, state = self._step, self._state
        if step is None or not self._awaiting_run or state.runner.live is not None:
            return
        if state.timeline.playback.current is not None:
            self._awaiting_run = False
            if step.row is not None:
                state.timeline.seek(step.row)
            elif step.speed is not None or step.run_name is not None:
                state.timeline.speed = step.speed or state.timeline.speed
                state.timeline.play()

    def _follow_opening(self) -> None:
        if self._step is None or self._state.session.document is not self._step.document:
            self._step = None
            self.bar.end()
            QTimer.singleShot(0, self, self._begin_own)  # a project's runs arrive after its document

    def _begin_own(self) -> None:
        document = self._state.session.document
        lesson = own_lesson(
            document.title, document.notes, [run.name for run in self._state.runs if run.name]
        )
        if lesson.steps:
            run = self._run_of(lesson.steps[0])  # only the user may change the document
            self.bar.begin(lesson, at_once=run is None or self._state.has_settings_of(run))
            self._window.commands.update()

    def _write_notes(self) -> None:
        def keep() -> None:
            self._state.session.edit("Write notes", notes=dialog.text.toPlainText())
            self.bar.end()
            self._begin_own()

        dialog = NotesDialog(self._window, self._state.session.document.notes)
        dialog.accepted.connect(keep)
        dialog.open()


def install(window: MainWindow) -> None:
    LessonPlayer(window)
