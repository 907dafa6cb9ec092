"""Golovanov and Tyrsin's modified gradient descent along nodal lines: a steepest-edge simplex method.

Row i has the scaled entries zᵢ and the residual rᵢ, which costs aboveᵢ per unit if positive, or else belowᵢ.
At a node a, let dₖ be column k of the inverse of the basis, and g = Σ uᵢzᵢ over the other rows, where the
multiplier uᵢ is aboveᵢ if rᵢ > 0 and −belowᵢ if not. One move is:

1. Pricing. The slopes of f along +dₖ and −dₖ are belowₖ − g·dₖ and aboveₖ + g·dₖ. Take the direction d with
   the least slope / ‖d‖. If no slope is negative, a is the minimum.
2. The ratio test. Row i is crossed at the step tᵢ = rᵢ / zᵢ·d, where the slope rises by
   (aboveᵢ + belowᵢ)·|zᵢ·d|. Take the first tᵢ > 0 at which it is no longer negative.
3. The pivot. a ← a + tᵢd, and row i replaces row k in the basis.

The code departs from this in three ways. The inverse, r and g are updated by each move, and are rebuilt from
the rows only now and then, and before OPTIMAL is answered. The basis may start empty: a free slot has no
cost, and is filled first. And tied rows are held apart by `separated`, so that no descent can cycle.
"""

import math

from solvers.arrays import EPSILON, Floats, Ints
from solvers.compiling import kernel
from solvers.linalg.products import absolute_dot, absolute_sum, combine, dot
from solvers.linalg.zero import zero_tolerance
from solvers.losses.power import quantile_costs
from solvers.lp.pivoting import add_to_basis, along_lines, clear_basis, pivot
from solvers.lp.ratio_test import search_line, separated, set_direction, step_to_minimum
from solvers.lp.simplex import (
    FREE,
    IDLE,
    MOVING,
    OPTIMAL,
    UNBOUNDED,
    Basis,
    LinearProgramme,
    Simplex,
    Workspace,
    multiplier,
)

SLOPE_ROUNDING = 16 * EPSILON  # the rounding error of a slope, relative to the terms that were summed
MOST_REBUILDS = 60
PIECE_WORK = 10_000_000  # multiplications between two looks at Stop


def steps_per_piece(simplex: Simplex) -> int:
    """How many steps of `descend` take a few milliseconds."""
    m, n = simplex.lp.columns.shape
    return 1 + PIECE_WORK // ((n + 3 * m) * (m + 8))


@kernel(allocates=False)
def set_costs(lp: LinearProgramme, weights: Floats, tau: float) -> None:
    """Set the costs of the first `len(weights)` rows to those of the τ-quantile."""
    for i in range(weights.size):
        lp.above[i], lp.below[i] = quantile_costs(weights[i], tau)


@kernel(allocates=False)
def release(basis: Basis, row: int) -> None:
    """Take a row out of the basis, if it is there. Follow with `restart` or `solve`."""
    for slot in range(basis.rows.size):
        if basis.rows[slot] == row:
            basis.rows[slot] = FREE


@kernel(allocates=False)
def restart(work: Workspace) -> None:
    """Make the next `descend` rebuild all that follows from the programme, the basis's rows and its point."""
    work.status[0]["installed"] = work.status[0]["rebuilds"] = 0


@kernel(allocates=False)
def solve(simplex: Simplex) -> int:
    """Descend to the end from the basis's rows and point. Returns OPTIMAL or UNBOUNDED."""
    restart(simplex.work)
    return descend(simplex, 2**62 + simplex.basis.rows.size)  # not a literal, which would compile it again


@kernel(allocates=False)
def descend(simplex: Simplex, steps: int) -> int:
    """Take up to `steps` steps, each one move or one row of rebuilding. Returns MOVING if there are more."""
    for _ in range(steps):
        slot = steepest_line(simplex)
        status = move_along(simplex, slot) if slot >= 0 else slot
        if status != MOVING:
            return status
    return MOVING


