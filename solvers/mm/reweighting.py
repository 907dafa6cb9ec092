"""The kernels of both stages: the M-scale of residuals, and least squares reweighted by the bisquare.

Here ρ(t) = 1 − (1 − t²)³ up to |t| = 1 and 1 beyond, and t is a residual over the *threshold*: the scale
times the stage's tuning constant.
"""

import math
from typing import NamedTuple

import numpy as np

from solvers.arrays import Floats
from solvers.compiling import kernel
from solvers.driver import Driver
from solvers.linalg.cholesky import cholesky_in_kernel, solve_factored
from solvers.linalg.products import TILE, absolute_sum, combine, dot
from solvers.linalg.sampling import typical
from solvers.linalg.scaling import Scaling
from solvers.linalg.zero import zero_tolerance
from solvers.problem import Problem

_RIDGE = 1e-11  # keeps a step finite when every row of a category has lost its weight
_MOST_SCALE_STEPS = 2000  # enough to cross the range of doubles
_ROUNDING_ROOM = 64  # the least threshold, in rounding errors of a step


class BisquareRows(NamedTuple):
    """The rows of a problem in scaled coordinates, with the buffers in which the kernels work."""

    columns: Floats  # rank × n
    y: Floats
    weights: Floats  # all above 0, and at most 1
    target: float  # the Σ wρ(t) that defines the M-scale
    least_threshold: float  # residuals within this are rounding error
    residuals: Floats
    gram: Floats
    factor: Floats
    step: Floats
    tile: Floats  # 2 × TILE

    @classmethod
    def of(cls, problem: Problem, scaling: Scaling, driver: Driver) -> BisquareRows:
        """For a problem without zero weights."""
        n, rank = problem.n, scaling.rank
        columns, weights = np.empty((rank, n)), problem.weights / problem.weights.max()
        scaling.write_columns(problem.X, columns, driver)
        # Half the weight of the rows that a node cannot meet: (n − m) / 2, if all weights are 1.
        spare = max(n - rank, 1)
        target = float(np.partition(weights, spare - 1)[:spare].sum()) / 2
        size = typical(np.abs(problem.y[problem.y != 0])) or 1.0
        return cls(
            columns,
            problem.y - scaling.level,
            weights,
            target,
            least_threshold=zero_tolerance(_ROUNDING_ROOM / 4 * size),
            residuals=np.empty(n),
            gram=np.empty((rank, rank)),
            factor=np.zeros((rank, rank)),
            step=np.empty(rank),
            tile=np.empty((2, TILE)),
        )


@kernel(allocates=False)
def write_residuals(rows: BisquareRows, point: Floats) -> None:
    residuals, y = rows.residuals, rows.y
    combine(rows.columns, point, residuals)
    for i in range(residuals.size):
        residuals[i] = y[i] - residuals[i]


@kernel(reorder=True, allocates=False, inner=True)
def _loss_and_slope(residuals: Floats, weights: Floats, threshold: float) -> tuple[float, float]:
    """Σ wρ(t), and how fast it falls with the logarithm of the threshold: Σ wtρ′(t)."""
    loss, slope, inverse = 0.0, 0.0, 1.0 / threshold
    for i in range(residuals.size):
        t = residuals[i] * inverse
        square = t * t if t * t < 1.0 else 1.0
        inside = 1.0 - square
        loss += weights[i] * (1.0 - inside * inside * inside)
        slope += weights[i] * square * inside * inside
    return loss, 6.0 * slope


@kernel(allocates=False)
def solve_threshold(rows: BisquareRows, guess: float, tolerance: float) -> float:
    """The threshold at which Σ wρ(t) of `rows.residuals` meets the target, or else the least one.

    By Newton's method on its logarithm, which falls back on bisection.
    """
    threshold, low, high = guess, 0.0, math.inf
    for _ in range(_MOST_SCALE_STEPS):
        loss, slope = _loss_and_slope(rows.residuals, rows.weights, threshold)
        excess = loss - rows.target
        if excess > 0.0:
            low = threshold
        elif threshold <= rows.least_threshold:
            break
        else:
            high = threshold
        change = excess / slope if abs(excess) < slope else math.copysign(1.0, excess)
        threshold = max(threshold * math.exp(change), rows.least_threshold)
        if abs(change) <= tolerance or high - low <= tolerance * low:
            break
        if not low < threshold < high:
            threshold = 0.5 * (low + high)
    return threshold


@kernel(allocates=False, inner=True)
def _sum_normal_equations(rows: BisquareRows, threshold: float) -> float:
    """Write Σ vzzᵀ to `gram` and Σ vrz to `step`, where v = w(1 − t²)². Returns Σ v."""
    columns, gram, step = rows.columns, rows.gram, rows.step
    for j in range(step.size):
        step[j] = 0.0
        for k in range(j + 1):
            gram[j, k] = 0.0
    total, inverse = 0.0, 1.0 / threshold
    for first in range(0, rows.y.size, TILE):
        residuals, weights = rows.residuals[first : first + TILE], rows.weights[first:]
        factors, weighted = rows.tile[0, : residuals.size], rows.tile[1, : residuals.size]
        for i in range(residuals.size):
            t = residuals[i] * inverse
            inside = 1.0 - t * t if t * t < 1.0 else 0.0
            factors[i] = weights[i] * inside * inside
        total += absolute_sum(factors)
        for j in range(step.size):
            column = columns[j, first:]
            for i in range(residuals.size):
                weighted[i] = factors[i] * column[i]
            step[j] += dot(weighted, residuals)
            for k in range(j + 1):
                gram[j, k] += dot(weighted, columns[k, first:])
    return total


@kernel(allocates=False)
def reweight(rows: BisquareRows, point: Floats, threshold: float) -> float:
    """Move the point to the least-squares fit under its bisquare weights, which never raises Σ wρ(t).

    `rows.residuals` are the point's, before and after. Returns how far the fitted values moved: their
    weighted root mean square in thresholds, or 0 if that is only rounding error.
    """
    total, gram, step = _sum_normal_equations(rows, threshold), rows.gram, rows.step
    for j in range(step.size):
        gram[j, j] = gram[j, j] * (1.0 + _RIDGE) if gram[j, j] > 0.0 else 1.0
    if total == 0.0 or not cholesky_in_kernel(gram, rows.factor):
        return 0.0
    solve_factored(rows.factor, step)
    square = 0.0  # stepᵀ·gram·step, in thresholds so that it cannot overflow
    for j in range(step.size):
        point[j] += step[j]
        step[j] /= threshold
        square += step[j] * (2.0 * dot(step[:j], gram[j]) + step[j] * gram[j, j])
    write_residuals(rows, point)
    moved = math.sqrt(max(square, 0.0) / total)
    return moved if moved * threshold * _ROUNDING_ROOM > rows.least_threshold else 0.0


@kernel(allocates=False)
def lower_threshold(
    rows: BisquareRows, point: Floats, guess: float, steps: int, tolerance: float
) -> tuple[float, bool]:
    """Reweight the point up to `steps` times, each at its own M-scale, which therefore falls.

    Returns its threshold, and whether it has settled: the last step moved it by less than the tolerance.
    """
    write_residuals(rows, point)
    threshold = solve_threshold(rows, guess, tolerance)
    for _ in range(steps):
        if threshold <= rows.least_threshold:
            return threshold, True
        moved = reweight(rows, point, threshold)
        threshold = solve_threshold(rows, threshold, tolerance)
        if moved <= tolerance:
            return threshold, True
    return threshold, False
