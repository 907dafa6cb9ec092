"""Copies of unsaved work, which outlive a crash.

Each copy has a folder of its own and a lock, which its window holds for as long as it lives.
A copy whose lock can be taken was left by a crash.
"""

import os
import secrets
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

import platformdirs
from PySide6.QtCore import QLockFile, QObject, Signal

from ralg_gui.model.project import SUFFIX, Project, write_project
from ralg_gui.state.tasks import LatestTaskRunner, new_timer
from solvers.driver import Driver

LEAST_DELAY_MILLISECONDS = 2_000
_DELAY_PER_WRITE = 20  # a large project is copied less often, so that copying takes a twentieth of the time


def recovery_folder() -> Path:
    state = os.environ.get("RALG_GUI_STATE") or platformdirs.user_state_dir("ralg-gui", appauthor=False)
    return Path(state) / "recovery"


class RecoveryCopy:
    def __init__(self, folder: Path) -> None:
        self.folder, self.path = folder, folder / f"work{SUFFIX}"
        self._note = folder / "destination"
        self._lock = QLockFile(f"{folder}.lock")
        self._lock.setStaleLockTime(0)  # only the end of its process frees a lock, never its age

    @classmethod
    def new(cls) -> RecoveryCopy:
        copy = cls(recovery_folder() / secrets.token_hex(8))
        copy.folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not copy.claim():
            raise OSError(f"{copy.folder.parent} cannot be written")
        copy.folder.mkdir()
        return copy

    @property
    def destination(self) -> Path:
        """Where the work would have been saved."""
        return Path(os.fsdecode(self._note.read_bytes()))

    @property
    def is_whole(self) -> bool:
        return self.path.exists() and self._note.exists()

    def claim(self) -> bool:
        return self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    def name(self, destination: Path) -> None:
        self._note.write_bytes(os.fsencode(destination))

    def discard(self) -> None:
        """A write that is under way fails harmlessly, having lost its folder."""
        shutil.rmtree(self.folder, ignore_errors=True)
        self.release()


def orphans() -> Iterator[RecoveryCopy]:
    """The copies that crashes have left, newest first. Each is claimed, and must be released or discarded."""
    folders = []
    with suppress(OSError):
        folders = sorted(recovery_folder().glob("*/"), key=os.path.getmtime, reverse=True)
    for copy in map(RecoveryCopy, folders):
        if not copy.claim():
            continue
        if copy.is_whole:
            yield copy
        else:
            copy.discard()


class Autosave(QObject):
    """`work` gives the project, and where it would be saved."""

    failed = Signal(str)

    def __init__(self, parent: QObject, work: Callable[[], tuple[Project, Path]]) -> None:
        super().__init__(parent)
        self._work = work
        self._copy: RecoveryCopy | None = None
        self._writing = LatestTaskRunner(self)
        self._timer = new_timer(self, LEAST_DELAY_MILLISECONDS, self._write, once=True)

    def schedule(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def adopt(self, copy: RecoveryCopy) -> None:
        """Recovered work stays in its copy until it is saved or given up."""
        self.discard()
        self._copy = copy

    def discard(self) -> None:
        self._timer.stop()
        self._writing.cancel()
        if self._copy is not None:
            self._copy.discard()
            self._copy = None

    def _write(self) -> None:
        project, destination = self._work()
        try:
            if self._copy is None:
                self._copy = RecoveryCopy.new()
                self._copy.name(destination)
        except OSError as error:
            self.failed.emit(str(error))
            return
        path = self._copy.path

        def write(driver: Driver) -> float:
            began = time.perf_counter()
            write_project(project, path, driver)
            return time.perf_counter() - began

        self._writing.follow(write, self._pace, lambda error: self.failed.emit(str(error)))

    def _pace(self, seconds: float) -> None:
        self._timer.setInterval(max(LEAST_DELAY_MILLISECONDS, round(1000 * seconds * _DELAY_PER_WRITE)))
