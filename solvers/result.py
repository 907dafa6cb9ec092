"""What the public functions return."""

from dataclasses import dataclass, field

from numpy.typing import ArrayLike

from solvers.arrays import Floats
from solvers.criterion import Criterion
from solvers.inputs import new_rows
from solvers.method import Method, Stop
from solvers.problem import linear_predictor
from solvers.trace import Trace


@dataclass(frozen=True, eq=False, kw_only=True)
class Result:
    """Where a method ended, and how it got there."""

    point: Floats
    objective: float
    lower_bound: float | None = None  # a proved bound on the minimum
    optimal: bool = False  # `proved`, or the best of all nodes after a complete search
    method: Method  # the one that ran: never `auto`
    stop: Stop
    iterations: int
    evaluations: int
    seconds: float
    trace: Trace | None = field(default=None, repr=False)
    before_finish: float | None = None  # the method's own record, if the exact finish went on from there

    @property
    def proved(self) -> bool:
        """Whether the certificate has shown it optimal, to 1e-9 relative or to rounding error."""
        return self.optimal

    @property
    def gap(self) -> float | None:
        """How far above the minimum the objective can be, at most."""
        return None if self.lower_bound is None else max(self.objective - self.lower_bound, 0.0)


@dataclass(frozen=True, eq=False, kw_only=True)
class Minimum(Result):
    """The result of `minimize`."""

    @property
    def x(self) -> Floats:
        return self.point


@dataclass(frozen=True, eq=False, kw_only=True)
class Fit(Result):
    """The result of `fit`."""

    criterion: Criterion  # with the scale of its loss filled in
    has_intercept: bool
    dropped: tuple[int, ...] = ()  # columns of X that the others give; their coefficients are 0
    nearly_dependent: tuple[int, ...] = ()  # columns too near a mix of the others for any proof
    basis: tuple[int, ...] = ()  # the rows that the fit passes through, if it is a node
    unique: bool | None = None  # whether no other point is as good; None where that is not known

    @property
    def proved(self) -> bool:
        """Whether a bound shows it optimal. Without convexity the only bound is 0, met by an exact fit."""
        return self.optimal and (self.criterion.is_convex or self.lower_bound == 0)

    @property
    def coef(self) -> Floats:
        """One coefficient per column of X."""
        return self.point[int(self.has_intercept) :]

    @property
    def intercept(self) -> float:
        return float(self.point[0]) if self.has_intercept else 0.0

    def predict(self, X: ArrayLike) -> Floats:
        """The fitted value for each row of X, which has the columns that were fitted. NaN gives NaN.

        A vector is one column if the fit has one, and otherwise one row.
        """
        return linear_predictor(new_rows(X, len(self.coef)), self.point)
