"""After a crash, the next start offers the unsaved work back."""

from collections.abc import Callable
from datetime import datetime
from functools import partial

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QMessageBox

from ralg_gui.jobs.recovery import Copy, orphans
from ralg_gui.jobs.workers import Lane
from ralg_gui.model.project import Project, read_project
from ralg_gui.panels.messages import message_box
from ralg_gui.shell.workbench import Workbench

_Role = QMessageBox.ButtonRole


class Recovering(QObject):
    """A copy stays on disk until the user discards it, or has the work back."""

    def __init__(self, bench: Workbench, take: Callable[[Project, Copy], object]) -> None:
        super().__init__(bench)
        self._bench, self._take = bench, take
        self._offered: Copy | None = None
        self._orphans = orphans()
        self._reading = Lane(self, "Recovering")
        bench.commands.add("File/open", "Recover unsaved work…", self._look_again)
        bench.closing.connect(self._let_go)
        QTimer.singleShot(0, self, self._offer_next)

    def _look_again(self) -> None:
        self._reading.cancel()
        self._orphans = orphans()
        self._offer_next()
        if self._offered is None:
            self._bench.tell("No crash has left any unsaved work.")

    def _offer_next(self) -> None:
        self._let_go()
        copy = self._offered = next(self._orphans, None)
        if copy is None:
            return
        moment = datetime.fromtimestamp(copy.path.stat().st_mtime)
        text = (
            f"ralg-gui ended before your work on “{copy.destination.stem}” was saved. "
            f"Recover it as it was on {moment:%Y-%m-%d at %H:%M}?"
        )
        box = message_box(self._bench, QMessageBox.Icon.Question, "Recover unsaved work", text)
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

    def _recover(self, copy: Copy, project: Project) -> None:
        def leave() -> None:
            self._offered = None
            self._take(project, copy)

        self._bench.before_leaving(leave)

    def _let_go(self) -> None:
        if self._offered is not None:
            self._offered.release()
            self._offered = None
