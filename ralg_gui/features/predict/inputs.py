"""The values that a model needs in order to predict, typed or read from a file.

Either way they become a table with one column per input, named as the input is.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ralg_gui.model.coding import cells
from ralg_gui.model.dataset import Dataset
from ralg_gui.model.design import Design
from ralg_gui.model.replacing import read_by_precedent
from ralg_gui.model.spec import Factor
from ralg_gui.model.time_index import TimeIndex, can_be_time
from ralg_gui.tables.editing import with_cell, with_levels_of
from ralg_gui.tables.options import ImportOptions
from ralg_gui.tables.table import Column, Kind, Table
from ralg_gui.tables.units import are_other_units
from solvers.driver import Driver
from solvers.inputs import Refusal
from solvers.wording import listed, number

_SWEEP_POINTS = 80


@dataclass(frozen=True, eq=False)
class Input:
    factor: Factor  # a column or its lag, with no transform
    kind: Kind
    usual: str  # the median, or the base level, as it would be typed
    span: tuple[float, float]  # of its values in the rows that were fitted
    levels: tuple[str, ...] = ()
    unit: str = ""

    @property
    def name(self) -> str:
        return self.factor.name

    @property
    def range_words(self) -> str:
        if self.kind is Kind.CATEGORY:
            return f"{len(self.levels):,} levels"
        ends = Column(self.name, self.kind, np.array(self.span))
        return " to ".join(
            ends.text(k) if self.kind is Kind.DATE else number(self.span[k], 4) for k in (0, 1)
        )


def inputs_of(design: Design, driver: Driver) -> tuple[Input, ...]:
    table, inputs = design.dataset.table, []
    for factor in design.spec.sources:
        driver.check()
        kind, values = table[factor.column].kind, design.values_of(factor)
        levels = design.levels.get(factor, ())
        span, median = (float(values.min()), float(values.max())), float(np.median(values))
        rounded = np.clip([round(median) if kind is Kind.DATE else float(f"{median:.6g}")], *span)
        usual = levels[0] if levels else Column(factor.name, kind, rounded).text(0)
        inputs.append(Input(factor, kind, usual, span, levels, table[factor.column].unit))
    return tuple(inputs)


def typed_table(inputs: Sequence[Input], typed: Mapping[str, str]) -> Table:
    """One row. An input that was not typed takes its usual value."""
    one_row = np.array([1])
    columns: list[Column] = []
    for each in inputs:
        blank = Table(
            (Column(each.name, each.kind, np.array([np.nan]), each.levels, unit=each.unit),), one_row
        )
        try:
            columns += with_cell(blank, 0, each.name, typed.get(each.name, each.usual)).columns
        except Refusal as error:
            raise Refusal(f"{each.name}: {error}") from error
    return Table(tuple(columns), one_row)


def swept(table: Table, along: Input) -> Table:
    """Copies of the first row, in which one input runs over its range in the data and in this table."""
    ends = np.append(along.span, table[along.name].values)
    values = np.linspace(np.nanmin(ends), np.nanmax(ends), _SWEEP_POINTS)
    columns = [
        replace(
            each,
            unreadable={},
            values=values if each.name == along.name else each.values[:1].repeat(_SWEEP_POINTS),
        )
        for each in table.columns
    ]
    return Table(tuple(columns), np.arange(1, _SWEEP_POINTS + 1))


def reading_options(data: Dataset, given: ImportOptions) -> ImportOptions:
    """With the data's kinds, so that the level 007 is not the number 7. `file_table` matches the levels."""
    kinds = {column.name: column.kind for column in data.table.columns}
    found = data.options or data.chosen
    return replace(
        given,
        kinds=tuple({**dict(given.kinds), **kinds}.items()),
        missing=given.missing or data.chosen.missing,
        levels=given.levels or "exact",
        **{
            name: getattr(given, name) or getattr(found, name)
            for name in ("century", "durations", "sentinels")
        },
    )


def read_new_rows(path: Path, given: ImportOptions, data: Dataset, driver: Driver) -> Dataset:
    """A file to predict for, read as the data were."""
    return Dataset.of(
        path, read_by_precedent(path, reading_options(data, given), data.options, driver), given
    )


def file_table(design: Design, inputs: Sequence[Input], table: Table) -> Table:
    """A lag comes from a column of its own name, such as y[t-1], or else from the file's earlier rows."""
    named = {column.name.replace("−", "-"): column for column in table.columns}
    index, columns, lacking = _time_index(design, table), [], []
    for each in inputs:
        if (own := named.get(each.name.replace("−", "-"))) is not None and own.kind is each.kind:
            columns.append(_as_input(own, each))
        elif each.factor.column in table and (kind := table[each.factor.column].kind) is not each.kind:
            raise Refusal(
                f"“{each.factor.column}” was read as a {kind} column, and is now a {each.kind} in the data. "
                "Choose the file again."
            )
        elif each.factor.lag and each.factor.column in table:
            index.refuse_repeats()
            lagged = replace(table[each.factor.column], values=cells(index, each.factor), unreadable={})
            columns.append(_as_input(lagged, each))
        else:
            lacking.append(f"“{each.name}”")
    if lacking:
        raise Refusal(f"The file lacks {listed(lacking)}. Its columns are {listed(table.names, 10)}.")
    return Table(tuple(columns), table.row_numbers)


def _time_index(design: Design, table: Table) -> TimeIndex:
    """By the model's Time and Group where the file has them. A few rows cannot show their own calendar."""
    own = design.time_index
    time = (
        own.time.name if own.time and own.time.name in table and can_be_time(table[own.time.name]) else None
    )
    group = own.group.name if own.group and own.group.name in table else None
    return TimeIndex(table, time, group, own.calendar if time and design.spec.has_lags else None)


def _as_input(column: Column, wanted: Input) -> Column:
    if are_other_units(column.unit, wanted.unit):
        raise Refusal(
            f"“{column.name}” is in “{column.unit}” in the file, but in “{wanted.unit}” in the data."
        )
    column = with_levels_of(column, wanted.levels) if column.kind is Kind.CATEGORY else column
    return replace(column, name=wanted.name)
