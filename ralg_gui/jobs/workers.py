"""Background work. A job is a plain function of a `Driver`, run in a QThread."""

from collections.abc import Callable
from typing import Any, TypeVar
from weakref import WeakSet

from PySide6.QtCore import QDeadlineTimer, QObject, QThread, QTimer, Signal

from ralg_gui.jobs.compile_time import working_clock
from solvers.driver import Cancelled, Driver
from solvers.inputs import Refusal

Value = TypeVar("Value")

FRAME_MILLISECONDS = 33
SLOW_SECONDS = 5.0  # what took longer is work that must not be lost
STACK_BYTES = 16 * 2**20  # macOS would give 512 KB, which one frame of the compiler or of BLAS can fill


class Job(QThread):
    def __init__(
        self,
        label: str | None,
        work: Callable[[Driver], Any],
        done: Callable[[Any], object],
        refused: Callable[[Refusal], object],
        driver: Driver,
    ) -> None:
        super().__init__()
        self.setStackSize(STACK_BYTES)
        self.label, self.work, self.done, self.refused, self.driver = label, work, done, refused, driver
        self.wanted = True
        self._value: Any = None
        self._error: Exception | None = None
        self._began = working_clock()

    @property
    def seconds(self) -> float:
        """For which it has worked so far, without pauses and compiling."""
        return working_clock() - self._began - self.driver.paused_seconds

    def run(self) -> None:
        try:
            if self.wanted:
                self._value = self.work(self.driver)
        except MemoryError:
            self._error = Refusal("There is not enough memory for this. Use fewer rows or terms.")
        except Exception as error:
            self._error = error

    def abandon(self) -> None:
        self.wanted = False
        self.driver.stop()

    def deliver(self) -> None:
        """Hand over the outcome, in the window's thread."""
        error, self._error = self._error, None
        if not self.wanted or isinstance(error, Cancelled):
            return
        if error is None:
            self.done(self._value)
        elif isinstance(error, Refusal):
            self.refused(error)
        else:
            raise error


class Workers(QObject):
    """All running jobs. It holds each thread until it ends, even if the widget that wanted it is gone."""

    launched = Signal()
    changed = Signal()  # among the labelled jobs
    ended = Signal(object)
    refused = Signal(str)  # for jobs that have no place of their own to show a refusal

    def __init__(self) -> None:
        super().__init__()
        self.running: list[Job] = []
        self.waiting: WeakSet[Job] = WeakSet()  # each is held by its lane, until the lane is free

    @property
    def labelled(self) -> list[Job]:
        """The jobs that the user asked for, and so may watch and stop."""
        return [job for job in (*self.running, *self.waiting) if job.label is not None and job.wanted]

    def launch(self, job: Job) -> None:
        self.waiting.discard(job)
        self.running.append(job)
        job.finished.connect(self._collect)
        job.start()
        self.launched.emit()
        if job.label is not None:
            self.changed.emit()

    def stop_labelled(self) -> None:
        for job in self.labelled:
            job.driver.stop()

    def abandon_all(self, milliseconds: int) -> bool:
        """Stop every job, and say whether all ended in time. A compiling kernel cannot be stopped."""
        for job in (*self.running, *self.waiting):
            job.abandon()
        deadline = QDeadlineTimer(milliseconds)
        return all(job.wait(deadline) for job in self.running)

    def _collect(self) -> None:
        job = self.sender()
        assert isinstance(job, Job)
        job.wait()
        self.running.remove(job)
        self.ended.emit(job)
        if job.label is not None:
            self.changed.emit()


WORKERS = Workers()


def _announce(error: Refusal) -> None:
    WORKERS.refused.emit(str(error))


class Lane(QObject):
    """One kind of work, one job at a time; the newest request wins.

    `done` gets the work's value and `refused` its Refusal, both in the window's thread.
    With a `label`, the status bar shows the job's progress, and Stop stops it.
    """

    ticked = Signal()  # 30 times a second while busy: the time to draw `driver.partial`
    busyChanged = Signal(bool)

    def __init__(self, parent: QObject, label: str | None = None) -> None:
        super().__init__(parent)
        self.seconds = 0.0  # for which the job that ended last has worked
        self._label = label
        self._job: Job | None = None
        self._next: Job | None = None
        self._timer = QTimer(self, interval=FRAME_MILLISECONDS)
        self._timer.timeout.connect(self.ticked)
        WORKERS.ended.connect(self._on_ended)

    @property
    def driver(self) -> Driver | None:
        """The newest wanted job's driver; None when there is none."""
        job = self._next or self._job
        return job.driver if job is not None and job.wanted else None

    @property
    def busy(self) -> bool:
        return self.driver is not None

    def start(
        self,
        work: Callable[[Driver], Value],
        done: Callable[[Value], object],
        refused: Callable[[Refusal], object] = _announce,
        driver: Driver | None = None,
    ) -> None:
        """Abandon the job in hand, and do this one."""
        self._abandon()
        self.follow(work, done, refused, driver)

    def follow(
        self,
        work: Callable[[Driver], Value],
        done: Callable[[Value], object],
        refused: Callable[[Refusal], object] = _announce,
        driver: Driver | None = None,
    ) -> None:
        """Let the job in hand deliver first, so that a stream of requests, as from a drag, shows results."""
        self._next = Job(self._label, work, done, refused, driver or Driver())
        WORKERS.waiting.add(self._next)
        self._launch_next()
        self._note_busy()

    def stop(self) -> None:
        """Ask the work to end early; what it returns is still delivered."""
        if self.driver is not None:
            self.driver.stop()

    def cancel(self) -> None:
        """Abandon the work; nothing is delivered."""
        self._abandon()
        self._note_busy()

    def _abandon(self) -> None:
        self._next = None
        if self._job is not None:
            self._job.abandon()

    def _launch_next(self) -> None:
        if self._job is None and self._next is not None:
            self._job, self._next = self._next, None
            WORKERS.launch(self._job)

    def _on_ended(self, job: Job) -> None:
        if job is not self._job:
            return
        self._job, self.seconds = None, job.seconds
        self._launch_next()
        try:
            job.deliver()
        finally:
            self._note_busy()

    def _note_busy(self) -> None:
        if self.busy != self._timer.isActive():
            (self._timer.start if self.busy else self._timer.stop)()
            self.busyChanged.emit(self.busy)
