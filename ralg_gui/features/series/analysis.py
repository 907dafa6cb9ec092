"""Carry a model with lags past the end of its series."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ralg_gui.model import coding
from ralg_gui.model.coefficients import run_notes
from ralg_gui.model.design import Design
from ralg_gui.model.document import PageOptions
from ralg_gui.model.request import Finding
from ralg_gui.model.run import Run
from ralg_gui.model.spec import Spec
from ralg_gui.model.time_index import NO_ROW, TimeIndex
from ralg_gui.model.verdict import fitted_equation
from ralg_gui.tables.table import Column, Kind, Table
from solvers.arrays import Floats, Ints
from solvers.driver import Driver
from solvers.grid import Grid
from solvers.parameters import Settings, parameter
from solvers.problem import linear_predictor
from solvers.wording import counted, number

PATHS = 500
BAND_NOTE = "The band resamples the residuals, and leaves out the uncertainty of the coefficients."
_MOST_CELLS = 2_000_000  # with very long lags, fewer paths are drawn


@dataclass(frozen=True)
class Horizon(Settings):
    steps: int = parameter(10, "Steps ahead", "How far to forecast.", low=1, high=500)
    level: float = parameter(
        0.9, "Band", "The share of simulated futures that the band holds.", low=0.5, high=0.99
    )


@dataclass(frozen=True)
class SeriesOptions(PageOptions):
    id = "series"

    horizon: Horizon = field(default_factory=Horizon)
    member: str | None = None  # of the Group, to show and forecast; None is the first


@dataclass(frozen=True, eq=False)
class Forecast:
    """In the units of the model's response, so of its logarithm if it has one."""

    last_row: int  # of the table; the forecast begins one period after it
    times: Column | None  # of the values, if the data have a Time or dates
    values: Floats
    low: Floats
    high: Floats
    level: float
    shortfall: str | None  # why it ends before the horizon


def series_rows(design: Design) -> dict[str | None, int]:
    """A row for each member of the Group that the model uses, by its name; None if there is no Group."""
    group, sizes = design.time_index.group, design.group_sizes
    # `time_order` lists one series after another. Take the first row of each, as a row of the table.
    rows = design.rows[design.time_order[np.cumsum(sizes) - sizes]]
    return {group.text(row) if group else None: row for row in rows.tolist()}


