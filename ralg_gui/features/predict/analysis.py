"""The page's options, and its predictions with their table and what they say."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ralg_gui.features.predict.accuracy import Accuracy
from ralg_gui.features.predict.inputs import Input, file_table, swept, typed_table
from ralg_gui.features.predict.model import PredictedRows, PredictionModel, predict_rows
from ralg_gui.model.coefficients import model_sentence
from ralg_gui.model.data_grid import LazyCells, column_cells
from ralg_gui.model.dataset import Dataset
from ralg_gui.model.document import PageOptions
from ralg_gui.model.request import Finding, Request
from ralg_gui.model.roles import identifiers
from ralg_gui.model.verdict import headline
from ralg_gui.tables.table import Column, Kind, Table
from ralg_gui.tables.units import are_other_units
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
    observed: Floats | None = None  # the file's own response
    accuracy: Accuracy | None = None
    notes: Sequence[str] = ()
    along: Input | None = None  # the input that `sweep` varies
    sweep: PredictionResult | None = None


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
        inputs = file_table(model.design, model.inputs, file.table)
        sweep = _sweep(model, inputs, model.inputs if len(model.inputs) == 1 else [], driver)
        return _scored(
            _result(model, predict_rows(model, inputs, driver), file=file, notes=file.notes, **sweep),
            file.table,
        )

    return Request((model, file), work)


def _scored(result: PredictionResult, table: Table) -> PredictionResult:
    """Against the response, if the file's table has it."""
    design = result.model.design
    fitted = design.dataset.table[design.spec.response.column]
    if fitted.name not in table or (response := table[fitted.name]).kind is not Kind.NUMBER:
        return result
    if are_other_units(response.unit, fitted.unit):
        units = f"is in “{response.unit}” in the file, but in “{fitted.unit}” in the data"
        note = f"No errors are given: “{fitted.name}” {units}."
        return replace(result, notes=[note, *result.notes])
    return replace(result, observed=response.values, accuracy=Accuracy.of(response.values, *result.own_units))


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
    made = dict(
        zip([f"Predicted {response.column}", f"{level} from", f"{level} to"], result.own_units, strict=True)
    )
    in_logs = {
        f"Predicted {response.name}": predicted.values,
        f"{level} from (log)": predicted.low,
        f"{level} to (log)": predicted.high,
    }
    own = [] if result.file is None else list(result.file.table.columns)
    # What names a row leads, and the response stands by its prediction. The file's other columns follow.
    leading = [] if result.file is None else _naming_rows(result.file.table, model)
    beside = [each for each in own if each.name == response.column and result.observed is not None]
    others = [each for each in own if each not in leading and each not in beside]
    names = {each.name.replace("−", "-") for each in own}
    others += [each for each in predicted.table.columns if each.name.replace("−", "-") not in names]
    shown: list[tuple[str, NDArray[Any] | Column]] = [
        *([] if result.file is None else [("Row", predicted.table.row_numbers)]),
        *((each.name, each) for each in leading),
        *made.items(),
        *((each.name, each) for each in beside),
        *([] if result.observed is None else [("Error", result.observed - result.own_units[0])]),
        ("Flag", predicted.flags),
        *(in_logs.items() if model.transform.is_log else ()),
        *((each.name, each) for each in others),
    ]
    return Grid(
        "Flagged predictions" if flagged_only else "Predictions",
        _distinct_titles(shown),
        [
            column_cells(each, rows) if isinstance(each, Column) else LazyCells(rows, each.take)
            for _, each in shown
        ],
        [
            f"{model_sentence(model.run)} {headline(model.run)}",
            *_accuracy(result),
            *_cautions(result),
            *result.notes,
        ],
    )


def _naming_rows(table: Table, model: PredictionModel) -> list[Column]:
    """The first column of labels or identifiers, if there is one."""
    numbering = set(identifiers(table)) - {model.design.spec.response.column}
    return [each for each in table.columns if each.kind is Kind.LABEL or each.name in numbering][:1]


def _distinct_titles(shown: Sequence[tuple[str, object]]) -> list[str]:
    """A file may have its own Row or Flag, as an earlier export does. Its columns keep their names."""
    taken = {title for title, each in shown if isinstance(each, Column)}
    titles = []
    for title, each in shown:
        while not isinstance(each, Column) and title in taken:
            title += " (new)"
        titles.append(title)
    return titles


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
        return Finding(tone, done, " ".join([*_accuracy(result), *details]))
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


def _accuracy(result: PredictionResult) -> list[str]:
    return [] if result.accuracy is None else result.accuracy.sentences
