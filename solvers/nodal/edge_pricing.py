"""The coordinate and the gradient descent: both price every line through a node by what it would gain.

The gradient descent finds a line's minimum from its derivative. The coordinate descent evaluates f at every
node on the line. They then move as the modified descent of `lp.descent` does. Where no line gains anything,
which happens at ties, they leave by the steepest.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from solvers.compiling import kernel
from solvers.lp.descent import move_along, slope_noise, steepest_line
from solvers.lp.ratio_test import measure_rates, search_line, set_direction
from solvers.lp.simplex import FREE, MOVING, Simplex

NODE_WORK = 1_000_000  # residuals that the coordinate descent evaluates in one step

# How far the pricing of a node has got: the slot whose line is in hand, the next row on it, and the best line
# so far. It lets a kernel return at any step and go on later. All zeros start afresh.
PRICING = np.dtype(
    [
        ("begun", np.int64),
        ("slot", np.int64),
        ("row", np.int64),
        ("best_slot", np.int64),
        ("best_gain", np.float64),
    ]
)


@kernel(allocates=False)
def descend_by_gain(simplex: Simplex, steps: int, pricing: NDArray[Any], every_node: bool) -> int:
    """Like `descend`. A step prices one line, or with `every_node` a part of one, which is n times dearer."""
    rows, work, now = simplex.basis.rows, simplex.work, pricing[0]
    for _ in range(max(steps // work.rates.size, 1) if every_node else steps):
        if not now["begun"]:
            steepest = steepest_line(simplex)
            if steepest == MOVING:
                continue
            if steepest < 0:
                return steepest
            now["begun"], now["slot"], now["row"], now["best_slot"], now["best_gain"] = 1, 0, 0, steepest, 0.0
        slot, gain, finished = now["slot"], 0.0, True
        # While the basis has free slots, only their lines compete.
        if (rows[slot] == FREE) if rows[now["best_slot"]] == FREE else (rows[slot] >= 0):
            if every_node:
                gain, now["row"] = _gain_at_nodes(simplex, slot, now["row"])
                finished = now["row"] == 0
            elif work.slopes[slot] < 0.0:
                gain = _gain_at_minimum(simplex, slot)
        if gain > now["best_gain"] and work.slopes[slot] < -slope_noise(work, slot):
            now["best_slot"], now["best_gain"] = slot, gain
        now["slot"] += finished
        if now["slot"] == rows.size:
            now["begun"] = 0
            status = move_along(simplex, now["best_slot"])
            if status != MOVING:
                return status
    return MOVING


@kernel(allocates=False, inner=True)
def _gain_at_minimum(simplex: Simplex, slot: int) -> float:
    """How far the objective falls up to the node where the derivative along the line changes sign."""
    work = simplex.work
    set_direction(simplex.basis, work, slot)
    crossed = search_line(simplex, work.slopes[slot], work.squared_lengths[slot])
    if crossed < 0:
        return 0.0
    step = 1.0 / work.inverse_steps[work.order[crossed]]
    gain = -work.slopes[slot] * step
    for row in work.order[:crossed]:
        gain -= work.slope_jumps[row] * (step - 1.0 / work.inverse_steps[row])
    return gain


@kernel(allocates=False, inner=True)
def _gain_at_nodes(simplex: Simplex, slot: int, first: int) -> tuple[float, int]:
    """Evaluate f at the line's nodes from row `first` on. Returns the best gain, and the next row or 0."""
    lp, basis, work = simplex
    n = work.rates.size
    if first == 0:
        set_direction(basis, work, slot)
        measure_rates(lp.columns, basis.residuals, work)
    last, gain = min(first + 1 + NODE_WORK // n, n), 0.0
    for row in range(first, last):
        if work.inverse_steps[row] != 0.0:
            gain = max(gain, -_change(simplex, slot, 1.0 / work.inverse_steps[row]))
            work.status[0]["searches"] += 1
    return gain, last % n


@kernel(reorder=True, allocates=False, inner=True)
def _change(simplex: Simplex, slot: int, step: float) -> float:
    """f(point + step·direction) − f(point): the tangent, and what each row that changes side adds to it."""
    lp, basis, work = simplex
    leaving, change = basis.rows[slot], work.slopes[slot] * step
    # Backwards, the row that leaves the basis goes to its other side, which the slope does not count.
    if step < 0.0 and leaving >= 0:
        change -= (lp.above[leaving] + lp.below[leaving]) * step
    for i in range(work.rates.size):
        before = basis.residuals[i]
        overshoot = math.copysign(1.0, before) * (step * work.rates[i] - before)
        change += (lp.above[i] + lp.below[i]) * (overshoot if overshoot > 0.0 else 0.0)
    return change
