"""The ratio test with long steps: the minimum along one nodal line, and the move to it. See also `descent`.

Along the direction d, row i's fitted value changes at the rate zᵢ·d. `above` and `below` are its unit costs.
The slope rises by (above + below)·|zᵢ·d| at each row that the line crosses, so the minimum is a
weighted median of the crossings. It is selected, not sorted, and only among the near crossings: how near is
estimated from the last search. We store 1/step: larger is nearer, and a row with 0 or less is never crossed.
"""

import math

from solvers.arrays import EPSILON, Floats, Ints
from solvers.compiling import kernel
from solvers.linalg.products import absolute_dot, combine
from solvers.lp.simplex import Basis, Simplex, Workspace

PARALLEL = 1e-11  # a row whose rate is below this share of the typical one does not cross the line


@kernel(inline=True, allocates=False, inner=True)
def separated(residual: float, row: int) -> float:
    """|residual|, but never 0: tied rows stand apart by tiny unequal amounts, so no descent can cycle."""
    # A hash of the row, with arbitrary constants. The offset below keeps the result above 0.
    scrambled = ((row + 1) * (row + 40503) * 2654435761 >> 11) & 0xFFFFF
    return abs(residual) if residual != 0.0 else 1e-200 * (0x40000 + scrambled)


@kernel(allocates=False, inner=True)
def _gather(inverse_steps: Floats, cutoff: float, order: Ints) -> int:
    """List the rows with an inverse step above the cutoff, without a branch."""
    count = 0
    for i in range(inverse_steps.size):
        order[count & 0xFFFFFFFF] = i  # the mask tells the compiler that the index is not negative
        count += inverse_steps[i] > cutoff
    return count


@kernel(allocates=False, inner=True)
def _split(order: Ints, inverse_steps: Floats, slope_jumps: Floats, cutoff: float) -> tuple[int, float]:
    """Bring the rows with an inverse step above the cutoff to the front. Returns their count and jumps."""
    count, total = 0, 0.0
    for position in range(order.size):
        row = order[position]
        nearer = inverse_steps[row] > cutoff
        order[position] = order[count]
        order[count] = row
        count += nearer
        total += slope_jumps[row] * nearer
    return count, total


@kernel(allocates=False, inner=True)
def _select(order: Ints, inverse_steps: Floats, slope_jumps: Floats, required_rise: float) -> int:
    """Quickselect: the position of the crossing at which the jumps, the nearer first, reach the rise."""
    low, high = 0, order.size
    while high - low > 1:
        cutoff = inverse_steps[order[(low + high) // 2]]
        count, total = _split(order[low:high], inverse_steps, slope_jumps, cutoff)
        if total >= required_rise:
            high = low + count
            continue
        if count == 0:  # the cutoff is at the nearest crossing: take all the rows that tie with it
            count, total = _split(order[low:high], inverse_steps, slope_jumps, cutoff * (1.0 - EPSILON))
            if total >= required_rise or low + count == high or count == 0:
                high = low + count
                break
        low, required_rise = low + count, required_rise - total
    # Among tied crossings, go on until the jumps suffice.
    while low + 1 < high and slope_jumps[order[low]] < required_rise:
        low, required_rise = low + 1, required_rise - slope_jumps[order[low]]
    return low


@kernel(inline=True, allocates=False, inner=True)
def set_direction(basis: Basis, work: Workspace, slot: int) -> None:
    """Point `direction` along a slot's line, the way in which the slope is lower."""
    for j in range(work.direction.size):
        work.direction[j] = work.signs[slot] * basis.inverse[j, slot]


@kernel(reorder=True, allocates=False, inner=True)
def measure_rates(columns: Floats, residuals: Floats, work: Workspace) -> float:
    """Set each row's rate and inverse step along `direction`. Returns a typical rate: Σ |dⱼ|·column_sizesⱼ.

    No residual is 0: see `separated`. Those of the basis are infinite, so its rows are never crossed.
    """
    typical_rate, rates, inverse_steps = (
        absolute_dot(work.direction, work.column_sizes),
        work.rates,
        work.inverse_steps,
    )
    combine(columns, work.direction, rates)
    for i in range(rates.size):
        inverse_steps[i] = (rates[i] if abs(rates[i]) > PARALLEL * typical_rate else 0.0) / residuals[i]
    return typical_rate


@kernel(allocates=False, inner=True)
def search_line(simplex: Simplex, slope: float, squared_length: float) -> int:
    """Find the minimum along `direction`: the rows `order[:k]` are crossed, and `order[k]` is met.

    Returns k, or −1 if the objective never stops falling or no row is ever met.
    """
    lp, work = simplex.lp, simplex.work
    status, order, inverse_steps, jumps = work.status[0], work.order, work.inverse_steps, work.slope_jumps
    typical_rate = measure_rates(lp.columns, simplex.basis.residuals, work)
    status["searches"] += 1
    noise = status["slope_noise"] * math.sqrt(squared_length)
    # The jumps must make up the slope. Asking for a little less stops at the near end of a flat stretch.
    required_rise = max(-slope - 0.5 * noise, 1e-300)
    # Guess a step within which they add up to `target_rise`, whose factors are a margin that affects only
    # the speed. If the step is too short, lengthen it, at last to infinity.
    target_rise = 2.0 * required_rise + 8.0 * typical_rate * status["mean_cost"]
    cutoff = status["curvature"] * squared_length / target_rise
    for attempt in range(4):
        count, total = 0, 0.0
        for position in range(_gather(inverse_steps, cutoff, order)):
            row = order[position]
            jumps[row] = (lp.above[row] + lp.below[row]) * abs(work.rates[row])
            order[count] = row
            count += jumps[row] > 0.0
            total += jumps[row]
        if total >= required_rise or cutoff == 0.0:
            break
        cutoff = cutoff * max(total / target_rise, 0.1) if attempt < 2 else 0.0
    if count == 0 or total < required_rise - noise:
        return -1
    crossed = _select(order[:count], inverse_steps, jumps, required_rise)
    # Keep how fast the slope rose, for the next line's guess.
    rise_per_step = total * cutoff if cutoff > 0.0 else target_rise * inverse_steps[order[crossed]]
    status["curvature"] = rise_per_step / squared_length
    return crossed


@kernel(reorder=True, allocates=False, inner=True)
def step_to_minimum(simplex: Simplex, crossed: int) -> float:
    """Move the point to the minimum that `search_line` has just found, and return the step."""
    lp, basis, work = simplex
    residuals, rates, order, multiplier_changes = basis.residuals, work.rates, work.order, work.per_row
    step = residuals[order[crossed]] / rates[order[crossed]]
    # Each residual keeps its sign, and only the crossed ones flip, so rounding cannot change a row's side.
    for i in range(residuals.size):
        residuals[i] = math.copysign(separated(residuals[i] - step * rates[i], i), residuals[i])
    for position in range(crossed):
        row = order[position]
        residuals[row] = -residuals[row]
        multiplier_changes[position] = math.copysign(lp.above[row] + lp.below[row], residuals[row])
    for j in range(basis.point.size):
        change = 0.0
        for position in range(crossed):
            change += multiplier_changes[position] * lp.columns[j, order[position]]
        basis.negative_gradient[j] += change
        basis.point[j] += step * work.direction[j]
    return step
