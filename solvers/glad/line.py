"""The best node on one nodal line, by branch and bound.

Along the line, W(t) = Σ w ρ(|r − t·d| / s) has a kink at t = r / d for each row. Between two
nodes, the rows whose kinks lie elsewhere add up to a concave function, which is least at an end,
and the other rows add nothing negative. That bound rules out most nodes without a visit.

Here w is a row's weight, r its residual at the line's origin, and d the rate at which that falls. `open_line`
stacks the whole stretch between the outermost nodes, and `search_stretch` is called until the stack is empty.
Both return their work, in evaluations of ρ.
"""

from typing import NamedTuple

import numpy as np

from solvers.arrays import Bools, Floats, Ints
from solvers.compiling import kernel
from solvers.linalg.zero import zero_tolerance
from solvers.losses.concave import ConcaveLoss
from solvers.lp.ratio_test import PARALLEL

SUM_ROUNDING = 1e-13  # the relative rounding error of W, which `_bound` takes off to stay a lower bound
GAIN = 1e-12  # the least relative fall in W that counts as one


class ConcaveProblem(NamedTuple):
    """W(a) = Σ weights · loss(y − Z·a), with independent columns and positive weights."""

    Z: Floats
    y: Floats
    weights: Floats
    loss: ConcaveLoss


class SearchNode(NamedTuple):
    """Arrays, so that a kernel can move the node in place."""

    point: Floats
    basis: Ints
    value: Floats  # W, as its only entry


class NodalLine(NamedTuple):
    """The line origin + t·direction, and the stretches of it that are still to be searched."""

    through: Ints  # its m − 1 rows
    origin: Floats
    direction: Floats
    residuals: Floats  # r
    rates: Floats  # d
    kinks: Floats  # r / d; NaN for a row that never meets the line
    noise: Floats  # a residual this small is zero, which matters as a ρ like √|r| is so steep there
    eligible: Bools  # the rows whose nodes are wanted
    inside: Ints  # room for the eligible rows of one stretch
    stretches: Floats  # a stack of (low, W(low), high, W(high))
    depth: Ints  # the stack's height, as its only entry


def blank_line(n: int, m: int) -> NodalLine:
    return NodalLine(
        through=np.empty(m - 1, np.int64),
        origin=np.empty(m),
        direction=np.empty(m),
        residuals=np.empty(n),
        rates=np.empty(n),
        kinks=np.empty(n),
        noise=np.empty(n),
        eligible=np.empty(n, np.bool_),
        inside=np.empty(n, np.int64),
        stretches=np.empty((n + 1, 4)),
        depth=np.zeros(1, np.int64),
    )


@kernel(allocates=False)
def value_at(rows: ConcaveProblem, point: Floats) -> float:
    """W at a point."""
    value = 0.0
    for i in range(rows.y.size):
        residual, noise = _residual(rows.Z, rows.y, i, point)
        value += rows.weights[i] * _rho(residual, noise, rows.loss)
    return value


@kernel(allocates=False, inner=True)
def open_line(rows: ConcaveProblem, line: NodalLine, best: SearchNode) -> int:
    """Find the kinks, and visit the two outermost eligible nodes. Returns the work done."""
    _find_kinks(rows.Z, rows.y, line)
    kinks, eligible = line.kinks, line.eligible
    first = last = -1
    for i in range(kinks.size):
        if eligible[i] and not np.isnan(kinks[i]):
            if first < 0 or kinks[i] < kinks[first]:
                first = i
            if last < 0 or kinks[i] > kinks[last]:
                last = i
    if first < 0:
        return kinks.size
    at_first = _visit(rows, line, first, best)
    if first == last:
        return 2 * kinks.size
    _push(line, kinks[first], at_first, kinks[last], _visit(rows, line, last, best))
    return 3 * kinks.size


