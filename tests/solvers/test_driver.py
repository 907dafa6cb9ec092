import threading
import time

import numpy as np
import pytest

from solvers import trace
from solvers.driver import Cancelled, Driver
from solvers.trace import Recorder, StepKind


def add_steps(recorder, first, count):
    steps = np.arange(first, first + count)
    recorder.add(
        StepKind.ITERATION, iteration=steps, evaluations=2 * steps, point=steps[:, None] * 1.0, f=-steps * 1.0
    )


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.001)


def test_each_step_lets_one_row_through_and_stop_ends_a_pause():
    driver = Driver(Recorder())

    def work():
        for count in driver.chunks():
            add_steps(driver.recorder, driver.recorder.rows_seen, count)

    driver.pause()
    worker = threading.Thread(target=work)
    worker.start()
    driver.step()
    driver.step()
    wait_until(lambda: len(driver.recorder.trace) >= 2)
    driver.stop()
    worker.join()
    assert len(driver.recorder.trace) == 2


def test_an_inner_driver_stops_with_its_parent():
    outer = Driver()
    inner = outer.inner()
    inner.check()
    outer.stop()
    assert list(inner.chunks()) == []
    with pytest.raises(Cancelled):
        inner.check()


def test_stop_does_not_wait_for_work_put_aside():
    driver, release = Driver(), threading.Event()
    assert driver.aside(lambda: 7) == 7
    with pytest.raises(Cancelled):
        driver.aside(lambda: (driver.stop(), release.wait()))
    release.set()


def test_a_long_trace_is_thinned_but_keeps_its_ends(monkeypatch):
    monkeypatch.setattr(trace, "MAX_ROWS", 100)
    recorder = Recorder()
    add_steps(recorder, 0, 50)
    early = recorder.trace
    for first in range(50, 5000, 50):
        add_steps(recorder, first, 50)
    recorder.flush()
    assert 50 <= len(recorder.trace) <= 101
    assert list(recorder.trace.iteration[[0, -1]]) == [0, 4999]
    assert np.array_equal(recorder.trace.record, -recorder.trace.iteration)
    assert list(early.iteration) == list(range(50))


def test_the_protocol_counts_evaluations_between_its_lines():
    recorder = Recorder(protocol_interval=10)
    add_steps(recorder, 0, 13)
    add_steps(recorder, 13, 12)
    assert recorder.trace.protocol[1:] == ((10, -10, -10, 20, 20, 2), (20, -20, -20, 40, 20, 2))
