"""A model applied to data: the solvers' problem, with names for its rows and columns."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ralg_gui.model import coding
from ralg_gui.model.dataset import Dataset
from ralg_gui.model.passed_over import passed_over_notes
from ralg_gui.model.row_mask import RowMask
from ralg_gui.model.spec import Factor, Spec, Term, column_named
from ralg_gui.model.time_index import TimeIndex, can_be_time
from ralg_gui.tables.notes import unsaved_note
from ralg_gui.tables.table import Column, Kind, Table
from solvers.arrays import Floats, Ints
from solvers.driver import Driver
from solvers.inputs import Refusal
from solvers.problem import Problem
from solvers.statistics.identification import unidentified
from solvers.wording import listed, number

_MOST_NAMED = 3


@dataclass(frozen=True)
class Regression:
    dataset: Dataset
    spec: Spec


@dataclass(frozen=True, eq=False)
class Design:
    dataset: Dataset
    spec: Spec
    problem: Problem
    rows: Ints  # the table's row for each row of the problem
    regressors: tuple[coding.Regressor, ...]  # one for each column of X
    levels: Mapping[Factor, tuple[str, ...]]  # of each category, the base first
    row_mask: RowMask
    notes: tuple[str, ...]
    group_sizes: Ints  # the lengths of the series in `time_order`

    @property
    def names(self) -> list[str]:
        """One for each coefficient."""
        return ([coding.INTERCEPT] if self.spec.intercept else []) + [
            regressor.name for regressor in self.regressors
        ]

    @cached_property
    def term_columns(self) -> Mapping[Term, tuple[int, ...]]:
        """Where each term's coefficients stand in the point. A category of one level may have none."""
        found: dict[Term, list[int]] = {term: [] for term in self.spec.terms}
        for j, regressor in enumerate(self.regressors, int(self.spec.intercept)):
            found[Term(tuple(factor for factor, _ in regressor.parts))].append(j)
        return {term: tuple(columns) for term, columns in found.items()}

    @property
    def named_terms(self) -> dict[str, tuple[int, ...]]:
        return {term.name: columns for term, columns in self.term_columns.items()}

    def unidentified(self, dropped: tuple[int, ...]) -> tuple[int, ...]:
        """The coefficients whose values are arbitrary. It takes no driver, as stopped runs need it too."""
        return unidentified(self.problem, dropped, self.term_columns.values(), Driver())

    @property
    def main_slope(self) -> int:
        """The coefficient to show first: that of a number, where there is one, and not of a level."""
        plain = (j for j, each in enumerate(self.regressors) if all(level is None for _, level in each.parts))
        return min(self.spec.intercept + next(plain, 0), self.problem.m - 1)

    @property
    def time_index(self) -> TimeIndex:
        return self.row_mask.index

    @cached_property
    def time_order(self) -> Ints:
        """The problem's rows, group by group from first to last; not those that lack a Time or a Group."""
        if self.spec.time is None and self.spec.group is None:
            return np.arange(self.problem.n)
        order = self.time_index.order
        return np.searchsorted(self.rows, order[self.row_mask.usable[order]])

    def periods(self) -> Floats | None:
        """What orders the problem's rows, unless they are in order. A row with no Time comes first."""
        if self.spec.time is None and self.spec.group is None:
            return None
        periods, order, sizes = np.full(self.problem.n, -np.inf), self.time_order, self.group_sizes
        if self.time_index.time is None:
            periods[order] = np.arange(len(order)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
        else:
            periods[order] = self.time_index.time.values[self.rows[order]]
        return periods

    def members(self) -> Ints | None:
        """Each problem row's member of the Group, counted from 0. A row that has none is one by itself."""
        if self.spec.group is None:
            return None
        return np.unique(self.time_index.groups[self.rows], return_inverse=True, equal_nan=False)[1]

    def values_of(self, factor: Factor) -> Floats:
        """For each row of the problem."""
        return coding.values_of(self.time_index, factor, self.rows)

    def matrix_for(self, sources: Table, rows: Ints | None = None) -> Floats:
        """X for new rows. Their table has a column for each of `spec.sources`, so one for each lag."""
        unlagged = {each: replace(each, column=each.source.name, lag=0) for each in self.spec.predictors}
        coded = [
            replace(each, parts=tuple((unlagged[factor], level) for factor, level in each.parts))
            for each in self.regressors
        ]
        return coding.matrix(TimeIndex(sources), coded, np.arange(len(sources)) if rows is None else rows)

    def in_table_order(self, values: Floats) -> Floats:
        """A value for each row of the problem, as one for each row of the table: NaN where it is left out."""
        spread = np.full(len(self.dataset.table), np.nan)
        spread[self.rows] = values
        return spread

    def row_name(self, index: int) -> str:
        """The name of a row of the problem. Past the data come the penalty's rows."""
        if index >= self.problem.n:
            return f"{self.names[index - self.problem.n]} = 0"
        return self.dataset.row_name(int(self.rows[index]))

    def rows_in_words(self, indices: Ints) -> str:
        """The first few by name, and how many more there are."""
        names = [self.row_name(index) for index in indices[:_MOST_NAMED].tolist()]
        more = len(indices) - len(names)
        return listed([*names, f"{more:,} more"] if more else names)

    def index_of(self, row: int | None) -> int | None:
        """Where a row of the table stands in the problem, if it is used."""
        return None if row is None else next(map(int, np.flatnonzero(self.rows == row)), None)


def build_design(regression: Regression, earlier: Design | None = None) -> Design:
    """Raises Refusal if there is nothing to fit. Shares `earlier`'s arrays where it can."""
    dataset, spec = regression.dataset, regression.spec
    if (
        earlier
        and earlier.dataset.has_rows_of(dataset)
        and replace(earlier.spec, criterion=spec.criterion) == spec
    ):
        return replace(
            earlier, dataset=dataset, spec=spec, problem=replace(earlier.problem, criterion=spec.criterion)
        )

    table = dataset.table
    _check_kinds(table, spec)
    row_mask = RowMask(dataset, spec)
    index, rows = row_mask.index, np.flatnonzero(row_mask.usable)
    if spec.has_lags:
        index.refuse_repeats()
        if spec.time is None and spec.group is None:  # stored fits name their rows in this order
            rows = index.order[row_mask.usable[index.order]]
    if len(rows) == 0:
        unsaved = next(filter(None, (unsaved_note(table[name]) for name in spec.columns)), None)
        raise Refusal(unsaved or f"No row can be used. In row {table.row_numbers[0]}, {row_mask.reason(0)}.")
    levels = coding.levels_in(index, spec, rows)
    regressors = coding.regressors(spec, levels)
    problem = Problem.of(
        coding.matrix(index, regressors, rows),
        coding.values_of(index, spec.response, rows),
        spec.criterion,
        weights=_weights(table, spec, rows),
        intercept=spec.intercept,
    )
    return Design(
        dataset,
        spec,
        problem,
        rows,
        regressors,
        levels,
        row_mask,
        _notes(index, spec, regressors, levels),
        index.group_sizes(rows),
    )


def _check_kinds(table: Table, spec: Spec) -> None:
    for role, name in (("response", spec.response.column), ("weights", spec.weights)):
        if name is not None and (kind := column_named(table, name).kind) is not Kind.NUMBER:
            raise Refusal(f"The {role} must be numbers, but “{name}” is a {kind} column.")
    if spec.response.knots:
        raise Refusal("The response cannot be a spline.")
    if spec.time is not None and not can_be_time(time := column_named(table, spec.time)):
        raise Refusal(f"The Time must be dates or numbers, but “{time.name}” is a {time.kind} column.")
    if spec.group is not None and column_named(table, spec.group).name == spec.time:
        raise Refusal(f"“{spec.group}” cannot be both the Time and the Group.")
    if spec.group == spec.response.column:
        raise Refusal(f"“{spec.group}” is the response, so it cannot be the Group too.")
    for factor in spec.predictors:
        if column_named(table, factor.column).kind is Kind.LABEL:
            raise Refusal(f"“{factor.column}” holds labels. Give it another type to use it as a predictor.")
        if factor.column == spec.response.column and not factor.lag:
            raise Refusal(f"“{factor.column}” is the response, so it cannot be a predictor too.")


def _weights(table: Table, spec: Spec, rows: Ints) -> Floats | None:
    if spec.weights is None:
        return None
    weights = table[spec.weights].values[rows]
    faults = {"Weights cannot be negative.": weights < 0}
    if spec.weights_are_counts:
        faults["Counts must be whole numbers. If these are no counts, make them relative."] = weights % 1 != 0
    for rule, breaks_it in faults.items():
        if breaks_it.any():
            first = int(breaks_it.argmax())
            raise Refusal(
                f"The weight “{spec.weights}” is {number(weights[first], 15)} "
                f"in row {table.row_numbers[rows[first]]}. {rule}"
            )
    return weights


def _notes(
    index: TimeIndex,
    spec: Spec,
    regressors: tuple[coding.Regressor, ...],
    levels: Mapping[Factor, tuple[str, ...]],
) -> tuple[str, ...]:
    table = index.table
    dates = [each.name for each in spec.predictors if table[each.column].kind is Kind.DATE and not each.knots]
    notes = [f"“{name}” is counted in days since 1970-01-01." for name in dates]
    notes += [
        f"“{factor.name}” has only one level in the rows used."
        for factor in levels
        if len(levels[factor]) == 1
    ]
    parts = {part for regressor in regressors for part in regressor.parts}
    notes += [
        f"The levels of “{factor.name}” are measured from “{base}”."
        for factor, (base, *others) in levels.items()
        if others and (factor, base) not in parts
    ]
    notes += [_knots_note(factor, table[factor.column].kind) for factor in spec.predictors if factor.knots]
    if spec.has_lags and (on_lags := index.lag_note()):
        notes.append(on_lags)
    return (*notes, *passed_over_notes(table, set(spec.columns)))


def _knots_note(factor: Factor, kind: Kind) -> str:
    knots = Column(factor.name, kind, np.array(factor.knots))
    first, *inner, last = (
        knots.text(k) if kind is Kind.DATE else number(knot, 5) for k, knot in enumerate(factor.knots)
    )
    between = f", with {'knots' if len(inner) > 1 else 'a knot'} at {listed(inner, 10)}," if inner else ""
    return f"{factor.name} bends from {first} to {last}{between} and is straight beyond."
