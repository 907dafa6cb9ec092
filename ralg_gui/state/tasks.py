"""Background work. A task is a plain function of a `Driver`, run in a QThread."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import Any
from weakref import WeakSet

from PySide6.QtCore import QCoreApplication, QDeadlineTimer, QObject, QThread, QTimer, Signal, SignalInstance

from ralg_gui.state.compile_time import working_clock
from solvers.driver import Cancelled, Driver
from solvers.inputs import Refusal

FRAME_MILLISECONDS = 33
SLOW_SECONDS = 5.0  # a result that took longer counts as unsaved work
STACK_BYTES = 16 * 2**20  # macOS would give 512 KB, which one frame of the compiler or of BLAS can fill


class Task(QThread):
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
        self._began: float | None = None

    @property
    def seconds(self) -> float:
        """How long it has worked so far, without pauses and compiling."""
        return 0.0 if self._began is None else working_clock() - self._began - self.driver.paused_seconds

    def run(self) -> None:
        self._began = working_clock()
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


class TaskPool(QObject):
    """All running tasks. It holds each thread until it ends, even if the widget that wanted it is gone."""

    launched = Signal()
    changed = Signal()  # among the labelled tasks
    ended = Signal(object)
    refused = Signal(str)  # for tasks that have no place of their own to show a refusal

    def __init__(self) -> None:
        super().__init__()
        self.running: list[Task] = []
        self.waiting: WeakSet[Task] = WeakSet()  # each is held by its runner, until the runner is free

    @property
    def labelled(self) -> list[Task]:
        """The tasks that the user asked for, and so may watch and stop."""
        return [task for task in (*self.running, *self.waiting) if task.label is not None and task.wanted]

    def launch(self, task: Task) -> None:
        self.waiting.discard(task)
        self.running.append(task)
        task.finished.connect(self._collect)
        task.start()
        self.launched.emit()
        if task.label is not None:
            self.changed.emit()

    def stop_labelled(self) -> None:
        for task in self.labelled:
            task.driver.stop()

    def abandon_all(self, milliseconds: int) -> bool:
        """Stop every task, and say whether all ended in time. A compiling kernel cannot be stopped."""
        for task in (*self.running, *self.waiting):
            task.abandon()
        deadline = QDeadlineTimer(milliseconds)
        return all(task.wait(deadline) for task in self.running)

    def _collect(self) -> None:
        task = self.sender()
        assert isinstance(task, Task)
        task.wait()
        self.running.remove(task)
        self.ended.emit(task)
        if task.label is not None:
            self.changed.emit()


TASKS = TaskPool()


def _announce(error: Refusal) -> None:
    TASKS.refused.emit(str(error))


class LatestTaskRunner(QObject):
    """One kind of work, one task at a time; the newest request wins.

    `done` gets the work's value and `refused` its Refusal, both in the window's thread.
    With a `label`, the status bar shows the task's progress, and Stop stops it.
    """

    ticked = Signal()  # 30 times a second while busy: the time to draw `driver.partial`
    busyChanged = Signal(bool)

    def __init__(self, parent: QObject, label: str | None = None) -> None:
        super().__init__(parent)
        self.seconds = 0.0  # how long the task that ended last had worked
        self._label = label
        self._task: Task | None = None
        self._next: Task | None = None
        self._timer = new_timer(self, FRAME_MILLISECONDS, self.ticked)
        TASKS.ended.connect(self._on_ended)

    @property
    def driver(self) -> Driver | None:
        """The newest wanted task's driver; None when there is none."""
        task = self._next or self._task
        return task.driver if task is not None and task.wanted else None

    @property
    def busy(self) -> bool:
        return self.driver is not None

    def start[Value](
        self,
        work: Callable[[Driver], Value],
        done: Callable[[Value], object],
        refused: Callable[[Refusal], object] = _announce,
        driver: Driver | None = None,
    ) -> None:
        """Abandon the task in hand, and do this one."""
        self._abandon()
        self.follow(work, done, refused, driver)

    def follow[Value](
        self,
        work: Callable[[Driver], Value],
        done: Callable[[Value], object],
        refused: Callable[[Refusal], object] = _announce,
        driver: Driver | None = None,
    ) -> None:
        """Let the task in hand deliver first, so that a stream of requests, as from a drag, shows results.

        This request replaces any that is still waiting.
        """
        self._next = Task(self._label, work, done, refused, driver or Driver())
        TASKS.waiting.add(self._next)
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
        if self._task is not None:
            self._task.abandon()

    def _launch_next(self) -> None:
        if self._task is None and self._next is not None:
            self._task, self._next = self._next, None
            TASKS.launch(self._task)

    def _on_ended(self, task: Task) -> None:
        if task is not self._task:
            return
        self._task, self.seconds = None, task.seconds
        self._launch_next()
        try:
            task.deliver()
        finally:
            self._note_busy()

    def _note_busy(self) -> None:
        if self.busy != self._timer.isActive():
            (self._timer.start if self.busy else self._timer.stop)()
            self.busyChanged.emit(self.busy)


def in_window_thread[Value](work: Callable[[], Value], driver: Driver) -> Value:
    """Do a short piece of work in the one thread that may touch widgets, and wait for it or for Stop."""
    if QThread.isMainThread():
        return work()
    application = QCoreApplication.instance()
    assert application is not None
    outcome: Future[Any] = Future()

    def attempt() -> None:
        try:
            driver.check()
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    QTimer.singleShot(0, application, attempt)
    return driver.wait_for(outcome)


def new_timer(
    parent: QObject, milliseconds: int, slot: Callable[[], object] | SignalInstance, once: bool = False
) -> QTimer:
    """A connected timer, which the caller starts."""
    timer = QTimer(parent, interval=milliseconds, singleShot=once)
    timer.timeout.connect(slot)
    return timer
