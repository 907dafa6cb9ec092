"""The coordinates of a stack, and the maps between them and the user's."""

from dataclasses import dataclass

import numpy as np

from solvers.arrays import Floats
from solvers.driver import Driver
from solvers.problem import Problem
from solvers.scaling import Scaling, centred, centres_and_spreads


@dataclass(frozen=True, eq=False)
class Coordinates:
    """Centred columns. Without a penalty they are whitened; with one only scaled, so that it stays diagonal.

    The maps take one vector, or one per row; row by row, so that rounding does not depend on their number.
    """

    intercept: int
    centre: Floats
    level: float
    scales: Floats
    whitening: Scaling | None

    @classmethod
    def of(cls, problem: Problem, driver: Driver) -> "Coordinates":
        if problem.criterion.lam == 0:
            scaling = Scaling.of(problem, driver)
            return cls(int(problem.intercept), scaling.centre, scaling.level, np.ones(scaling.rank), scaling)
        return cls(int(problem.intercept), *centres_and_spreads(problem, driver), None)

    @property
    def dropped(self) -> tuple[int, ...]:
        return () if self.whitening is None else self.whitening.dropped

    def write_design(self, X: Floats, out: Floats) -> None:
        if self.whitening is not None:
            self.whitening.write_columns(X, out.T)
        else:
            np.divide(centred(X, self.centre, len(self.scales)).T, self.scales, out=out)

    def from_point(self, point: Floats) -> Floats:
        if self.whitening is not None:
            return self.whitening.from_point(point)
        shifted = point.copy()
        shifted[: self.intercept] += point[self.intercept :] @ self.centre - self.level
        return shifted * self.scales

    def to_point(self, a: Floats) -> Floats:
        point = self.to_direction(a)
        point[..., : self.intercept] += self.level
        return point

    def to_direction(self, change: Floats) -> Floats:
        direction = (
            change / self.scales if self.whitening is None else np.matvec(self.whitening.transform, change)
        )
        if self.intercept:
            direction[..., 0] -= np.vecdot(direction[..., 1:], self.centre)
        return direction

    def to_subgradient(self, g: Floats) -> Floats:
        subgradient = g * self.scales if self.whitening is None else np.vecmat(g, self.whitening.inverse)
        if self.intercept:
            subgradient[..., 1:] += subgradient[..., :1] * self.centre
        return subgradient