@kernel(allocates=False, inner=True)
def steepest_line(simplex: Simplex) -> int:
    """Pricing: set `slopes` and `signs`, and return the slot to leave by, a free one first.

    Returns OPTIMAL if no line descends, or MOVING after a step of rebuilding instead.
    """
    lp, basis, work = simplex
    m, status, products = basis.rows.size, work.status[0], work.per_slot
    if status["installed"] < m:  # the inverse is being rebuilt, a row at a step
        _reinstall_next(simplex)
        if status["installed"] == m:
            _rebuild(simplex)
        return MOVING
    along_lines(basis.negative_gradient, basis.inverse, basis.pinned, products)
    _measure_lines(basis.inverse, basis.pinned, work.squared_lengths)
    # A line must fall by more than rounding error. Once a free slot is seen, only free slots compete.
    best, steepest, filling = OPTIMAL, -status["slope_noise"], False
    for k in range(m):
        row = basis.rows[k]
        forward = (lp.below[row] if row >= 0 else 0.0) - products[k]
        backward = (lp.above[row] if row >= 0 else 0.0) + products[k]
        work.slopes[k], work.signs[k] = (forward, 1.0) if forward <= backward else (backward, -1.0)
        steepness = work.slopes[k] / math.sqrt(work.squared_lengths[k])
        if row == FREE and not filling:
            best, steepest, filling = k, steepness, True
        elif steepness < steepest and (row == FREE if filling else row >= 0):
            best, steepest = k, steepness
    if status["rebuilds"] > MOST_REBUILDS:  # only rounding is left to chase; the proof has the last word
        return OPTIMAL
    if status["stale_moves"] > (0 if best == OPTIMAL else 200 + 20 * m):  # shed the rounding of many updates
        status["installed"] = 0
        return MOVING
    return best


@kernel(allocates=False, inner=True)
def move_along(simplex: Simplex, slot: int) -> int:
    """The ratio test and the pivot on a slot's line. Returns MOVING, or UNBOUNDED if it has no minimum."""
    lp, basis, work = simplex
    status, residuals, leaving = work.status[0], basis.residuals, basis.rows[slot]
    set_direction(basis, work, slot)
    crossed = search_line(simplex, work.slopes[slot], work.squared_lengths[slot])
    if crossed < 0:
        # A free slot's line may just be flat. It is unbounded only if it falls by far more than rounding.
        if leaving >= 0 or work.slopes[slot] < -1e6 * slope_noise(work, slot):
            return UNBOUNDED
        basis.rows[slot] = IDLE  # no row crosses this line, and f is flat along it
        return MOVING
    step, entering = step_to_minimum(simplex, crossed), work.order[crossed]
    # The entering row's share leaves the gradient, and the leaving row's joins it, on its new side.
    entering_multiplier = multiplier(lp, entering, residuals[entering])
    residuals[entering], leaving_multiplier = math.inf, 0.0
    if leaving >= 0:
        residuals[leaving] = -work.signs[slot] * separated(step, leaving)
        leaving_multiplier = multiplier(lp, leaving, residuals[leaving])
    for j in range(work.row.size):
        work.row[j] = lp.columns[j, entering]
        gained = leaving_multiplier * lp.columns[j, leaving] if leaving >= 0 else 0.0
        basis.negative_gradient[j] += gained - entering_multiplier * work.row[j]
    along_lines(work.row, basis.inverse, basis.pinned, work.per_slot)
    pivot(work.row, work.per_slot, slot, basis.inverse, basis.pinned)
    basis.rows[slot] = status["entering"] = entering
    status["leaving"] = leaving
    status["moves"] += 1
    status["stale_moves"] += 1
    return MOVING


@kernel(inline=True, allocates=False, inner=True)
def slope_noise(work: Workspace, slot: int) -> float:
    return work.status[0]["slope_noise"] * math.sqrt(work.squared_lengths[slot])


@kernel(allocates=False, inner=True)
def _solve_point(
    columns: Floats, response: Floats, rows: Ints, inverse: Floats, point: Floats, misfits: Floats
) -> None:
    """Move the point onto the rows of the basis, along their lines. An empty slot holds its coordinate."""
    for _ in range(3):  # the later rounds refine the first
        for slot in range(rows.size):
            row, misfits[slot] = rows[slot], 0.0
            if row >= 0:
                misfits[slot] = response[row]
                for j in range(rows.size):
                    misfits[slot] -= columns[j, row] * point[j]
        for j in range(rows.size):
            point[j] += dot(inverse[j], misfits)


