"""The fitted quantiles as curves among the data, along one predictor, and their table of centiles."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ralg_gui.features.quantiles.analysis import QuantileResult, fit_notes
from ralg_gui.model.curves import grid_along, rows_along, typical_value
from ralg_gui.model.data_grid import column_cells
from ralg_gui.model.design import Design
from ralg_gui.model.round_values import round_values
from ralg_gui.model.spec import Factor
from ralg_gui.tables.editing import with_cell
from ralg_gui.tables.table import Column, Kind, Table
from solvers.arrays import Floats, Ints
from solvers.driver import Driver
from solvers.grid import Grid
from solvers.inputs import Refusal
from solvers.problem import linear_predictor
from solvers.statistics.centiles import Centiles, centiles_at
from solvers.wording import counted, listed, number

Held = Mapping[Factor, float | str]  # a number, or a category's level, for each of some sources

_FEWEST_DRAWN = 20  # rows of the held levels; with fewer, the other levels' rows are adjusted and drawn too


@dataclass(frozen=True, eq=False)
class Fan:
    """Every value is in its column's own units: a logarithm keeps quantiles, so it is undone."""

    found: QuantileResult
    along: Factor
    held: Held  # all the other sources
    outside: list[Factor]  # those that are held beyond the data's range, or at levels that no row combines
    x: Floats  # of each row of the problem
    y: Floats
    drawn: Ints  # the rows that compare with the curves
    adjusted: bool  # whether y has been moved to where the other sources are held
    curve_x: Floats
    curves: Centiles
    table_x: Floats  # round values
    table: Centiles

    @cached_property
    def points(self) -> tuple[Floats, Floats]:
        """x and y of the rows that are drawn. They are kept, so that a density image is not binned again."""
        return self.x[self.drawn], self.y[self.drawn]

    @property
    def response(self) -> str:
        return self.found.design.spec.response.column

    @property
    def dates(self) -> bool:
        return _column(self.found.design, self.along).kind is Kind.DATE

    @property
    def held_words(self) -> list[str]:
        design = self.found.design
        return [f"{source.name} = {held_text(design, source, value)}" for source, value in self.held.items()]


def abscissae(design: Design) -> list[Factor]:
    """What curves can run along: the sources that are no categories, those of splines first."""
    curved = {factor.source for factor in design.spec.predictors if factor.knots}
    numbers = [source for source in design.spec.sources if source not in design.levels]
    return sorted(numbers, key=lambda source: source not in curved)


def fan_along(
    found: QuantileResult, along: Factor, typed: Mapping[str, str], table_rows: int, driver: Driver
) -> Fan:
    """`typed` gives some of the other sources, by name, a value as text. The rest take a typical one."""
    design, held = found.design, dict[Factor, float | str]()
    for source in design.spec.sources:
        driver.check()
        if source != along:
            text = typed.get(source.name)
            held[source] = typical_value(design, source) if text is None else _parsed(design, source, text)
    undo, column, x = design.spec.response.transform.undo, _column(design, along), design.values_of(along)

    def centiles(places: Floats) -> Centiles:
        fitted = centiles_at(design.problem, found.fits, rows_along(design, along, places, held))
        return fitted._replace(values=undo(fitted.values))

    drawn = _rows_of_levels(design, held)
    unseen = [source for source, value in held.items() if isinstance(value, str) and len(drawn) == 0]
    adjusted = not all(isinstance(value, str) for value in held.values())
    if len(drawn) < min(_FEWEST_DRAWN, len(x)):
        drawn, adjusted = np.arange(len(x)), True
    y = undo(_adjusted_response(found, along, held, driver) if adjusted else design.problem.y)
    curve_x = grid_along(design, along)
    dates, whole = column.kind is Kind.DATE, column.is_whole
    table_x = np.array(round_values(curve_x[0], curve_x[-1], table_rows, dates=dates, whole=whole))
    outside = [source for source, value in held.items() if _is_outside(design, source, value)] + unseen
    return Fan(
        found,
        along,
        held,
        outside,
        x,
        y,
        drawn,
        adjusted,
        curve_x,
        centiles(curve_x),
        table_x,
        centiles(table_x),
    )


def centile_grid(fan: Fan) -> Grid:
    design = fan.found.design
    places = Column(fan.along.name, _column(design, fan.along).kind, fan.table_x)
    notes = fit_notes(fan.found)
    if design.spec.response.transform.is_log:
        notes.append(f"The logarithm is undone, so these are in the units of “{fan.response}”.")
    if fan.held:
        notes.append(f"At {listed(fan.held_words, len(fan.held))}.")
    if fan.outside:
        notes.append(
            f"Extrapolated: no row of the data has such a {listed([each.name for each in fan.outside])}."
        )
    if count := int(fan.table.rearranged.sum()):
        notes.append(f"In {counted(count, 'row')} of this table the fits cross, so their values are sorted.")
    return Grid(
        f"Centiles of {fan.response}",
        [places.name, *map(percent, fan.found.fits.taus)],
        [column_cells(places, np.arange(len(fan.table_x))), *fan.table.values],
        [*notes, *design.notes],
    )


def percent(tau: float) -> str:
    return f"{number(100 * tau)} %"


def held_text(design: Design, source: Factor, value: float | str) -> str:
    """As it would be typed."""
    if isinstance(value, str):
        return value
    kind = _column(design, source).kind
    return Column(source.name, kind, np.array([value])).text(0) if kind is Kind.DATE else number(value)


def _column(design: Design, source: Factor) -> Column:
    return design.dataset.table[source.column]


def _parsed(design: Design, source: Factor, text: str) -> float | str:
    if source in design.levels:
        if text not in design.levels[source]:
            raise Refusal(f"No row that is fitted has the level “{text}” of “{source.name}”.")
        return text
    column = _column(design, source)
    blank = Table((Column(source.name, column.kind, np.array([np.nan]), unit=column.unit),), np.array([1]))
    try:
        value = float(with_cell(blank, 0, source.name, text).columns[0].values[0])
    except Refusal:
        value = np.nan
    if np.isnan(value):
        example = held_text(design, source, typical_value(design, source))
        raise Refusal(f"“{source.name}” cannot be held at “{text}”. Type a value such as {example}.")
    for factor in design.spec.predictors:
        if factor.source == source and value <= factor.transform.floor:
            raise Refusal(f"{factor.straight.name} is undefined at {number(value)}.")
    return value


def _is_outside(design: Design, source: Factor, value: float | str) -> bool:
    values = design.values_of(source)
    return not isinstance(value, str) and not values.min() <= value <= values.max()


def _rows_of_levels(design: Design, held: Held) -> Ints:
    """The rows of the problem that have every level that is held."""
    matches = np.ones(design.problem.n, bool)
    for source, value in held.items():
        if isinstance(value, str):
            matches &= design.values_of(source) == _column(design, source).levels.index(value)
    return np.flatnonzero(matches)


def _adjusted_response(found: QuantileResult, along: Factor, held: Held, driver: Driver) -> Floats:
    """Each row's residual from the fit nearest the median, added to that fit's curve."""
    design, fits = found.design, found.fits
    point, x = fits.points[np.abs(fits.taus - 0.5).argmin()], design.values_of(along)
    y = design.problem.residuals(point)
    for rows in driver.blocks(design.problem.X):
        y[rows] += linear_predictor(rows_along(design, along, x[rows], held), point)
    return y
