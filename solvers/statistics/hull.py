"""The region that the data cover, beyond which a prediction is an extrapolation."""

from dataclasses import dataclass, replace

import numpy as np

from solvers.arrays import EPSILON, Bools, Floats, Ints
from solvers.driver import Driver
from solvers.problem import Problem, row_blocks
from solvers.statistics.whitening import Whitening

MARGIN = 1e-6  # so that rounding flags no row of the data itself


@dataclass(frozen=True, eq=False)
class Hull:
    """A box of the columns' ranges, and the ellipsoid of the greatest leverage."""

    columns: Ints  # those that the fit uses
    least: Floats
    greatest: Floats
    frame: Whitening
    reach: float

    @classmethod
    def of(cls, problem: Problem, columns: Ints, driver: Driver) -> "Hull":
        X = problem.X if len(columns) == problem.X.shape[1] else problem.X.take(columns, axis=1)
        frame = Whitening.of(replace(problem, X=X, weights=np.ones(problem.n), intercept=True), driver)
        return cls(columns, X.min(axis=0), X.max(axis=0), frame, frame.leverages(driver).max())

    def flags(self, X: Floats, driver: Driver) -> tuple[Bools, Bools]:
        """Which values are outside their column's range, and which other rows are outside the ellipsoid."""
        outside, far = np.zeros(X.shape, np.bool_), np.zeros(len(X), np.bool_)
        for rows in row_blocks(X):
            driver.check()
            block = X[rows].take(self.columns, axis=1)
            outside[rows, self.columns] = (block < self.least) | (block > self.greatest)
            leverages = np.sum(self.frame.columns(block) ** 2, axis=0)
            far[rows] = (leverages > self.reach * (1 + MARGIN)) | self._off_plane(block)
        return outside, far & ~outside.any(axis=1)

    def _off_plane(self, X: Floats) -> Bools:
        """With redundant columns the ellipsoid is flat. Whether each row breaks the relation between them."""
        scaling, dropped = self.frame.scaling, np.array(self.frame.scaling.dropped, int)
        centred = scaling.centred(X)
        implied = (scaling.transform @ scaling.inverse[:, dropped + 1]).T @ centred
        allowed = MARGIN * (self.greatest - self.least) + 64 * EPSILON * np.abs(self.greatest)
        return np.asarray((np.abs(centred[dropped + 1] - implied) > allowed[dropped, None]).any(axis=0))
