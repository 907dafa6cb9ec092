"""Projects: saving, and never losing unsaved work."""

import re
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QSettings
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication, QComboBox, QFileDialog, QLineEdit

from ralg_gui.features.files.recovery import Autosave, RecoveryCopy
from ralg_gui.features.files.recovery_prompt import RecoveryPrompt
from ralg_gui.features.files.snapshots import WorkState, project_of, restore
from ralg_gui.model.project import SUFFIX, Project, is_project, write_project
from ralg_gui.state.tasks import SLOW_SECONDS, TASKS, LatestTaskRunner
from ralg_gui.ui.dialogs import Button, ask, confirm
from ralg_gui.ui.main_window import Action, MainWindow

MOST_RECENT = 8


class ProjectSaver(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self._state = window, window.state
        self.path: Path | None = None  # the project's file
        self._stamp: object = None  # of that file, when it was last read or written here
        self._saved: WorkState | None = self._work()  # None for pasted or recovered work: no file holds it
        self._is_exercise = False
        self._suggested: Path | None = None
        self._waiting: Action | None = None  # for a save to end
        self._is_written = False  # whether the latest save got to its end
        self._writing = LatestTaskRunner(self, "Saving")
        self.autosave = Autosave(self, lambda: (project_of(window), self._destination()))

        keys, add = (
            QKeySequence.StandardKey,
            partial(window.commands.add, when=window.has_subject),
        )
        tip = "Save the data, the model and the runs as a project"
        add(
            "save",
            "file/save",
            "Save",
            self.save,
            icon="content-save-outline",
            key=keys.Save,
            tip=tip,
            tool="file",
        )
        add("save-as", "file/save", "Save as…", self.save_as, key="Ctrl+Shift+S")
        window.before_leaving = self._before_leaving
        window.closing.connect(self.autosave.discard)
        window.exerciseChanged.connect(self._take_as_exercise)
        self.autosave.failed.connect(lambda cause: window.tell(f"No recovery copy could be kept: {cause}"))
        self._writing.busyChanged.connect(self._note_end)
        self._state.session.opened.connect(self.take_as_saved)
        self._state.session.documentChanged.connect(self._follow_work)
        self._state.runs.changed.connect(self._follow_work)
        window.pages.tabsChanged.connect(self._follow_work)
        self._follow_work()

    @property
    def has_unsaved_work(self) -> bool:
        work, saved = self._work(), self._saved
        if saved is None:
            return True
        if self.path is not None:
            return work != saved
        if self._is_exercise:
            return work.part_in_lesson != saved.part_in_lesson
        return work.part_without_file != saved.part_without_file

    def _take_as_exercise(self, is_exercise: bool) -> None:
        """Playing with a bundled lesson's data is not work to ask about, until it is saved."""
        self._is_exercise = is_exercise
        self._follow_work()

    def take_as_saved(self, path: Path | None = None) -> None:
        """The work on screen is what was opened, from the project at `path` if there is one."""
        self.path, self._stamp, self._suggested, self._saved = path, file_stamp(path), None, self._work()
        self._is_exercise, regression = False, self._state.session.regression
        if path is None and regression is not None and regression.dataset.is_pasted:
            self._saved = None
        self._follow_work()

    def take_as_recovered(self, project: Project, copy: RecoveryCopy) -> None:
        restore(self._window, project)
        self._saved, self._suggested = None, copy.destination
        self.autosave.adopt(copy)
        self._follow_work()

    def save(self, then: Action | None = None) -> None:
        if self.path is None:
            self.save_as(then)
        elif not self._writing.busy and file_stamp(self.path) not in (None, self._stamp):
            question = f"“{self.path.name}” was changed elsewhere since you opened it. Replace it?"
            confirm(self._window, question, partial(self._write, self.path, then))
        else:
            self._write(self.path, then)

    def save_as(self, then: Action | None = None) -> None:
        name, _ = QFileDialog.getSaveFileName(
            self._window, "Save the project", str(self._destination()), f"Projects (*{SUFFIX})"
        )
        if not name:
            return
        # The suffix is never left out, so no table can be overwritten.
        path = Path(name if is_project(Path(name)) else name + SUFFIX)
        if path != Path(name) and path.exists():
            confirm(
                self._window, f"“{path.name}” already exists. Replace it?", partial(self._write, path, then)
            )
        else:
            self._write(path, then)

    def _write(self, path: Path, then: Action | None) -> None:
        _accept_typing()
        self._state.runs.note_saved()
        project, work = project_of(self._window), self._work()

        def done(_: None) -> None:
            self.path, self._stamp, self._saved = path, file_stamp(path), work
            remember(self._window.settings, path)
            self._window.tell(f"Saved {path}")
            self._follow_work()
            # If still busy, a newer save follows this one, and its outcome is the one that counts.
            self._is_written = not self._writing.busy

        self._waiting, self._is_written = then, False
        self._writing.follow(partial(write_project, project, path), done)

    def _note_end(self, busy: bool) -> None:
        """If the save failed or was stopped, the work stays open."""
        if busy:
            return
        waiting, self._waiting = self._waiting, None
        if not self._is_written:
            self._window.tell("The project was not saved.")
        elif waiting is not None:
            # Check again before leaving, since the work may have changed during the save.
            self._offer_saving(waiting)

    def _before_leaving(self, leave: Action) -> None:
        tasks = (task for task in TASKS.labelled if task.driver is not self._writing.driver)
        if slow := [task for task in tasks if task.seconds > SLOW_SECONDS]:
            question = f"Work is still in progress ({slow[0].label}). Leave it unfinished?"
            confirm(self._window, question, partial(self._offer_saving, leave))
        else:
            self._offer_saving(leave)

    def _offer_saving(self, leave: Action) -> None:
        _accept_typing()
        if self._writing.busy:
            self._waiting = leave
        elif not self.has_unsaved_work:
            leave()
        else:
            question = f"Save your work on “{self._title()}”?"
            ask(
                self._window,
                question,
                {Button.Save: partial(self.save, leave), Button.Discard: leave},
                Button.Save,
            )

    def _work(self) -> WorkState:
        return WorkState.of(self._state, self._window.pages.extra_tabs)

    def _follow_work(self) -> None:
        unsaved = self.has_unsaved_work
        # Qt shows "[*]" as a star when there is unsaved work. Doubled, it is plain text.
        title = self._title().replace("[*]", "[*][*]")
        self._window.setWindowTitle(f"{title}[*] — ralg-gui" if self._window.has_subject() else "ralg-gui[*]")
        self._window.setWindowModified(unsaved)
        (self.autosave.schedule if unsaved else self.autosave.discard)()

    def _title(self) -> str:
        return self._state.session.document.title if self.path is None else self.path.name

    def _destination(self) -> Path:
        """Where to offer to save: beside the file opened last, and named after the data."""
        stem = re.sub(r'\.\w{2,4}$|[\x00-\x1f<>:"/\\|?*]', "", self._title())[:80] or "project"
        return self.path or self._suggested or recent_folder(self._window.settings) / f"{stem}{SUFFIX}"


def file_stamp(path: Path | None) -> object:
    """It changes whenever the file is written. None if there is no file."""
    try:
        status = path and path.stat()
    except OSError:
        return None
    return status and (status.st_mtime_ns, status.st_size, status.st_ino)


def _accept_typing() -> None:
    """A field takes its text when it loses the focus, which a shortcut does not make it do."""
    if isinstance(focused := QApplication.focusWidget(), QLineEdit | QComboBox):
        focused.clearFocus()


def show_project(window: MainWindow, project: Project, path: Path) -> None:
    """Replace the window's work, unasked."""
    restore(window, project)
    saver = window.findChild(ProjectSaver)
    assert saver is not None
    saver.take_as_saved(path)


def install(window: MainWindow) -> None:
    RecoveryPrompt(window, ProjectSaver(window).take_as_recovered)


def recent_files(settings: QSettings) -> list[Path]:
    stored = settings.value("recent", [], list)
    return [Path(str(name)) for name in stored] if isinstance(stored, list) else []


def recent_folder(settings: QSettings) -> Path:
    return next((path.parent for path in recent_files(settings)), Path())


def remember(settings: QSettings, path: Path) -> None:
    paths = dict.fromkeys([path.resolve(), *recent_files(settings)])
    settings.setValue("recent", [str(each) for each in paths][:MOST_RECENT])
