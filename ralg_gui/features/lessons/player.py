"""Takes the window through a lesson's slides."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QMenu

from ralg_gui.features.lessons.scripts import Lesson, Slide, bundled_scripts, own_lesson, scripted_lesson
from ralg_gui.features.lessons.widgets import LessonBar, NotesDialog
from ralg_gui.model.contours import PlotView
from ralg_gui.model.run import Run
from ralg_gui.state.tasks import LatestTaskRunner
from ralg_gui.ui.main_window import NOT_PRESENTED, MainWindow


class LessonPlayer(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self._state, add = window, window.state, window.commands.add
        self._slide: Slide | None = None
        self._awaiting_run = False
        self._switched: set[str] = set()  # the parts of the window that the lesson has shown or hidden
        self._loading = LatestTaskRunner(self)
        self.bar = bar = LessonBar()
        window.around_pages.insertWidget(0, bar)
        menu = QMenu(window)
        for name, script in bundled_scripts().items():
            menu.addAction(
                add(f"lesson-{name}", "lessons/bundled", script["title"], partial(self._load, script))
            )
        about = f"{len(menu.actions())} short lessons on both methods, made for a projector."
        card = window.welcome.offer_card(
            "Take a lesson",
            about,
            "school-outline",
            lambda: menu.popup(card.mapToGlobal(card.rect().bottomLeft())),
        )
        add(
            "next-slide",
            "lessons/own",
            "Next slide",
            bar.next.click,
            key="PgDown",
            when=lambda: bar.lesson and bar.next.isEnabled(),
        )
        add(
            "previous-slide",
            "lessons/own",
            "Previous slide",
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

        bar.slideRequested.connect(self._request)
        bar.lessonChanged.connect(lambda: window.exerciseChanged.emit(False))
        bar.entered.connect(self._enter)
        bar.lessonChanged.connect(self._make_room)
        window.commands["presentation"].triggered.connect(self._make_room)
        self._state.session.opened.connect(self._follow_opening)
        self._state.timeline.changed.connect(self._replay_when_ready)

    def _load(self, script: Mapping[str, Any]) -> None:
        def begin(lesson: Lesson) -> None:
            self._window.before_leaving(lambda: self.bar.begin(lesson))

        self._loading.start(lambda _: scripted_lesson(script), begin)

    def _request(self, position: int) -> None:
        """A slide that brings its own document replaces the work, as opening a file does."""
        lesson = self.bar.lesson
        assert lesson is not None

        def go() -> None:
            if self.bar.lesson is lesson:
                self.bar.go(position)

        if lesson.slides[position].document is None:
            go()
        else:
            self._window.before_leaving(go)

    def _make_room(self) -> None:
        """Hide the parts that the lesson has no use for, and show those that its slide speaks of."""
        commands, lesson = self._window.commands, self.bar.lesson
        wanted = dict.fromkeys(lesson.hidden if lesson else (), False)
        wanted |= dict.fromkeys(self._slide.shown if lesson and self._slide else (), True)
        for part in self._switched - wanted.keys():
            commands[f"show-{part}"].setChecked(
                not (commands["presentation"].isChecked() and part in NOT_PRESENTED)
            )
        self._switched &= wanted.keys()
        for part, shown in wanted.items():
            if commands[f"show-{part}"].isChecked() != shown:
                commands[f"show-{part}"].setChecked(shown)
                self._switched.add(part)

    def _enter(self, slide: Slide) -> None:
        window, state = self._window, self._state
        self._slide, self._awaiting_run = slide, False
        if slide.document is not None:
            state.session.open(slide.document)
            window.exerciseChanged.emit(True)
            self._make_room()
            state.session.viewRestored.emit(slide.view or PlotView())
            window.pages.open(slide.page)
            window.commands["edit-points"].setChecked(slide.editing)
            state.runner.run_each(slide.methods)
            self._awaiting_run = bool(slide.methods)
        elif (run := self._run_of(slide)) is not None:
            state.go_back_to(run)
            self._awaiting_run = True
            self._replay_when_ready()
        window.commands.update()

    def _run_of(self, slide: Slide) -> Run | None:
        return next((run for run in self._state.runs if run.name and run.name == slide.run_name), None)

    def _replay_when_ready(self) -> None:
        slide, state = self._slide, self._state
        if slide is None or not self._awaiting_run or state.runner.live is not None:
            return
        if state.timeline.playback.current is not None:
            self._awaiting_run = False
            if slide.row is not None:
                state.timeline.seek(slide.row)
            elif slide.speed is not None or slide.run_name is not None:
                state.timeline.speed = slide.speed or state.timeline.speed
                state.timeline.play()

    def _follow_opening(self) -> None:
        if self._slide is None or self._state.session.document is not self._slide.document:
            self._slide = None
            self.bar.end()
            QTimer.singleShot(0, self, self._begin_own)  # a project's runs arrive after its document

    def _begin_own(self) -> None:
        document = self._state.session.document
        lesson = own_lesson(
            document.title, document.notes, [run.name for run in self._state.runs if run.name]
        )
        if lesson.slides:
            run = self._run_of(lesson.slides[0])  # only the user may change the document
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
