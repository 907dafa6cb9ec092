"""Passes over all the data that sort rows into and out of a `Band`.

A row's side is the sign of its residual, or 0 in the band. Each row outside adds its multiplier u times its
centred values z to `folded`, which stands for all of them in the descent. The data are read a tile at a time:
a few hundred rows, turned into columns, which fit the processor's cache.
"""

import math
from typing import NamedTuple

import numpy as np

from solvers.arrays import Bools, Floats, Signs
from solvers.compiling import kernel
from solvers.linalg.products import TILE, centre_rows, combine, dot
from solvers.linalg.scaling import Scaling
from solvers.losses.power import quantile_slope


class Tiles(NamedTuple):
    """The data, and room for a tile of its rows. Data that are cached by columns are one tile."""

    X: Floats
    y: Floats
    weights: Floats
    centre: Floats
    level: float  # the typical response, which is taken from y as `centre` is from X
    is_cached: bool  # whether `columns` and `spreads` hold all the rows already
    columns: Floats  # m × the width of a tile
    spreads: Floats  # how uncertain the fit is at each row
    residuals: Floats
    scratch: Floats

    @classmethod
    def of(cls, X: Floats, y: Floats, weights: Floats, scaling: Scaling, cached: Floats | None) -> Tiles:
        # The padding keeps columns out of each other's cache lines.
        columns = np.empty((len(scaling.transform), TILE + 8)) if cached is None else cached
        vectors = np.empty((3, columns.shape[1]))
        return cls(X, y, weights, scaling.centre, scaling.level, cached is not None, columns, *vectors)


@kernel(reorder=True, allocates=False)
def split_rows(
    tiles: Tiles,
    block: tuple[int, int],
    coefficients: Floats,
    uncertainty: Floats,
    reach: float,
    floor: float,
    tau: float,
    sides: Signs,
    folded: Floats,
) -> None:
    """Write the side of each row in `block`, a (start, stop), and add the u·z of those outside to `folded`.

    A row is in the band if |r| ≤ reach·‖uncertainty·z‖ + floor, where `floor` is the rounding of r.
    """
    width = block[1] if tiles.is_cached else TILE
    for start in range(block[0], block[1], width):
        rows = slice(start, min(start + width, block[1]))
        _load(tiles, rows, coefficients)
        residuals, signs, weights = tiles.residuals, sides[rows], tiles.weights[rows]
        spreads, multipliers = tiles.spreads[: signs.size], tiles.scratch[: signs.size]
        if not tiles.is_cached:
            _write_spreads(tiles.columns, uncertainty, spreads, tiles.scratch[: signs.size])
        for i in range(signs.size):
            is_outside = (abs(residuals[i]) > reach * spreads[i] + floor) | (weights[i] == 0.0)
            signs[i] = (2 * (residuals[i] > 0.0) - 1) * is_outside
            multipliers[i] = quantile_slope(weights[i], tau, residuals[i]) * is_outside
        for j in range(coefficients.size):
            folded[j] += dot(multipliers, tiles.columns[j])


@kernel(allocates=False)
def admit_violators(
    tiles: Tiles,
    block: tuple[int, int],
    coefficients: Floats,
    floor: float,
    tau: float,
    sides: Signs,
    folded: Floats,
) -> int:
    """Bring the rows that are not on their side into the band, and out of `folded`. Returns their number."""
    width, violators = block[1] if tiles.is_cached else TILE, 0
    for start in range(block[0], block[1], width):
        rows = slice(start, min(start + width, block[1]))
        _load(tiles, rows, coefficients)
        residuals, signs, weights = tiles.residuals, sides[rows], tiles.weights[rows]
        for i in range(signs.size if _count_violators(residuals, signs, floor) else 0):
            if residuals[i] * signs[i] < -floor and weights[i] > 0.0:
                slope = quantile_slope(weights[i], tau, float(signs[i]))
                for j in range(coefficients.size):
                    folded[j] -= slope * tiles.columns[j, i]
                signs[i] = 0
                violators += 1
    return violators


@kernel(allocates=False)
def check_sides(tiles: Tiles, points: Floats, floors: Floats, sides: Signs, holds: Bools) -> None:
    """Write for each point whether every row is on its side. The tiles must be cached."""
    for k in range(len(points)):
        _load(tiles, slice(0, sides.size), points[k])
        holds[k] = _count_violators(tiles.residuals, sides, floors[k]) == 0


@kernel(allocates=False, inner=True)
def _load(tiles: Tiles, rows: slice, coefficients: Floats) -> None:
    """Load a tile, and write its residuals. It has no `reorder`, which would undo the centring."""
    y = tiles.y[rows]
    residuals = tiles.residuals[: y.size]
    if not tiles.is_cached:
        centre_rows(tiles.X[rows], tiles.centre, tiles.columns)
    combine(tiles.columns, coefficients, residuals)
    for i in range(y.size):
        residuals[i] = (y[i] - tiles.level) - residuals[i]


@kernel(reorder=True, allocates=False, inner=True)
def _write_spreads(columns: Floats, uncertainty: Floats, spreads: Floats, part: Floats) -> None:
    # A row's spread is ‖uncertainty·z‖.
    for i in range(spreads.size):
        spreads[i] = 0.0
    for j in range(len(uncertainty)):
        combine(columns, uncertainty[j], part)
        for i in range(spreads.size):
            spreads[i] += part[i] * part[i]
    for i in range(spreads.size):
        spreads[i] = math.sqrt(spreads[i])


@kernel(reorder=True, allocates=False, inner=True)
def _count_violators(residuals: Floats, signs: Signs, floor: float) -> int:
    count = 0
    for i in range(signs.size):
        count += residuals[i] * signs[i] < -floor
    return count
