"""Carry a model with lags past the end of its series."""

from dataclasses import dataclass, replace

import numpy as np

from ralg_gui.model import coding
from ralg_gui.model.analysis.options import Horizon
from ralg_gui.model.analysis.request import Finding
from ralg_gui.model.coefficients import run_notes
from ralg_gui.model.design import Design
from ralg_gui.model.grid import Grid
from ralg_gui.model.run import Run
from ralg_gui.model.spec import Transform
from ralg_gui.model.timing import NO_ROW, date_column, earlier_rows, time_order
from ralg_gui.model.verdict import fitted_equation
from ralg_gui.model.wording import counted, number
from ralg_gui.tables.table import Column, Kind, Table
from solvers.arrays import Floats, Ints
from solvers.driver import Driver

PATHS = 500
BAND_NOTE = "The band resamples the residuals, and leaves out the uncertainty of the coefficients."
_MOST_CELLS = 2_000_000  # with very long lags, fewer paths are drawn


@dataclass(frozen=True, eq=False)
class Forecast:
    """In the units of the model's response, so of its logarithm if it has one."""

    last_row: int  # of the table; the forecast begins one step after it
    values: Floats
    low: Floats
    high: Floats
    level: float
    shortfall: str | None  # why it ends before the horizon


def forecast(design: Design, point: Floats, horizon: Horizon, driver: Driver) -> Forecast:
    """Each forecast is fed back as a lag. The band comes from futures with resampled residuals added."""
    table, spec = design.dataset.table, design.spec
    order = time_order(table)
    last = int(np.flatnonzero(~np.isnan(table[spec.response.column].values[order]))[-1])
    depth = max(factor.lag for factor in spec.predictors)
    rows = _around(table, order, last, depth, horizon.steps)
    paths = min(PATHS, max(_MOST_CELLS // len(rows), 20))
    futures = _side_by_side(design, rows, depth, paths + 1)
    response, starts = futures[spec.response.column].values, np.arange(paths + 1) * len(rows) + depth

    problem, random = design.problem, np.random.default_rng(0)
    noise = random.choice(problem.residuals(point)[problem.weights > 0], (horizon.steps, paths + 1))
    noise[:, 0] = 0.0  # the first future is the forecast itself
    made, shortfall = [], None
    for step in range(horizon.steps):
        driver.check()
        if (shortfall := _unknown(design, futures, int(starts[0]) + step)) is not None:
            shortfall = f"It ends after {counted(step, 'step')}: {shortfall}."
            break
        made.append(
            replace(problem, X=coding.matrix(futures, design.regressors, starts + step)).fitted(point)
            + noise[step]
        )
        with np.errstate(over="ignore"):
            response[starts + step] = (
                np.exp(made[-1]) if spec.response.transform is Transform.LOG else made[-1]
            )
    values = np.reshape(made, (len(made), paths + 1))
    low, high = np.quantile(
        values[:, 1:], [(1 - horizon.level) / 2, (1 + horizon.level) / 2], axis=1
    ).reshape(2, -1)
    return Forecast(int(order[last]), values[:, 0], low, high, horizon.level, shortfall)


def forecast_finding(run: Run, made: Forecast | None) -> Finding:
    if made is None:
        return Finding("quiet", "No lags.", "Choose some lags to forecast the series.")
    if made.shortfall is not None:
        return Finding("doubt", "The forecast is cut short.", made.shortfall)
    detail = (
        f"The next value is {number(made.values[0])}, and {number(100 * made.level)} % of the futures lie "
        f"between {number(made.low[0])} and {number(made.high[0])}. {BAND_NOTE}"
    )
    return Finding("quiet", f"{fitted_equation(run) or 'Forecast'}.", detail)


def forecast_grid(run: Run, made: Forecast | None) -> Grid:
    if made is None:
        return Grid("Forecast", (), ())
    level = f"{number(100 * made.level)} %"
    header = ["Ahead", "Forecast", f"{level} from", f"{level} to"]
    columns = np.arange(1, len(made.values) + 1), made.values, made.low, made.high
    return Grid("Forecast", header, columns, [*filter(None, [made.shortfall]), BAND_NOTE, *run_notes(run)])


def _around(table: Table, order: Ints, last: int, depth: int, steps: int) -> Ints:
    """The table's rows from `depth` before the first forecast to the last; NO_ROW where it has none."""
    past = [earlier_rows(table, lag)[order[last]] if lag else order[last] for lag in range(depth - 1, -1, -1)]
    ahead = order[last + 1 : last + 1 + steps]
    return np.concatenate([past, ahead, np.full(steps - len(ahead), NO_ROW)]).astype(np.int64)


def _side_by_side(design: Design, rows: Ints, depth: int, copies: int) -> Table:
    """These rows once for each future, in one table, so that the model's own coding makes its lags."""
    table, spec = design.dataset.table, design.spec
    absent = (rows == NO_ROW) | np.isin(rows, list(design.dataset.excluded))
    columns: list[Column] = []
    for name in dict.fromkeys(factor.column for factor in [spec.response, *spec.predictors]):
        values = np.where(absent, np.nan, table[name].values[rows])
        if table[name] is date_column(table):
            steps_on = np.arange(len(rows)) - (depth - 1)
            values = np.where(rows == NO_ROW, values[depth - 1] + steps_on * date_step(table), values)
        kind = Kind.NUMBER if table[name].kind is Kind.DATE else table[name].kind
        columns.append(Column(name, kind, np.tile(values, copies), table[name].levels))
    return Table(tuple(columns), np.arange(copies * len(rows)))


def date_step(table: Table) -> float:
    dates = date_column(table)
    steps = np.abs(np.diff(dates.values)) if dates is not None else np.empty(0)
    return float(np.nanmedian(steps)) if (~np.isnan(steps)).any() else 1.0


def _unknown(design: Design, futures: Table, row: int) -> str | None:
    for factor in design.spec.predictors:
        column = futures[factor.column]
        value = column.values[row - factor.lag]
        if np.isnan(value):
            return f"{factor.name} is not known there. To go on, add rows with it but no response"
        if np.isinf(value) or (factor.transform is Transform.LOG and value <= 0):
            return f"{factor.name} is undefined there"
        if factor in design.levels and column.levels[int(value)] not in design.levels[factor]:
            return f"the fit has not seen the level “{column.levels[int(value)]}” of {factor.name}"
    return None
