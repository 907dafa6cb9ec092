"""Whether a dropped column is redundant, or only nearly so.

A total of two other columns differs from their sum by the data's own rounding, and adds nothing to a
fit. The sixth power of the year differs from a mix of the lower ones by hardly more, yet the difference
is real, and a fit without it is not the minimum.
"""

import numpy as np

from solvers.arrays import EPSILON, Bools, Floats
from solvers.driver import Driver
from solvers.linalg.sampling import scattered_rows
from solvers.linalg.scaling import Scaling
from solvers.problem import Problem

DATA_ROUNDING = 6e-15  # spreadsheets and R write 15 digits
LARGE_OFFSET = 1e4  # times the column's spread
RELATION_ERROR = 1e-6  # of the coefficients by which other columns give a redundant one
_LEAST_SHARE = 1e-2  # of a dropped column's spread, from which a kept one contributes to it
_LEAST_SIGNAL = 1e3  # times the misfit, likewise


def nearly_dependent(problem: Problem, scaling: Scaling, driver: Driver) -> tuple[int, ...]:
    """Those of the scaling's dropped columns that may still matter.

    `scaling.inverse` is R in X ≈ QR, for the centred X. So its columns' lengths are their spreads, and
    solving with its kept columns gives each dropped one as a mix of those: its relation.
    """
    if not scaling.dropped:
        return ()
    dropped = np.array(scaling.dropped) + problem.intercept
    kept = np.delete(np.arange(problem.m), dropped)
    relations = np.zeros((len(dropped), problem.m))  # each row is a mix of the centred columns that vanishes
    relations[np.arange(len(dropped)), dropped] = 1.0
    relations[:, kept] = -np.linalg.solve(scaling.inverse[:, kept], scaling.inverse[:, dropped]).T
    spreads = np.hypot.reduce(scaling.inverse, axis=0, initial=0.0)
    holds, misfits = _check_rows(problem, scaling, relations, spreads, driver)

    # Among columns that are themselves nearly dependent, some mix gives almost any smooth column to
    # rounding. Such a mix is known by its coefficients, which the data hardly determine.
    coefficients, misfits = np.abs(relations[:, kept]), misfits[:, None]
    contributes = coefficients * spreads[kept] > np.maximum(
        _LEAST_SHARE * spreads[dropped, None], _LEAST_SIGNAL * misfits
    )
    errors = misfits * np.hypot.reduce(scaling.transform[kept], axis=1, initial=0.0)
    is_ill_determined = (contributes & (errors > RELATION_ERROR * coefficients)).any(axis=1)
    return tuple(np.array(scaling.dropped)[~holds | is_ill_determined].tolist())


def _check_rows(
    problem: Problem, scaling: Scaling, relations: Floats, spreads: Floats, driver: Driver
) -> tuple[Bools, Floats]:
    """Whether each relation holds to rounding in every row that has weight, and its mean misfit.

    A relation c holds in a row x if |c·(x − centre)| ≤ DATA_ROUNDING · Σ |cⱼxⱼ|, or if it is that small
    beside the same sum for a typical row. A column that shows more than 15 digits counts for less in the sum.
    """
    sizes, first = np.abs(relations), int(problem.intercept)
    rounding_weights = sizes[:, first:] * (_rounding(problem, scaling) / DATA_ROUNDING)
    typical_sums = (sizes @ spreads + rounding_weights @ np.abs(scaling.centre))[:, None]
    holds, total = np.ones(len(relations), np.bool_), np.zeros(len(relations))
    for block in driver.blocks(problem.X):
        misfits = np.abs(relations @ scaling.centred(problem.X[block])) * (problem.weights[block] > 0)
        total += misfits.sum(axis=1)
        # A row may have large terms, or lie far out, where the error of the relation itself grows.
        rows = block.start + np.flatnonzero((misfits > DATA_ROUNDING * typical_sums).any(axis=0))
        if len(rows):
            distances = np.abs(scaling.columns(problem.X[rows])).max(axis=0, initial=1.0)
            row_sums = np.maximum(rounding_weights @ np.abs(problem.X[rows]).T, typical_sums * distances)
            holds &= (misfits[:, rows - block.start] <= DATA_ROUNDING * row_sums).all(axis=1)
    return holds, total / np.count_nonzero(problem.weights)


def _rounding(problem: Problem, scaling: Scaling) -> Floats:
    """Relative, for each column. In a timestamp that shows a 16th digit, that digit is data."""
    sample = problem.X[scattered_rows(problem.n, 64)]
    rounding = np.full(sample.shape[1], DATA_ROUNDING)
    offsets, deviations = np.abs(scaling.centre), np.abs(sample - scaling.centre).mean(axis=0)
    varies = deviations > DATA_ROUNDING * offsets
    for j in np.flatnonzero(varies & (offsets > LARGE_OFFSET * deviations)):
        if any(float(f"{value:.15g}") != value for value in sample[:, j].tolist()):
            rounding[j] = EPSILON
    return rounding
