"""A convex problem as one sum of power terms: the data's rows, then a row for each penalised coefficient."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from solvers.arrays import Floats, Ints
from solvers.compiling import kernel
from solvers.driver import Driver
from solvers.errors import Refusal
from solvers.loss import power
from solvers.method import Outcome
from solvers.newton.coordinates import Coordinates
from solvers.problem import Problem, row_blocks

_LARGEST = 1e50
_MOST_UNEVEN = 1e75


@dataclass(frozen=True, eq=False)
class Stack:
    """f(a) = Σ v·|r|^p over the stacked residuals r = (t − Za, a[free:]), which is (t, 0) − Sa."""

    Z: Floats
    t: Floats
    free: int  # the number of leading columns that have no penalty
    sides: Floats  # 2 × rows: v for a positive and for a negative residual
    powers: Floats
    rows: Ints | slice  # the problem's rows that have weight; Z holds only these
    coordinates: Coordinates
    problem: Problem

    @classmethod
    def of(cls, problem: Problem, driver: Driver, *, by_rows: bool = False) -> "Stack":
        """Raises `Cancelled` if the driver is stopped, and Refusal for numbers of extreme size."""
        criterion, coordinates = problem.criterion, Coordinates.of(problem, driver)
        rows = slice(None) if problem.weights.all() else np.flatnonzero(problem.weights)
        weights = problem.weights[rows]
        n, m = len(weights), len(coordinates.scales)
        Z = np.empty((n, m), order="C" if by_rows or n <= m else "F")  # the long side vectorises
        for block in row_blocks(Z):
            driver.check()
            coordinates.write_design(problem.X[block if isinstance(rows, slice) else rows[block]], Z[block])
        free = int(problem.intercept) if criterion.lam > 0 else m
        sides, powers = np.empty((2, n + m - free)), np.full(n + m - free, criterion.p)
        np.multiply.outer([2 * criterion.tau, 2 - 2 * criterion.tau], weights, out=sides[:, :n])
        if criterion.lam > 0:
            with np.errstate(over="ignore"):
                sides[:, n:] = (
                    criterion.lam * (problem.penalty_scales / coordinates.scales)[free:] ** criterion.q
                )
            powers[n:] = criterion.q
        stack = cls(Z, problem.y[rows] - coordinates.level, free, sides, powers, rows, coordinates, problem)
        stack._check_magnitudes(float(weights.max()))
        return stack

    def _check_magnitudes(self, weight: float) -> None:
        """Refuse sizes whose squares and products would overflow or vanish."""
        size = self.reach or 1.0
        for name, value in ("response's values", size), ("weights", weight):
            if not 1 / _LARGEST <= value <= _LARGEST:
                raise Refusal(
                    f"The {name} are near {value:.0e}, too extreme to raise to powers. Rescale them."
                )
        even = weight * size ** (self.powers[0] - self.powers[-1])  # a penalty that matches the data's term
        penalties = self.sides[0, len(self.t) :]
        if ((penalties < even / _MOST_UNEVEN) | (penalties > even * _MOST_UNEVEN)).any():
            raise Refusal(
                f"The penalty and the data differ in size by more than {_MOST_UNEVEN:.0e} times. "
                "Change lam, or standardize the predictors."
            )

    @cached_property
    def reach(self) -> float:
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

    def terms(self, residuals: Floats) -> Floats:
        """Each row's share of f."""
        return _terms(residuals, self.sides, self.powers)

    def objective(self, a: Floats) -> float:
        return float(self.terms(self.residuals(a)).sum())


@dataclass(frozen=True, eq=False)
class StackedOutcome(Outcome):
    """Carries the stack, which depends on the data alone, so that the proof need not build it again."""

    stack: Stack = field(kw_only=True)


@kernel
def _terms(residuals: Floats, sides: Floats, powers: Floats) -> Floats:
    terms = np.empty(residuals.size)
    for i in range(residuals.size):
        terms[i] = sides[int(residuals[i] < 0.0), i] * power(abs(residuals[i]), powers[i])
    return terms
