"""Rosen's gradient projection on the dual programme: max t·u with Zᵀu = 0 and low ≤ u ≤ high.

t holds the rows' targets: their responses. u has a multiplier for each row, between its two bounds.
A row is *free*, or *frozen* at a bound. The gradient t, projected so that frozen rows stay and
Zᵀu stays 0, is the residual of the least-squares fit a to the free rows. That fit is the method's
current point: when the projection vanishes, it passes through every free row.
"""

import math
from typing import NamedTuple

import numpy as np

from solvers.arrays import Floats, Ints
from solvers.compiling import kernel
from solvers.linalg.cholesky import cholesky_in_kernel, solve_factored
from solvers.linalg.products import dot, subtract_multiple
from solvers.linalg.zero import zero_tolerance

RUNNING, SOLVED, STUCK, SINGULAR = range(4)
FREE, CHANGES, STALLS = range(3)  # the entries of `ActiveSet.counts`
TARGET, LOW, HIGH, DUAL, RESIDUAL, GRADIENT = range(6)  # the rows of `ActiveSet.values`

NEGLIGIBLE = 1e-10  # an entry of the projection below this share of the largest counts as 0
PATIENCE = 50  # steps of length zero before Bland's rule (lowest row first), which cannot cycle, takes over


class ActiveSet(NamedTuple):
    """Each row of the programme is a column here. The free ones come first, so their loops vectorise."""

    columns: Floats  # Zᵀ
    values: Floats
    rows: Ints  # which row of the programme each position holds
    counts: Ints  # free rows; changes since `gram` was summed afresh; steps of length zero in a row
    gram: Floats  # Σ zzᵀ over the free rows
    factor: Floats  # room for its Cholesky factor
    point: Floats
    change: Floats  # room for a change of the point


def all_free(columns: Floats, targets: Floats, low: Floats, high: Floats) -> ActiveSet:
    """The start, u = 0."""
    m, n = columns.shape
    values = np.zeros((GRADIENT + 1, n))
    values[TARGET], values[LOW], values[HIGH], values[RESIDUAL] = targets, low, high, targets
    gram, counts = columns @ columns.T, np.array([n, 0, 0])
    return ActiveSet(columns.copy(), values, np.arange(n), counts, gram, np.empty((m, m)), *np.zeros((2, m)))


@kernel(allocates=False)
def advance(state: ActiveSet, release: bool, points: Floats, objectives: Floats) -> tuple[int, int]:
    """Take a step for each row of `points`, and write its fit there. Returns the steps and the status."""
    for step in range(objectives.size):
        if not _project(state):
            return step, SINGULAR
        objectives[step] = _update_residuals(state)
        for j in range(state.point.size):
            points[step, j] = state.point[j]
        if not _fits_free_rows(state):
            _step_to_bound(state)
            continue
        row = _row_to_release(state)
        if row < 0 or not release:
            return step + 1, SOLVED if row < 0 else STUCK
        _change_side(state, row)
    return objectives.size, RUNNING


@kernel(allocates=False, inner=True)
def _project(state: ActiveSet) -> bool:
    """g = t − Za on the free rows, with Zᵀg = 0. The second round wins back what ZᵀZ lost to rounding."""
    free, m = state.counts[FREE], state.point.size
    if not cholesky_in_kernel(state.gram, state.factor):
        return False
    gradient, change = state.values[GRADIENT, :free], state.change
    for i in range(free):
        gradient[i] = state.values[RESIDUAL, i]
    for _ in range(2):
        for j in range(m):
            change[j] = dot(state.columns[j, :free], gradient)
        solve_factored(state.factor, change)
        for j in range(m):
            state.point[j] += change[j]
            subtract_multiple(gradient, change[j], state.columns[j, :free])
    return True


@kernel(reorder=True, allocates=False, inner=True)
def _update_residuals(state: ActiveSet) -> float:
    """r = t − Za on every row. Returns the primal objective, Σ max(low·r, high·r)."""
    values, residuals = state.values, state.values[RESIDUAL]
    for i in range(residuals.size):
        residuals[i] = values[TARGET, i]
    for j in range(state.point.size):
        subtract_multiple(residuals, state.point[j], state.columns[j])
    total = 0.0
    for i in range(residuals.size):
        total += residuals[i] * (values[HIGH, i] if residuals[i] > 0.0 else values[LOW, i])
    return total


