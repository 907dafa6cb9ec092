"""Modified gradient descent along nodal lines: leave each node by its steepest line.

`solvers.nodal.walk` says how to call these kernels.
"""

import math

from solvers.arrays import EPSILON, Floats, Ints
from solvers.columns import combine, dot
from solvers.compiling import kernel
from solvers.nodal.basis import along_lines, clear_basis, install, pivot
from solvers.nodal.line import aim, clearance, cross, search_along
from solvers.nodal.walk import (
    ENTERING,
    FREE,
    IDLE,
    INSTALLED,
    LEAVING,
    MEAN_COST,
    MOVES,
    MOVING,
    OPTIMAL,
    REFRESHES,
    SLOPE_NOISE,
    STALE_MOVES,
    UNBOUNDED,
    Walk,
)

NOISE = 16 * EPSILON  # of a residual or a slope, relative to the terms that were summed
MOST_REFRESHES = 60


@kernel(allocates=False)
def set_costs(walk: Walk, weights: Floats, tau: float) -> None:
    """Set the costs of the first `len(weights)` rows to those of the τ-quantile."""
    for i in range(weights.size):
        walk.above[i], walk.below[i] = 2.0 * tau * weights[i], 2.0 * (1.0 - tau) * weights[i]


@kernel(allocates=False)
def release(walk: Walk, row: int) -> None:
    """Take a row out of the basis, if it is there. Follow with `restart` or `solve`."""
    for slot in range(walk.basis.size):
        if walk.basis[slot] == row:
            walk.basis[slot] = FREE


@kernel(allocates=False)
def restart(walk: Walk) -> None:
    """Make the next `descend` rebuild all that follows from the rows, the basis and the point."""
    walk.counts[INSTALLED] = walk.counts[REFRESHES] = 0


@kernel(allocates=False)
def solve(walk: Walk) -> int:
    """Descend to the end from the walk's basis and point: OPTIMAL or UNBOUNDED."""
    restart(walk)
    return descend(walk, 2**62 + walk.basis.size)


@kernel(allocates=False)
def descend(walk: Walk, steps: int) -> int:
    """Take up to `steps` steps, each at most one move or one row of rebuilding."""
    for _ in range(steps):
        slot = steepest_line(walk)
        status = follow(walk, slot) if slot >= 0 else slot
        if status != MOVING:
            return status
    return MOVING


@kernel(allocates=False, inner=True)
def follow(walk: Walk, slot: int) -> int:
    """Move to the lowest node on a slot's line: MOVING, or UNBOUNDED if there is none."""
    residuals, leaving = walk.residuals, walk.basis[slot]
    aim(walk, slot)
    crossed = search_along(walk, walk.slopes[slot], walk.lengths[slot])
    if crossed < 0:
        if leaving >= 0 or walk.slopes[slot] < -1e6 * slope_noise(walk, slot):
            return UNBOUNDED
        walk.basis[slot] = IDLE
        return MOVING
    step, entering, row = cross(walk, crossed), walk.order[crossed], walk.direction
    entering_cost = walk.above[entering] if residuals[entering] > 0.0 else -walk.below[entering]
    residuals[entering], leaving_cost = math.inf, 0.0
    if leaving >= 0:
        residuals[leaving] = -walk.ways[slot] * clearance(step, leaving)
        leaving_cost = walk.above[leaving] if residuals[leaving] > 0.0 else -walk.below[leaving]
    for j in range(row.size):
        row[j] = walk.columns[j, entering]
        walk.pull[j] += (
            leaving_cost * walk.columns[j, leaving] if leaving >= 0 else 0.0
        ) - entering_cost * row[j]
    along_lines(row, walk.lines, walk.pinned, walk.scratch)
    pivot(row, walk.scratch, slot, walk.lines, walk.pinned)
    walk.basis[slot] = walk.counts[ENTERING] = entering
    walk.counts[LEAVING] = leaving
    walk.counts[MOVES] += 1
    walk.counts[STALE_MOVES] += 1
    return MOVING


@kernel(inline=True, allocates=False, inner=True)
def slope_noise(walk: Walk, slot: int) -> float:
    return walk.gauges[SLOPE_NOISE] * math.sqrt(walk.lengths[slot])


