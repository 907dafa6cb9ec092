"""Predictions with their band: along one input where that can be done, and otherwise row by row.

A file that has the response is also plotted against it.
"""

import numpy as np

from ralg_gui.features.predict.analysis import PredictionResult
from ralg_gui.tables.table import Kind
from ralg_gui.ui.pictures.shapes import band, whiskers
from solvers.arrays import Bools, Floats
from solvers.picture import Axis, ColourRole, Line, Mark, Picture, Points, Rule
from solvers.wording import number

_MOST_WHISKERS = 500


def prediction_picture(result: PredictionResult) -> Picture:
    model, predicted = result.model, result.predicted
    values, low, high = result.own_units
    name, far = f"{number(100 * model.predictor.level)} % band", predicted.extrapolated
    along = result.along
    if along is None:
        x, across = predicted.table.row_numbers.astype(float), Axis("row", whole=True)
    else:
        x, across = predicted.table[along.name].values, Axis(along.name, dates=along.kind is Kind.DATE)
    if np.isnan(values).all():
        return Picture("Predictions", note="No row could be predicted.")

    marks, size = _sweep_marks(result, name), 10 if len(x) == 1 else 6
    if len(x) <= _MOST_WHISKERS and np.isfinite(low).any():
        marks.append(whiskers("intervals", x, low, high, 1, None if marks else name))
    if result.observed is not None:
        marks.append(
            Points(x, result.observed, size - 1, colour=ColourRole.MUTED, id="observed", label="observed")
        )
    marks += _predicted_points(x, values, far, size)
    note = "other inputs as typed" if result.sweep is not None and len(model.inputs) > 1 else ""
    return Picture("Predictions", across, Axis(model.design.spec.response.column), marks, note)


def truth_picture(result: PredictionResult) -> Picture:
    title, response = "Predicted against observed", result.model.design.spec.response.column
    if result.observed is None or result.accuracy is None:
        return Picture(title)
    observed, values = result.observed, result.own_units[0]
    known = np.isfinite(observed + values)
    ends = np.array([np.nanmin(observed), np.nanmax(observed)])
    marks = [
        Line(ends, ends, 1.2, dashed=True, id="diagonal", label="predicted = observed"),
        *_predicted_points(observed[known], values[known], result.predicted.extrapolated[known], 6),
    ]
    return Picture(title, Axis(f"observed {response}"), Axis(f"predicted {response}"), marks)


def _predicted_points(x: Floats, y: Floats, far: Bools, size: int) -> list[Mark]:
    kinds = (~far, size, "o", 1, "predicted"), (far, size + 2, "d", 0, "extrapolated")
    return [
        Points(x[rows], y[rows], width, symbol, colour=colour, id=name, label=name)
        for rows, width, symbol, colour, name in kinds
        if rows.any()
    ]


def _sweep_marks(result: PredictionResult, band_name: str) -> list[Mark]:
    if result.sweep is None or result.along is None:
        return []
    x, (values, low, high) = result.sweep.predicted.table[result.along.name].values, result.sweep.own_units
    return [
        *band("band", x, low, high, 1, band_name),
        *(
            Rule(x=end, colour=ColourRole.MUTED, id="data-end", label="ends of the data")
            for end in result.along.span
        ),
        Line(x, values, colour=1, id="prediction"),
    ]