@kernel(allocates=False, inner=True)
def search_stretch(rows: ConcaveProblem, line: NodalLine, best: SearchNode) -> int:
    """Rule out the top stretch, or visit a node in it and stack the two parts. Returns the work done."""
    line.depth[0] -= 1
    top, kinks = line.stretches[line.depth[0]], line.kinks
    low, at_low, high, at_high = top[0], top[1], top[2], top[3]
    crossing, wanted = _rows_between(line, low, high)
    work = kinks.size // 8
    if wanted == 0:
        return work
    if 2 * crossing < wanted * kinks.size:  # or else the bound costs more than it can save
        work += 2 * crossing
        if _bound(rows, line, crossing, low, at_low, high, at_high) >= best.value[0] * (1.0 - GAIN):
            return work
    row = _median_of_three(kinks, line.inside[0], line.inside[wanted // 2], line.inside[wanted - 1])
    at_row = _visit(rows, line, row, best)
    # The part with the better end goes on top: a good node found early rules out more.
    if at_low < at_high:
        _push(line, kinks[row], at_row, high, at_high)
    _push(line, low, at_low, kinks[row], at_row)
    if not at_low < at_high:
        _push(line, kinks[row], at_row, high, at_high)
    return work + kinks.size


@kernel(allocates=False, inner=True)
def _find_kinks(Z: Floats, y: Floats, line: NodalLine) -> None:
    origin, direction = line.origin, line.direction
    length = 0.0
    for j in range(direction.size):
        length = max(length, abs(direction[j]))
    for i in range(y.size):
        rate = size = 0.0
        for j in range(origin.size):
            rate += Z[i, j] * direction[j]
            size += abs(Z[i, j] * direction[j]) + min(abs(Z[i, j]), 1.0) * length
        # A rate that is tiny beside its terms and the direction's own error means a parallel row.
        meets = abs(rate) > PARALLEL * size
        line.residuals[i], line.noise[i] = _residual(Z, y, i, origin)
        line.rates[i] = rate if meets else 0.0
        line.kinks[i] = line.residuals[i] / rate if meets else np.nan
    for i in line.through:
        line.residuals[i], line.rates[i], line.kinks[i] = 0.0, 0.0, np.nan


@kernel(inline=True, allocates=False, inner=True)
def _residual(Z: Floats, y: Floats, i: int, point: Floats) -> tuple[float, float]:
    """A row's residual, and how much of it may be rounding error."""
    residual, terms = y[i], abs(y[i])
    for j in range(point.size):
        residual -= Z[i, j] * point[j]
        terms += abs(Z[i, j] * point[j])
    return residual, zero_tolerance(terms)


@kernel(inline=True, allocates=False, inner=True)
def _rho(residual: float, noise: float, loss: ConcaveLoss) -> float:
    return loss.value(residual) if abs(residual) > noise else 0.0


@kernel(allocates=False, inner=True)
def _visit(rows: ConcaveProblem, line: NodalLine, row: int, best: SearchNode) -> float:
    """W at the node where `row` meets the line; `best` moves there if that is a gain."""
    weights, residuals, rates, noise = rows.weights, line.residuals, line.rates, line.noise
    t, value = line.kinks[row], 0.0
    for i in range(weights.size):
        value += weights[i] * _rho(residuals[i] - t * rates[i], noise[i], rows.loss)
    if value < best.value[0] * (1.0 - GAIN):
        best.value[0] = value
        for j in range(best.point.size):
            best.point[j] = line.origin[j] + t * line.direction[j]
            best.basis[j] = line.through[j] if j < line.through.size else row
    return value


@kernel(allocates=False, inner=True)
def _rows_between(line: NodalLine, low: float, high: float) -> tuple[int, int]:
    """List in `inside` the rows with a kink between the ends, the eligible first; count all, and those."""
    kinks, inside = line.kinks, line.inside
    crossing = wanted = 0
    for i in range(kinks.size):
        inside[crossing] = i
        crossing += (low < kinks[i]) & (kinks[i] < high)
    for k in range(crossing):
        if line.eligible[inside[k]]:
            inside[wanted], inside[k] = inside[k], inside[wanted]
            wanted += 1
    return crossing, wanted


@kernel(allocates=False, inner=True)
def _bound(
    rows: ConcaveProblem,
    line: NodalLine,
    crossing: int,
    low: float,
    at_low: float,
    high: float,
    at_high: float,
) -> float:
    """The lesser of W at the two ends, without the rows that cross between them."""
    weights, residuals, rates, noise = rows.weights, line.residuals, line.rates, line.noise
    from_low, from_high = at_low * (1.0 - SUM_ROUNDING), at_high * (1.0 - SUM_ROUNDING)
    for i in line.inside[:crossing]:
        from_low -= weights[i] * _rho(residuals[i] - low * rates[i], noise[i], rows.loss)
        from_high -= weights[i] * _rho(residuals[i] - high * rates[i], noise[i], rows.loss)
    return min(from_low, from_high)


@kernel(inline=True, allocates=False, inner=True)
def _median_of_three(kinks: Floats, a: int, b: int, c: int) -> int:
    if (kinks[a] <= kinks[b]) == (kinks[b] <= kinks[c]):
        return b
    return a if (kinks[b] <= kinks[a]) == (kinks[a] <= kinks[c]) else c


@kernel(inline=True, allocates=False, inner=True)
def _push(line: NodalLine, low: float, at_low: float, high: float, at_high: float) -> None:
    top = line.stretches[line.depth[0]]
    top[0], top[1], top[2], top[3] = low, at_low, high, at_high
    line.depth[0] += 1
