"""Predictions with their band: along one input where that can be done, and otherwise row by row."""

import numpy as np

from ralg_gui.model.analysis.answers import PredictionResult
from ralg_gui.tables.table import Kind
from ralg_gui.ui.pictures.shapes import band, whiskers
from solvers.picture import Axis, ColourRole, Line, Mark, Picture, Points, Rule
from solvers.wording import number

_MOST_WHISKERS = 500


def prediction_picture(answers: PredictionResult) -> Picture:
    model, predicted = answers.model, answers.predicted
    values, low, high = answers.own_units
    name, far = f"{number(100 * model.predictor.level)} % band", predicted.extrapolated
    along = answers.along
    if along is None:
        x, across = predicted.table.row_numbers.astype(float), Axis("row", whole=True)
    else:
        x, across = predicted.table[along.name].values, Axis(along.name, dates=along.kind is Kind.DATE)
    if np.isnan(values).all():
        return Picture("Predictions", note="No row could be predicted.")

    marks, size = _sweep_marks(answers, name), 10 if len(x) == 1 else 6
    if len(x) <= _MOST_WHISKERS and np.isfinite(low).any():
        marks.append(whiskers(x, low, high, 1, None if marks else name))
    if answers.observed is not None:
        marks.append(Points(x, answers.observed, size - 1, colour=ColourRole.MUTED, label="observed"))
    for rows, colour, symbol, label in ((~far, 1, "o", "predicted"), (far, 0, "d", "extrapolated")):
        if rows.any():
            marks.append(
                Points(x[rows], values[rows], size + 2 * (symbol == "d"), symbol, colour=colour, label=label)
            )
    note = "other inputs as typed" if answers.sweep is not None and len(model.inputs) > 1 else ""
    return Picture("Predictions", across, Axis(model.design.spec.response.column), marks, note)


def _sweep_marks(answers: PredictionResult, band_name: str) -> list[Mark]:
    if answers.sweep is None or answers.along is None:
        return []
    x, (values, low, high) = answers.sweep.predicted.table[answers.along.name].values, answers.sweep.own_units
    return [
        *band(x, low, high, 1, band_name),
        *(Rule(x=end, colour=ColourRole.MUTED, label="ends of the data") for end in answers.along.span),
        Line(x, values, colour=1),
    ]
