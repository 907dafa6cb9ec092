"""How far each row's predictors lie from the bulk, by the minimum covariance determinant (MCD).

A cluster of far rows hides from classical leverage, because it drags the mean and the covariance its way.
The MCD takes both from the half of the rows that lies closest together (Rousseeuw, 1984). The search is
FastMCD (Rousseeuw and Van Driessen, 1999), for many starts at once, along the first axis of each array.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
lazy from scipy.special import chdtr, chdtri

from solvers.arrays import Floats, Ints
from solvers.driver import Driver
from solvers.inputs import Refusal
from solvers.linalg.sampling import scattered_rows
from solvers.problem import Problem

LEVEL = 0.975  # the share of normal rows that lie within the cutoff
MOST_TIED = 0.4  # of the rows, at one value; near a half, those rows alone would be the bulk
MOST_COLUMNS = 50
LEAST_ROWS_PER_COLUMN = 3
STARTS, FINALISTS = 500, 10
BULK_ROWS = 20_000  # the bulk of longer data is that of so many rows
_SEARCH_ROWS = 600
_SEARCH_WORK = 100_000_000  # starts × rows × columns²
_FIRST_STEPS, _MOST_STEPS = 2, 100
_WILDEST = 1e6  # typical deviations; further values are cut down to this, so that no sum loses the others
_RIDGE, _SINGULAR = 1e-12, 1e-4  # added to a correlation matrix; a smaller root of its pivot is a relation


class Ellipsoid(NamedTuple):
    """A centre and a covariance LLᵀ, or one of each for every start."""

    centre: Floats
    factor: Floats  # L

    @classmethod
    def of(cls, rows: Floats) -> Ellipsoid:
        centre = rows.mean(axis=-2, keepdims=True)
        deviations = rows - centre
        covariance = deviations.mT @ deviations / (rows.shape[-2] - 1)
        ridge = _RIDGE * (1 + covariance) * np.eye(rows.shape[-1])
        return cls(centre, np.asarray(np.linalg.cholesky(covariance + ridge), float))

    def squared_distances(self, rows: Floats) -> Floats:
        whitened = np.linalg.inv(self.factor) @ (rows - self.centre).mT
        return np.einsum("...jn,...jn->...n", whitened, whitened)

    @property
    def pivots(self) -> Floats:
        """Each column's deviation from what the earlier ones predict of it."""
        return self.factor.diagonal(axis1=-2, axis2=-1)

    @property
    def log_volume(self) -> Floats:
        return np.log(self.pivots).sum(axis=-1)

    def inflated(self, variance_factor: float) -> Ellipsoid:
        return Ellipsoid(self.centre, self.factor * math.sqrt(variance_factor))


@dataclass(frozen=True, eq=False)
class Bulk:
    """Where the bulk of the rows lies, in those columns of X that vary freely."""

    columns: Ints
    medians: Floats
    spreads: Floats
    ellipsoid: Ellipsoid  # of the `standardised` rows

    @property
    def cutoff(self) -> float:
        """The robust distance beyond which a row is a leverage point."""
        return math.sqrt(_chi_square_quantile(LEVEL, len(self.columns)))

    def standardised(self, X: Floats) -> Floats:
        return _standardised(X[:, self.columns], self.medians, self.spreads)

    def distances(self, X: Floats, driver: Driver) -> Floats:
        """The robust distance of each row: its Mahalanobis distance from the bulk."""
        blocks = (self.ellipsoid.squared_distances(self.standardised(X[block])) for block in driver.blocks(X))
        return np.sqrt(np.concatenate(list(blocks)))


def find_bulk(problem: Problem, driver: Driver, starts: int = STARTS) -> Bulk:
    """The reweighted MCD of the rows that have weight, each counted once. It is the same on every run.

    Indicators and other heavily tied columns are left out, and so is a column that the others give on the
    bulk. Raises `Refusal` if no column is left, or too many for the rows.
    """
    used = np.flatnonzero(problem.weights)
    used = used[scattered_rows(len(used), BULK_ROWS)]
    few = problem.X[used[scattered_rows(len(used), _SEARCH_ROWS)]]
    columns = np.flatnonzero([not is_heavily_tied(column) for column in few.T])
    while True:
        _check_size(len(used), len(columns))
        X = problem.X[np.ix_(used, columns)]
        medians = np.median(X, axis=0)
        spreads = np.median(np.abs(X - medians), axis=0)
        is_free = spreads > 0
        if is_free.all():
            rows = _standardised(X, medians, spreads)
            raw = _raw_mcd(rows, starts, driver)
            is_free = raw.pivots > _SINGULAR
        if is_free.all():
            return Bulk(columns, medians, spreads, _reweighted(rows, raw))
        columns = columns[is_free]


