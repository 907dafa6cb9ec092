"""Keeps the numbers up with a drag: when a point or a slider comes to rest, a quick run is repeated."""

from PySide6.QtCore import QObject

from ralg_gui.model.document import Document
from ralg_gui.state.runner import Runner
from ralg_gui.state.runs import Runs
from ralg_gui.state.session import Session
from ralg_gui.state.tasks import new_timer

QUICK_SECONDS = 0.5
_REST_MILLISECONDS = 150


class Refitter(QObject):
    def __init__(self, session: Session, runs: Runs, runner: Runner) -> None:
        super().__init__(session)
        self._session, self._runs, self._runner = session, runs, runner
        self._own: Document | None = None  # the document of the latest refit, whose run the next replaces
        self._number = 0  # of that run; a repeat by the user gets another
        self._rest = new_timer(self, _REST_MILLISECONDS, self._refit, once=True)
        session.dragging.connect(self._follow)
        session.opened.connect(self._rest.stop)

    def _follow(self) -> None:
        """Before each edit of a drag: restart the wait, if the run was quick or refits have begun."""
        run, live = self._runs.current, self._runner.live
        is_quick = (
            run is not None
            and self._session.has_problem_of(run.document.subject)
            and run.result.seconds < QUICK_SECONDS
        )
        if is_quick or self._rest.isActive() or (live is not None and live.document is self._own):
            self._rest.start()

    def _refit(self) -> None:
        for run in self._runs:
            is_own = run.number == self._number and self._own and run.document.runs_like(self._own)
            if is_own and not self._runs.is_work(run):
                self._runs.remove({run.number})
        self._own, self._number = self._session.document, self._runs.next_number
        self._runner.run(unasked=True)