@kernel(inline=True, allocates=False, inner=True)
def _measure_lines(inverse: Floats, pinned: Ints, squared_lengths: Floats) -> None:
    # Each ‖dₖ‖². Only the line pinned[j] changes a pinned coordinate j, so the others are skipped.
    for k in range(pinned.size):
        squared_lengths[k] = 0.0
    for j in range(pinned.size):
        if pinned[j] >= 0:
            squared_lengths[pinned[j]] += inverse[j, pinned[j]] * inverse[j, pinned[j]]
        else:
            for k in range(pinned.size):
                squared_lengths[k] += inverse[j, k] * inverse[j, k]


@kernel(allocates=False, inner=True)
def _reinstall_next(simplex: Simplex) -> None:
    """One of the m steps of inverting the basis afresh."""
    lp, basis, work = simplex
    status = work.status[0]
    if status["installed"] == 0:
        clear_basis(basis.inverse, basis.pinned)
        for slot in range(basis.rows.size):
            work.pending[slot], basis.rows[slot] = basis.rows[slot], FREE
    row = work.pending[status["installed"]]
    status["installed"] += 1
    if row >= 0 and lp.above[row] + lp.below[row] > 0.0:
        for j in range(basis.rows.size):
            work.row[j] = lp.columns[j, row]
        slot = add_to_basis(work.row, basis.rows, basis.inverse, basis.pinned, work.per_slot)
        if slot >= 0:
            basis.rows[slot] = row


@kernel(allocates=False, inner=True)
def _rebuild(simplex: Simplex) -> None:
    """Compute the point, the residuals and the gradient from the rows. A tied row keeps its side.

    The allowance for rounding doubles with each rebuild, so rounding cannot keep a descent going for ever.
    """
    lp, basis, work = simplex
    status, residuals, fitted = work.status[0], basis.residuals, work.per_row
    for j in range(basis.rows.size):
        if basis.rows[j] >= 0:
            basis.point[j] = 0.0  # solved from nothing, a zero is exactly 0
    _solve_point(lp.columns, lp.response, basis.rows, basis.inverse, basis.point, work.per_slot)
    total_cost = _measure_columns(lp, work.column_sizes, work.per_row)
    fitted_size = absolute_dot(basis.point, work.column_sizes)
    allowance = 1 << max(status["rebuilds"] - 1, 0)
    combine(lp.columns, basis.point, fitted)
    for i in range(residuals.size):
        residual, before = lp.response[i] - fitted[i], residuals[i]
        is_tied = abs(residual) <= allowance * zero_tolerance(0.5 * (abs(fitted[i]) + fitted_size))
        residuals[i] = math.copysign(
            separated(residual, i), before if is_tied & (before != 0.0) else residual
        )
    for row in basis.rows:
        if row >= 0:
            residuals[row] = math.inf
    sum_gradient(simplex)
    row_length = math.sqrt(dot(work.column_sizes, work.column_sizes))
    status["mean_cost"] = total_cost / residuals.size
    status["slope_noise"] = allowance * SLOPE_ROUNDING * total_cost * row_length
    status["stale_moves"] = 0
    status["rebuilds"] += 1


@kernel(inline=True, allocates=False, inner=True)
def sum_gradient(simplex: Simplex) -> None:
    """Set `negative_gradient` from the costs and the signs of the residuals."""
    lp, basis, multipliers = simplex.lp, simplex.basis, simplex.work.per_row
    for i in range(multipliers.size):
        multipliers[i] = multiplier(lp, i, basis.residuals[i]) * (basis.residuals[i] < math.inf)
    for j in range(basis.rows.size):
        basis.negative_gradient[j] = lp.folded[j] + dot(multipliers, lp.columns[j])


@kernel(allocates=False, inner=True)
def _measure_columns(lp: LinearProgramme, column_sizes: Floats, costs: Floats) -> float:
    """Set each column's mean size, with the rows weighted by their costs. Returns the total cost."""
    for i in range(costs.size):
        costs[i] = 0.5 * (lp.above[i] + lp.below[i])
    total_cost = absolute_sum(costs) + 1e-300
    for j in range(column_sizes.size):
        column_sizes[j] = absolute_dot(lp.columns[j, : costs.size], costs) / total_cost
    return total_cost
