"""The two descents that look along every line through a node before they move.

Both hand the chosen line to `follow`, as the modified descent does. Where no line gains anything,
which happens at ties, they leave by the steepest.
"""

import math

from solvers.arrays import Floats
from solvers.compiling import kernel
from solvers.nodal.descent import follow, slope_noise, steepest_line
from solvers.nodal.line import aim, measure_rates, search_along
from solvers.nodal.walk import FREE, MOVING, SEARCHES, Walk

# Entries of `survey`, the state of an unfinished look around a node. All zeros start one.
SLOT, ROW, BEST_SLOT, BEST_GAIN, BEGUN = range(5)
NODE_WORK = 1_000_000  # residuals that the coordinate descent evaluates in one step


@kernel(allocates=False)
def survey_and_descend(walk: Walk, steps: int, survey: Floats, every_node: bool) -> int:
    """Like `descend`. A step looks along one line, or with `every_node` along a part of one."""
    for _ in range(
        max(steps // walk.rates.size, 1) if every_node else steps
    ):  # those steps are n times dearer
        if not survey[BEGUN]:
            steepest = steepest_line(walk)
            if steepest == MOVING:
                continue
            if steepest < 0:
                return steepest
            survey[SLOT] = survey[ROW] = survey[BEST_GAIN] = 0.0
            survey[BEST_SLOT], survey[BEGUN] = steepest, 1.0
        slot, best = int(survey[SLOT]), int(survey[BEST_SLOT])
        gain, finished = 0.0, True
        filling = walk.basis[best] == FREE
        if (walk.basis[slot] == FREE) if filling else (walk.basis[slot] >= 0):
            if every_node:
                gain, finished = _gain_at_nodes(walk, slot, survey)
            elif walk.slopes[slot] < 0.0:
                gain = _gain_at_minimum(walk, slot)
        if gain > survey[BEST_GAIN] and walk.slopes[slot] < -slope_noise(walk, slot):
            survey[BEST_SLOT], survey[BEST_GAIN] = slot, gain
        survey[SLOT] += finished
        if survey[SLOT] == walk.basis.size:
            survey[BEGUN] = 0.0
            status = follow(walk, int(survey[BEST_SLOT]))
            if status != MOVING:
                return status
    return MOVING


@kernel(allocates=False, inner=True)
def _gain_at_minimum(walk: Walk, slot: int) -> float:
    """How far the objective falls up to the node where the derivative along the line changes sign."""
    aim(walk, slot)
    crossed = search_along(walk, walk.slopes[slot], walk.lengths[slot])
    if crossed < 0:
        return 0.0
    step = 1.0 / walk.speeds[walk.order[crossed]]
    gain = -walk.slopes[slot] * step
    for row in walk.order[:crossed]:
        gain -= walk.rises[row] * (step - 1.0 / walk.speeds[row])
    return gain


@kernel(allocates=False, inner=True)
def _gain_at_nodes(walk: Walk, slot: int, survey: Floats) -> tuple[float, bool]:
    """Evaluate f at the line's next nodes. Returns the best gain, and whether they were its last."""
    n, first = walk.rates.size, int(survey[ROW])
    if first == 0:
        aim(walk, slot)
        measure_rates(walk.columns, walk.direction, walk.typical, walk.residuals, walk.rates, walk.speeds)
    last = min(first + 1 + NODE_WORK // n, n)
    gain = 0.0
    for row in range(first, last):
        if walk.speeds[row] != 0.0:
            gain = max(gain, -_change(walk, slot, 1.0 / walk.speeds[row]))
            walk.counts[SEARCHES] += 1
    survey[ROW] = last % n
    return gain, last == n


@kernel(reorder=True, allocates=False, inner=True)
def _change(walk: Walk, slot: int, step: float) -> float:
    """f(point + step·direction) − f(point): the tangent, and what each row that changes side adds to it."""
    leaving = walk.basis[slot]
    change = walk.slopes[slot] * step
    if step < 0.0 and leaving >= 0:
        change -= (walk.above[leaving] + walk.below[leaving]) * step
    for i in range(walk.rates.size):
        before = walk.residuals[i]
        overshoot = math.copysign(1.0, before) * (step * walk.rates[i] - before)
        change += (walk.above[i] + walk.below[i]) * (overshoot if overshoot > 0.0 else 0.0)
    return change
