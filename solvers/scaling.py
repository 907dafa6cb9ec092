"""The change of coordinates that makes units, offsets and correlation harmless.

In the new coordinates c, the residuals are `response(problem) − design(problem) @ c`. The design's
columns are nearly orthogonal, with a mean square near 1, and redundant ones are gone. The response
keeps its units. Only a sample of rows is read, unless a column looks redundant in it.
"""

import math
from typing import NamedTuple

import numpy as np

from solvers.arrays import EPSILON, Bools, Floats, Ints
from solvers.columns import centre_rows, dot, subtract
from solvers.compiling import kernel
from solvers.driver import Driver
from solvers.errors import Refusal
from solvers.problem import Problem, row_blocks

# A column is redundant if earlier ones give it to 12 digits of their spread, or 14 of their size.
SPREAD_TOLERANCE = 1e-12
SIZE_TOLERANCE = 1e-14
LEAST_SAMPLE = 512  # rows
WORK_BETWEEN_CHECKS = 20_000_000

SCATTER = np.random.default_rng(0).random(4093)


class Scaling(NamedTuple):
    centre: Floats  # of each column of X; 0 without an intercept
    level: float  # of y; 0 without an intercept
    transform: Floats  # m × rank: from coordinates to the coefficients of the centred columns
    inverse: Floats  # rank × m: back again
    dropped: tuple[int, ...]  # redundant columns of X, whose coefficients stay 0

    @classmethod
    def of(cls, problem: Problem, driver: Driver | None = None, *, whiten: bool = True) -> "Scaling":
        """The scaling of a problem. Raises `Cancelled` if the driver is stopped during long work.

        Under a penalty no column is redundant, and each also counts λsⱼ / Σw towards its size, as
        suits p = q = 1. `whiten=False` then only centres and scales, which keeps the transform diagonal.
        """
        rows = _sample(problem)
        if problem.criterion.lam == 0:
            centre, level = _middle(problem, rows)
            factors = _factor_with_rare_rows(problem, rows, centre, driver)
            dropped = (
                []
                if factors.rank == problem.m
                else (np.flatnonzero(~factors.kept) - problem.intercept).tolist()
            )
            return cls(centre, level, *factors.maps(), tuple(dropped))
        centre, level, spreads = centres_and_spreads(problem, driver)
        ridge = problem.criterion.lam * problem.penalty_scales / problem.weights.sum()
        if not whiten:
            scales = np.hypot(spreads, ridge)
            return cls(centre, level, np.diag(1 / scales), np.diag(scales), ())
        sample = centred(problem.X[rows], centre, problem.m)
        floor = np.where(np.ptp(sample, axis=1) > 0, 1e-6, 1.0) * spreads  # the sample may miss a category
        floor[: int(problem.intercept)] = 0.0
        stacked = np.hstack([sample, np.diag(np.maximum(ridge, floor) * math.sqrt(len(rows)))])
        return cls(centre, level, *_Factors(stacked, np.zeros(problem.m), driver).maps(), ())

    @property
    def rank(self) -> int:
        """The number of coordinates."""
        return len(self.inverse)

    def centred(self, X: Floats) -> Floats:
        """Rows of X, centred and with the intercept's ones, by columns: m × rows."""
        return centred(X, self.centre, len(self.transform))

    def write_columns(self, X: Floats, out: Floats, driver: Driver | None = None) -> None:
        """Write rows of X in the new coordinates, by columns: `out` is rank × rows."""
        for block in row_blocks(X):
            if block.start and driver is not None:
                driver.check()
            np.matmul(self.transform.T, self.centred(X[block]), out=out[:, block])

    def design(self, problem: Problem, rows: Ints | slice = slice(None)) -> Floats:
        """The chosen rows of the design in the new coordinates: rows × rank, in C order."""
        X = problem.X[rows]
        design = np.empty((len(X), self.rank))
        self.write_columns(X, design.T)
        return design

    def response(self, problem: Problem, rows: Ints | slice = slice(None)) -> Floats:
        return problem.y[rows] - self.level

    def to_point(self, coordinates: Floats, correction: Floats | None = None) -> Floats:
        """The point in the user's units. Takes one vector, or one per row.

        `correction` is a change of the coordinates that is too small to be added to them.
        """
        point = coordinates.dot(self.transform.T)
        if correction is not None:
            point += self.transform.dot(correction)
        if len(self.transform) > len(self.centre):
            point.T[0] += self.level - self.centre.dot(point.T[1:])
        return point

    def from_point(self, point: Floats) -> Floats:
        """The coordinates that give the same fitted values as a point."""
        shifted = point.copy()
        if len(self.transform) > len(self.centre):
            shifted[0] += point[1:] @ self.centre - self.level
        return self.inverse @ shifted


def scattered_rows(n: int, count: int) -> Ints:
    """One row from each of `count` equal stretches of n: the same on every run, yet blind to any order."""
    if count >= n:
        return np.arange(n)
    edges = np.arange(count + 1) * n // count
    return edges[:-1] + (np.resize(SCATTER, count) * np.diff(edges)).astype(np.int64)


def centres_and_spreads(problem: Problem, driver: Driver | None = None) -> tuple[Floats, float, Floats]:
    """The centres of X and of y, and each coefficient's column's mean distance from its centre, or 1."""
    centre, level = _middle(problem, _sample(problem))
    total = np.zeros(problem.m)
    for block in row_blocks(problem.X):
        if block.start and driver is not None:
            driver.check()
        total += np.abs(centred(problem.X[block], centre, problem.m)) @ problem.weights[block]
    return centre, level, np.where(total > 0, total / problem.weights.sum(), 1.0)


def response_level(problem: Problem) -> float:
    """The typical response that `Scaling` measures from."""
    return _middle(problem, _sample(problem))[1]


