"""Tests between runs of which one model contains the other."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ralg_gui.model.design import Design
from ralg_gui.model.run import Run
from ralg_gui.model.sampling import sampling_of
from solvers.driver import Driver
from solvers.statistics.nested import nested_test, restriction_between
from solvers.statistics.wald import JointTest


class NestedTest(NamedTuple):
    smaller: Run
    test: JointTest


def against_smaller(run: Run, others: Sequence[Run], driver: Driver) -> NestedTest | None:
    """Against the largest of the others that it contains; of several such, the latest."""
    design, fit = run.design, run.fit
    if design is None or fit is None or fit.criterion.lam > 0 or run.was_stopped:
        return None
    for other in sorted(others, key=_rank)[::-1]:
        if (
            other.design is None
            or _rank(other) >= _rank(run)
            or not _differ_only_in_terms(design, other.design)
        ):
            continue
        if (restriction := restriction_between(other.design.problem, design.problem, driver)) is None:
            continue
        if run.inference is None:
            return NestedTest(other, JointTest(len(restriction), reason="the run has no standard errors yet"))
        options, sampling = run.document.inference, sampling_of(design)
        return NestedTest(
            other, nested_test(design.problem, fit, run.inference, restriction, options, driver, sampling)
        )
    return None


def _rank(run: Run) -> int:
    return len(run.names) - (0 if run.fit is None else len(run.fit.dropped))


def _differ_only_in_terms(one: Design, other: Design) -> bool:
    criteria = {replace(each.spec.criterion, standardize=False) for each in (one, other)}
    return (
        len(criteria) == 1
        and np.array_equal(one.problem.y, other.problem.y)
        and np.array_equal(one.problem.weights, other.problem.weights)
    )
