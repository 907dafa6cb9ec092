"""Work on other threads that Cancel does not wait for."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from solvers.driver import Driver

THREADS = min(os.cpu_count() or 1, 6)


@contextmanager
def thread_pool(driver: Driver) -> Iterator[ThreadPoolExecutor]:
    pool = ThreadPoolExecutor(THREADS, "reading")
    try:
        yield pool
    finally:
        pool.shutdown(wait=not driver.stopped, cancel_futures=True)
