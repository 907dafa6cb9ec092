"""The one handle through which long work is paced, paused, stepped, stopped and watched."""

import os
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from typing import NamedTuple

from solvers.arrays import BLOCK_CELLS, Floats, row_blocks
from solvers.trace import Recorder

CHUNK_SECONDS = 0.02
LARGEST_CHUNK = 4096


THREADS = min(os.cpu_count() or 1, 6)


class Cancelled(Exception):
    """Raised in work that was stopped and has no partial result to keep."""


class Progress(NamedTuple):
    message: str = ""
    fraction: float | None = None  # None when the amount of work is not known


class Driver:
    """The work calls `chunks`, `check`, `blocks`, `aside`, `wait_for` and `report`. Any thread may stop it.

    `recorder` is where a method writes its steps; without one it records nothing.
    `chunk` fixes the size of chunks, which must never change a result.
    """

    _changed = threading.Condition()  # one for all, which spares each small fit the cost of making its own

    def __init__(self, recorder: Recorder | None = None, *, chunk: int | None = None) -> None:
        self.recorder = recorder
        self.progress = Progress()
        self.partial: object = None  # an immutable result so far, for a live view
        self._fixed_chunk = chunk
        self._parent: Driver | None = None
        self._stopped = False
        self._pause_at: int | None = None  # the count of recorded rows at which to wait
        self._paused_seconds = 0.0
        self._paused_since: float | None = None

    def chunks(self, first: int = 1) -> Iterator[int]:
        """Yield how much to do next, in the caller's own unit, so that each turn takes about 20 ms.

        Waits while paused, and ends when stopped. The caller leaves the loop when it is done.
        """
        size = min(first, LARGEST_CHUNK)
        while self._wait_while_paused():
            if self._pause_at is not None:
                yield 1
                continue
            began = time.perf_counter()
            yield self._fixed_chunk or size
            # Scale the next chunk to the time wanted, but let it grow at most eightfold.
            ratio = CHUNK_SECONDS / max(time.perf_counter() - began, 1e-9)
            size = max(1, min(int(size * min(ratio, 8.0)), LARGEST_CHUNK))

    def check(self) -> None:
        """Raise `Cancelled` if stopped."""
        if self.stopped:
            raise Cancelled

    def blocks(self, X: Floats, cells: int = BLOCK_CELLS) -> Iterator[slice]:
        """Yield the `row_blocks` of X, and raise `Cancelled` between two of them if stopped."""
        for block in row_blocks(X, cells):
            if block.start:
                self.check()
            yield block

    def aside[Result](self, work: Callable[[], Result]) -> Result:
        """Do work that is long and cannot be divided, in a thread of its own, and wait for it.

        On Stop this raises `Cancelled` at once and the work runs out unheeded, so nothing that it
        changes may be used afterwards.
        """
        self.check()
        with self.thread_pool() as pool:
            return self.wait_for(pool.submit(work))

    @contextmanager
    def thread_pool(self) -> Iterator[ThreadPoolExecutor]:
        """Threads that Stop does not wait for."""
        pool = ThreadPoolExecutor(THREADS)
        try:
            yield pool
        finally:
            pool.shutdown(wait=not self.stopped, cancel_futures=True)

    def wait_for[Result](self, future: Future[Result]) -> Result:
        """The future's value. On Stop this raises `Cancelled` at once."""
        while not wait([future], CHUNK_SECONDS).done:
            self.check()
        return future.result()

    def report(self, message: str, fraction: float | None = None) -> None:
        self.progress = Progress(message, fraction)

    def inner(self, recorder: Recorder | None = None) -> Driver:
        """A driver for a sub-task: it stops with this one, but keeps its steps and progress to itself."""
        inner = Driver(recorder, chunk=self._fixed_chunk)
        inner._parent = self
        return inner

    @property
    def stopped(self) -> bool:
        return self._stopped or (self._parent is not None and self._parent.stopped)

    @property
    def paused(self) -> bool:
        return self._pause_at is not None

    @property
    def paused_seconds(self) -> float:
        """How long the work has waited in pauses so far."""
        since = self._paused_since
        return self._paused_seconds + (0.0 if since is None else time.perf_counter() - since)

    def pause(self) -> None:
        self._set_pause(0)

    def step(self) -> None:
        """Go on until one more step is recorded, then pause."""
        self._set_pause(max(self._pause_at or 0, self._rows_seen) + 1)

    def resume(self) -> None:
        self._set_pause(None)

    def stop(self) -> None:
        with self._changed:
            self._stopped = True
            self._changed.notify_all()

    @property
    def _rows_seen(self) -> int:
        return 0 if self.recorder is None else self.recorder.rows_seen

    def _set_pause(self, rows: int | None) -> None:
        with self._changed:
            self._pause_at = rows
            self._changed.notify_all()

    def _may_go_on(self) -> bool:
        pause_at = self._pause_at
        return self._stopped or pause_at is None or self._rows_seen < pause_at

    def _wait_while_paused(self) -> bool:
        if not self._may_go_on():
            began = self._paused_since = time.perf_counter()
            if self.recorder is not None:
                self.recorder.flush()
            with self._changed:
                self._changed.wait_for(self._may_go_on)
            self._paused_seconds, self._paused_since = self.paused_seconds, None
            if self.recorder is not None:
                self.recorder.skip_time(time.perf_counter() - began)
        return not self.stopped


UNSTOPPED = Driver()  # for work that is too short to need stopping
