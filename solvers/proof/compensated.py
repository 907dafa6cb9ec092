"""Residuals and sums of products in twice the working precision.

A proof works on the data as given. Their terms can cancel to many digits, as timestamps and raw powers
of the year do, so each operation's rounding error is computed exactly and carried along (Ogita, Rump and
Oishi, 2005): a number is the sum of a `high` and a `low` part. `reorder` would simplify those errors to zero,
so only plain sums are compiled with it. The data are read a tile of rows at a time, turned into columns.
"""

from typing import Any, NamedTuple

import numpy as np
from numba.extending import intrinsic

from solvers.arrays import EPSILON, Floats
from solvers.compiling import kernel
from solvers.driver import Driver
from solvers.linalg.products import TILE, absolute_sum, centre_rows
from solvers.problem import Problem

PASS_CELLS = 2**22  # cells of the data that are read between two looks at Stop
SUM_ERROR = 4e-26  # the error of a `CompensatedSums` sum, relative to Σ |uᵢxᵢ|, for up to 200 million rows


class CompensatedTile(NamedTuple):
    """A few rows of the data, and vectors with an entry for each."""

    columns: Floats  # the intercept's ones if there is one, X, and last y
    origin: Floats  # zeros: centring would round
    residuals: Floats
    sizes: Floats  # Σ |xᵢⱼaⱼ|
    multipliers: Floats
    slopes: Floats  # of the loss
    high: Floats  # scratch space, as is the next
    low: Floats

    @classmethod
    def for_size(cls, m: int) -> CompensatedTile:
        space = np.empty((m + 7, TILE + 8))  # the padding keeps columns out of each other's cache lines
        return cls(
            space[: m + 1], np.zeros(m), space[-6], space[-5], space[-4], space[-3], space[-2], space[-1]
        )


class CompensatedSums(NamedTuple):
    """Σ uᵢxᵢ = high + low for each column x of a tile, where uᵢ is row i's multiplier."""

    centre: Floats  # a typical value of each column; 0 for the ones, and for all if there is no intercept
    high: Floats
    low: Floats
    mass: Floats  # Σ |uᵢ|·|xᵢ − centre|

    @classmethod
    def for_size(cls, m: int) -> CompensatedSums:
        space = np.zeros((4, m + 1))
        return cls(space[0], space[1], space[2], space[3])


def exact_residuals(problem: Problem, point: Floats, driver: Driver) -> Floats:
    """y − Xa, right to the last digit."""
    tile, residuals = CompensatedTile.for_size(problem.m), np.empty(problem.n)
    for block in driver.blocks(problem.X, PASS_CELLS):
        _write_residuals(problem.X[block], problem.y[block], point, tile, residuals[block])
    return residuals


def centred_products(problem: Problem, u: Floats, centre: Floats, driver: Driver) -> tuple[Floats, Floats]:
    """Σ uᵢ(xᵢ − centre) for each coefficient's column, and bounds on their errors."""
    tile, sums, found = (
        CompensatedTile.for_size(problem.m),
        CompensatedSums.for_size(problem.m),
        np.empty((2, problem.m)),
    )
    sums.centre[int(problem.intercept) : -1] = centre
    for block in driver.blocks(problem.X, PASS_CELLS):
        _add_products(problem.X[block], problem.y[block], u[block], tile, sums, found)
    return found[0], found[1]


@intrinsic  # type: ignore[untyped-decorator]
def _fused(_context: Any, a: Any, b: Any, c: Any) -> Any:
    """a·b + c with a single rounding."""
    return a(a, b, c), lambda _context, builder, _signature, values: builder.fma(*values)


@kernel(inline=True, allocates=False, inner=True)
def two_sum(a: float, b: float) -> tuple[float, float]:
    """The rounded sum, and exactly what the rounding lost."""
    total = a + b
    taken = total - a
    return total, (a - (total - taken)) + (b - taken)


@kernel(inline=True, allocates=False, inner=True)
def add_product(high: float, low: float, a: float, b: float) -> tuple[float, float]:
    """(high + low) + a·b, as a new high and low."""
    product = a * b
    total, lost = two_sum(high, product)
    return total, low + (lost + _fused(a, b, -product))


@kernel(allocates=False, inner=True)
def load_tile(X: Floats, y: Floats, tile: CompensatedTile) -> None:
    centre_rows(X, tile.origin, tile.columns[:-1])
    response = tile.columns[-1]
    for i in range(y.size):
        response[i] = y[i]


