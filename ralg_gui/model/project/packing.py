"""A project to its file."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Generic, TypeVar

import numpy as np

from ralg_gui.model.analysis.penalty import Curve, Powers
from ralg_gui.model.analysis.prediction import Model
from ralg_gui.model.analysis.quantiles import Quantiles
from ralg_gui.model.atomic import atomic_path
from ralg_gui.model.dataset import Dataset
from ralg_gui.model.design import Design, Regression
from ralg_gui.model.document import Document
from ralg_gui.model.project import schema
from ralg_gui.model.project.archive import ArchiveWriter
from ralg_gui.model.project.contents import Project
from ralg_gui.model.project.faults import TooLarge
from ralg_gui.model.run import Run
from ralg_gui.model.windows import WindowResult
from ralg_gui.tables.table import Column, Table
from solvers.arrays import Floats
from solvers.driver import Driver
from solvers.inputs import Refusal
from solvers.method import Method
from solvers.result import Fit, Result
from solvers.statistics.inference import Inference
from solvers.statistics.prediction import PredictionOptions
from solvers.trace import ProtocolLine, Trace

Value = TypeVar("Value")
Stored = TypeVar("Stored")


def pack(project: Project, path: Path, driver: Driver) -> None:
    archive = ArchiveWriter()
    try:
        if len(project.runs) > schema.MAX_RUNS:
            raise TooLarge(f"it has more than {schema.MAX_RUNS:,} runs")
        manifest = _Packer(archive).manifest(project).model_dump_json(indent=1)
        with atomic_path(path) as temporary:
            archive.write(temporary, manifest.encode(), driver)
    except TooLarge as excess:
        raise Refusal(f"The project is too large to save: {excess}. Remove some runs.") from excess


class _Shared(Generic[Value, Stored]):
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


class _Packer:
    def __init__(self, archive: ArchiveWriter) -> None:
        self._archive = archive
        self._columns = _Shared(self._column)
        self._tables = _Shared(self._table)
        self._datasets = _Shared(self._dataset)

    def manifest(self, project: Project) -> schema.Manifest:
        analyses, results = project.document.analyses, project.document.results
        return schema.Manifest(
            document=self._document(project.document),
            analyses=schema.AnalysesRecord.of(
                analyses, new_rows=None if analyses.new_rows is None else self._datasets(analyses.new_rows)
            ),
            results=schema.Results(
                **{name: getattr(self, f"_{name}")(results[name].value) for name in sorted(results)}
            ),
            view=project.view,
            runs=[self._run(run) for run in project.runs],
            current=project.current,
            datasets=self._datasets.records,
            tables=self._tables.records,
            columns=self._columns.records,
        )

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

    def _regression(self, model: Regression | Design) -> schema.RegressionRecord:
        return schema.RegressionRecord.of(model, dataset=self._datasets(model.dataset))

    def _document(self, document: Document) -> schema.DocumentRecord:
        subject: dict[str, Any] = {"regression": None, "function": document.subject}
        if (regression := document.regression) is not None:
            subject = {"regression": self._regression(regression), "function": None}
        return schema.DocumentRecord.of(document, method=_method(document.method), **subject)

    def _run(self, run: Run) -> schema.RunRecord:
        return schema.RunRecord.of(
            run,
            document=self._document(run.document),
            fit=self._fit(run.fit),
            minimum=None if run.fit else schema.ResultRecord.of(run.result, **self._result(run.result)),
            least_squares=self._fit(run.least_squares),
            inference=run.inference and self._inference(run.inference),
            other_inferences=[
                (options, self._inference(each)) for options, each in run.other_inferences.items()
            ],
            ranges=self._optional(run.ranges),
        )

    def _fit(self, fit: Fit | None) -> schema.FitRecord | None:
        return None if fit is None else schema.FitRecord.of(fit, **self._result(fit))

    def _result(self, result: Result) -> dict[str, Any]:
        return {
            "point": self._archive.array(result.point),
            "method": _method(result.method),
            "stop": result.stop.name.lower(),
            "trace": None if result.trace is None else self._trace(result.trace),
        }

    def _trace(self, trace: Trace) -> schema.TraceRecord:
        protocol = np.array(trace.protocol, float).reshape(-1, len(ProtocolLine._fields))
        return schema.TraceRecord(
            columns={name: self._archive.array(trace[name]) for name in sorted(trace.columns)},
            protocol=self._archive.array(protocol),
        )

    def _inference(self, inference: Inference) -> schema.InferenceRecord:
        return schema.InferenceRecord.of(
            inference, **self._arrays(inference, "se", "low", "high", "p_values", "root")
        )

    # A method for each field of `schema.Results`.

    def _quantiles(self, found: Quantiles) -> schema.QuantilesRecord:
        fits, squares = found.fits, found.fits.least_squares_inference
        return schema.QuantilesRecord.of(
            fits,
            regression=self._regression(found.design),
            options=found.options,
            inferences=list(map(self._inference, fits.inferences)),
            least_squares_inference=squares and self._inference(squares),
            slope_test=schema.SlopeTestRecord.of(
                fits.slope_test, **self._arrays(fits.slope_test, "p_values")
            ),
            **self._arrays(fits, "taus", "points", "objectives", "optimal", "goodness", "least_squares"),
        )

    def _penalty_path(self, curve: Curve) -> schema.PenaltyPathRecord:
        validation = curve.validation
        return schema.PenaltyPathRecord.of(
            validation,
            regression=self._regression(curve.design),
            options=curve.options,
            criterion=validation.path.criterion,
            **self._arrays(validation.path, "lams", "points", "scales"),
            **self._arrays(validation, "errors", "se"),
        )

    def _power_map(self, powers: Powers) -> schema.PowerMapRecord:
        arrays = self._arrays(powers.map, "errors", "se", "lams")
        return schema.PowerMapRecord.of(
            powers.map, regression=self._regression(powers.design), options=powers.options, **arrays
        )

    def _windows(self, analysis: WindowResult) -> schema.WindowsRecord:
        return schema.WindowsRecord.of(
            analysis.fits,
            regression=self._regression(analysis.design),
            windows=analysis.windows,
            method=_method(analysis.method),
            **self._arrays(analysis.fits, "points", "objectives", "proved", "optimal"),
        )

    def _band(self, model: Model) -> schema.BandRecord:
        predictor = model.predictor
        return schema.BandRecord.of(
            predictor,
            regression=self._regression(model.design),
            options=PredictionOptions(predictor.level),
            fit=self._fit(predictor.fit),
            edges=self._optional(predictor.edges),
        )

    def _arrays(self, owner: object, *names: str) -> dict[str, Any]:
        return {name: self._optional(getattr(owner, name)) for name in names}

    def _optional(self, values: Floats | None) -> str | None:
        return None if values is None else self._archive.array(values)


def _method(method: Method) -> schema.MethodRecord:
    parameters = {name: getattr(method, name) for name in method.parameters()}
    return schema.MethodRecord(name=method.name, parameters=parameters)
