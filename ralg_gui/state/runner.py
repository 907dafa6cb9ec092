"""Run, Pause, Step and Stop."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from PySide6.QtCore import QObject, Signal

from ralg_gui.model.document import Document
from ralg_gui.model.run import Run, perform
from ralg_gui.state.runs import Runs
from ralg_gui.state.session import Session
from ralg_gui.state.tasks import SLOW_SECONDS, LatestTaskRunner
from solvers.driver import Driver
from solvers.inputs import Refusal
from solvers.method import Method
from solvers.trace import Recorder

_SMOOTH_FRAMES = 10
_LATER_STRIDE = 5


@dataclass(frozen=True)
class LiveRun:
    document: Document
    colour: int
    recorder: Recorder


class Runner(QObject):
    changed = Signal()  # a run began, paused, went on or ended
    progressed = Signal()  # the live run has recorded more steps

    def __init__(self, session: Session, runs: Runs) -> None:
        super().__init__(session)
        self.live: LiveRun | None = None
        self.refusal: str | None = None  # why the last Run did not start
        self._session, self._runs = session, runs
        self._waiting: list[Document] = []  # the rest of a race
        self._then: Callable[[], object] | None = None  # for the end of that race
        self._frames = 0
        self._drawn: object = None
        self._tasks = LatestTaskRunner(self, "Running")
        self._tasks.ticked.connect(self._note_progress)
        self._tasks.busyChanged.connect(self._note_end)
        session.opened.connect(self._forget)
        session.documentChanged.connect(self._follow_document)

    @property
    def paused(self) -> bool:
        return self._tasks.driver is not None and self._tasks.driver.paused

    def run(self) -> None:
        """Go on if paused, and otherwise start afresh."""
        if self._tasks.driver is not None and self.paused and self._is_up_to_date():
            self._tasks.driver.resume()
            self.changed.emit()
        else:
            self._begin([self._session.document])

    def race(self, methods: Sequence[Method], then: Callable[[], object] | None = None) -> None:
        """Run these one after another, with the other runs' paths hidden."""
        self._runs.untick_all()
        if methods:
            self._begin([replace(self._session.document, method=method) for method in methods], then)

    def pause(self) -> None:
        if self._tasks.driver is not None:
            self._tasks.driver.pause()
            self.changed.emit()

    def step(self) -> None:
        if self._tasks.driver is not None and self._is_up_to_date():
            self._tasks.driver.step()
            self.changed.emit()
        else:
            self._begin([self._session.document], stepping=True)

    def stop(self) -> None:
        """End the run, and keep its best point."""
        self._waiting = []
        self._tasks.stop()

    def decline(self, reason: str) -> None:
        """Say why Run does nothing."""
        self.refusal = reason
        self.changed.emit()

    def _is_up_to_date(self) -> bool:
        return self.live is not None and self.live.document.runs_like(self._session.document)

    def _begin(
        self, documents: list[Document], then: Callable[[], object] | None = None, stepping: bool = False
    ) -> None:
        (document, *self._waiting), design = documents, self._session.design
        self._then, self._frames = then, 0
        recorder = Recorder(document.method.protocol_interval)
        driver = Driver(recorder)
        if stepping:
            driver.step()
        self.live, self.refusal = LiveRun(document, self._runs.colour_for(document), recorder), None
        self._tasks.start(lambda driver: perform(document, driver, design), self._keep, self._refuse, driver)
        self.changed.emit()

    def _keep(self, run: Run) -> None:
        racing = self._waiting and not run.was_stopped
        self.live = self.live if racing else None
        self._runs.add(run, slow=self._tasks.seconds > SLOW_SECONDS)
        if racing:
            self._begin(self._waiting, self._then)
        elif self._then is not None and not run.was_stopped:
            self._then()

    def _refuse(self, error: Refusal) -> None:
        self.refusal = str(error)

    def _note_end(self, busy: bool) -> None:
        if not busy:
            self.live = None
            self.changed.emit()

    def _note_progress(self) -> None:
        self._frames += 1
        # Drawing takes time from the solver, so a long run is drawn less often.
        is_due = self.paused or self._frames <= _SMOOTH_FRAMES or self._frames % _LATER_STRIDE == 0
        if is_due and self.live is not None and self.live.recorder.trace is not self._drawn:
            self._drawn = self.live.recorder.trace
            self.progressed.emit()

    def _follow_document(self) -> None:
        if self.live is not None and not self._session.has_problem_of(self.live.document.subject):
            self.stop()
        if self.refusal is not None:
            self.refusal = None
            self.changed.emit()

    def _forget(self) -> None:
        self._drawn = None
        self._tasks.cancel()
        self._runs.reset()