@kernel(allocates=False, inner=True)
def tile_residuals(tile: CompensatedTile, count: int, point: Floats) -> None:
    """Set the residuals and sizes of the tile's first `count` rows."""
    high, low, sizes, response = tile.residuals, tile.low, tile.sizes, tile.columns[-1]
    for i in range(count):
        high[i], low[i], sizes[i] = response[i], 0.0, 0.0
    for j in range(point.size):
        column, factor = tile.columns[j], -point[j]
        for i in range(count if factor != 0.0 else 0):
            high[i], low[i] = add_product(high[i], low[i], factor, column[i])
            sizes[i] += abs(factor * column[i])
    for i in range(count):
        high[i] += low[i]


@kernel(allocates=False, inner=True)
def add_tile(tile: CompensatedTile, count: int, sums: CompensatedSums) -> None:
    """Add Σ uᵢxᵢ over the tile's first `count` rows.

    Adding and subtracting a number far above the sum rounds each product to a common grid, on which
    they add up exactly in any order. What that leaves is so small that its sum's rounding does not matter.
    """
    u, high, low = tile.multipliers[:count], tile.high[:count], tile.low[:count]
    weight = absolute_sum(u)
    for j in range(sums.centre.size):
        column, centre = tile.columns[j], sums.centre[j]
        mass = _mass(u, column, centre)
        # The number far above the sum: at least 4·Σ |uᵢxᵢ|.
        ceiling = 4.0 * (mass + abs(centre) * weight)
        for i in range(count):
            high[i] = rounded = _fused(u[i], column[i], ceiling) - ceiling
            low[i] = _fused(u[i], column[i], -rounded)
        exact, rest = _totals(high, low)
        total, lost = two_sum(sums.high[j], exact)
        sums.high[j], sums.low[j] = two_sum(total, sums.low[j] + (lost + rest))
        sums.mass[j] += mass


@kernel(allocates=False)
def add_row(u: float, x: Floats, y: float, sums: CompensatedSums) -> None:
    """Add u times one row. An x that has an entry for the intercept gets no 1 before it."""
    first = sums.centre.size - 1 - x.size  # 1 if the intercept's entry is to be supplied, or else 0
    for j in range(sums.centre.size):
        entry = 1.0 if j < first else x[j - first] if j - first < x.size else y
        high, low = add_product(sums.high[j], sums.low[j], u, entry)
        sums.high[j], sums.low[j] = two_sum(high, low)
        sums.mass[j] += abs(u * (entry - first * sums.centre[j]))


@kernel(inline=True, allocates=False, inner=True)
def centred_sum(sums: CompensatedSums, j: int) -> tuple[float, float]:
    """Σ uᵢ(xᵢ − centre) for column j, and a bound on its error."""
    # With an intercept, column 0 is the ones, so high[0] is Σ uᵢ. Without one, the centres are 0.
    shift = sums.centre[j] * sums.high[0]
    mass = sums.mass[j] + 2.0 * abs(sums.centre[j]) * sums.mass[0]
    return sums.high[j] - shift, 2.0 * EPSILON * (abs(sums.high[j]) + abs(shift)) + SUM_ERROR * mass


@kernel(allocates=False, inner=True)
def row_residual(x: Floats, y: float, point: Floats) -> float:
    # y − x·point for one row. The point has one more entry than x if it begins with an intercept.
    first = point.size - x.size
    high, low = two_sum(y, -point[0] if first else 0.0)
    for j in range(x.size):
        high, low = add_product(high, low, -point[first + j], x[j])
    return high + low


@kernel(reorder=True, allocates=False, inner=True)
def _mass(u: Floats, column: Floats, centre: float) -> float:
    total = 0.0
    for i in range(u.size):
        total += abs(u[i]) * abs(column[i] - centre)
    return total


@kernel(reorder=True, allocates=False, inner=True)
def _totals(high: Floats, low: Floats) -> tuple[float, float]:
    exact = rest = 0.0
    for i in range(high.size):
        exact += high[i]
        rest += low[i]
    return exact, rest


@kernel(allocates=False)
def _write_residuals(X: Floats, y: Floats, point: Floats, tile: CompensatedTile, residuals: Floats) -> None:
    for start in range(0, y.size, TILE):
        count = min(TILE, y.size - start)
        load_tile(X[start : start + count], y[start : start + count], tile)
        tile_residuals(tile, count, point)
        for i in range(count):
            residuals[start + i] = tile.residuals[i]


@kernel(allocates=False)
def _add_products(
    X: Floats, y: Floats, multipliers: Floats, tile: CompensatedTile, sums: CompensatedSums, found: Floats
) -> None:
    for start in range(0, y.size, TILE):
        count = min(TILE, y.size - start)
        load_tile(X[start : start + count], y[start : start + count], tile)
        for i in range(count):
            tile.multipliers[i] = multipliers[start + i]
        add_tile(tile, count, sums)
    for j in range(found.shape[1]):
        found[0, j], found[1, j] = centred_sum(sums, j)
