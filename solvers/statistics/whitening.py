"""Coordinates in which the design's columns are orthonormal, visited a block of rows at a time."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from solvers.arrays import Floats
from solvers.driver import Driver
from solvers.problem import Problem

BLOCK_CELLS = 1 << 17
RANK_TOLERANCE = 1e-12


def row_blocks(n: int, m: int, driver: Driver) -> Iterator[slice]:
    """Slices of rows that fit in the cache. Raises `Cancelled` between them when stopped."""
    size = max(BLOCK_CELLS // max(m, 1), 64)
    for begin in range(0, n, size):
        driver.check()
        yield slice(begin, begin + size)


@dataclass(frozen=True, eq=False)
class Whitening:
    """z = v·x·T, with Σ zzᵀ = I. A row's scale v = w^(1/p) moves its weight inside the loss."""

    problem: Problem
    row_scales: Floats
    centre: Floats
    transform: Floats

    @classmethod
    def of(cls, problem: Problem, driver: Driver, dropped: tuple[int, ...] = ()) -> "Whitening":
        scales = (problem.weights / problem.weights.max()) ** (1 / problem.criterion.p)
        centre = scales**2 @ problem.X / (scales @ scales) if problem.intercept else np.zeros(problem.m)
        plain = cls(problem, scales, centre, np.eye(problem.m))
        triangle = np.empty((0, problem.m))
        for _, block in plain.blocks(driver):
            triangle = np.linalg.qr(np.vstack([triangle, block]), mode="r")
        triangle[:, np.array(dropped, int) + problem.intercept] = 0.0
        sizes = np.linalg.norm(triangle, axis=0)
        sizes[sizes == 0] = np.inf
        _, values, axes = np.linalg.svd(triangle / sizes, full_matrices=False)
        kept = values > RANK_TOLERANCE
        return cls(problem, scales, centre, axes[kept].T / values[kept] / sizes[:, None])

    @property
    def rank(self) -> int:
        return self.transform.shape[1]

    def rows(self, X: Floats) -> Floats:
        """z of each row of X, at full weight."""
        if self.problem.intercept:
            return (X - self.centre) @ self.transform[1:] + self.transform[0]
        return X @ self.transform

    def blocks(self, driver: Driver) -> Iterator[tuple[slice, Floats]]:
        for rows in row_blocks(self.problem.n, self.problem.m, driver):
            yield rows, self.rows(self.problem.X[rows]) * self.row_scales[rows, None]

    def gram(self, factors: Floats, driver: Driver) -> Floats:
        """Σ factor·zzᵀ."""
        total = np.zeros((self.rank, self.rank))
        for rows, block in self.blocks(driver):
            block *= np.sqrt(factors[rows, None])
            total += block.T @ block
        return total

    def leverages(self, driver: Driver) -> Floats:
        """‖z‖² of each row: the hat matrix's diagonal."""
        return np.concatenate([np.einsum("ij,ij->i", block, block) for _, block in self.blocks(driver)])

    def to_user(self, directions: Floats) -> Floats:
        """Each column, a change of the whitened coefficients, as a change of the point."""
        changes = self.transform @ directions
        if self.problem.intercept:
            changes[0] -= self.centre @ changes[1:]
        return changes
