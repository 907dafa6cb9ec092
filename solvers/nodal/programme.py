"""A piecewise-linear problem as weighted rows in good coordinates, and the way back."""

from typing import NamedTuple

import numpy as np

from solvers.arrays import Bools, Floats, Ints
from solvers.driver import Driver
from solvers.nodal.walk import Walk
from solvers.problem import Problem
from solvers.scaling import Scaling


class Programme(NamedTuple):
    """Makes walks of full rank on the data's rows, which are followed by a row per penalised coefficient."""

    problem: Problem
    scaling: Scaling
    penalised: Ints  # the coefficient of each penalty row
    penalty_columns: Floats  # those rows, of length 1, by columns
    penalty_costs: Floats  # their costs at λ = 1

    @classmethod
    def of(cls, problem: Problem, driver: Driver | None = None) -> "Programme":
        """There are penalty rows if λ > 0. Raises `Cancelled` if the driver is stopped during long work."""
        # Whitening would make a wide problem's many penalty rows dense.
        scaling = Scaling.of(problem, driver, whiten=problem.n >= 4 * problem.m)
        if problem.criterion.lam == 0:
            return cls(problem, scaling, np.empty(0, np.int64), np.empty((scaling.rank, 0)), np.empty(0))
        penalised = np.arange(int(problem.intercept), problem.m)
        rows = scaling.transform[penalised]
        lengths = np.abs(rows).sum(axis=1)
        return cls(problem, scaling, penalised, rows.T / lengths, problem.penalty_scales[penalised] * lengths)

    def walk(
        self, rows: Ints | None = None, *, penalty_share: float = 1.0, driver: Driver | None = None
    ) -> Walk:
        """A walk on the chosen rows of the data, or on all of them, with its costs set."""
        problem, scaling = self.problem, self.scaling
        X, y, weights = problem.X, problem.y, problem.weights
        if rows is not None:
            X, y, weights = X.take(rows, axis=0), y[rows], weights[rows]
        count, total = len(y), len(y) + len(self.penalised)
        walk = Walk.on(np.empty((scaling.rank, total)), np.zeros(total))
        scaling.write_columns(X, walk.columns[:, :count], driver)
        np.subtract(y, scaling.level, out=walk.response[:count])
        np.multiply(weights, 2 * problem.criterion.tau, out=walk.above[:count])
        np.multiply(weights, 2 * (1 - problem.criterion.tau), out=walk.below[:count])
        if total > count:
            walk.columns[:, count:] = self.penalty_columns
            walk.above[count:] = walk.below[count:] = (
                penalty_share * problem.criterion.lam * self.penalty_costs
            )
        return walk

    def point(self, walk: Walk, correction: Floats | None = None) -> Floats:
        """The walk's point in the user's units. A coefficient whose penalty row is met is exactly 0."""
        point = self.scaling.to_point(walk.point, correction)
        if len(self.penalised):
            met = np.isinf(walk.residuals[-len(self.penalised) :]) | self._vanish(walk.point, 1e-14)
            zeros = self.penalised[met]
            if self.problem.intercept:
                point[0] += point[zeros] @ self.scaling.centre[zeros - 1]
            point[zeros] = 0.0
        return point

    def row_numbers(self, rows: Ints | None) -> Ints:
        """What each row of `walk(rows)` is in the problem: i for the data, n + j for a penalty."""
        n = self.problem.n
        data = np.arange(n) if rows is None else rows
        return np.append(data, n + self.penalised) if len(self.penalised) else data

    def zeros_of(self, coordinates: Floats | None) -> Ints:
        """The penalty rows, numbered n + j, that a start meets or all but meets. None is the origin."""
        if not len(self.penalised):
            return self.penalised
        if coordinates is None:
            return self.problem.n + self.penalised
        return self.problem.n + self.penalised[self._vanish(coordinates, 1e-9)]

    def _vanish(self, coordinates: Floats, share: float) -> Bools:
        """Which penalised coefficients are no more than this share of the whole fit."""
        return np.abs(coordinates @ self.penalty_columns) <= share * np.abs(coordinates).max()
