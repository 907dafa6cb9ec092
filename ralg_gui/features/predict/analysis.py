"""The page's options, and its predictions with their table and what they say."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ralg_gui.features.predict.inputs import Input, file_table, swept, typed_table
from ralg_gui.features.predict.model import PredictedRows, PredictionModel, predict_rows
from ralg_gui.model.coefficients import model_sentence
from ralg_gui.model.data_grid import LazyCells, column_cells
from ralg_gui.model.dataset import Dataset
from ralg_gui.model.document import PageOptions
from ralg_gui.model.request import Finding, Request
from ralg_gui.model.verdict import headline
from ralg_gui.tables.table import Column, Kind, Table
from solvers.arrays import Floats
from solvers.driver import Driver
from solvers.grid import Grid
from solvers.statistics.prediction import PredictionOptions
from solvers.wording import counted, number


@dataclass(frozen=True)
class PredictPageOptions(PageOptions):
    id = "predict"

    band: PredictionOptions = field(default_factory=PredictionOptions)
    typed: tuple[tuple[str, str], ...] = ()  # an input's name, and the text to predict for
    new_rows: Dataset | None = None  # of a file to predict for
    predicts_new_rows: bool = False  # and not the typed values


@dataclass(frozen=True, eq=False)
class PredictionResult:
    model: PredictionModel
    predicted: PredictedRows
    own_units: Floats  # the predictions and the band's two edges, with a logarithm undone
    file: Dataset | None = None  # None for typed values
    label: Column | None = None  # the file's names for its rows
    observed: Floats | None = None  # the file's own response
    notes: Sequence[str] = ()
    along: Input | None = None  # the input that `sweep` varies
    sweep: "PredictionResult | None" = None


def typed_request(
    model: PredictionModel, typed: Mapping[str, str], along: str | None
) -> Request[PredictionResult]:
    """With a sweep over the input named `along`, or over the first that is no category."""
    typed = dict(typed)
    preferred = sorted(model.inputs, key=lambda each: each.name != along)

    def work(driver: Driver) -> PredictionResult:
        row = typed_table(model.inputs, typed)
        return _result(model, predict_rows(model, row, driver), **_sweep(model, row, preferred, driver))

    return Request((model, typed, preferred), work)


def file_request(model: PredictionModel, file: Dataset) -> Request[PredictionResult]:
    def work(driver: Driver) -> PredictionResult:
        table, response = file.table, model.design.spec.response.column
        inputs = file_table(model.design, model.inputs, table)
        return _result(
            model,
            predict_rows(model, inputs, driver),
            file=file,
            label=next((column for column in table.columns if column.kind is Kind.LABEL), None),
            observed=table[response].values
            if response in table and table[response].kind is Kind.NUMBER
            else None,
            notes=file.notes,
            **_sweep(model, inputs, model.inputs if len(model.inputs) == 1 else [], driver),
        )

    return Request((model, file), work)


def _sweep(
    model: PredictionModel, table: Table, candidates: Sequence[Input], driver: Driver
) -> dict[str, Any]:
    """The fields of `PredictionResult` for a sweep along the first of these inputs that is no category."""
    along = next((each for each in candidates if each.kind is not Kind.CATEGORY), None)
    if along is None:
        return {}
    return {"along": along, "sweep": _result(model, predict_rows(model, swept(table, along), driver))}


def _result(model: PredictionModel, predicted: PredictedRows, **rest: Any) -> PredictionResult:
    fitted_units = np.array([predicted.values, predicted.low, predicted.high])
    return PredictionResult(model, predicted, model.transform.undo(fitted_units), **rest)


def prediction_grid(result: PredictionResult, flagged_only: bool = False) -> Grid:
    model, predicted = result.model, result.predicted
    response, level = model.design.spec.response, f"{number(100 * model.predictor.level)} %"
    rows = np.flatnonzero(predicted.flagged) if flagged_only else np.arange(len(predicted.table))
    header: list[str] = []
    columns: list[LazyCells] = []

    def add(titles: Sequence[str], arrays: Iterable[NDArray[Any] | Column]) -> None:
        for title, each in zip(titles, arrays, strict=True):
            header.append(title)
            columns.append(
                column_cells(each, rows) if isinstance(each, Column) else LazyCells(rows, each.take)
            )

    if result.file is not None:
        add(["Row"], [predicted.table.row_numbers])
    if result.label is not None:
        add([result.label.name], [result.label])
    add([f"Predicted {response.column}", f"{level} from", f"{level} to"], result.own_units)
    if result.observed is not None:
        add([f"Observed {response.column}"], [result.observed])
    add(["Flag"], [predicted.flags])
    if model.transform.is_log:
        titles = f"Predicted {response.name}", f"{level} from (log)", f"{level} to (log)"
        add(titles, [predicted.values, predicted.low, predicted.high])
    add(predicted.table.names, predicted.table.columns)
    notes = [f"{model_sentence(model.run)} {headline(model.run)}", *_cautions(result), *result.notes]
    return Grid("Flagged predictions" if flagged_only else "Predictions", header, columns, notes)


def prediction_finding(result: PredictionResult) -> Finding:
    predicted, model = result.predicted, result.model
    lacking, far = int(np.isnan(predicted.values).sum()), int(predicted.extrapolated.sum())
    tone = "doubt" if lacking or far or not model.run.result.optimal else "quiet"
    details = [*_cautions(result), *result.notes[:2]]
    if not model.run.result.optimal:
        details.append(f"The fit: {headline(model.run).lower()}")
    if result.file is not None:
        total = len(predicted.table)
        done = f"Predicted {total - lacking:,} of the {counted(total, 'row')} of {result.file.name}"
        done += f", {far:,} by extrapolation." if far else "."
        return Finding(tone, done, " ".join([*_coverage(result), *details]))
    if lacking:
        return Finding(tone, predicted.flags[0])
    value, low, high = (number(each, 5) for each in result.own_units[:, 0])
    answer = f"{model.design.spec.response.column} = {value}{f', from {low} to {high}' if low else ''}."
    return Finding(tone, answer, " ".join([predicted.flags[0], *details]).strip())


def _cautions(result: PredictionResult) -> list[str]:
    model = result.model
    notes = [f"{model.predictor.description.removesuffix('.')}."]
    if model.transform.is_log and model.design.problem.loss.degree > 1:
        notes.append("With the logarithm undone, this is a typical value, which lies below the mean.")
    return notes


def _coverage(result: PredictionResult) -> list[str]:
    if result.observed is None:
        return []
    (_, low, high), observed = result.own_units, result.observed
    known, inside = np.isfinite(low + observed).sum(), np.sum((low <= observed) & (observed <= high))
    return [f"The band holds {inside:,} of {counted(int(known), 'observed value')}."] if known else []