@kernel(allocates=False, inner=True)
def _fits_free_rows(state: ActiveSet) -> bool:
    free, i = state.counts[FREE], 0
    while i < free and abs(state.values[GRADIENT, i]) <= _noise(state, i):
        i += 1
    # With only m free rows the fit passes through them all, whatever rounding shows.
    return i == free or free == state.point.size


@kernel(allocates=False, inner=True)
def _step_to_bound(state: ActiveSet) -> None:
    """u ← u + αg with the largest α that keeps u in its box, and freeze the row that limits it."""
    values, rows = state.values, state.rows
    gradient, dual = values[GRADIENT, : state.counts[FREE]], values[DUAL]
    negligible = NEGLIGIBLE * _largest(gradient)
    alpha, first = math.inf, 0
    for i in range(gradient.size):
        if abs(gradient[i]) > negligible:
            room = max((values[HIGH if gradient[i] > 0.0 else LOW, i] - dual[i]) / gradient[i], 0.0)
            if room < alpha or (room == alpha and rows[i] < rows[first]):
                alpha, first = room, i
    subtract_multiple(dual[: gradient.size], -alpha, gradient)
    dual[first] = values[HIGH if gradient[first] > 0.0 else LOW, first]
    state.counts[STALLS] = 0 if alpha > 0.0 else state.counts[STALLS] + 1
    _change_side(state, first)


@kernel(allocates=False, inner=True)
def _row_to_release(state: ActiveSet) -> int:
    """A frozen row whose multiplier, its residual, has the wrong sign for its bound; −1 if there is none."""
    values, rows = state.values, state.rows
    strongest, chosen = 0.0, -1
    for i in range(state.counts[FREE], rows.size):
        violation = -values[RESIDUAL, i] if values[DUAL, i] == values[HIGH, i] else values[RESIDUAL, i]
        if violation > 0.0 and violation > _noise(state, i):
            merit = violation if state.counts[STALLS] < PATIENCE else float(rows.size - rows[i])
            if merit > strongest:
                strongest, chosen = merit, i
    return chosen


@kernel(allocates=False, inner=True)
def _change_side(state: ActiveSet, position: int) -> None:
    """Freeze a free row or free a frozen one, by moving it across the border between them."""
    columns, counts, m = state.columns, state.counts, state.point.size
    sign = -1 if position < counts[FREE] else 1
    border = counts[FREE] - 1 if sign < 0 else counts[FREE]
    _swap_columns(columns, position, border)
    _swap_columns(state.values, position, border)
    state.rows[position], state.rows[border] = state.rows[border], state.rows[position]
    counts[FREE] += sign
    free = counts[FREE]
    # Updates leave rounding error behind, which matters more as fewer rows are left.
    afresh = 8 * counts[CHANGES] >= free - m
    counts[CHANGES] = 0 if afresh else counts[CHANGES] + 1
    for j in range(m):
        for k in range(j + 1):
            if afresh:
                state.gram[j, k] = dot(columns[j, :free], columns[k, :free])
            else:
                state.gram[j, k] += sign * columns[j, border] * columns[k, border]


@kernel(allocates=False, inner=True)
def _swap_columns(table: Floats, a: int, b: int) -> None:
    for j in range(len(table)):
        table[j, a], table[j, b] = table[j, b], table[j, a]


@kernel(inline=True, allocates=False, inner=True)
def _noise(state: ActiveSet, i: int) -> float:
    """A residual's rounding error. Targets are near 1, so even a zero aⱼ carries the rounding of a 1."""
    terms = abs(state.values[TARGET, i])
    for j in range(state.point.size):
        terms += abs(state.columns[j, i]) * (1.0 + abs(state.point[j]))
    return zero_tolerance(terms)


@kernel(allocates=False, inner=True)
def _largest(vector: Floats) -> float:
    largest = 0.0
    for i in range(vector.size):
        largest = max(largest, abs(vector[i]))
    return largest
