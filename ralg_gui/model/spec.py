"""A model, in terms of column names."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np

from ralg_gui.model.wording import listed
from ralg_gui.tables.table import Column, Kind, Table
from solvers.criterion import Criterion
from solvers.errors import Refusal


class Transform(StrEnum):
    NONE = "none"
    LOG = "log"
    SQUARE = "square"


@dataclass(frozen=True)
class Factor:
    """A column, perhaps transformed, perhaps from `lag` rows earlier."""

    column: str
    transform: Transform = Transform.NONE
    lag: int = 0

    @property
    def name(self) -> str:
        name = f"{self.column}[t−{self.lag}]" if self.lag else self.column
        return {Transform.NONE: name, Transform.LOG: f"log({name})", Transform.SQUARE: f"{name}²"}[
            self.transform
        ]


@dataclass(frozen=True)
class Term:
    """A product of factors; most terms have one."""

    factors: tuple[Factor, ...]

    @classmethod
    def of(cls, column: str, transform: Transform = Transform.NONE, lag: int = 0) -> "Term":
        return cls((Factor(column, transform, lag),))

    @property
    def name(self) -> str:
        return " × ".join(factor.name for factor in self.factors)


@dataclass(frozen=True)
class Spec:
    response: Factor
    terms: tuple[Term, ...] = ()
    intercept: bool = True
    weights: str | None = None
    bases: tuple[tuple[str, str], ...] = ()  # a category, and the level that its others are measured from
    criterion: Criterion = field(default_factory=lambda: Criterion(standardize=True))

    @property
    def predictors(self) -> list[Factor]:
        """The distinct factors of all terms."""
        return list(dict.fromkeys(factor for term in self.terms for factor in term.factors))

    @property
    def has_lags(self) -> bool:
        return any(factor.lag for factor in self.predictors)


def column_named(table: Table, name: str) -> Column:
    if name not in table:
        raise Refusal(f"There is no column “{name}”. The columns are {listed(table.names, most=20)}.")
    return table[name]


def default_spec(
    table: Table,
    response: str | None = None,
    predictors: Sequence[str] | None = None,
    *,
    intercept: bool = True,
    weights: str | None = None,
) -> Spec:
    """Unless told otherwise, the last numeric column on the other numeric ones."""
    numeric = [column.name for column in table.columns if _has_numbers(column) and column.name != weights]
    if response is None:
        candidates = [name for name in numeric if name not in (predictors or ())]
        if not candidates:
            raise Refusal("No column of numbers is left to be the response.")
        response = candidates[-1]
    if predictors is None:
        # A column of ones is the intercept, spelled out.
        predictors = [
            name for name in numeric if name != response and not (intercept and _all_ones(table[name]))
        ]
    return Spec(Factor(response), tuple(map(Term.of, predictors)), intercept, weights)


def _has_numbers(column: Column) -> bool:
    return column.kind is Kind.NUMBER and not (np.isnan(column.values[0]) and np.isnan(column.values).all())


def _all_ones(column: Column) -> bool:
    return bool(column.values[0] == 1 and (column.values == 1).all())
