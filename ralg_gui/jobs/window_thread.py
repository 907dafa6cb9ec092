"""Lets a background job borrow the window's thread, which alone may touch widgets."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any, TypeVar

from PySide6.QtCore import QCoreApplication, QThread, QTimer

from solvers.driver import CHUNK_SECONDS, Driver

Value = TypeVar("Value")


def in_window_thread(work: Callable[[], Value], driver: Driver) -> Value:
    """Do a short piece of work there, and wait for its value. Stop ends the wait."""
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
    while not wait([outcome], CHUNK_SECONDS).done:
        driver.check()
    return outcome.result()
