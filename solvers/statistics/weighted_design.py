"""The weighted design in coordinates where its columns are orthonormal, read a block of rows at a time."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from solvers.arrays import Floats, Ints
from solvers.driver import Driver
from solvers.linalg.cholesky import gram_matrix
from solvers.linalg.scaling import Scaling
from solvers.problem import Problem


@dataclass(frozen=True, eq=False)
class WeightedDesign:
    """The design's rows, each times its scale v, as rows z in "whitened" coordinates, where Σ zzᵀ = I.

    For a weight w and a loss of power p, v is w^(1/p), because w|r|^p = |v·r|^p. The largest w counts as 1.
    """

    problem: Problem
    row_scales: Floats
    scaling: Scaling

    @classmethod
    def of(cls, problem: Problem, driver: Driver, power: float | None = None) -> WeightedDesign:
        """`power` stands in for the loss's own p."""
        row_scales = (problem.weights / problem.weights.max()) ** (1 / (power or problem.loss.degree))
        scaling = Scaling.of(problem.with_criterion(lam=0.0), driver)
        return cls(problem, row_scales, scaling.orthonormalised(problem.X, row_scales, driver))

    @property
    def rank(self) -> int:
        return self.scaling.rank

    def rows(self, chosen: Ints | slice) -> Floats:
        """z of these rows: rows × rank."""
        columns = self.scaling.columns(self.problem.X[chosen])
        columns *= self.row_scales[chosen]
        return columns.T

    def gram(self, factors: Floats, driver: Driver) -> Floats:
        """Σ factor·zzᵀ."""
        blocks = partial(self.scaling.blocks, self.problem.X, self.row_scales * np.sqrt(factors), driver)
        return gram_matrix(blocks, np.zeros(self.rank))

    def leverages(self, driver: Driver) -> Floats:
        """‖z‖² of each row: the hat matrix's diagonal."""
        blocks = self.scaling.blocks(self.problem.X, self.row_scales, driver)
        return np.concatenate([np.einsum("ij,ij->i", rows, rows) for rows in blocks])

    def to_user(self, directions: Floats) -> Floats:
        """Each column, a change of the whitened coefficients, as a change of the point."""
        return np.ascontiguousarray(self.scaling.to_direction(np.ascontiguousarray(directions.T)).T)

    def from_user(self, directions: Floats) -> Floats:
        """The reverse of `to_user`."""
        return self.scaling.from_direction(directions.T).T
