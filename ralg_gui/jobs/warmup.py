"""Compiles the usual kernels in the background, and tells when any kernel is being compiled."""

import time

import numpy as np
from numba.core import event

from ralg_gui.model.document import Document
from ralg_gui.model.examples import examples
from ralg_gui.model.run import perform, with_comparison, with_inference
from solvers.driver import Driver
from solvers.geometry.plane import Box, Plane
from solvers.geometry.section import Section
from solvers.geometry.surface import regression_surface
from solvers.ralg import RAlgorithm
from solvers.trace import Recorder


class _Compiling(event.Listener):
    """numba sends this event only when it really compiles, never for a cached kernel."""

    depth = 0
    began = seconds = 0.0

    def on_start(self, _: object) -> None:
        self.began = self.began if self.depth else time.perf_counter()
        self.depth += 1

    def on_end(self, _: object) -> None:
        self.depth -= 1
        self.seconds += 0.0 if self.depth else time.perf_counter() - self.began


_COMPILING = _Compiling()
event.register("numba:compile", _COMPILING)


def is_compiling() -> bool:
    return _COMPILING.depth > 0


def compile_seconds() -> float:
    """The time spent compiling so far."""
    return _COMPILING.seconds + (time.perf_counter() - _COMPILING.began if is_compiling() else 0.0)


def warm_up(driver: Driver) -> None:
    """Do what a new user does first, in that order."""
    subject = examples()["wages"].load()
    document = Document(subject)
    run = with_comparison(perform(document, driver.inner(Recorder())), driver)
    assert run.design is not None
    section = Section.of(run.design.problem, Plane.slice(np.zeros(2), 0, 1))
    regression_surface(section, Box(0, 1, 0, 1), 2, 2, driver)
    with_inference(run, document.inference, driver)
    driver.check()
    perform(Document(subject, RAlgorithm()), driver.inner(Recorder()))
