"""The change of coordinates that makes units, offsets and correlation harmless.

In the new coordinates c, the residuals are (y − level) − design·c. The design's columns are centred and of a
size near 1; the response keeps its units. Every method, the proof and the statistics work in such
coordinates, and differ only in how they make the `Scaling`.

Three vectors describe one fit: the coordinates c; the coefficients of the centred columns, transform·c; and
the point, which has those slopes and an intercept for the uncentred data.
"""

import math
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from solvers.arrays import BLOCK_CELLS, Floats, Ints
from solvers.driver import Driver
from solvers.inputs import Refusal
from solvers.linalg.cholesky import cancellation, triangular_factor
from solvers.linalg.gram_schmidt import GramSchmidt
from solvers.linalg.products import centre_rows
from solvers.linalg.sampling import scattered_rows, typical
from solvers.problem import Problem

LEAST_SAMPLE = 512  # rows
MOST_REFINEMENTS = 5
SOUND_CANCELLATION = 1e3  # a factor with no more `cancellation` than this leaves an error below 1e-8


class Scaling(NamedTuple):
    """The maps to and from the coordinates. Each takes one vector or one per row, and rounds both alike."""

    centre: Floats  # of each column of X; 0 without an intercept
    level: float  # of y; 0 without an intercept
    transform: Floats  # m × rank, or its diagonal: from coordinates to coefficients of the centred columns
    inverse: Floats  # rank × m, or its diagonal: back again
    dropped: tuple[int, ...] = ()  # redundant columns of X, whose coefficients stay 0

    @classmethod
    def of(cls, problem: Problem, driver: Driver) -> Scaling:
        """Whiten: make the columns nearly orthogonal, and drop the redundant ones.

        Only a sample of rows is read, unless a column looks redundant in it. Under a penalty no column is
        redundant, and each counts its `penalty_size` too.
        """
        rows = _sample(problem)
        centre, level = _middle(problem, rows)
        if problem.criterion.lam == 0:
            factors = _factor_with_rare_rows(problem, rows, centre, driver)
            if factors.rank == problem.m:
                return cls(centre, level, *factors.maps())
            dropped = np.flatnonzero(~factors.kept) - problem.intercept
            return cls(centre, level, *factors.maps(), tuple(dropped.tolist()))
        sample = centred(problem.X[rows], centre, problem.m)
        # The sample may miss a category, so each column keeps a share of its spread in all the rows.
        floor = np.where(np.ptp(sample, axis=1) > 0, 1e-6, 1.0) * _spreads(problem, centre, driver)
        floor[: int(problem.intercept)] = 0.0
        # One more row for each column, which adds that size to it and keeps the columns independent.
        ridge = np.diag(np.maximum(penalty_size(problem), floor) * math.sqrt(len(rows)))
        return cls(
            centre, level, *GramSchmidt(np.hstack([sample, ridge]), np.zeros(problem.m), driver).maps()
        )

    @classmethod
    def diagonal(cls, problem: Problem, driver: Driver, extra_size: Floats | float = 0.0) -> Scaling:
        """Only centre each column and divide it by its size, so that a penalty's rows stay sparse."""
        centre, level = _middle(problem, _sample(problem))
        sizes = np.hypot(_spreads(problem, centre, driver), extra_size)
        return cls(centre, level, 1 / sizes, sizes)

    def orthonormalised(self, X: Floats, row_scales: Floats, driver: Driver) -> Scaling:
        """Refine a whitening until the rows z of X, each times its scale, have Σ zzᵀ = I."""
        scaling = self
        for _ in range(MOST_REFINEMENTS):
            factor = triangular_factor(partial(scaling.blocks, X, row_scales, driver), np.zeros(self.rank))
            transform = np.asarray(np.linalg.solve(factor, scaling.transform.T).T, float)
            scaling = scaling._replace(transform=transform, inverse=factor.T @ scaling.inverse)
            if cancellation(factor) <= SOUND_CANCELLATION:
                break
        return scaling

    def unwhitened(self, sizes: Floats) -> Scaling:
        """Keep the same columns, but only divide each by its given size."""
        kept = self.transform.any(axis=1)
        onto_kept = self.transform @ self.inverse if self.dropped else np.eye(len(sizes))
        return self._replace(transform=np.diag(1 / sizes)[:, kept], inverse=np.diag(sizes)[kept] @ onto_kept)

    def dense(self) -> Scaling:
        """The same scaling with both maps as matrices."""
        if not self.is_diagonal:
            return self
        return self._replace(transform=np.diag(self.transform), inverse=np.diag(self.inverse))

    @property
    def is_diagonal(self) -> bool:
        return self.transform.ndim == 1

    @property
    def rank(self) -> int:
        """The number of coordinates."""
        return len(self.inverse)

    @property
    def _has_intercept(self) -> bool:
        return len(self.transform) > len(self.centre)

    def centred(self, X: Floats) -> Floats:
        """Rows of X, centred and with the intercept's ones, by columns: m × rows."""
        return centred(X, self.centre, len(self.transform))

    def columns(self, X: Floats, out: Floats | None = None) -> Floats:
        """Rows of X in the new coordinates, by columns: rank × rows."""
        if self.is_diagonal:
            return np.multiply(self.transform[:, None], self.centred(X), out=out)
        return np.matmul(self.transform.T, self.centred(X), out=out)

    def write_columns(self, X: Floats, out: Floats, driver: Driver) -> None:
        """`columns` for any number of rows, with no second copy of them."""
        if X.size <= BLOCK_CELLS:
            self.columns(X, out)
            return
        for block in driver.blocks(X):
            self.columns(X[block], out[:, block])

    def blocks(self, X: Floats, row_scales: Floats, driver: Driver) -> Iterator[Floats]:
        """Rows of X in the new coordinates, each times its scale, a block at a time: rows × rank."""
        for block in driver.blocks(X):
            columns = self.columns(X[block])
            columns *= row_scales[block]
            yield columns.T

    def design(self, X: Floats, driver: Driver) -> Floats:
        """Rows of X in the new coordinates: rows × rank, in C order."""
        design = np.empty((len(X), self.rank))
        self.write_columns(X, design.T, driver)
        return design

    def to_coefficients(self, coordinates: Floats) -> Floats:
        """The coefficients of the centred columns."""
        return _times(self.transform, coordinates)

    def to_point(self, coordinates: Floats, correction: Floats | None = None) -> Floats:
        """The point in the user's units. `correction` is a change that is too small to be added first."""
        point = self.to_coefficients(coordinates)
        if correction is not None:
            point += self.to_coefficients(correction)
        return self._uncentred(point, self.level)

    def to_direction(self, change: Floats) -> Floats:
        """A change of the coordinates, as a change of the point."""
        return self._uncentred(self.to_coefficients(change), 0.0)

    def to_subgradient(self, g: Floats) -> Floats:
        """A subgradient with respect to the coordinates, as one with respect to the point."""
        subgradient = _times(self.inverse.T, g)
        if self._has_intercept:
            subgradient[..., 1:] += subgradient[..., :1] * self.centre
        return subgradient

    def from_products(self, products: Floats) -> Floats:
        """Σ uᵢzᵢ in the new coordinates, from that sum over the centred columns."""
        return _times(self.transform.T, products)

    def from_point(self, point: Floats) -> Floats:
        """The coordinates that give the same fitted values as a point."""
        shifted = point.copy()
        if self._has_intercept:
            shifted[0] += point[1:] @ self.centre - self.level
        return _times(self.inverse, shifted)

    def from_direction(self, change: Floats) -> Floats:
        """The reverse of `to_direction`."""
        shifted = change.copy()
        if self._has_intercept:
            shifted[..., 0] += change[..., 1:] @ self.centre
        return _times(self.inverse, shifted)

    def _uncentred(self, coefficients: Floats, level: float) -> Floats:
        if self._has_intercept and coefficients.ndim == 1:
            coefficients[0] += level - coefficients[1:].dot(self.centre)
        elif self._has_intercept:
            coefficients[..., 0] += level - np.vecdot(coefficients[..., 1:], self.centre)
        return coefficients


