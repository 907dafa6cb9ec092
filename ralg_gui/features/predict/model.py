"""Predictions for new rows. A row that cannot be predicted, or only by extrapolation, says why."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ralg_gui.features.predict.inputs import Input, inputs_of
from ralg_gui.model.design import Design, Regression
from ralg_gui.model.document import Document
from ralg_gui.model.request import Request, run_key
from ralg_gui.model.run import Run
from ralg_gui.model.spec import Factor, Transform
from ralg_gui.tables.table import Kind, Table
from solvers.arrays import Bools, Floats, Ints
from solvers.cost import are_quick
from solvers.driver import Driver
from solvers.statistics.prediction import Prediction, PredictionOptions, Predictor
from solvers.statistics.prediction_band import BAND_FOLDS
from solvers.wording import number

LEAST_MEMBERS = 5  # fewer are kinds of row, such as the two sexes, and no sample of more to come


@dataclass(frozen=True, eq=False)
class PredictionModel:
    """A run, made ready to predict."""

    run: Run
    design: Design
    predictor: Predictor
    inputs: tuple[Input, ...]

    @classmethod
    def of(cls, design: Design, predictor: Predictor, driver: Driver) -> PredictionModel:
        run = Run(Document(Regression(design.dataset, design.spec)), design, predictor.fit)
        return cls(run, design, predictor, inputs_of(design, driver))

    @property
    def transform(self) -> Transform:
        """Of the response."""
        return self.design.spec.response.transform


@dataclass(frozen=True, eq=False)
class PredictedRows:
    """An entry for each row of `table`, in the response's fitted units; NaN where there is none."""

    table: Table  # of the inputs
    values: Floats
    low: Floats
    high: Floats
    extrapolated: Bools
    flags: NDArray[np.object_]  # empty, or the first reason for doubt

    @property
    def flagged(self) -> Bools:
        return self.extrapolated | np.isnan(self.values)


def model_request(run: Run, options: PredictionOptions) -> Request[PredictionModel]:
    design, fit = run.design, run.fit
    assert design is not None and fit is not None

    def work(driver: Driver) -> PredictionModel:
        periods, groups = _how_new_rows_come(design)
        predictor = Predictor.of(
            design.problem, replace(fit, trace=None), options, driver, periods=periods, groups=groups
        )
        return PredictionModel.of(design, predictor, driver)

    criterion = fit.criterion
    curved = not criterion.is_convex or (criterion.lam > 0 and not criterion.is_piecewise_linear)
    fits = BAND_FOLDS if design.spec.group is None else 2 * BAND_FOLDS  # both edges, without some members
    return Request((run_key(run), options), work, are_quick(fits, design.problem, curved), kept_as="band")


def _how_new_rows_come(design: Design) -> tuple[Floats | None, Ints | None]:
    """The periods if they come later, and the members of the Group if they come from others."""
    spec, periods, members = design.spec, design.periods(), design.members()
    if spec.has_lags:
        # Without roles, the rows are in time order. The members serve a panel that has only one period left.
        return np.arange(design.problem.n, dtype=float) if periods is None else periods, members
    # A model with an effect for each member can only predict those members.
    has_effects = spec.group is not None and Factor(spec.group) in design.levels
    if members is not None and not has_effects and members.max() + 1 >= LEAST_MEMBERS:
        return None, members
    # Nor can a spline of the Time, or an effect for each period, be meant for later ones.
    is_within = any(f.column == spec.time and (f.knots or f in design.levels) for f in spec.predictors)
    return None if spec.time is None or is_within else periods, None


def predict_rows(model: PredictionModel, table: Table, driver: Driver) -> PredictedRows:
    flags = _Flags(len(table))
    _flag_unusable(model, table, flags)
    rows = flags.clear_rows
    values, low, high = np.full((3, len(table)), np.nan)
    extrapolated = np.zeros(len(table), bool)
    if len(rows):
        found = model.predictor.predict(model.design.matrix_for(table, rows), driver)
        values[rows] = found.values
        if found.low is not None:
            low[rows], high[rows] = found.low, found.high
        _flag_extrapolation(model, table, found, rows, flags)
        extrapolated[np.setdiff1d(rows, flags.clear_rows, assume_unique=True)] = True
    return PredictedRows(table, values, low, high, extrapolated, flags.texts)


class _Flags:
    """A text for each row, kept as a number so that a million rows need no million strings."""

    def __init__(self, count: int) -> None:
        self._codes, self._texts = np.zeros(count, np.int64), [""]

    def add(self, rows: Ints, texts: Sequence[str], which: Ints | int = 0) -> None:
        """Give each of these rows `texts[which]`, unless it has a flag already."""
        self._codes[rows] = np.where(self._codes[rows] == 0, len(self._texts) + which, self._codes[rows])
        self._texts += texts

    @property
    def clear_rows(self) -> Ints:
        return np.flatnonzero(self._codes == 0)

    @property
    def texts(self) -> NDArray[np.object_]:
        return np.array(self._texts, object)[self._codes]


def _flag_unusable(model: PredictionModel, table: Table, flags: _Flags) -> None:
    # In ascending order, so that a source with both logarithms keeps the higher floor.
    predictors = sorted(model.design.spec.predictors, key=lambda each: each.transform.floor)
    floors = {each.source: each.transform.floor for each in predictors if each.transform.is_log}
    for each, column in zip(model.inputs, table.columns, strict=True):
        start = f"Not predicted: “{each.name}”"
        flags.add(np.fromiter(column.unreadable, np.int64), [f"{start} is unreadable."])
        flags.add(np.flatnonzero(np.isnan(column.values)), [f"{start} is missing."])
        if (floor := floors.get(each.factor)) is not None:
            text = f"{start} must be above {number(floor)} for its logarithm."
            flags.add(np.flatnonzero(column.values <= floor), [text])
        if each.kind is Kind.CATEGORY:
            known = set(each.levels)
            unseen = [code for code, level in enumerate(column.levels) if level not in known]
            rows = np.flatnonzero(np.isin(column.values, unseen))
            texts = [f"{start} was never “{column.levels[code]}” in the data." for code in unseen]
            flags.add(rows, texts, np.searchsorted(unseen, column.values[rows]))


def _flag_extrapolation(
    model: PredictionModel, table: Table, found: Prediction, rows: Ints, flags: _Flags
) -> None:
    design, hull = model.design, model.predictor.hull
    spans = {each.name: each.range_words for each in model.inputs}
    # A spline's columns rise and fall, so they pass their range between two rows of the data, and may keep
    # within it beyond them. It is the input's own range that counts.
    splined = {factor.source for factor in design.spec.predictors if factor.knots}
    for each in (each for each in model.inputs if each.factor in splined):
        values, (least, greatest) = table[each.name].values[rows], each.span
        flags.add(rows[(values < least) | (values > greatest)], [_beyond(each.name, each.range_words)])
    left = set(np.flatnonzero(found.outside.any(axis=0)).tolist())
    for j, least, greatest in zip(hull.columns, hull.least, hull.greatest, strict=True):
        regressor = design.regressors[j]
        if j in left and not any(factor.knots for factor, _ in regressor.parts):
            span = spans.get(regressor.name, f"{number(least, 4)} to {number(greatest, 4)}")
            flags.add(rows[found.outside[:, j]], [_beyond(regressor.name, span)])
    flags.add(rows[found.far], ["Extrapolated: no row of the data is near this combination of values."])


def _beyond(name: str, span: str) -> str:
    return f"Extrapolated: “{name}” is outside the data's {span}."
