"""A piecewise-linear problem as a linear programme in good coordinates, and the way back.

The `Scaling` centres and whitens X into Z. The lasso's λ·|aⱼ| is the loss of one more row, whose response is
0 and whose only entry is at j. So the simplex method sees nothing but rows and their costs.
"""

from typing import NamedTuple

import numpy as np

from solvers.arrays import Bools, Floats, Ints
from solvers.driver import Driver
from solvers.inputs import Refusal
from solvers.linalg.scaling import Scaling, penalty_size
from solvers.lp.descent import set_costs
from solvers.lp.simplex import Basis, Simplex
from solvers.problem import Problem

MOST_ROWS = 200_000_000
MOST_COEFFICIENTS = 5_000


def check_lp_size(n: int, m: int) -> None:
    if n > MOST_ROWS or m > MOST_COEFFICIENTS:
        raise Refusal(
            f"A LAD or quantile fit takes up to {MOST_ROWS:,} rows and {MOST_COEFFICIENTS:,} coefficients, "
            f"and this one has {n:,} and {m:,}. Use fewer rows or predictors."
        )


class ScaledLP(NamedTuple):
    """The data's rows, of full rank, and under a lasso penalty a row for each penalised coefficient.

    Rows are numbered i for the data, and n + j for the penalty of coefficient j.
    """

    problem: Problem
    scaling: Scaling
    penalised: Ints  # the coefficient of each penalty row
    penalty_columns: Floats  # those rows, of length 1, by columns
    penalty_costs: Floats  # their costs at λ = 1
    cached_columns: Floats | None = None  # all the scaled data, where many programmes will be cut from it

    @classmethod
    def of(cls, problem: Problem, driver: Driver) -> ScaledLP:
        """Raises `Cancelled` if the driver is stopped during long work."""
        if problem.criterion.lam == 0:
            scaling = Scaling.of(problem, driver)
            return cls(problem, scaling, np.empty(0, np.int64), np.empty((scaling.rank, 0)), np.empty(0))
        if problem.n < 4 * problem.m:  # whitening would make a wide problem's many penalty rows dense
            scaling = Scaling.diagonal(problem, driver, penalty_size(problem))
        else:
            scaling = Scaling.of(problem, driver)
        penalised = np.arange(int(problem.intercept), problem.m)
        rows = scaling.dense().transform[penalised]
        lengths = np.abs(rows).sum(axis=1)
        return cls(problem, scaling, penalised, rows.T / lengths, problem.penalty_scales[penalised] * lengths)

    def columns(self, rows: Ints | None, driver: Driver, spare: int = 0) -> Floats:
        """Zᵀ for the chosen rows of the data, or for all, with room for `spare` rows after them."""
        count = self.problem.n if rows is None else len(rows)
        columns = np.empty((self.scaling.rank, count + spare))
        if self.cached_columns is None:
            X = self.problem.X if rows is None else self.problem.X.take(rows, axis=0)
            self.scaling.write_columns(X, columns[:, :count], driver)
        else:
            columns[:, :count] = (
                self.cached_columns if rows is None else self.cached_columns.take(rows, axis=1)
            )
        return columns

    def simplex(self, rows: Ints | None, driver: Driver, penalty_share: float = 1.0) -> Simplex:
        """A simplex on the chosen rows of the data, or on all of them, and on the penalty's rows."""
        problem, columns = self.problem, self.columns(rows, driver, len(self.penalised))
        y, weights = (
            (problem.y, problem.weights) if rows is None else (problem.y[rows], problem.weights[rows])
        )
        simplex = Simplex.on(columns, np.zeros(columns.shape[1]))
        lp, count = simplex.lp, len(y)
        np.subtract(y, self.scaling.level, out=lp.response[:count])
        set_costs(lp, weights, problem.criterion.tau)
        if len(self.penalised):
            columns[:, count:] = self.penalty_columns
            lp.above[count:] = lp.below[count:] = penalty_share * problem.criterion.lam * self.penalty_costs
        return simplex

    def point(self, basis: Basis, correction: Floats | None = None) -> Floats:
        """A basis's point in the user's units. A coefficient whose penalty row is met is exactly 0."""
        point = self.scaling.to_point(basis.point, correction)
        if len(self.penalised):
            met = np.isinf(basis.residuals[-len(self.penalised) :]) | self._vanish(basis.point, 1e-14)
            zeros = self.penalised[met]
            # The intercept takes over what these coefficients gave at the centre, so the fit stays there.
            if self.problem.intercept:
                point[0] += point[zeros] @ self.scaling.centre[zeros - 1]
            point[zeros] = 0.0
        return point

    def row_numbers(self, rows: Ints | None) -> Ints:
        """The number of each row of `simplex(rows)`."""
        n = self.problem.n
        data = np.arange(n) if rows is None else rows
        return np.append(data, n + self.penalised) if len(self.penalised) else data

    def penalty_rows_at(self, coordinates: Floats | None) -> Ints:
        """The numbers of the penalty rows that a start meets, or all but meets. None is the origin."""
        if not len(self.penalised):
            return self.penalised
        if coordinates is None:
            return self.problem.n + self.penalised
        return self.problem.n + self.penalised[self._vanish(coordinates, 1e-9)]

    def _vanish(self, coordinates: Floats, share: float) -> Bools:
        """Which penalised coefficients are no more than this share of the whole fit."""
        return np.abs(coordinates @ self.penalty_columns) <= share * np.abs(coordinates).max()
