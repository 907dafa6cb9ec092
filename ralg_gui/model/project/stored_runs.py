"""Runs from their records. Results are taken as stored; designs are built again from the data."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ralg_gui.model.dataset import Dataset
from ralg_gui.model.design import Design, Regression, build_design
from ralg_gui.model.project import schema
from ralg_gui.model.project.archive import ArchiveReader
from ralg_gui.model.project.contents import TooLarge, TooNew, present, require
from ralg_gui.model.project.stored_data import read_document, read_method
from ralg_gui.model.project.stored_traces import read_trace
from ralg_gui.model.run import Run
from ralg_gui.tables.errors import quoted
from solvers.driver import Driver
from solvers.method import Stop
from solvers.problem import Problem
from solvers.result import Fit, Minimum
from solvers.statistics.inference import Inference
from solvers.statistics.wald import JointTest
from solvers.trace import StepKind

MAX_DESIGN_CELLS = 4_000_000_000


def read_runs(
    records: Sequence[schema.RunRecord],
    datasets: Sequence[Dataset],
    designs: DesignCache,
    archive: ArchiveReader,
    driver: Driver,
) -> tuple[Run, ...]:
    runs: list[Run] = []
    for record in records:
        driver.check()
        document = read_document(record.document, datasets)
        appearance = {name: getattr(record, name) for name in ("colour", "name", "shown")}
        if isinstance(document.subject, Regression):
            design = designs.of(document.subject)
            runs.append(Run(document, design, **appearance, **_regression_fields(record, design, archive)))
        else:
            assert document.subject is not None
            minimum = present(record.minimum, "a run has no result")
            result = Minimum(**_result_fields(minimum, document.subject.size, 0, archive))
            runs.append(Run(document, None, result, **appearance))
    return tuple(runs)


class DesignCache:
    """Builds designs that share their arrays wherever their runs did."""

    def __init__(self) -> None:
        self._latest: dict[object, Design] = {}
        self._cells = 0

    def of(self, regression: Regression) -> Design:
        dataset, spec = regression.dataset, regression.spec
        key = dataset.table, dataset.excluded, spec.response, spec.terms
        earlier = self._latest.get(key)
        design = self._latest[key] = build_design(regression, earlier)
        if earlier is None or design.problem.X is not earlier.problem.X:
            self._cells += design.problem.n * design.problem.m
        if self._cells > MAX_DESIGN_CELLS:
            raise TooLarge(f"the models of its runs have more than {MAX_DESIGN_CELLS:,} cells in all")
        return design


def _regression_fields(record: schema.RunRecord, design: Design, archive: ArchiveReader) -> dict[str, Any]:
    problem = design.problem
    fit = read_fit(present(record.fit, "a run has no result"), problem, archive)
    return {
        "result": fit,
        "unidentified": design.unidentified(fit.dropped),
        "least_squares": record.least_squares and read_fit(record.least_squares, problem, archive),
        "goodness": record.goodness,
        "inference": record.inference and read_inference(record.inference, problem.m, archive),
        "other_inferences": {
            options: read_inference(each, problem.m, archive) for options, each in record.other_inferences
        },
        "ranges": None if record.ranges is None else archive.array(record.ranges, np.float64, problem.m, 2),
    }


def read_fit(record: schema.FitRecord, problem: Problem, archive: ArchiveReader) -> Fit:
    rows = problem.n + problem.m  # the penalty has a row for each coefficient
    require(
        record.has_intercept == problem.intercept
        and all(column < problem.X.shape[1] for column in record.dropped + record.nearly_dependent)
        and all(row < rows for row in record.basis),
        "a fit does not match its model",
    )
    return Fit(**_result_fields(record, problem.m, rows, archive))


def _result_fields(
    record: schema.ResultRecord, size: int, rows: int, archive: ArchiveReader
) -> dict[str, Any]:
    point = archive.array(record.point, np.float64, size)
    require(np.isfinite(point).all(), "a result has a coefficient that is no number")
    if record.stop.upper() not in Stop.__members__:
        raise TooNew(f"a run stopped for the reason {quoted(record.stop)}")
    method, trace = read_method(record.method), record.trace and read_trace(record.trace, size, rows, archive)
    fields = record.fields(point=point, method=method, stop=Stop[record.stop.upper()], trace=trace)
    has_finish = method.wants_finish and trace and len(trace) > 1 and trace.kind[-1] == StepKind.FINISH
    if record.before_finish is None and trace and has_finish:  # format 1 has it only in the trace
        fields["before_finish"] = float(trace.record[-2])
    return fields


def read_inference(record: schema.InferenceRecord, m: int, archive: ArchiveReader) -> Inference:
    # `root` is a square root of the covariance matrix, of any width.
    shapes = dict.fromkeys(("se", "low", "high", "p_values"), (m,)) | {"root": (m, None)}
    members = {name: member for name in shapes if (member := getattr(record, name)) is not None}
    require(len(members) in (0, len(shapes)), "a run has only a part of its statistics")
    shapes |= {"freedom": (m,), "shared_root": (m, None)}  # format 1 has neither
    members = {name: member for name in shapes if (member := getattr(record, name)) is not None}
    arrays = {name: archive.array(member, np.float64, *shapes[name]) for name, member in members.items()}
    tests = {name: JointTest(**test.fields()) for name, test in record.tests.items()}
    return Inference(**record.fields(**arrays, tests=tests))
