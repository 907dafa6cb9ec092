"""Coordinates in which the weighted design's columns are exactly orthonormal, visited in blocks of rows."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from solvers.arrays import Floats
from solvers.driver import Driver
from solvers.problem import Problem, row_blocks
from solvers.scaling import Scaling
from solvers.statistics.refits import with_criterion

MOST_ROUNDS = 5
SHIFT = 1e-14  # of the diagonal: lets a Gram matrix be factored even if rounding has made it singular
SOUND_PIVOT = 1e-3  # of its diagonal entry; a round with none smaller leaves an error below 1e-8


@dataclass(frozen=True, eq=False)
class Whitening:
    """z = v·Tᵀx, with Σ zzᵀ = I. A row's scale v = w^(1/p) moves its weight inside the loss."""

    problem: Problem
    row_scales: Floats
    scaling: Scaling
    transform: Floats  # T, for centred columns

    @classmethod
    def of(cls, problem: Problem, driver: Driver) -> "Whitening":
        """Refine the solvers' scaling, which saw only a sample, by Cholesky factors of Σ zzᵀ."""
        scaling = Scaling.of(with_criterion(problem, lam=0.0), driver)
        row_scales = (problem.weights / problem.weights.max()) ** (1 / problem.criterion.p)
        frame = cls(problem, row_scales, scaling, scaling.transform)
        for _ in range(MOST_ROUNDS):
            gram = frame.gram(np.ones(problem.n), driver)
            factor = np.linalg.cholesky(gram + SHIFT * len(gram) * np.diag(gram.diagonal()))
            driver.check()
            frame = replace(frame, transform=np.linalg.solve(factor, frame.transform.T).T)
            if (factor.diagonal() ** 2 >= SOUND_PIVOT * gram.diagonal()).all():
                break
        return frame

    @property
    def rank(self) -> int:
        return self.scaling.rank

    def columns(self, X: Floats) -> Floats:
        """z of each row of X at full weight, by columns."""
        return self.transform.T @ self.scaling.centred(X)

    def gram(self, factors: Floats, driver: Driver) -> Floats:
        """Σ factor·zzᵀ."""
        total = np.zeros((self.rank, self.rank))
        for block in self._blocks(np.sqrt(factors), driver):
            total += block @ block.T
        return total

    def leverages(self, driver: Driver) -> Floats:
        """‖z‖² of each row: the hat matrix's diagonal."""
        return np.concatenate([np.einsum("ji,ji->i", block, block) for block in self._blocks(1.0, driver)])

    def to_user(self, directions: Floats) -> Floats:
        """Each column, a change of the whitened coefficients, as a change of the point."""
        changes = self.transform @ directions
        if self.problem.intercept:
            changes[0] -= self.scaling.centre @ changes[1:]
        return changes

    def _blocks(self, factors: Floats | float, driver: Driver) -> Iterator[Floats]:
        scales = self.row_scales * factors
        for rows in row_blocks(self.problem.X):
            driver.check()
            block = self.columns(self.problem.X[rows])
            block *= scales[rows]
            yield block
