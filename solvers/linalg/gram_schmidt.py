"""Gram–Schmidt on a sample of rows, which also finds the columns that are redundant."""

import math

import numpy as np

from solvers.arrays import EPSILON, Bools, Floats
from solvers.compiling import kernel
from solvers.driver import Driver
from solvers.linalg.products import dot, subtract_multiple

# A column is redundant if earlier ones give it to 12 digits of their spread, or 14 of their size.
SPREAD_TOLERANCE = 1e-12
SIZE_TOLERANCE = 1e-14
WORK_BETWEEN_CHECKS = 20_000_000


class GramSchmidt:
    """A = QR, where Q's columns are orthogonal with a mean square of 1.

    Columns are taken in order, so that the later of two dependent ones is dropped.
    """

    def __init__(self, columns: Floats, offsets: Floats, driver: Driver) -> None:
        """`columns` is A by columns, and is overwritten by Q. `offsets` were subtracted to centre them."""
        m, rows = columns.shape
        self.R = np.zeros((min(m, rows), m))  # only the first `rank` rows are used
        # R⁻¹ transposed: row j is the mix of A's columns that gives Q's column j or, if column j is dropped,
        # its rest: what the earlier columns leave of it.
        self.R_inverse = np.zeros((m, m))
        self.noise = np.empty(m)  # the rounding error of each column, or of a dropped one's rest
        self.kept = np.zeros(m, np.bool_)
        step = max(1, WORK_BETWEEN_CHECKS // (len(self.R) * (m + rows)))
        for start in range(0, m, step):
            if start:
                driver.check()
            self.rank = _orthogonalise(
                columns, offsets, self.R_inverse, self.R, self.noise, self.kept, start, min(start + step, m)
            )

    def maps(self) -> tuple[Floats, Floats]:
        """R⁻¹ (m × rank) and R (rank × m), over the columns that were kept."""
        rows = self.R_inverse if self.rank == len(self.kept) else self.R_inverse[self.kept]
        return rows.T.copy(), self.R[: self.rank]


@kernel(allocates=False, inner=True)
def _root_mean_square(values: Floats) -> float:
    """√(Σ values² / n), safe from overflow and underflow."""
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
    R_inverse: Floats,
    R: Floats,
    noise: Floats,
    kept: Bools,
    start: int,
    stop: int,
) -> int:
    """Make columns start..stop orthogonal to the kept ones before them, and return the rank so far.

    A column's rest is what is left of it after that. It is kept if its rest exceeds the rounding error of
    the columns that were subtracted. `combination` is the mix of A's columns that gives the rest.
    """
    rows, rank = columns.shape[1], 0
    for j in range(start, stop):
        column, combination, rank = columns[j], R_inverse[j], 0
        combination[j] = 1.0
        spread = _root_mean_square(column)
        for earlier in range(j):
            if kept[earlier]:
                projection = dot(column, columns[earlier]) / rows
                subtract_multiple(column, projection, columns[earlier])
                subtract_multiple(combination[: earlier + 1], projection, R_inverse[earlier])
                R[rank, j] = projection
                rank += 1
        rounding = SPREAD_TOLERANCE * spread + 2.0 * EPSILON * abs(offsets[j])
        for earlier in range(j):
            if kept[earlier]:
                rounding += abs(combination[earlier]) * noise[earlier]
        left = _root_mean_square(column)
        kept[j] = left > rounding and rank < rows
        noise[j] = SIZE_TOLERANCE * (spread + abs(offsets[j])) if kept[j] else rounding
        if kept[j]:
            for i in range(rows):
                column[i] /= left
            for i in range(j + 1):
                combination[i] /= left
            R[rank, j] = left
            rank += 1
    return rank