def _sample(problem: Problem) -> Ints:
    count = LEAST_SAMPLE + 4 * problem.m
    rows = scattered_rows(problem.n, count)
    if np.count_nonzero(problem.weights[rows]) == len(rows):
        return rows
    weighted = np.flatnonzero(problem.weights)
    return weighted[scattered_rows(len(weighted), count)]


def _middle(problem: Problem, rows: Ints) -> tuple[Floats, float]:
    """Medians of a few rows. They resist outliers and, being data values, keep whole numbers whole."""
    if not problem.intercept:
        return np.zeros(problem.m), 0.0
    few = rows[:: len(rows) // 32 + 1]
    X, y = problem.X.take(few, axis=0), problem.y[few]
    X.sort(axis=0)
    y.sort()
    return X[len(few) // 2], float(y[len(few) // 2])


def centred(X: Floats, centre: Floats, m: int) -> Floats:
    """Rows of X − centre by columns, after a column of ones if m counts an intercept."""
    columns = np.empty((m, len(X)))
    centre_rows(X, centre, columns)
    return columns


class _Factors:
    """Gram–Schmidt on a sample, in column order, so that the later of two dependent columns is dropped."""

    def __init__(self, columns: Floats, offsets: Floats, driver: Driver | None) -> None:
        m, rows = columns.shape
        self.recipes = np.zeros((m, m))  # row j: what is left of column j, as a mix of the original columns
        self.shares = np.zeros((min(m, rows), m))  # column j: column j as a mix of the orthogonal ones
        self.noise = np.empty(m)
        self.kept = np.zeros(m, np.bool_)
        step = max(1, WORK_BETWEEN_CHECKS // (len(self.shares) * (m + rows)))
        for start in range(0, m, step):
            if start and driver is not None:
                driver.check()
            stop = min(start + step, m)
            self.rank = _orthogonalise(
                columns, offsets, self.recipes, self.shares, self.noise, self.kept, start, stop
            )

    def maps(self) -> tuple[Floats, Floats]:
        """The transform and its inverse."""
        recipes = self.recipes if self.rank == len(self.kept) else self.recipes[self.kept]
        return recipes.T.copy(), self.shares[: self.rank]


def _factor_with_rare_rows(problem: Problem, rows: Ints, centre: Floats, driver: Driver | None) -> _Factors:
    """Factor the sample, adding rows of the whole data for as long as they make a dropped column matter."""
    offsets = np.zeros(problem.m)
    offsets[int(problem.intercept) :] = centre
    while True:
        factors = _Factors(centred(problem.X.take(rows, axis=0), centre, problem.m), offsets, driver)
        if factors.rank == problem.m:
            return factors
        if not np.isfinite(factors.noise).all():
            raise Refusal("The predictors differ in size by more than numbers can hold. Change their units.")
        if len(rows) == problem.n:
            return factors
        grown = np.union1d(rows, _witnesses(problem, centre, factors, driver))
        if len(grown) == len(rows):
            return factors
        rows = grown


def _witnesses(problem: Problem, centre: Floats, factors: _Factors, driver: Driver | None) -> Ints:
    """For each dropped column, the row that most contradicts its being redundant, if any does."""
    recipes = factors.recipes[~factors.kept]
    worst, rows = factors.noise[~factors.kept], np.full(len(recipes), -1)
    for block in row_blocks(problem.X):
        if block.start and driver is not None:
            driver.check()
        left = np.abs(recipes @ centred(problem.X[block], centre, problem.m)) * (problem.weights[block] > 0)
        largest = left.max(axis=1)
        rows = np.where(largest > worst, block.start + left.argmax(axis=1), rows)
        worst = np.maximum(worst, largest)
    return rows[rows >= 0]


@kernel(allocates=False, inner=True)
def _root_mean_square(values: Floats) -> float:
    """Safe from overflow and underflow."""
    plain = dot(values, values) / values.size
    if 1e-280 < plain < 1e280:
        return math.sqrt(plain)
    unit, total = 1e-160 if plain > 1.0 else 1e160, 0.0
    for i in range(values.size):
        total += (values[i] * unit) * (values[i] * unit)
    return math.sqrt(total / values.size) / unit


@kernel(allocates=False)
def _orthogonalise(
    columns: Floats,
    offsets: Floats,
    recipes: Floats,
    shares: Floats,
    noise: Floats,
    kept: Bools,
    start: int,
    stop: int,
) -> int:
    """Make columns start..stop orthogonal to the kept ones before them, and return the rank so far.

    noiseⱼ is the rounding error that column j carries, or for a dropped one, that its recipe carries.
    """
    rows, rank = columns.shape[1], 0
    for j in range(start, stop):
        column, recipe, rank = columns[j], recipes[j], 0
        recipe[j] = 1.0
        spread = _root_mean_square(column)
        for earlier in range(j):
            if kept[earlier]:
                share = dot(column, columns[earlier]) / rows
                subtract(column, share, columns[earlier])
                subtract(recipe[: earlier + 1], share, recipes[earlier])
                shares[rank, j] = share
                rank += 1
        rounding = SPREAD_TOLERANCE * spread + 2.0 * EPSILON * abs(offsets[j])
        for earlier in range(j):
            if kept[earlier]:
                rounding += abs(recipe[earlier]) * noise[earlier]
        left = _root_mean_square(column)
        kept[j] = left > rounding and rank < rows
        noise[j] = SIZE_TOLERANCE * (spread + abs(offsets[j])) if kept[j] else rounding
        if kept[j]:
            for i in range(rows):
                column[i] /= left
            for i in range(j + 1):
                recipe[i] /= left
            shares[rank, j] = left
            rank += 1
    return rank
