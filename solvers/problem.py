"""A regression problem: checked arrays and a criterion.

A *point* is a vector of all m coefficients in the user's units, the intercept first if there is one.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from solvers.arrays import Bools, Floats, Ints, row_blocks
from solvers.criterion import Criterion
from solvers.inputs import Refusal, check_same_rows, floats
from solvers.losses.loss import Loss


@dataclass(frozen=True, eq=False)
class Problem:
    """Make one with `Problem.of`, which checks the arrays; `dataclasses.replace` trusts them."""

    X: Floats  # n × k, C order, without a column for the intercept
    y: Floats
    weights: Floats
    intercept: bool = True
    criterion: Criterion = field(default_factory=Criterion)

    @classmethod
    def of(
        cls,
        X: ArrayLike,
        y: ArrayLike,
        criterion: Criterion | None = None,
        *,
        weights: ArrayLike | None = None,
        intercept: bool = True,
    ) -> Problem:
        """Check a caller's arrays. The parameters are those of `solvers.fit`; bad ones raise `Refusal`."""
        check_same_rows(X=X, y=y, weights=weights)
        response, columns = floats("y", y), floats("X", X)
        if columns.ndim == 1:
            columns = columns[:, None]
        if response.ndim != 1 or columns.ndim != 2:
            raise Refusal(
                f"X must be a matrix and y a vector; their shapes are {columns.shape} and {response.shape}."
            )
        if len(columns) != len(response):
            raise Refusal(f"X has {len(columns)} rows but y has {len(response)}.")
        if len(response) == 0:
            raise Refusal("There are no rows to fit.")
        if columns.shape[1] == 0 and not intercept:
            raise Refusal("There is nothing to fit: no predictors and no intercept.")
        return cls(
            columns, response, _weights(weights, len(response)), bool(intercept), criterion or Criterion()
        )

    @property
    def n(self) -> int:
        """The number of rows."""
        return len(self.y)

    @cached_property
    def m(self) -> int:
        """The number of coefficients, the intercept included."""
        return self.X.shape[1] + self.intercept

    @property
    def loss(self) -> Loss:
        return self.criterion.loss_function

    @cached_property
    def penalty_scales(self) -> Floats:
        """s of the penalty λ Σ |s·a|^q, one per coefficient; 0 for the intercept."""
        scales = np.ones(self.m)
        scales[: int(self.intercept)] = 0.0
        if self.criterion.standardize:
            deviations = self._deviations()
            # A constant has no scale.
            scales[int(self.intercept) :] = np.where(deviations > 0, deviations, 1.0)
        return scales

    def _deviations(self) -> Floats:
        """Each column's weighted standard deviation. Measured from one of its values, a constant's is 0."""
        blocks, total, origin = row_blocks(self.X), self.weights.sum(), self.X[self.weights.argmax()]
        mean = origin + sum(self.weights[rows] @ (self.X[rows] - origin) for rows in blocks) / total
        return np.sqrt(sum(self.weights[rows] @ (self.X[rows] - mean) ** 2 for rows in blocks) / total)

    def checked_point(self, name: str, values: ArrayLike) -> Floats:
        """A copy of a point that the user gave."""
        point = floats(name, values).copy()
        if point.shape != (self.m,):
            order = ", the intercept first" if self.intercept else ""
            raise Refusal(f"{name} must hold the {self.m} coefficients{order}; its shape is {point.shape}.")
        return point

    def design(self, rows: ArrayLike | slice = slice(None)) -> Floats:
        """The chosen rows of X, with the intercept's column of ones."""
        chosen = self.X[rows if isinstance(rows, slice) else np.asarray(rows)]
        return np.column_stack([np.ones(len(chosen)), chosen]) if self.intercept else chosen

    def with_criterion(self, **changes: Any) -> Problem:
        """The same data, with some parameters of the criterion changed."""
        return Problem(self.X, self.y, self.weights, self.intercept, replace(self.criterion, **changes))

    def with_rows(self, rows: Ints | Bools) -> Problem:
        """The same criterion on some of the rows."""
        return replace(self, X=self.X[rows], y=self.y[rows], weights=self.weights[rows])

    def without_zero_weights(self) -> Problem:
        """Rows of zero weight are no observations: they must not count towards n."""
        return self if self.weights.all() else self.with_rows(self.weights > 0)

    def fitted(self, point: Floats) -> Floats:
        return linear_predictor(self.X, point)

    def residuals(self, point: Floats) -> Floats:
        return self.y - self.fitted(point)

    def penalty(self, point: Floats) -> float:
        return self.criterion.penalty.value(self.penalty_scales, point) if self.criterion.lam else 0.0

    def objective(self, point: Floats) -> float:
        """f at a point: the weighted loss of the residuals, and the penalty."""
        total = self.penalty(point)
        for block in row_blocks(self.X):
            total += self.loss_of_rows(block, point)
        return total

    def loss_of_rows(self, rows: slice, point: Floats) -> float:
        fitted = linear_predictor(self.X[rows], point)
        return self.loss.total(np.subtract(self.y[rows], fitted, out=fitted), self.weights[rows])


def linear_predictor(X: Floats, point: Floats) -> Floats:
    """Xa, plus the intercept if the point has one entry more than X has columns."""
    has_intercept = len(point) > X.shape[1]
    fitted = X.dot(point[int(has_intercept) :])
    if has_intercept:
        fitted += point[0]
    return fitted


def _weights(weights: ArrayLike | None, n: int) -> Floats:
    if weights is None:
        return np.ones(n)
    checked = floats("weights", weights)
    if checked.shape != (n,):
        raise Refusal(f"weights must have one value for each of the {n} rows; its shape is {checked.shape}.")
    if checked.min() < 0:
        raise Refusal(f"weights[{checked.argmin()}] is {checked.min():g}; weights cannot be negative.")
    if checked.max() == 0:
        raise Refusal("Every weight is zero, so there are no rows to fit.")
    return checked
