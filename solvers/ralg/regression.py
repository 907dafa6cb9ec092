"""The regression objective and its subgradient, and the compiled loop that feeds them to the recurrence."""

from typing import NamedTuple

import numpy as np

from solvers.arrays import Floats, Ints
from solvers.compiling import kernel
from solvers.linalg.products import add_row_multiples, aligned_rows, multiply_rows
from solvers.losses.loss import Loss
from solvers.ralg.recurrence import RUNNING, RalgState, StepRules, begin_iteration, take_evaluation
from solvers.ralg.running import TraceRows, write_row

_SLICE_CELLS = 250_000  # an evaluation can be left and resumed after each slice of X
_CACHED_CELLS = 2_000_000  # a larger X is read from memory, and gains nothing from being aligned
_BLOCK_CELLS = 2_000  # a block of rows stays in the fastest cache between its two uses


class Objective(NamedTuple):
    """f(x) = Σ wᵢφ(yᵢ − Xᵢx) + Σ penalty_weightsⱼ·penalty(xⱼ), and the sums of the evaluation under way."""

    X: Floats
    y: Floats
    weights: Floats
    loss: Loss
    penalty_weights: Floats
    penalty: Loss
    next_row: Ints
    f: Floats
    g: Floats
    fitted: Floats  # for a block of rows
    slopes: Floats  # of their terms, with respect to the fitted values

    @classmethod
    def of(
        cls, X: Floats, y: Floats, weights: Floats, loss: Loss, penalty_weights: Floats, penalty: Loss
    ) -> Objective:
        m = X.shape[1]
        if m >= 32 and X.size <= _CACHED_CELLS:
            X, unaligned = aligned_rows(len(X), m), X
            X[:, :m] = unaligned
        sums = np.zeros(1, np.int64), np.zeros(1), aligned_rows(1, m)[0, :m]
        # A block's rows are a multiple of four, because the products take four at a time.
        blocks = np.empty((2, 4 * (1 + _BLOCK_CELLS // (4 * max(m, 1)))))
        return cls(X, y, weights, loss, penalty_weights, penalty, *sums, *blocks)


@kernel(allocates=False)
def advance(objective: Objective, state: RalgState, rules: StepRules, rows: TraceRows, slices: int) -> int:
    """Work through up to this many slices of X. Returns the number of rows written."""
    written = 0
    for _ in range(slices):
        if _evaluate_slice(objective, state.x) and take_evaluation(state, rules, objective.f[0], objective.g):
            written = write_row(state, rows, written)
            if state.status[0]["exit"] == RUNNING:
                begin_iteration(state)
        if state.status[0]["exit"] != RUNNING or 0 < written == len(rows.point):
            break
    return written


@kernel(allocates=False, inner=True)
def _evaluate_slice(objective: Objective, x: Floats) -> bool:
    """Add the next slice of rows to f and g, in one pass over it. True when that was the last."""
    X, block = objective.X, objective.fitted
    begin = objective.next_row[0]
    if begin == 0:
        objective.f[0] = _penalty(objective.penalty_weights, objective.penalty, x, objective.g)
    end = min(begin + block.size * (1 + _SLICE_CELLS // (block.size * x.size)), len(X))
    for first in range(begin, end, block.size):
        last = min(first + block.size, end)
        multiply_rows(X, first, last, x, block)
        y, weights = objective.y[first:last], objective.weights[first:last]
        objective.f[0] += _loss(y, weights, objective.loss, block, objective.slopes)
        add_row_multiples(X, first, last, objective.slopes, objective.g)
    objective.next_row[0] = end % len(X)
    return end == len(X)


@kernel(reorder=True, allocates=False, inner=True)
def _loss(y: Floats, weights: Floats, loss: Loss, fitted: Floats, slopes: Floats) -> float:
    """Σ wᵢφ(rᵢ), with the slopes of its terms written out."""
    total = 0.0
    for i in range(y.size):
        r, weight = y[i] - fitted[i], weights[i]
        total += weight * loss.value(r)
        slopes[i] = -weight * loss.derivative(r)
    return total


@kernel(reorder=True, allocates=False, inner=True)
def _penalty(weights: Floats, loss: Loss, x: Floats, g: Floats) -> float:
    """Σ wⱼφ(xⱼ), with its subgradient written to g."""
    total = 0.0
    for j in range(x.size):
        total += weights[j] * loss.value(x[j])
        g[j] = weights[j] * loss.derivative(x[j])
    return total
