"""A model, in terms of column names."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np

from ralg_gui.model.roles import Find, Role, find_roles
from ralg_gui.model.spline import Knots, are_sound
from ralg_gui.tables.table import Column, Table
from solvers.arrays import Floats
from solvers.criterion import Criterion
from solvers.inputs import Refusal
from solvers.wording import listed


class Transform(StrEnum):
    NONE = "none"
    LOG = "log"
    LOG1P = "log1p"
    SQUARE = "square"
    CUBE = "cube"
    FOURTH = "fourth"
    FIFTH = "fifth"
    SIXTH = "sixth"

    @property
    def is_log(self) -> bool:
        return self in _LOGS

    @property
    def floor(self) -> float:
        """It is defined for the values above this."""
        return {Transform.LOG: 0.0, Transform.LOG1P: -1.0}.get(self, -np.inf)

    def spelled(self, name: str) -> str:
        if self.is_log:
            return f"log({name})" if self is Transform.LOG else f"log(1 + {name})"
        return name if self is Transform.NONE else name + "²³⁴⁵⁶"[POWERS[self] - 2]

    def apply(self, values: Floats) -> Floats:
        if self is Transform.NONE:
            return values
        return _LOGS[self](values) if self.is_log else values ** POWERS[self]

    def undo(self, values: Floats) -> Floats:
        """A fitted response in its column's own units. Far enough out, infinity is the answer."""
        with np.errstate(over="ignore"):
            return _EXPONENTIALS[self](values) if self.is_log else values


POWERS = {Transform.SQUARE: 2, Transform.CUBE: 3, Transform.FOURTH: 4, Transform.FIFTH: 5, Transform.SIXTH: 6}
_LOGS: dict[Transform, Callable[[Floats], Floats]] = {Transform.LOG: np.log, Transform.LOG1P: np.log1p}
_EXPONENTIALS: dict[Transform, Callable[[Floats], Floats]] = {
    Transform.LOG: np.exp,
    Transform.LOG1P: np.expm1,
}


@dataclass(frozen=True)
class Factor:
    """A column, perhaps transformed, perhaps from `lag` periods earlier. With `knots`, a spline of that."""

    column: str
    transform: Transform = Transform.NONE
    lag: int = 0
    knots: Knots = ()

    def __post_init__(self) -> None:
        if self.knots and not are_sound(np.array(self.knots)):
            raise Refusal(f"The knots of “{self.column}” give no spline: they must be few, and ascend.")

    @property
    def name(self) -> str:
        name = self.transform.spelled(f"{self.column}[t−{self.lag}]" if self.lag else self.column)
        return f"spline({name}, {self.df})" if self.knots else name

    @property
    def df(self) -> int:
        """How many columns its spline has; 0 without one."""
        return max(len(self.knots) - 1, 0)

    @property
    def straight(self) -> Factor:
        """Without its spline."""
        return Factor(self.column, self.transform, self.lag)

    @property
    def source(self) -> Factor:
        """The column or the lag that it is made from."""
        return Factor(self.column, lag=self.lag)


@dataclass(frozen=True)
class Term:
    """A product of factors; most terms have one."""

    factors: tuple[Factor, ...]

    @classmethod
    def of(cls, column: str, transform: Transform = Transform.NONE, lag: int = 0, knots: Knots = ()) -> Term:
        return cls((Factor(column, transform, lag, knots),))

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
    time: str | None = None  # the column that orders the rows; without it, lags count rows
    group: str | None = None  # the column that tells one series, or one cluster of rows, from another
    group_is_found: bool = False  # by `find_roles`, so the user has not said that its rows are alike
    rows_are_series: bool = (
        False  # without a Time, whether the errors allow for dependence between neighbours
    )
    weights_are_counts: bool = False  # of identical rows; otherwise only their ratios matter

    def __post_init__(self) -> None:
        # What is said of a role goes when the role does.
        if self.group is None:
            object.__setattr__(self, "group_is_found", False)
        if self.time is not None:
            object.__setattr__(self, "rows_are_series", False)
        if self.weights is None:
            object.__setattr__(self, "weights_are_counts", False)

    @property
    def predictors(self) -> list[Factor]:
        """The distinct factors of all terms."""
        return list(dict.fromkeys(factor for term in self.terms for factor in term.factors))

    @property
    def sources(self) -> list[Factor]:
        """The distinct columns and lags that the predictors are made from."""
        return list(dict.fromkeys(factor.source for factor in self.predictors))

    @property
    def variables(self) -> list[str]:
        """The names of the columns whose values it fits: the response, the predictors and the weights."""
        names = *(each.column for each in (self.response, *self.predictors)), self.weights
        return [name for name in dict.fromkeys(names) if name is not None]

    @property
    def columns(self) -> list[str]:
        """The names of all that it uses: the variables, the Time and the Group."""
        return [name for name in dict.fromkeys([*self.variables, self.time, self.group]) if name is not None]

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
    time: Role = Find.AUTOMATICALLY,
    group: Role = Find.AUTOMATICALLY,
) -> Spec:
    """A first model. What is not given, `find_roles` decides."""
    roles = find_roles(table, response, time, group, taken={*(predictors or ()), weights})
    if roles.response is None:
        raise Refusal("No column of numbers is left to be the response.")
    if predictors is None:
        # A column of ones is the intercept, spelled out.
        predictors = [
            name
            for name in roles.predictors
            if name != weights and not (intercept and _all_ones(table[name]))
        ]
    terms = tuple(map(Term.of, predictors))
    return Spec(
        Factor(roles.response),
        terms,
        intercept,
        weights,
        time=roles.time,
        group=roles.group,
        group_is_found=isinstance(group, Find),
    )


def _all_ones(column: Column) -> bool:
    return bool(column.values[0] == 1 and (column.values == 1).all())
