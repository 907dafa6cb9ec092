"""A convex problem as one sum of terms: the data's rows, then a row for each penalised coefficient.

Z is the design and t the response, both in the coordinates of a `Scaling`, and a is a point in those. A
penalty row's residual is its coefficient. So methods and the proof need no separate case for the penalty.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from solvers.arrays import Floats, Ints
from solvers.compiling import kernel
from solvers.driver import Driver
from solvers.inputs import Refusal
from solvers.linalg.scaling import Scaling
from solvers.losses.loss import ConvexLoss, Loss
from solvers.losses.power import PowerLoss
from solvers.method import Outcome
from solvers.problem import Problem

_LARGEST = 1e50  # the greatest size of the response, weights or scale; its inverse is the least
_MOST_UNEVEN = 1e75  # the greatest ratio between a penalty's term and one of the data's


@dataclass(frozen=True, eq=False)
class Stack:
    """f(a) = Σ wᵢφᵢ(rᵢ) over the stacked residuals r = (t − Za, a[free:]), which is (t, 0) − Sa."""

    Z: Floats
    t: Floats
    free: int  # the number of leading columns that have no penalty
    weights: Floats  # of every stacked row
    loss: ConvexLoss  # of the data's rows
    rows: Ints | slice  # the problem's rows that have weight; Z holds only these
    scaling: Scaling
    problem: Problem

    @classmethod
    def of(cls, problem: Problem, driver: Driver, *, by_rows: bool = False) -> Stack:
        """Raises `Cancelled` if the driver is stopped, and Refusal for numbers of extreme size."""
        criterion = problem.criterion
        scaling = (Scaling.diagonal if criterion.lam > 0 else Scaling.of)(problem, driver)
        rows = slice(None) if problem.weights.all() else np.flatnonzero(problem.weights)
        weights = problem.weights[rows]
        n, m = len(weights), scaling.rank
        Z = np.empty((n, m), order="C" if by_rows or n <= m else "F")  # the long side vectorises
        for block in driver.blocks(Z):
            scaling.columns(problem.X[block if isinstance(rows, slice) else rows[block]], Z[block].T)
        free = int(problem.intercept) if criterion.lam > 0 else m
        if criterion.lam > 0:
            with np.errstate(over="ignore"):
                scales = (problem.penalty_scales * scaling.transform)[free:]
                weights = np.concatenate([weights, criterion.penalty.weights(scales)])
        assert isinstance(problem.loss, ConvexLoss)
        stack = cls(Z, problem.y[rows] - scaling.level, free, weights, problem.loss, rows, scaling, problem)
        stack._check_magnitudes(float(weights[:n].max()))
        return stack

    def _check_magnitudes(self, weight: float) -> None:
        """Refuse sizes whose squares and products would overflow or vanish."""
        size = self.response_size or 1.0
        scale = (self.loss.has_scale and self.problem.criterion.rho_scale) or 1.0
        for name, value in ("response's values", size), ("weights", weight), ("residuals' scales", scale):
            if not 1 / _LARGEST <= value <= _LARGEST:
                raise Refusal(
                    f"The {name} are near {value:.0e}, too extreme to raise to powers. Rescale them."
                )
        # The weight at which a penalty's term is as large as one of the data's.
        even = weight * size ** (self.loss.degree - self.penalty.degree)
        penalties = self.weights[len(self.t) :]
        if ((penalties < even / _MOST_UNEVEN) | (penalties > even * _MOST_UNEVEN)).any():
            raise Refusal(
                f"The penalty and the data differ in size by more than {_MOST_UNEVEN:.0e} times. "
                "Change lam, or standardize the predictors."
            )

    @cached_property
    def response_size(self) -> float:
        """The mean size of t."""
        return float(np.abs(self.t).mean())

    def product(self, a: Floats) -> Floats:
        """Sa."""
        return np.concatenate([self.Z @ a, -a[self.free :]])

    def transposed_product(self, u: Floats) -> Floats:
        """Sᵀu."""
        total = u[: len(self.t)] @ self.Z
        total[self.free :] -= u[len(self.t) :]
        return total

    def residuals(self, a: Floats) -> Floats:
        return np.concatenate([self.t - self.Z @ a, a[self.free :]])

    @cached_property
    def penalty(self) -> PowerLoss:
        """The loss of the penalty's rows."""
        return self.problem.criterion.penalty.loss

    @cached_property
    def groups(self) -> list[tuple[slice, ConvexLoss]]:
        """The data's rows with their loss and, if there are any, the penalty's with theirs."""
        n, total = len(self.t), len(self.weights)
        return [(slice(0, n), self.loss), (slice(n, total), self.penalty)][: 1 + (total > n)]

    def by_group(self, function: Callable[[slice, ConvexLoss], Floats]) -> Floats:
        """An entry for every stacked row, from a function of each of the `groups`."""
        parts = [function(rows, loss) for rows, loss in self.groups]
        return parts[0] if len(parts) == 1 else np.concatenate(parts)

    def terms(self, residuals: Floats) -> Floats:
        """Each row's share of f."""
        return _terms(self.loss, self.penalty, len(self.t), self.weights, residuals)

    def slopes(self, residuals: Floats) -> Floats:
        """The derivative of each row's term, and 0 at a kink."""
        return self.weights * self.by_group(lambda rows, loss: loss.derivatives(residuals[rows]))

    def objective(self, a: Floats) -> float:
        return float(self.terms(self.residuals(a)).sum())


@dataclass(frozen=True, eq=False)
class StackedOutcome(Outcome):
    """Carries the stack, which depends on the data alone, so that the proof need not build it again."""

    stack: Stack = field(kw_only=True)


@kernel
def _terms(loss: Loss, penalty: Loss, n: int, weights: Floats, residuals: Floats) -> Floats:
    terms = np.empty(residuals.size)
    for i in range(residuals.size):
        terms[i] = weights[i] * (loss.value(residuals[i]) if i < n else penalty.value(residuals[i]))
    return terms
