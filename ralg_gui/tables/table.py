"""Immutable typed columns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from solvers.arrays import Floats, Ints

SECONDS_PER_DAY = 86_400


class Kind(StrEnum):
    NUMBER = "number"
    CATEGORY = "category"  # text with repeated values, fitted as indicators
    DATE = "date"
    LABEL = "label"  # text that names rows, and is never fitted


@dataclass(frozen=True, eq=False)
class Column:
    """`values` holds numbers, days since 1970-01-01, or positions in `levels`; NaN is missing."""

    name: str
    kind: Kind
    values: Floats
    levels: Sequence[str] = ()
    unreadable: Mapping[int, str] = field(default_factory=dict)  # row -> text that is no value of this kind
    unit: str = ""  # as the file's cells gave it
    description: str = ""  # a statistics package's variable label
    hidden: bool = False  # in its workbook

    @property
    def has_values(self) -> bool:
        return not (np.isnan(self.values[0]) and np.isnan(self.values).all())

    @property
    def is_whole(self) -> bool:
        """Whether no value has a fraction. Most columns that have one show it at once."""
        return not any((part > np.floor(part)).any() for part in (self.values[:100], self.values))

    @property
    def span(self) -> tuple[float, float]:
        """The least and the greatest value; NaN if there is none."""
        low = self.values.min()  # several times faster than what skips NaN
        if np.isnan(low):
            return float(np.fmin.reduce(self.values)), float(np.fmax.reduce(self.values))
        return float(low), float(self.values.max())

    def spread(self, of_levels: ArrayLike) -> Floats:
        """A value for each row, given one for each level."""
        # A missing row gets the position -1, where a NaN is appended.
        return np.append(of_levels, np.nan)[np.nan_to_num(self.values, nan=-1).astype(np.int64)]

    def text(self, row: int) -> str:
        """A cell as the user would type it; empty if it is missing."""
        value = float(self.values[row])
        if np.isnan(value):
            return self.unreadable.get(row, "")
        if self.kind is Kind.NUMBER:
            return repr(value).removesuffix(".0")
        if self.kind is Kind.DATE:
            moment = np.datetime64(round(value * SECONDS_PER_DAY), "s")
            return str(moment).removesuffix("T00:00:00").replace("T", " ")
        return self.levels[int(value)]


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of one length with distinct names. Rows are counted from 0; users see `row_numbers`."""

    columns: tuple[Column, ...]
    row_numbers: Ints  # each row's number in its file, as an editor or a spreadsheet shows it

    @classmethod
    def of_numbers(cls, columns: Mapping[str, ArrayLike]) -> Table:
        made = tuple(Column(name, Kind.NUMBER, np.asarray(values, float)) for name, values in columns.items())
        return cls(made, np.arange(1, len(made[0].values) + 1))

    def __len__(self) -> int:
        return len(self.row_numbers)

    def __contains__(self, name: str) -> bool:
        return name in self._by_name

    def __getitem__(self, name: str) -> Column:
        return self._by_name[name]

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}
