"""Run, Pause, One iteration and Stop, and races."""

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

_WATCHABLE_SECONDS = 1.0
_SMOOTH_FRAMES = 10
_LATER_STRIDE = 5


@dataclass(frozen=True)
class LiveRun:
    document: Document
    method: Method  # the one that runs, as far as is known
    title: str
    colour: int
    recorder: Recorder


class Runner(QObject):
    changed = Signal()  # a run began, paused, went on or ended
    progressed = Signal()  # the live run has recorded more iterations
    endedUnseen = Signal()  # what the user asked for was over too soon to watch

    def __init__(self, session: Session, runs: Runs) -> None:
        super().__init__(session)
        self.live: LiveRun | None = None
        self.refusal: str | None = None  # why the last Run did not start
        self._session, self._runs = session, runs
        self._waiting: list[Document] = []  # the rest of a race
        self._racers: list[int] | None = None  # the numbers of its runs so far; None if this is no race
        self._then: Callable[[], object] | None = None  # for the end of that race
        self._is_unseen = False  # whether to emit `endedUnseen`; a pause, a step or a slow run clears it
        self._frames = 0
        self._drawn: object = None  # the trace for which `progressed` was last emitted
        self._tasks = LatestTaskRunner(self, "Running")
        self._tasks.ticked.connect(self._note_progress)
        self._tasks.busyChanged.connect(self._note_end)
        session.opened.connect(self._forget)
        session.documentChanged.connect(self._follow_document)

    @property
    def paused(self) -> bool:
        return self._tasks.driver is not None and self._tasks.driver.paused

    @property
    def racers(self) -> list[Run]:
        """The runs of the latest race, if it is over and one of them is on show."""
        runs = [run for number in self._racers or () if (run := self._runs.get(number)) is not None]
        return runs if self.live is None and len(runs) > 1 and self._runs.current in runs else []

    def run(self, *, unasked: bool = False) -> None:
        """Go on if paused, and otherwise start afresh."""
        if self._tasks.driver is not None and self.paused and self._is_up_to_date():
            self._tasks.driver.resume()
            self.changed.emit()
        else:
            self._start([self._session.document], is_watched=not unasked)

    def run_each(self, methods: Sequence[Method]) -> None:
        """Run these one after another, for a lesson, which does its own replaying."""
        if methods:
            self._start([replace(self._session.document, method=each) for each in methods], is_watched=False)

    def race(
        self, methods: Sequence[Method], start: tuple[float, ...] | None, then: Callable[[], object]
    ) -> None:
        """Run these from one start, with the other runs' paths hidden. The document is not changed."""
        self._runs.untick_all()
        self._start([replace(self._session.document, method=method, start=start) for method in methods])
        self._racers, self._then = [], then

    def pause(self) -> None:
        if self._tasks.driver is not None:
            self._is_unseen = False
            self._tasks.driver.pause()
            self.changed.emit()

    def step(self) -> None:
        if self._tasks.driver is not None and self._is_up_to_date():
            self._is_unseen = False
            self._tasks.driver.step()
            self.changed.emit()
        else:
            self._start([self._session.document], is_watched=False, stepping=True)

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

    def _start(self, documents: list[Document], is_watched: bool = True, stepping: bool = False) -> None:
        self._racers, self._then, self._is_unseen = None, None, is_watched
        self._begin(documents, stepping)

    def _begin(self, documents: list[Document], stepping: bool = False) -> None:
        (document, *self._waiting), design = documents, self._session.design
        method = document.method if design is None else document.method.resolved(design.problem)
        recorder = Recorder(document.method.protocol_interval)
        driver = Driver(recorder)
        if stepping:
            driver.step()
        title, colour = self._runs.title_for(document, method), self._runs.colour_for(document)
        self.live, self.refusal, self._frames = LiveRun(document, method, title, colour, recorder), None, 0
        self._tasks.start(lambda driver: perform(document, driver, design), self._keep, self._refuse, driver)
        self.changed.emit()

    def _keep(self, run: Run) -> None:
        goes_on = self._waiting and not run.was_stopped
        self.live = self.live if goes_on else None
        if self._racers is not None:
            self._racers.append(self._runs.next_number)
        self._runs.add(run, slow=self._tasks.seconds > SLOW_SECONDS)
        self._is_unseen &= self._tasks.seconds < _WATCHABLE_SECONDS
        if goes_on:
            self._begin(self._waiting)
        elif not run.was_stopped:
            if self._then is not None:
                self._then()
            if self._is_unseen:
                self.endedUnseen.emit()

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
        self._drawn = self._racers = None
        self._tasks.cancel()
        self._runs.reset()
