"""A project to its file."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ralg_gui.model.atomic import atomic_path
from ralg_gui.model.dataset import Dataset
from ralg_gui.model.design import Design, Regression
from ralg_gui.model.document import Document
from ralg_gui.model.project import schema
from ralg_gui.model.project.archive import ArchiveWriter
from ralg_gui.model.project.contents import Project, TooLarge
from ralg_gui.model.project.stored_pages import PageRecord, manifest_with_features, stored_types
from ralg_gui.model.run import Run
from ralg_gui.tables.table import Column, Table
from solvers.arrays import Floats
from solvers.driver import Driver
from solvers.inputs import Refusal
from solvers.method import Method
from solvers.result import Fit, Result
from solvers.statistics.inference import Inference
from solvers.trace import ProtocolLine, Trace


def pack(project: Project, path: Path, driver: Driver) -> None:
    archive = ArchiveWriter()
    try:
        if len(project.runs) > schema.MAX_RUNS:
            raise TooLarge(f"it has more than {schema.MAX_RUNS:,} runs")
        manifest = Packer(archive).manifest(project).model_dump_json(indent=1)
        with atomic_path(path) as temporary:
            archive.write(temporary, manifest.encode(), driver)
    except TooLarge as excess:
        raise Refusal(f"The project is too large to save: {excess}. Remove some runs.") from excess


class _Shared[Value, Stored]:
    """Stores each value once, and gives its position."""

    def __init__(self, store: Callable[[Value], Stored]) -> None:
        self.records: list[Stored] = []
        self._store = store
        self._positions: dict[Value, int] = {}

    def __call__(self, value: Value) -> int:
        if value not in self._positions:
            self._positions[value] = len(self.records)
            self.records.append(self._store(value))
        return self._positions[value]


class Packer:
    """Makes the records of one project. A feature's `PageRecord.store` calls its public methods."""

    def __init__(self, archive: ArchiveWriter) -> None:
        self._archive = archive
        self._columns = _Shared(self._column)
        self._tables = _Shared(self._table)
        self.datasets = _Shared(self._dataset)

    def manifest(self, project: Project) -> schema.Manifest:
        document = project.document
        return manifest_with_features()(
            document=self._document(document),
            options=self._section("options", document.options),
            results=self._section("results", {id: each.value for id, each in document.results.items()}),
            view=project.view,
            runs=[self._run(run) for run in project.runs],
            current=project.current,
            datasets=self.datasets.records,
            tables=self._tables.records,
            columns=self._columns.records,
        )

    def _section(self, name: str, values: Mapping[str, object]) -> dict[str, object]:
        kinds = {id: kind for id, kind in stored_types(name).items() if id in values}
        return {
            id: kind.store(values[id], self) if issubclass(kind, PageRecord) else values[id]
            for id, kind in kinds.items()
        }

    def _column(self, column: Column) -> schema.ColumnRecord:
        archive, unreadable = self._archive, None
        if column.unreadable:
            unreadable = schema.UnreadableRecord(
                rows=archive.array(np.fromiter(column.unreadable, np.int64)),
                texts=archive.texts(list(column.unreadable.values())),
            )
        levels = archive.texts(column.levels) if column.levels else None
        return schema.ColumnRecord.of(
            column, values=archive.array(column.values), levels=levels, unreadable=unreadable
        )

    def _table(self, table: Table) -> schema.TableRecord:
        return schema.TableRecord(
            columns=[self._columns(column) for column in table.columns],
            row_numbers=self._archive.array(table.row_numbers.astype(np.int64, copy=False)),
        )

    def _dataset(self, dataset: Dataset) -> schema.DatasetRecord:
        # A generator, unlike a loop in C, lets the window's thread run.
        rows = np.sort(np.fromiter((row for row in dataset.excluded), np.int64))
        excluded = self._archive.array(rows) if len(rows) else None
        return schema.DatasetRecord.of(dataset, table=self._tables(dataset.table), excluded=excluded)

    def regression(self, model: Regression | Design) -> schema.RegressionRecord:
        return schema.RegressionRecord.of(model, dataset=self.datasets(model.dataset))

    def _document(self, document: Document) -> schema.DocumentRecord:
        subject: dict[str, Any] = {"regression": None, "function": document.subject}
        if (regression := document.regression) is not None:
            subject = {"regression": self.regression(regression), "function": None}
        return schema.DocumentRecord.of(document, method=method_record(document.method), **subject)

    def _run(self, run: Run) -> schema.RunRecord:
        return schema.RunRecord.of(
            run,
            document=self._document(run.document),
            fit=self.fit(run.fit),
            minimum=None if run.fit else schema.ResultRecord.of(run.result, **self._result(run.result)),
            least_squares=self.fit(run.least_squares),
            inference=run.inference and self.inference(run.inference),
            other_inferences=[
                (options, self.inference(each)) for options, each in run.other_inferences.items()
            ],
            ranges=self.optional(run.ranges),
        )

    def fit(self, fit: Fit | None) -> schema.FitRecord | None:
        return None if fit is None else schema.FitRecord.of(fit, **self._result(fit))

    def _result(self, result: Result) -> dict[str, Any]:
        return {
            "point": self._archive.array(result.point),
            "method": method_record(result.method),
            "stop": result.stop.name.lower(),
            "trace": None if result.trace is None else self._trace(result.trace),
        }

    def _trace(self, trace: Trace) -> schema.TraceRecord:
        protocol = np.array(trace.protocol, float).reshape(-1, len(ProtocolLine._fields))
        return schema.TraceRecord(
            columns={name: self._archive.array(trace[name]) for name in sorted(trace.columns)},
            protocol=self._archive.array(protocol),
        )

    def inference(self, inference: Inference) -> schema.InferenceRecord:
        return schema.InferenceRecord.of(
            inference,
            tests={name: schema.JointTestRecord.of(test) for name, test in inference.tests.items()},
            **self.arrays(inference, "se", "low", "high", "p_values", "root", "freedom", "shared_root"),
        )

    def arrays(self, owner: object, *names: str) -> dict[str, Any]:
        return {name: self.optional(getattr(owner, name)) for name in names}

    def optional(self, values: Floats | None) -> str | None:
        return None if values is None else self._archive.array(values)


def method_record(method: Method) -> schema.MethodRecord:
    parameters = {name: getattr(method, name) for name in method.parameters()}
    return schema.MethodRecord(name=method.name, parameters=parameters)
