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

DATA_ROUNDING = 6e-15  # the relative error of a value: spreadsheets and R write 15 digits
LARGE_OFFSET = 1e4  # a column's centre is far from 0 beyond this many times its spread
RELATION_ERROR = 1e-6  # the most relative error in the coefficients that give a redundant column
# A kept column contributes to a dropped one if its term in the relation is larger than both of these:
_LEAST_SHARE = 1e-2  # this share of the dropped column's spread
_LEAST_SIGNAL = 1e3  # this many times the relation's mean misfit


def nearly_dependent(problem: Problem, scaling: Scaling, driver: Driver) -> tuple[int, ...]:
    """Those of the scaling's dropped columns that may still matter.

    `scaling.inverse` is R in X ≈ QR, where X is centred and Q's columns are orthogonal with a mean square
    of 1. Solving with R's kept columns gives each dropped column as a mix of the kept ones: its relation.
    What the mix misses in a row is its misfit. A column may matter if a misfit is more than rounding, or
    if the data hardly determine the mix.
    """
    if not scaling.dropped:
        return ()
    # `scaling.dropped` counts the columns of X. Among the coefficients, an intercept shifts them by one.
    dropped = np.array(scaling.dropped) + problem.intercept
    kept = np.delete(np.arange(problem.m), dropped)
    relations = np.zeros((len(dropped), problem.m))  # each row is a mix of the centred columns that vanishes
    relations[np.arange(len(dropped)), dropped] = 1.0
    relations[:, kept] = -np.linalg.solve(scaling.inverse[:, kept], scaling.inverse[:, dropped]).T
    # The length of each column of R, which is that column's spread in X. `hypot` avoids overflow in squares.
    spreads = np.hypot.reduce(scaling.inverse, axis=0, initial=0.0)
    holds, misfits = _check_rows(problem, scaling, relations, spreads, driver)

    # Among columns that are themselves nearly dependent, some mix gives almost any smooth column to
    # rounding. Such a mix is known by its coefficients, which the data hardly determine.
    coefficients, misfits = np.abs(relations[:, kept]), misfits[:, None]
    contributes = coefficients * spreads[kept] > np.maximum(
        _LEAST_SHARE * spreads[dropped, None], _LEAST_SIGNAL * misfits
    )
    # `scaling.transform` is R⁻¹, so a mix that gives a column v has the coefficients R⁻¹·Qᵀv / n. Changing v
    # by the misfit thus moves coefficient j by up to about the misfit times the length of row j of R⁻¹.
    errors = misfits * np.hypot.reduce(scaling.transform[kept], axis=1, initial=0.0)
    is_ill_determined = (contributes & (errors > RELATION_ERROR * coefficients)).any(axis=1)
    return tuple(np.array(scaling.dropped)[~holds | is_ill_determined].tolist())


def _check_rows(
    problem: Problem, scaling: Scaling, relations: Floats, spreads: Floats, driver: Driver
) -> tuple[Bools, Floats]:
    """Whether each relation holds to rounding in every row that has weight, and its mean misfit.

    A relation c holds in a row x if its misfit |c·(x − centre)| ≤ DATA_ROUNDING · max(Σ |cⱼxⱼ|, T·distance).
    T is the same sum for a typical row. The distance is the row's largest scaled entry in size, and at
    least 1. A column with a finer `_rounding` counts for less in the sums.
    """
    sizes, first = np.abs(relations), int(problem.intercept)
    rounding_weights = sizes[:, first:] * (_rounding(problem, scaling) / DATA_ROUNDING)
    typical_sums = (sizes @ spreads + rounding_weights @ np.abs(scaling.centre))[:, None]
    holds, total = np.ones(len(relations), np.bool_), np.zeros(len(relations))
    for block in driver.blocks(problem.X):
        misfits = np.abs(relations @ scaling.centred(problem.X[block])) * (problem.weights[block] > 0)
        total += misfits.sum(axis=1)
        # Rows within T's rounding pass at once. The others may have large terms, or lie far out, where
        # the error of c itself grows.
        rows = block.start + np.flatnonzero((misfits > DATA_ROUNDING * typical_sums).any(axis=0))
        if len(rows):
            distances = np.abs(scaling.columns(problem.X[rows])).max(axis=0, initial=1.0)
            row_sums = np.maximum(rounding_weights @ np.abs(problem.X[rows]).T, typical_sums * distances)
            holds &= (misfits[:, rows - block.start] <= DATA_ROUNDING * row_sums).all(axis=1)
    return holds, total / np.count_nonzero(problem.weights)


def _rounding(problem: Problem, scaling: Scaling) -> Floats:
    """The relative rounding error of each column's values.

    It is DATA_ROUNDING, or EPSILON for a column that lies far from 0 and shows a 16th digit. In such a
    column, a timestamp for example, that digit is data.
    """
    sample = problem.X[scattered_rows(problem.n, 64)]
    rounding = np.full(sample.shape[1], DATA_ROUNDING)
    offsets, deviations = np.abs(scaling.centre), np.abs(sample - scaling.centre).mean(axis=0)
    varies = deviations > DATA_ROUNDING * offsets
    for j in np.flatnonzero(varies & (offsets > LARGE_OFFSET * deviations)):
        if any(float(f"{value:.15g}") != value for value in sample[:, j].tolist()):
            rounding[j] = EPSILON
    return rounding
