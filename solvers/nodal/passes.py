"""Passes over all the data, a tile of rows at a time, that sort rows into and out of a band."""

import math

import numpy as np

from solvers.arrays import Floats, Signs
from solvers.columns import centre_rows, combine, dot
from solvers.compiling import kernel

TILE = 256  # rows that are worked on together, by columns


def tile_space(m: int) -> Floats:
    """Room for a tile and three vectors. The padding keeps its columns out of each other's cache lines."""
    return np.empty((m + 3, max(TILE, m) + 8))


@kernel(allocates=False, inner=True)
def tile_residuals(
    X: Floats, y: Floats, centre: Floats, level: float, coefficients: Floats, tile: Floats, out: Floats
) -> None:
    """Load a few rows into `tile`, centred, and write their residuals. `reorder` would undo the centring."""
    centre_rows(X, centre, tile)
    combine(tile, coefficients, out)
    for i in range(y.size):
        out[i] = (y[i] - level) - out[i]


@kernel(reorder=True, allocates=False)
def split_band(
    X: Floats,
    y: Floats,
    weights: Floats,
    tau: float,
    centre: Floats,
    level: float,
    coefficients: Floats,
    spread: Floats,
    floor: float,
    space: Floats,
    sides: Signs,
    folded: Floats,
) -> None:
    """Write each row's side, 0 if |rᵢ| ≤ ‖spread·zᵢ‖ + floor, and add the others' ±costᵢzᵢ to `folded`."""
    m = coefficients.size
    tile, widths, part = space[:m], space[m], space[m + 1]
    for start in range(0, y.size, TILE):
        rows = slice(start, start + TILE)
        count, signs, costs = y[rows].size, sides[rows], weights[rows]
        residuals = space[m + 2, :count]
        tile_residuals(X[rows], y[rows], centre, level, coefficients, tile, residuals)
        for i in range(count):
            widths[i] = 0.0
        for j in range(len(spread)):
            combine(tile, spread[j], part[:count])
            for i in range(count):
                widths[i] += part[i] * part[i]
        for i in range(count):
            outside = (abs(residuals[i]) > math.sqrt(widths[i]) + floor) | (costs[i] == 0.0)
            positive = residuals[i] > 0.0
            signs[i] = (2 * positive - 1) * outside
            part[i] = 2.0 * costs[i] * (tau if positive else tau - 1.0) * outside
        for j in range(m):
            folded[j] += dot(part[:count], tile[j])


@kernel(reorder=True, allocates=False)
def free_strays(
    X: Floats,
    y: Floats,
    weights: Floats,
    tau: float,
    centre: Floats,
    level: float,
    coefficients: Floats,
    floor: float,
    space: Floats,
    sides: Signs,
    folded: Floats,
) -> int:
    """Bring the rows that are not on their side into the band, out of `folded`. Returns their number."""
    m, strays = coefficients.size, 0
    tile = space[:m]
    for start in range(0, y.size, TILE):
        rows = slice(start, start + TILE)
        count, signs, costs = y[rows].size, sides[rows], weights[rows]
        residuals = space[m, :count]
        tile_residuals(X[rows], y[rows], centre, level, coefficients, tile, residuals)
        found = 0
        for i in range(count):
            found += (residuals[i] * signs[i] < -floor) & (signs[i] != 0)
        for i in range(count if found else 0):
            if residuals[i] * signs[i] < -floor and signs[i] != 0 and costs[i] > 0.0:
                multiplier = 2.0 * costs[i] * (tau if signs[i] > 0 else tau - 1.0)
                for j in range(m):
                    folded[j] -= multiplier * tile[j, i]
                signs[i] = 0
                strays += 1
    return strays
