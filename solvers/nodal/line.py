"""The minimum along one nodal line, and the move to it.

The slope rises by (above + below)·|zᵢ·d| at each row that the line crosses, so the minimum is a
weighted median of the crossings. It is selected, not sorted, among those within a guessed horizon.
"""

import math

from solvers.arrays import EPSILON, Floats, Ints
from solvers.columns import combine
from solvers.compiling import kernel
from solvers.nodal.walk import (
    CURVATURE,
    MEAN_COST,
    SEARCHES,
    SLOPE_NOISE,
    Walk,
)

PARALLEL = 1e-11  # a row whose rate is below this share of the usual one does not cross the line


@kernel(inline=True, allocates=False, inner=True)
def clearance(residual: float, row: int) -> float:
    """|residual|, but never 0: tied rows stand apart by tiny unequal amounts, so no descent can cycle."""
    scrambled = ((row + 1) * (row + 40503) * 2654435761 >> 11) & 0xFFFFF
    return abs(residual) if residual != 0.0 else 1e-200 * (0x40000 + scrambled)


@kernel(allocates=False, inner=True)
def _gather(speeds: Floats, bar: float, order: Ints) -> int:
    """List the rows with a speed above the bar, without a branch."""
    count = 0
    for i in range(speeds.size):
        order[count & 0xFFFFFFFF] = i  # the mask tells the compiler that the index is not negative
        count += speeds[i] > bar
    return count


@kernel(allocates=False, inner=True)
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


@kernel(allocates=False, inner=True)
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


@kernel(inline=True, allocates=False, inner=True)
def aim(walk: Walk, slot: int) -> None:
    """Point `direction` along a slot's line, its better way."""
    for j in range(walk.direction.size):
        walk.direction[j] = walk.ways[slot] * walk.lines[j, slot]


@kernel(reorder=True, allocates=False, inner=True)
def measure_rates(
    columns: Floats, direction: Floats, typical: Floats, residuals: Floats, rates: Floats, speeds: Floats
) -> float:
    """Set each row's rate and speed along a direction. Returns the usual size of a rate."""
    usual = 0.0
    for j in range(direction.size):
        usual += abs(direction[j]) * typical[j]
    combine(columns, direction, rates)
    for i in range(rates.size):
        speeds[i] = (rates[i] if abs(rates[i]) > PARALLEL * usual else 0.0) / residuals[i]
    return usual


@kernel(allocates=False, inner=True)
def search_along(walk: Walk, slope: float, length: float) -> int:
    """Find the minimum along `direction`: the rows `order[:k]` are crossed, and `order[k]` is met.

    `length` is the direction's, squared. Returns k, or −1 if the objective never stops falling or
    no row is ever met.
    """
    order, speeds, rises = walk.order, walk.speeds, walk.rises
    usual = measure_rates(walk.columns, walk.direction, walk.typical, walk.residuals, walk.rates, speeds)
    walk.counts[SEARCHES] += 1
    noise = walk.gauges[SLOPE_NOISE] * math.sqrt(length)
    need = max(-slope - 0.5 * noise, 1e-300)  # stop at the near end of a flat stretch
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


@kernel(reorder=True, allocates=False, inner=True)
def cross(walk: Walk, crossed: int) -> float:
    """Go to the minimum that `search_along` has just found, and return the step."""
    residuals, rates, order, changes = walk.residuals, walk.rates, walk.order, walk.rises
    step = residuals[order[crossed]] / rates[order[crossed]]
    for i in range(residuals.size):
        residuals[i] = math.copysign(clearance(residuals[i] - step * rates[i], i), residuals[i])
    for position in range(crossed):
        row = order[position]
        residuals[row] = -residuals[row]
        changes[position] = math.copysign(walk.above[row] + walk.below[row], residuals[row])
    for j in range(walk.pull.size):
        change = 0.0
        for position in range(crossed):
            change += changes[position] * walk.columns[j, order[position]]
        walk.pull[j] += change
        walk.point[j] += step * walk.direction[j]
    return step