def is_heavily_tied(values: Floats) -> bool:
    return int(np.unique(values, return_counts=True)[1].max()) > MOST_TIED * len(values)


def _check_size(n: int, k: int) -> None:
    if k > MOST_COLUMNS:
        raise Refusal(f"Robust distances take up to {MOST_COLUMNS} numeric predictors, and there are {k:,}.")
    if n < LEAST_ROWS_PER_COLUMN * (k + 1):
        raise Refusal(
            f"Robust distances need {LEAST_ROWS_PER_COLUMN * (k + 1)} rows here, and there are {n}."
        )
    if k == 0:
        raise Refusal("Robust distances need a numeric predictor with many different values.")


def _standardised(X: Floats, medians: Floats, spreads: Floats) -> Floats:
    return np.clip(X - medians, -_WILDEST * spreads, _WILDEST * spreads) / spreads


def _half(rows: Floats) -> int:
    return (sum(rows.shape) + 1) // 2


def _raw_mcd(rows: Floats, starts: int, driver: Driver) -> Ellipsoid:
    """The ellipsoid of least volume that concentration reaches, from random rows and from the medians."""
    few, k = rows[scattered_rows(len(rows), max(_SEARCH_ROWS, 20 * rows.shape[1]))], rows.shape[1]
    starts = min(starts, _SEARCH_WORK // (len(few) * k * k))
    drawn = np.random.default_rng(0).random((starts, len(few))).argpartition(k)[:, : k + 1]
    # With many columns, nearly every random start holds a far row. The ball about the medians holds none.
    squares = np.vstack([Ellipsoid.of(few[drawn]).squared_distances(few), np.square(few).sum(axis=1)])
    candidates = _concentrated(few, squares, _FIRST_STEPS + 1, driver)
    best = np.argsort(candidates.log_volume, kind="stable")[:FINALISTS]
    squares = candidates.squared_distances(few)[best]
    finalists = _concentrated(few, squares, _MOST_STEPS, driver)
    winner = Ellipsoid(*(part[finalists.log_volume.argmin()] for part in finalists))
    return _concentrated(rows, winner.squared_distances(rows), _MOST_STEPS, driver, enough=1e-3)


def _concentrated(rows: Floats, squares: Floats, steps: int, driver: Driver, enough: float = 0) -> Ellipsoid:
    """Fit an ellipsoid to the nearest half of the rows, until its log volume falls by `enough` or less."""
    half, before = _half(rows), np.array(np.inf)
    for _ in range(steps):
        driver.check()
        ellipsoid = Ellipsoid.of(rows[np.sort(squares.argpartition(half - 1)[..., :half])])
        if (before - ellipsoid.log_volume <= enough).all():
            break
        squares, before = ellipsoid.squared_distances(rows), ellipsoid.log_volume
    return ellipsoid


def _reweighted(rows: Floats, raw: Ellipsoid) -> Ellipsoid:
    """The ellipsoid of all rows within the raw one's cutoff, which is far more precise."""
    n, k = rows.shape
    raw_bias, bias = _small_sample_biases(n, k)
    raw = raw.inflated(_consistency(_half(rows) / n, k) / raw_bias)
    within = rows[raw.squared_distances(rows) <= _chi_square_quantile(LEVEL, k)]
    return Ellipsoid.of(within).inflated(_consistency(LEVEL, k) / bias)


def _chi_square_quantile(share: float, k: int) -> float:
    return float(chdtri(k, 1 - share))


def _consistency(share: float, k: int) -> float:
    """The variance of normal data over that of their central `share` (Croux and Haesbroeck, 1999)."""
    return share / float(chdtr(k + 2, _chi_square_quantile(share, k)))


def _small_sample_biases(n: int, k: int) -> tuple[float, float]:
    """The raw and the reweighted variance over the true one, on normal data.

    Each is 1 − a / nᵇ, as Pison, Van Aelst and Willems (2002) fitted to simulations. From three columns on,
    that curve runs through their values of the shortfall at n = 2k² and n = 3k².
    """
    if k == 1:
        shortfalls = [1.2996 / n**0.60476, 3.0373 / n**1.51829]
    elif k == 2:
        shortfalls = [1.9607 / n**0.69137, 22.444 / n**1.91401]
    else:
        raw = 1.42765 / k**1.26263, 1.06141 / k**1.28908
        reweighted = 1.02843 / k**1.67660, 0.26800 / k**1.35969
        way = math.log(n / (2 * k * k), 3 / 2)
        shortfalls = [at_two * (at_three / at_two) ** way for at_two, at_three in (raw, reweighted)]
    # The curves overshoot where there are very few rows for the columns.
    return max(1 - shortfalls[0], 0.25), max(1 - shortfalls[1], 0.25)
