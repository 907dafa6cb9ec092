"""Work on other threads that Cancel does not wait for."""

import os
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from typing import TypeVar

from solvers.driver import Driver

Result = TypeVar("Result")

THREADS = min(os.cpu_count() or 1, 6)
POLL_SECONDS = 0.02


@contextmanager
def thread_pool(driver: Driver) -> Iterator[ThreadPoolExecutor]:
    pool = ThreadPoolExecutor(THREADS, "reading")
    try:
        yield pool
    finally:
        pool.shutdown(wait=not driver.stopped, cancel_futures=True)


def result_of(future: Future[Result], driver: Driver) -> Result:
    while not wait([future], POLL_SECONDS).done:
        driver.check()
    return future.result()