def penalty_size(problem: Problem) -> Floats:
    """What a lasso adds to each column's mean size in a LAD problem: its cost over the rows' total weight."""
    return problem.criterion.lam * problem.penalty_scales / problem.weights.sum()


def response_level(problem: Problem) -> float:
    """The typical response that `Scaling` measures from."""
    return _middle(problem, _sample(problem))[1]


def centred(X: Floats, centre: Floats, m: int) -> Floats:
    """Rows of X − centre by columns, after a column of ones if m counts an intercept."""
    columns = np.empty((m, len(X)))
    centre_rows(X, centre, columns)
    return columns


def _times(matrix: Floats, vectors: Floats) -> Floats:
    if matrix.ndim == 1:
        return matrix * vectors
    return matrix.dot(vectors) if vectors.ndim == 1 else np.matvec(matrix, vectors)


def _sample(problem: Problem) -> Ints:
    count = LEAST_SAMPLE + 4 * problem.m
    rows = scattered_rows(problem.n, count)
    if np.count_nonzero(problem.weights[rows]) == len(rows):
        return rows
    weighted = np.flatnonzero(problem.weights)
    return weighted[scattered_rows(len(weighted), count)]


def _middle(problem: Problem, rows: Ints) -> tuple[Floats, float]:
    """The centre and level: medians of a few rows, which resist outliers and keep whole numbers whole."""
    if not problem.intercept:
        return np.zeros(problem.m), 0.0
    few = rows[:: len(rows) // 32 + 1]
    X = problem.X.take(few, axis=0)
    X.sort(axis=0)
    return X[len(few) // 2], typical(problem.y[few])


def _spreads(problem: Problem, centre: Floats, driver: Driver) -> Floats:
    """Each coefficient's column's mean distance from its centre, or 1 if that is 0."""
    total = np.zeros(problem.m)
    for block in driver.blocks(problem.X):
        total += np.abs(centred(problem.X[block], centre, problem.m)) @ problem.weights[block]
    return np.where(total > 0, total / problem.weights.sum(), 1.0)


def _factor_with_rare_rows(problem: Problem, rows: Ints, centre: Floats, driver: Driver) -> GramSchmidt:
    """Factor the sample, adding rows of the whole data for as long as they make a dropped column matter."""
    offsets = np.zeros(problem.m)
    offsets[int(problem.intercept) :] = centre
    while True:
        factors = GramSchmidt(centred(problem.X.take(rows, axis=0), centre, problem.m), offsets, driver)
        if factors.rank == problem.m:
            return factors
        if not np.isfinite(factors.noise).all():
            raise Refusal("The predictors differ in size by more than numbers can hold. Change their units.")
        if len(rows) == problem.n:
            return factors
        grown = np.union1d(rows, _counterexamples(problem, centre, factors, driver))
        if len(grown) == len(rows):
            return factors
        rows = grown


def _counterexamples(problem: Problem, centre: Floats, factors: GramSchmidt, driver: Driver) -> Ints:
    """For each dropped column, the row that most contradicts its being redundant, if any does."""
    # Each relation is a mix of the centred columns that is 0, to within its noise, on the sample.
    relations = factors.R_inverse[~factors.kept]
    worst, rows = factors.noise[~factors.kept], np.full(len(relations), -1)
    for block in driver.blocks(problem.X):
        left = np.abs(relations @ centred(problem.X[block], centre, problem.m)) * (problem.weights[block] > 0)
        largest = left.max(axis=1)
        rows = np.where(largest > worst, block.start + left.argmax(axis=1), rows)
        worst = np.maximum(worst, largest)
    return rows[rows >= 0]
