"""The minimum along one nodal line, and the move to it.

The slope rises by (above + below)·|zᵢ·d| at each row that the line crosses, so the minimum is a
weighted median of the crossings. It is selected, not sorted, among those within a guessed horizon.
"""

import math

from solvers.arrays import EPSILON, Floats, Ints
from solvers.columns import combine
from solvers.compiling import kernel
from solvers.nodal.basis import along_lines, pivot
from solvers.nodal.walk import (
    CURVATURE,
    ENTERING,
    LEAVING,
    MEAN_COST,
    MOVES,
    SEARCHES,
    SLOPE_NOISE,
    STALE_MOVES,
    Walk,
)

PARALLEL = 1e-11  # a row whose rate is below this share of the usual one does not cross the line


@kernel(inline=True, allocates=False)
def clearance(residual: float, row: int) -> float:
    """|residual|, but never 0: tied rows stand apart by tiny unequal amounts, so no descent can cycle."""
    scrambled = ((row + 1) * (row + 40503) * 2654435761 >> 11) & 0xFFFFF
    return abs(residual) if residual != 0.0 else 1e-200 * (0x40000 + scrambled)


@kernel(allocates=False)
def _gather(speeds: Floats, bar: float, order: Ints) -> int:
    """List the rows with a speed above the bar, without a branch."""
    count = 0
    for i in range(speeds.size):
        order[count & 0xFFFFFFFF] = i  # the mask tells the compiler that the index is not negative
        count += speeds[i] > bar
    return count


@kernel(allocates=False)
def _split(order: Ints, speeds: Floats, rises: Floats, bar: float) -> tuple[int, float]:
    """Bring the rows with a speed above the bar to the front. Returns their number and total rise."""
    count, total = 0, 0.0
    for position in range(order.size):
        row = order[position]
        faster = speeds[row] > bar
        order[position] = order[count]
        order[count] = row
        count += faster
        total += rises[row] * faster
    return count, total


@kernel(allocates=False)
def _select(order: Ints, speeds: Floats, rises: Floats, need: float) -> int:
    """The position of the crossing at which the rises reach `need`; earlier crossings end up before it."""
    low, high = 0, order.size
    while high - low > 1:
        bar = speeds[order[(low + high) // 2]]
        count, total = _split(order[low:high], speeds, rises, bar)
        if total >= need:
            high = low + count
            continue
        if count == 0:  # the bar is the top speed, which many rows may share
            count, total = _split(order[low:high], speeds, rises, bar * (1.0 - EPSILON))
            if total >= need or low + count == high or count == 0:
                high = low + count
                break
        low, need = low + count, need - total
    while low + 1 < high and rises[order[low]] < need:
        low, need = low + 1, need - rises[order[low]]
    return low


@kernel(reorder=True, allocates=False)
def aim(walk: Walk, slot: int) -> float:
    """Set `direction`, `rates` and `speeds` for a slot's line. Returns the usual size of a rate."""
    direction, rates, speeds, residuals = walk.direction, walk.rates, walk.speeds, walk.residuals
    usual = 0.0
    for j in range(direction.size):
        direction[j] = walk.ways[slot] * walk.lines[j, slot]
        usual += abs(direction[j]) * walk.typical[j]
    combine(walk.columns, direction, rates)
    least = PARALLEL * usual
    for i in range(rates.size):
        speeds[i] = (rates[i] if abs(rates[i]) > least else 0.0) / residuals[i]
    return usual


@kernel(allocates=False)
def search(walk: Walk, slot: int) -> int:
    """Find the minimum along a slot's line: the rows `order[:k]` are crossed, and `order[k]` is met.

    Returns k, or −1 if the objective never stops falling or no row crosses the line.
    """
    order, speeds, rises, length = walk.order, walk.speeds, walk.rises, walk.lengths[slot]
    usual = aim(walk, slot)
    walk.counts[SEARCHES] += 1
    noise = walk.gauges[SLOPE_NOISE] * math.sqrt(length)
    need = max(-walk.slopes[slot] - 0.5 * noise, 1e-300)  # stop at the near end of a flat stretch
    ample = 2.0 * need + 8.0 * usual * walk.gauges[MEAN_COST]
    bar = walk.gauges[CURVATURE] * length / ample
    for attempt in range(4):
        count, total = 0, 0.0
        for position in range(_gather(speeds, bar, order)):
            row = order[position]
            rises[row] = (walk.above[row] + walk.below[row]) * abs(walk.rates[row])
            order[count] = row
            count += rises[row] > 0.0
            total += rises[row]
        if total >= need or bar == 0.0:
            break
        bar = bar * max(total / ample, 0.1) if attempt < 2 else 0.0
    if count == 0 or total < need - noise:
        return -1
    crossed = _select(order[:count], speeds, rises, need)
    seen = total * bar if bar > 0.0 else ample * speeds[order[crossed]]
    walk.gauges[CURVATURE] = seen / length
    return crossed


@kernel(reorder=True, allocates=False)
def move(walk: Walk, slot: int, crossed: int) -> None:
    """Go to the node that `search` has just found on a slot's line."""
    residuals, rates, order, pull = walk.residuals, walk.rates, walk.order, walk.pull
    entering, leaving = order[crossed], walk.basis[slot]
    step = residuals[entering] / rates[entering]
    for i in range(residuals.size):
        residuals[i] = math.copysign(clearance(residuals[i] - step * rates[i], i), residuals[i])
    # From here on, `rises` holds the change in each listed row's multiplier.
    for position in range(crossed):
        row = order[position]
        residuals[row] = -residuals[row]
        walk.rises[row] = math.copysign(walk.above[row] + walk.below[row], residuals[row])
    walk.rises[entering] = -walk.above[entering] if residuals[entering] > 0.0 else walk.below[entering]
    residuals[entering] = math.inf
    changed = crossed + 1
    if leaving >= 0:
        residuals[leaving] = -walk.ways[slot] * clearance(step, leaving)
        walk.rises[leaving] = walk.above[leaving] if residuals[leaving] > 0.0 else -walk.below[leaving]
        order[changed] = leaving
        changed += 1
    row_values = walk.direction
    for j in range(pull.size):
        change = 0.0
        for position in range(changed):
            change += walk.rises[order[position]] * walk.columns[j, order[position]]
        pull[j] += change
        walk.point[j] += step * walk.direction[j]
        row_values[j] = walk.columns[j, entering]
    along_lines(row_values, walk.lines, walk.pinned, walk.scratch)
    pivot(row_values, walk.scratch, slot, walk.lines, walk.pinned)
    walk.basis[slot] = entering
    walk.counts[LEAVING], walk.counts[ENTERING] = leaving, entering
    walk.counts[MOVES] += 1
    walk.counts[STALE_MOVES] += 1
