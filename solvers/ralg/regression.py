"""The regression objective and its subgradient, and the compiled loop that feeds them to the recurrence."""

import math
from typing import NamedTuple

import numpy as np

from solvers.arrays import Floats, Ints
from solvers.compiling import kernel
from solvers.criterion import Criterion
from solvers.loss import power
from solvers.ralg.passes import add_rows, aligned_rows, product
from solvers.ralg.rows import Rows, write
from solvers.ralg.steps import RUNNING, Rules, State, go_on, take

_SLICE_CELLS = 250_000  # an evaluation can be left and resumed after each slice of X
_CACHED_CELLS = 2_000_000  # a larger X is read from memory, and gains nothing from being aligned
_BLOCK_CELLS = 2_000  # a block of rows stays in the fastest cache between its two uses


class Objective(NamedTuple):
    """f(x) = Σ w c(r)|r|^p + Σ penalties·|x|^q with r = y − Xx, and the sums of the evaluation under way."""

    X: Floats
    y: Floats
    weights: Floats
    penalties: Floats
    p: float
    q: float
    tau: float
    next_row: Ints
    f: Floats
    g: Floats
    block: Floats

    @classmethod
    def of(
        cls, X: Floats, y: Floats, weights: Floats, penalties: Floats, criterion: Criterion
    ) -> "Objective":
        p, q, tau, m = criterion.p, criterion.q, criterion.tau, X.shape[1]
        if m >= 32 and X.size <= _CACHED_CELLS:
            X, unaligned = aligned_rows(len(X), m), X
            X[:, :m] = unaligned
        block = np.empty(4 * (1 + _BLOCK_CELLS // (4 * max(m, 1))))
        return cls(
            X,
            y,
            weights,
            penalties,
            p,
            q,
            tau,
            np.zeros(1, np.int64),
            np.zeros(1),
            aligned_rows(1, m)[0, :m],
            block,
        )


@kernel(allocates=False)
def advance(objective: Objective, state: State, rules: Rules, rows: Rows, slices: int) -> int:
    """Work through up to this many slices of X. Returns the number of rows written."""
    written = 0
    for _ in range(slices):
        if _evaluate_slice(objective, state.x) and take(state, rules, objective.f[0], objective.g):
            written = write(state, rows, written)
            if state.status[0]["exit"] == RUNNING:
                go_on(state)
        if state.status[0]["exit"] != RUNNING or 0 < written == len(rows.point):
            break
    return written


@kernel(allocates=False, inner=True)
def _evaluate_slice(objective: Objective, x: Floats) -> bool:
    """Add the next slice of rows to f and g, in one pass over it. True when that was the last."""
    X, block = objective.X, objective.block
    begin = objective.next_row[0]
    if begin == 0:
        objective.f[0] = _penalty(objective.penalties, objective.q, x, objective.g)
    end = min(begin + block.size * (1 + _SLICE_CELLS // (block.size * x.size)), len(X))
    for first in range(begin, end, block.size):
        last = min(first + block.size, end)
        product(X, first, last, x, block)
        y, weights = objective.y[first:last], objective.weights[first:last]
        objective.f[0] += _loss(y, weights, objective.p, objective.tau, block)
        add_rows(X, first, last, block, objective.g)
    objective.next_row[0] = end % len(X)
    return end == len(X)


@kernel(reorder=True, allocates=False, inner=True)
def _loss(y: Floats, weights: Floats, p: float, tau: float, fitted: Floats) -> float:
    """Σ w c(r)|r|^p. Each fitted value is replaced by the slope of its term."""
    total = 0.0
    for i in range(y.size):
        r = y[i] - fitted[i]
        slope = weights[i] * 2.0 * (tau if r >= 0.0 else 1.0 - tau) * _signed_power(r, p)
        total += slope * r
        fitted[i] = -p * slope
    return total


@kernel(reorder=True, allocates=False, inner=True)
def _penalty(penalties: Floats, q: float, x: Floats, g: Floats) -> float:
    """Σ penalties·|x|^q, with its subgradient written to g."""
    total = 0.0
    for j in range(x.size):
        slope = penalties[j] * _signed_power(x[j], q)
        total += slope * x[j]
        g[j] = q * slope
    return total


@kernel(inline=True, inner=True)
def _signed_power(r: float, p: float) -> float:
    """sign(r)·|r|^(p − 1), with sign(0) = 0."""
    if r == 0.0:
        return 0.0
    return math.copysign(1.0 if p == 1.0 else power(abs(r), p - 1.0), r)
