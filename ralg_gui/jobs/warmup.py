"""Compiles the usual kernels in the background."""

import numpy as np

from ralg_gui.model.document import Document
from ralg_gui.model.examples import examples
from ralg_gui.model.run import perform, with_comparison, with_inference
from solvers.driver import Driver
from solvers.geometry.plane import Box, Plane
from solvers.geometry.section import Section
from solvers.geometry.surface import regression_surface
from solvers.ralg.method import RAlgorithm
from solvers.trace import Recorder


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