def forecast(
    design: Design, point: Floats, horizon: Horizon, driver: Driver, member: int | None = None
) -> Forecast:
    """Each forecast is fed back as a lag. The band comes from futures with resampled residuals added.

    With a Group, it is for the series that has the row `member`, or else for the first.
    """
    index, spec = design.time_index, design.spec
    series = index.series_of(int(design.rows[design.time_order[0]]) if member is None else member)
    last = int(series[~np.isnan(index.table[spec.response.column].values[series])][-1])
    depth = max(factor.lag for factor in spec.predictors)
    # Periods from the last known response, which is 0: those that the lags need, then those ahead.
    offsets = np.arange(1 - depth, horizon.steps + 1)
    paths = min(PATHS, max(_MOST_CELLS // len(offsets), 20))
    window = _around(design, last, offsets)
    futures = _side_by_side(window, spec, paths + 1)
    # The futures lie end to end in one table, and `starts` is the row of each one's first forecast.
    # `response` is that table's own array, so each forecast written there is the next one's lag.
    response, starts = futures.table[spec.response.column].values, np.arange(paths + 1) * len(offsets) + depth

    problem, random = design.problem, np.random.default_rng(0)
    noise = random.choice(problem.residuals(point)[problem.weights > 0], (horizon.steps, paths + 1))
    noise[:, 0] = 0.0  # the first future is the forecast itself
    made, shortfall = [], None
    for step in range(horizon.steps):
        driver.check()
        if (shortfall := _unknown(design, futures.table, int(starts[0]) + step)) is not None:
            shortfall = f"It ends after {counted(step, 'step')}: {shortfall}."
            break
        made.append(
            linear_predictor(coding.matrix(futures, design.regressors, starts + step), point) + noise[step]
        )
        response[starts + step] = spec.response.transform.undo(made[-1])
    values = np.reshape(made, (len(made), paths + 1))
    low, high = np.quantile(
        values[:, 1:], [(1 - horizon.level) / 2, (1 + horizon.level) / 2], axis=1
    ).reshape(2, -1)
    times = _times(index, last, offsets[depth : depth + len(made)])
    return Forecast(last, times, values[:, 0], low, high, horizon.level, shortfall)


def forecast_finding(run: Run, made: Forecast | None) -> Finding:
    if made is None:
        return Finding("quiet", "No lags.", "Choose some lags to forecast the series.")
    if made.shortfall is not None:
        return Finding("doubt", "The forecast is cut short.", made.shortfall)
    detail = (
        f"{_whose(run, made) or ''} The next value is {number(made.values[0])}, "
        f"and {number(100 * made.level)} % of the futures lie "
        f"between {number(made.low[0])} and {number(made.high[0])}. {BAND_NOTE}"
    )
    return Finding("quiet", f"{fitted_equation(run) or 'Forecast'}.", detail.strip())


def forecast_grid(run: Run, made: Forecast | None) -> Grid:
    if made is None:
        return Grid("Forecast", (), ())
    level = f"{number(100 * made.level)} %"
    ahead = np.arange(len(made.values))
    when = [] if made.times is None else [made.times]
    header = ["Ahead", *(each.name for each in when), "Forecast", f"{level} from", f"{level} to"]
    columns: tuple[Any, ...] = (
        ahead + 1,
        *([each.text(k) for k in ahead.tolist()] for each in when),
        made.values,
        made.low,
        made.high,
    )
    notes = filter(None, [_whose(run, made), made.shortfall, BAND_NOTE, *run_notes(run)])
    return Grid("Forecast", header, columns, list(notes))


def _whose(run: Run, made: Forecast) -> str | None:
    group = run.design and run.design.time_index.group
    return f"For “{group.text(made.last_row)}”." if group else None


def _around(design: Design, last: int, offsets: Ints) -> Table:
    """The periods about the last known response. The Time runs on, as does what is fixed in a Group."""
    index = design.time_index
    rows = index.around(last, offsets)
    absent = (rows == NO_ROW) | np.isin(rows, list(design.dataset.excluded))
    columns = []
    for name in design.spec.columns:
        column = index.table[name]
        values = np.where(absent, np.nan, column.values[rows])
        if column is index.clock and (times := _times(index, last, offsets)):
            values = times.values
        elif index.group and name != design.spec.response.column and not index.varies_within_groups(column):
            values = np.where(rows == NO_ROW, column.values[last], values)
        columns.append(Column(name, column.kind, values, column.levels))
    return Table(tuple(columns), offsets)


def _times(index: TimeIndex, last: int, offsets: Ints) -> Column | None:
    """From the table where it has them, and otherwise from the series' calendar."""
    if (clock := index.clock) is None or np.isnan(clock.values[last]):
        return None
    rows = index.around(last, offsets)
    values = np.where(rows == NO_ROW, index.calendar.after(clock.values[last], offsets), clock.values[rows])
    return Column(clock.name, clock.kind, values)


def _side_by_side(window: Table, spec: Spec, copies: int) -> TimeIndex:
    """These periods once for each future, in one table, so that the model's own coding makes its lags."""
    columns = (
        replace(
            window[name],
            kind=Kind.NUMBER if window[name].kind is Kind.DATE else window[name].kind,
            values=np.tile(window[name].values, copies),
        )
        for name in spec.columns
    )
    return TimeIndex(Table(tuple(columns), np.arange(copies * len(window))))


def _unknown(design: Design, futures: Table, row: int) -> str | None:
    for factor in design.spec.predictors:
        column = futures[factor.column]
        value = column.values[row - factor.lag]
        if np.isnan(value):
            return f"{factor.name} is not known there. To go on, add rows with it but no response"
        if np.isinf(value) or value <= factor.transform.floor:
            return f"{factor.name} is undefined there"
        if factor in design.levels and column.levels[int(value)] not in design.levels[factor]:
            return f"the fit has not seen the level “{column.levels[int(value)]}” of {factor.name}"
    return None