@kernel(allocates=False, inner=True)
def steepest_line(walk: Walk) -> int:
    """Set `slopes` and `ways`, and return the slot to leave by: a free one first, then the steepest.

    Returns OPTIMAL if no line descends, or MOVING after a step of rebuilding instead.
    The slopes along ±dₖ are belowₖ − pull·dₖ and aboveₖ + pull·dₖ.
    """
    m, counts, lengths = walk.basis.size, walk.counts, walk.lengths
    if counts[INSTALLED] < m:
        _reinstall_next(walk)
        if counts[INSTALLED] == m:
            _refresh(walk)
        return MOVING
    along_lines(walk.pull, walk.lines, walk.pinned, walk.scratch)
    for k in range(m):
        lengths[k] = 0.0
    for j in range(m):
        if walk.pinned[j] >= 0:
            lengths[walk.pinned[j]] += walk.lines[j, walk.pinned[j]] * walk.lines[j, walk.pinned[j]]
        else:
            for k in range(m):
                lengths[k] += walk.lines[j, k] * walk.lines[j, k]
    best, steepest, filling = OPTIMAL, -walk.gauges[SLOPE_NOISE], False
    for k in range(m):
        row = walk.basis[k]
        forward = (walk.below[row] if row >= 0 else 0.0) - walk.scratch[k]
        backward = (walk.above[row] if row >= 0 else 0.0) + walk.scratch[k]
        walk.slopes[k], walk.ways[k] = (forward, 1.0) if forward <= backward else (backward, -1.0)
        steepness = walk.slopes[k] / math.sqrt(lengths[k])
        if row == FREE and not filling:
            best, steepest, filling = k, steepness, True
        elif steepness < steepest and (row == FREE if filling else row >= 0):
            best, steepest = k, steepness
    if counts[REFRESHES] > MOST_REFRESHES:
        return OPTIMAL
    if counts[STALE_MOVES] > (0 if best == OPTIMAL else 200 + 20 * m):  # shed the rounding of many updates
        counts[INSTALLED] = 0
        return MOVING
    return best


@kernel(allocates=False, inner=True)
def _reinstall_next(walk: Walk) -> None:
    """One of the m steps of inverting the basis afresh."""
    if walk.counts[INSTALLED] == 0:
        clear_basis(walk.lines, walk.pinned)
        for slot in range(walk.basis.size):
            walk.pending[slot], walk.basis[slot] = walk.basis[slot], FREE
    row = walk.pending[walk.counts[INSTALLED]]
    walk.counts[INSTALLED] += 1
    if row >= 0 and walk.above[row] + walk.below[row] > 0.0:
        for j in range(walk.basis.size):
            walk.direction[j] = walk.columns[j, row]
        slot = install(walk.direction, walk.basis, walk.lines, walk.pinned, walk.scratch)
        if slot >= 0:
            walk.basis[slot] = row


@kernel(allocates=False, inner=True)
def _place(
    columns: Floats, response: Floats, basis: Ints, lines: Floats, point: Floats, misfits: Floats
) -> None:
    """Solve for the point from nothing, so that zero is exactly 0. An empty slot holds its coordinate."""
    for j in range(basis.size):
        if basis[j] >= 0:
            point[j] = 0.0
    for _ in range(3):  # the later rounds refine the first
        for slot in range(basis.size):
            row, misfits[slot] = basis[slot], 0.0
            if row >= 0:
                misfits[slot] = response[row]
                for j in range(basis.size):
                    misfits[slot] -= columns[j, row] * point[j]
        for j in range(basis.size):
            point[j] += dot(lines[j], misfits)


@kernel(reorder=True, allocates=False, inner=True)
def _measure_columns(
    columns: Floats, costs: Floats, point: Floats, typical: Floats
) -> tuple[float, float, float]:
    """Set each column's mean size. Returns the total cost, and the usual size of a row and of its fit."""
    total_cost, length, fitted_size = 1e-300, 0.0, 0.0
    for i in range(costs.size):
        total_cost += costs[i]
    for j in range(typical.size):
        total = 0.0
        for i in range(costs.size):
            total += costs[i] * abs(columns[j, i])
        typical[j] = total / total_cost
        length += typical[j] * typical[j]
        fitted_size += typical[j] * abs(point[j])
    return total_cost, math.sqrt(length), fitted_size


@kernel(allocates=False, inner=True)
def _refresh(walk: Walk) -> None:
    """Compute the point, the residuals and the pull from the rows. A tied row keeps its side.

    The allowance for rounding doubles with each refresh, so rounding cannot keep a descent going for ever.
    """
    columns, basis, residuals = walk.columns, walk.basis, walk.residuals
    costs, multipliers, fitted = walk.rises, walk.speeds, walk.rates
    _place(columns, walk.response, basis, walk.lines, walk.point, walk.scratch)
    for i in range(costs.size):
        costs[i] = 0.5 * (walk.above[i] + walk.below[i])
    total_cost, row_length, fitted_size = _measure_columns(columns, costs, walk.point, walk.typical)
    noise = NOISE * (1 << max(walk.counts[REFRESHES] - 1, 0))
    combine(columns, walk.point, fitted)
    for i in range(residuals.size):
        residual, before = walk.response[i] - fitted[i], residuals[i]
        tied = (abs(residual) <= noise * (abs(fitted[i]) + fitted_size)) & (before != 0.0)
        residuals[i] = math.copysign(clearance(residual, i), before if tied else residual)
        multipliers[i] = walk.above[i] if residuals[i] > 0.0 else -walk.below[i]
    for slot in range(basis.size):
        if basis[slot] >= 0:
            residuals[basis[slot]], multipliers[basis[slot]] = math.inf, 0.0
    for j in range(basis.size):
        walk.pull[j] = walk.folded[j] + dot(multipliers, columns[j])
    walk.gauges[MEAN_COST], walk.gauges[SLOPE_NOISE] = (
        total_cost / costs.size,
        noise * total_cost * row_length,
    )
    walk.counts[STALE_MOVES] = 0
    walk.counts[REFRESHES] += 1
