"""Predictions for typed values or for a file, with their table and what they say."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ralg_gui.model.analysis.inputs import Input, file_table, reading_options, swept, typed_table
from ralg_gui.model.analysis.prediction import Model, Predicted, predict_rows
from ralg_gui.model.analysis.request import Finding, Request
from ralg_gui.model.coefficients import model_sentence
from ralg_gui.model.grid import Grid
from ralg_gui.model.lazy_cells import LazyCells
from ralg_gui.model.verdict import headline
from ralg_gui.model.wording import counted, number
from ralg_gui.tables.options import ImportOptions
from ralg_gui.tables.reading import AUTOMATIC, read_table
from ralg_gui.tables.table import Column, Kind
from solvers.arrays import Floats
from solvers.driver import Driver


@dataclass(frozen=True, eq=False)
class NewFile:
    """Choosing a file again makes another of these, and so reads it again."""

    path: Path
    options: ImportOptions = AUTOMATIC


@dataclass(frozen=True, eq=False)
class Answers:
    model: Model
    predicted: Predicted
    own_units: Floats  # the predictions and the band's two edges, with a logarithm undone
    file: NewFile | None = None  # None for typed values
    label: Column | None = None  # the file's names for its rows
    observed: Floats | None = None  # the file's own response
    notes: Sequence[str] = ()
    along: Input | None = None  # for typed values: the input that `sweep` varies
    sweep: "Answers | None" = None


def typed_request(model: Model, typed: Mapping[str, str], along: str | None) -> Request[Answers]:
    """With a sweep over the input named `along`, or over the first that is no category."""
    typed = dict(typed)
    numeric = [each for each in model.inputs if each.kind is not Kind.CATEGORY]
    varied = next((each for each in numeric if each.name == along), numeric[0] if numeric else None)

    def work(driver: Driver) -> Answers:
        row = typed_table(model.inputs, typed)
        sweep = None if varied is None else _answers(model, predict_rows(model, swept(row, varied), driver))
        return _answers(model, predict_rows(model, row, driver), along=varied, sweep=sweep)

    return Request((model, typed, varied), work)


def file_request(model: Model, file: NewFile) -> Request[Answers]:
    def work(driver: Driver) -> Answers:
        table, _, notes, _ = read_table(file.path, reading_options(model.design, file.options), driver)
        response = model.design.spec.response.column
        return _answers(
            model,
            predict_rows(model, file_table(model.inputs, table), driver),
            file=file,
            label=next((column for column in table.columns if column.kind is Kind.LABEL), None),
            observed=table[response].values if response in table else None,
            notes=notes,
        )

    return Request((model, file), work)


def _answers(model: Model, predicted: Predicted, **rest: Any) -> Answers:
    fitted_units = np.array([predicted.values, predicted.low, predicted.high])
    with np.errstate(over="ignore"):  # far enough out, infinity is the answer
        return Answers(model, predicted, np.exp(fitted_units) if model.is_logged else fitted_units, **rest)


def answers_grid(answers: Answers) -> Grid:
    model, predicted = answers.model, answers.predicted
    response, level = model.design.spec.response, f"{number(100 * model.predictor.level)} %"
    columns: list[tuple[str, Any]] = []
    if answers.file is not None:
        columns.append(("Row", predicted.table.row_numbers))
    if answers.label is not None:
        columns.append((answers.label.name, _cells(answers.label)))
    columns += zip(
        (f"Predicted {response.column}", f"{level} from", f"{level} to"), answers.own_units, strict=True
    )
    if answers.observed is not None:
        columns.append((f"Observed {response.column}", answers.observed))
    columns.append(("Flag", predicted.flags))
    if model.is_logged:
        titles = f"Predicted {response.name}", f"{level} from (log)", f"{level} to (log)"
        columns += zip(titles, (predicted.values, predicted.low, predicted.high), strict=True)
    columns += [(each.name, _cells(each)) for each in predicted.table.columns]
    notes = [f"{model_sentence(model.run)} {headline(model.run)}", *_cautions(answers), *answers.notes]
    return Grid("Predictions", [title for title, _ in columns], [cells for _, cells in columns], notes)


def answers_finding(answers: Answers) -> Finding:
    predicted, model = answers.predicted, answers.model
    lacking, far = int(np.isnan(predicted.values).sum()), int(predicted.extrapolated.sum())
    tone = "doubt" if lacking or far or not model.run.result.optimal else "quiet"
    details = [*_cautions(answers), *answers.notes[:2]]
    if not model.run.result.optimal:
        details.append(f"The fit: {headline(model.run).lower()}")
    if answers.file is not None:
        counts = [f"{counted(len(predicted.table) - lacking, 'row')} of {answers.file.path.name} predicted"]
        counts += [f"{far:,} of them by extrapolation"] * bool(far) + [f"{lacking:,} not"] * bool(lacking)
        return Finding(tone, f"{', '.join(counts)}.", " ".join([*_coverage(answers), *details]))
    if lacking:
        return Finding(tone, predicted.flags[0])
    value, low, high = (number(each, 5) for each in answers.own_units[:, 0])
    answer = f"{model.design.spec.response.column} = {value}{f', from {low} to {high}' if low else ''}."
    return Finding(tone, answer, " ".join([predicted.flags[0], *details]).strip())


def _cautions(answers: Answers) -> list[str]:
    model = answers.model
    notes = [f"{model.predictor.description.removesuffix('.')}."]
    if model.is_logged and model.design.spec.criterion.p > 1:
        notes.append("With the logarithm undone, this is a typical value, which lies below the mean.")
    return notes


def _coverage(answers: Answers) -> list[str]:
    if answers.observed is None:
        return []
    (_, low, high), observed = answers.own_units, answers.observed
    known, inside = np.isfinite(low + observed).sum(), np.sum((low <= observed) & (observed <= high))
    return [f"The band holds {inside:,} of {counted(int(known), 'observed value')}."] if known else []


def _cells(column: Column) -> Floats | LazyCells:
    return column.values if column.kind is Kind.NUMBER else LazyCells(len(column.values), column.text)
