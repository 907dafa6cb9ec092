"""A plane through the space of coefficients, and a rectangle on it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from solvers.arrays import Floats
from solvers.problem import Problem


class Box(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float

    @classmethod
    def between(cls, low: Floats, high: Floats) -> Box:
        return cls(float(low[0]), float(high[0]), float(low[1]), float(high[1]))

    @property
    def centre(self) -> Floats:
        return np.array([self.left + self.right, self.bottom + self.top]) / 2

    @property
    def half_size(self) -> Floats:
        return np.array([self.right - self.left, self.top - self.bottom]) / 2


@dataclass(frozen=True, eq=False)
class Plane:
    """The points origin + s·axes[0] + t·axes[1]. With a single coefficient, axes[1] is zero."""

    origin: Floats
    axes: Floats  # 2 × m
    readers: Floats  # 2 × m; their products with (point − origin) are its s and t

    @classmethod
    def slice(cls, through: Floats, across: int, up: int | None, means: Floats | None = None) -> Plane:
        """Vary two coordinates, and hold the others as they are at `through`.

        The coordinates are the coefficients. Given the predictors' `means`, the first is instead the
        fit at those means, which turns the thin diagonal valley of uncentred data round.
        """
        readers = np.zeros((2, len(through)))
        readers[0, across] = 1.0
        if up is not None:
            readers[1, up] = 1.0
        axes = readers.copy()
        if means is not None:
            axes[:, 0] -= axes[:, 1:] @ means
            readers[:, 1:] += np.outer(readers[:, 0], means)
        return cls(through - (readers @ through) @ axes, axes, readers)

    @classmethod
    def spanned(cls, origin: Floats, first: Floats, second: Floats) -> Plane:
        axes = np.array([first, second])
        return cls(origin, axes, np.linalg.pinv(axes).T)

    def project(self, points: Floats) -> Floats:
        """(s, t) of each point."""
        return (points - self.origin) @ self.readers.T

    def point_at(self, places: Floats) -> Floats:
        return self.origin + places @ self.axes


def predictor_means(problem: Problem) -> Floats | None:
    """What centred coordinates subtract; None if the model has nothing to centre."""
    if not problem.intercept or problem.m == 1:
        return None
    return problem.weights @ problem.X / problem.weights.sum()
