"""After a crash, the next start offers the unsaved work back."""

from collections.abc import Callable
from datetime import datetime
from functools import partial

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QMessageBox

from ralg_gui.features.files.recovery import RecoveryCopy, orphans
from ralg_gui.model.project import Project, read_project
from ralg_gui.state.tasks import LatestTaskRunner
from ralg_gui.ui.dialogs import message_box
from ralg_gui.ui.main_window import MainWindow

_Role = QMessageBox.ButtonRole


class RecoveryPrompt(QObject):
    """A copy stays on disk until the user discards it, or has the work back."""

    def __init__(self, window: MainWindow, take: Callable[[Project, RecoveryCopy], object]) -> None:
        super().__init__(window)
        self._window, self._take = window, take
        self._offered: RecoveryCopy | None = None
        self._orphans = orphans()
        self._reading = LatestTaskRunner(self, "Recovering")
        window.commands.add("recover", "file/open", "Recover unsaved work…", self._look_again)
        window.closing.connect(self._release)
        QTimer.singleShot(0, self, self._offer_next)

    def _look_again(self) -> None:
        self._reading.cancel()
        self._orphans = orphans()
        self._offer_next()
        if self._offered is None:
            self._window.tell("No crash has left any unsaved work.")

    def _offer_next(self) -> None:
        self._release()
        copy = self._offered = next(self._orphans, None)
        if copy is None:
            return
        moment = datetime.fromtimestamp(copy.path.stat().st_mtime)
        text = (
            f"ralg-gui ended before your work on “{copy.destination.stem}” was saved. "
            f"Recover it as it was on {moment:%Y-%m-%d at %H:%M}?"
        )
        box = message_box(self._window, QMessageBox.Icon.Question, "Recover unsaved work", text)
        recover, discard = (
            box.addButton("Recover", _Role.AcceptRole),
            box.addButton("Discard", _Role.DestructiveRole),
        )
        box.setEscapeButton(box.addButton("Later", _Role.RejectRole))
        box.setDefaultButton(recover)

        def answer() -> None:
            if box.clickedButton() is recover:
                self._reading.start(partial(read_project, copy.path), partial(self._recover, copy))
                return
            if box.clickedButton() is discard:
                copy.discard()
            self._offer_next()

        box.finished.connect(answer)
        box.open()

    def _recover(self, copy: RecoveryCopy, project: Project) -> None:
        def leave() -> None:
            self._offered = None
            self._take(project, copy)

        self._window.before_leaving(leave)

    def _release(self) -> None:
        if self._offered is not None:
            self._offered.release()
            self._offered = None
