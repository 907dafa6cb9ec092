"""The dual solution of a node, computed from the data.

A row's residual costs `above` per unit if positive and `below` if negative, and its sign is the row's side.
Off the basis, the multiplier uᵢ is above or −below, by that side. On the basis, u solves Xᵀu = 0. Shrunk by
θ ≤ 1 into the box −below ≤ u ≤ above, it proves f ≥ θ·Σ uᵢyᵢ everywhere. The sums are compensated and
the solution's error is bounded, so a wrong basis, side or inverse only weakens the bound.

`begin_dual` clears the sums, `add_rows` adds the rows off the basis, and `complete_dual` solves for the rest.
A coefficient is held if it is kept at 0: by its penalty's row, or because its column is dropped.
"""

import math
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from solvers.arrays import EPSILON, Floats, Ints, Signs
from solvers.compiling import kernel
from solvers.driver import Driver
from solvers.linalg.products import TILE, absolute_dot, combine, dot
from solvers.losses.power import quantile_costs, quantile_slope
from solvers.method import Node
from solvers.problem import Problem
from solvers.proof.compensated import (
    PASS_CELLS,
    CompensatedSums,
    CompensatedTile,
    add_row,
    add_tile,
    centred_sum,
    load_tile,
    row_residual,
    tile_residuals,
)
from solvers.proof.evaluation import (
    FITTED_ROUNDING,
    MOST_GAP,
    MOST_ROUNDING,
    OFFSET_ROUNDING,
    RELATIVE_GAP,
    TERM_ROUNDING,
)

_LARGE_BASIS = 500  # inverting a basis of so many rows would keep Stop waiting
_MOST_ROUNDS = 6  # of refining the basis's multipliers
# Entries of `DualWorkspace.totals`, each a weighted sum over the rows: of the loss; of the loss less u·r; of
# the residuals that are only rounding; of the fitted values' distances from a typical response; and of 1.
OBJECTIVE, MISMATCH, ZEROS, SPREAD, WEIGHT = range(5)


class Dual(NamedTuple):
    objective: float  # of the point
    bound: float
    mismatch: float  # f − Σ uᵢyᵢ, summed row by row so that outliers cannot hide it
    rounding: float  # the part of that which coefficients in double precision may be unable to avoid
    infeasibility: float  # how far u may leave its box, as a share of the box; infinite if u is not known


class DualBasis(NamedTuple):
    """Rows of the data that determine as many coefficients. The other coefficients are held at 0."""

    rows: Ints
    coefficients: Ints  # those that the rows determine, and after them the held ones
    costs: Floats  # of each held coefficient's penalty; infinite for a dropped column
    inverse: Floats  # nearly that of the rows' centred entries: rows × coefficients


class DualWorkspace(NamedTuple):
    tile: CompensatedTile
    sums: CompensatedSums
    totals: Floats
    entries: Floats  # the basis rows' centred entries: m × rows

    # An entry for each row of the basis, and then for each held coefficient.
    multipliers: Floats
    errors: Floats  # bounds on the multipliers' errors
    sensitivities: Floats  # how far the data's own rounding can move them
    flat_signs: Floats  # the sign that the residual can take at no cost, or 0
    defects: Floats  # how far each row of the inverse is from exact: see `_defects`
    first_scratch: Floats
    second_scratch: Floats

    @classmethod
    def for_size(cls, m: int, rows: int) -> DualWorkspace:
        tile, sums = CompensatedTile.for_size(m), CompensatedSums.for_size(m)
        return cls(tile, sums, np.empty(5), np.empty((m, rows)), *[np.empty(m) for _ in range(7)])


def dual_of(problem: Problem, node: Node, point: Floats, driver: Driver) -> tuple[Dual, Floats] | None:
    """The node's dual solution measured at a point, with its `flat_signs`. None if it is no node."""
    n, m, criterion = problem.n, problem.m, problem.criterion
    numbers, rows = node.basis.tolist(), node.data_basis(n)
    held = [j - n for j in numbers[len(rows) :]] + [problem.intercept + j for j in node.dropped]
    free = sorted(set(range(m)).difference(held))
    # The node is only a hint. Its rows must be distinct and in range, and one for each free coefficient.
    is_ordered = all(low < high for low, high in pairwise([-1, *numbers, n + m if criterion.lam > 0 else n]))
    is_square = len(rows) == len(free) == m - len(held) and not (problem.intercept and 0 in held)
    if not (is_ordered and is_square and node.sides.shape == (n + m,)):
        return None
    work, coefficients = DualWorkspace.for_size(m, len(rows)), np.array(free + held, np.int64)
    begin_dual(problem.X, problem.y, rows, coefficients, work, True)
    for block in driver.blocks(problem.X, PASS_CELLS):
        data = problem.X[block], problem.y[block], problem.weights[block], criterion.tau
        add_rows(*data, node.sides[block], point, work)
    costs = np.full(len(held), np.inf)
    if criterion.lam > 0:
        penalties = criterion.lam * problem.penalty_scales
        costs = penalties[held]
        _add_penalty(penalties, np.sign(node.sides[n:]), held, point, work)
    solve = partial(_solve, problem, node.sides, point, work, rows, coefficients, costs)
    dual = solve() if len(rows) < _LARGE_BASIS else driver.aside(solve)
    return None if dual is None else (dual, work.flat_signs)


def _add_penalty(costs: Floats, sides: Signs, held: list[int], point: Floats, work: DualWorkspace) -> None:
    """Add the penalty's rows off the basis to the sums. Row j has the residual −aⱼ and the single entry 1."""
    sides[held] = 0
    penalty, multipliers = costs * np.abs(point), costs * sides
    work.totals[OBJECTIVE] += math.fsum(penalty.tolist())
    work.totals[MISMATCH] += np.sum(penalty + multipliers * point)
    add_row(1.0, multipliers, 0.0, work.sums)


def _solve(
    problem: Problem, sides: Signs, point: Floats, work: DualWorkspace, rows: Ints, order: Ints, costs: Floats
) -> Dual | None:
    try:
        inverse = np.ascontiguousarray(np.linalg.inv(work.entries[: len(rows)].T).T)
    except np.linalg.LinAlgError:
        return None
    data = problem.X, problem.y, problem.weights, problem.criterion.tau
    dual = complete_dual(*data, sides, point, DualBasis(rows, order, costs, inverse), work)
    return dual if dual.infeasibility < math.inf else None


@kernel(allocates=False)
def closes_gap(dual: Dual, gap: float) -> bool:
    """Whether the dual solution proves that its point is within `gap` of the minimum, but for rounding."""
    return dual.infeasibility <= RELATIVE_GAP and dual.mismatch <= dual.rounding + gap


@kernel(allocates=False)
def begin_dual(
    X: Floats, y: Floats, rows: Ints, coefficients: Ints, work: DualWorkspace, recentre: bool
) -> None:
    """Clear the sums, and write the basis's entries. Without `recentre`, X keeps the centre that is there.

    A column's centre is its smallest value in the basis, which takes off an offset and is no outlier.
    """
    sums, m = work.sums, coefficients.size
    # The sums' columns are the intercept's ones, if `first` is 1, then those of X, and y at index m.
    first = m - X.shape[1]
    for j in range(work.totals.size):
        work.totals[j] = 0.0
    for j in range(m + 1):
        sums.high[j] = sums.low[j] = sums.mass[j] = 0.0
        if first and j > 0 and (recentre or j == m):
            sums.centre[j] = math.inf
            for row in rows:
                value = X[row, j - 1] if j < m else y[row]
                sums.centre[j] = value if abs(value) < abs(sums.centre[j]) else sums.centre[j]
    for place, j in enumerate(coefficients):
        for k in range(rows.size):
            work.entries[place, k] = X[rows[k], j - first] - sums.centre[j] if j >= first else 1.0


@kernel(allocates=False)
def add_rows(
    X: Floats, y: Floats, weights: Floats, tau: float, sides: Signs, point: Floats, work: DualWorkspace
) -> None:
    """Add these rows to the sums and the totals, each with the multiplier of its side."""
    for start in range(0, y.size, TILE):
        rows, count = slice(start, start + TILE), min(TILE, y.size - start)
        load_tile(X[rows], y[rows], work.tile)
        tile_residuals(work.tile, count, point)
        _set_multipliers(work.tile, weights[rows], tau, sides[rows])
        _total_tile(work.tile, weights[rows], work.sums.centre[-1], work.totals)
        add_tile(work.tile, count, work.sums)


@kernel(allocates=False, inner=True)
def _set_multipliers(tile: CompensatedTile, weights: Floats, tau: float, sides: Signs) -> None:
    """Write the multipliers and the loss's own slopes. On the right side, the two are exactly equal."""
    multipliers, slopes, residuals = tile.multipliers, tile.slopes, tile.residuals
    for i in range(weights.size):
        multipliers[i] = quantile_slope(weights[i], tau, float(sides[i])) * (sides[i] != 0)
        slopes[i] = quantile_slope(weights[i], tau, residuals[i])


@kernel(reorder=True, allocates=False, inner=True)
def _total_tile(tile: CompensatedTile, weights: Floats, level: float, totals: Floats) -> None:
    multipliers, slopes, sizes, y = tile.multipliers, tile.slopes, tile.sizes, tile.columns[-1]
    objective = mismatch = zeros = spread = weight = 0.0
    for i in range(weights.size):
        residual = tile.residuals[i]
        objective += slopes[i] * residual
        mismatch += (slopes[i] - multipliers[i]) * residual
        # A residual that is only rounding may be on the wrong side, which adds up to 2w·|r| to the mismatch.
        zeros += 2.0 * weights[i] * abs(residual) * (abs(residual) <= TERM_ROUNDING * sizes[i])
        spread += weights[i] * abs(y[i] - residual - level)
        weight += weights[i]
    totals[OBJECTIVE] += objective
    totals[MISMATCH] += mismatch
    totals[ZEROS] += zeros
    totals[SPREAD] += spread
    totals[WEIGHT] += weight


@kernel(allocates=False)
def complete_dual(
    X: Floats,
    y: Floats,
    weights: Floats,
    tau: float,
    sides: Signs,
    point: Floats,
    basis: DualBasis,
    work: DualWorkspace,
) -> Dual:
    """Complete the sums with the basis's multipliers, and compare those with their boxes.

    Call `begin_dual` and `add_rows` first.
    """
    count, sums, totals = basis.rows.size, work.sums, work.totals
    unknown_dual = Dual(totals[OBJECTIVE], 0.0, math.inf, 0.0, math.inf)
    multipliers, errors = work.multipliers, work.errors
    if not _solve_multipliers(X, y, weights, basis, work):
        return unknown_dual
    _write_sensitivities(basis, work)
    # Over the basis: Σ u·r; how far a multiplier may be out of its box; what its error may add to Σ u·y.
    basis_products = infeasibility = gain_error = 0.0
    for k in range(point.size):
        if k < count:
            row = basis.rows[k]
            if sides[row] != 0:  # it has a multiplier already
                return unknown_dual
            above, below = quantile_costs(weights[row], tau)
            basis_products += multipliers[k] * row_residual(X[row], y[row], point)
            gain_error += errors[k] * abs(y[row] - sums.centre[-1])
        else:
            above = below = basis.costs[k - count]
            basis_products -= multipliers[k] * point[basis.coefficients[k]]
        work.flat_signs[k] = 0.0
        for sign, cost in (1.0, above), (-1.0, below):
            share = (sign * multipliers[k] + errors[k]) / cost - 1.0
            infeasibility = max(infeasibility, math.inf if math.isnan(share) else share)
            # A multiplier that may be on the edge of its box lets its row leave that way at no cost.
            if sign * multipliers[k] + errors[k] + work.sensitivities[k] >= (1.0 - 1e-13) * cost:
                work.flat_signs[k] = sign
    # The gain is Σ uᵢyᵢ. The bound takes off its errors, and shrinks it by θ = 1 / (1 + infeasibility).
    gain, sum_error = centred_sum(sums, point.size)
    bound = (gain - sum_error - gain_error) / (1.0 + infeasibility) * (1.0 - 16.0 * EPSILON)
    spread, offset = totals[SPREAD], abs(sums.centre[-1]) * totals[WEIGHT]
    limit = MOST_GAP * totals[OBJECTIVE] + MOST_ROUNDING * spread + OFFSET_ROUNDING * offset
    rounding = min(FITTED_ROUNDING * spread + totals[ZEROS], limit)
    if not math.isfinite(bound + totals[OBJECTIVE]):
        return unknown_dual
    return Dual(
        totals[OBJECTIVE], max(bound, 0.0), abs(totals[MISMATCH] - basis_products), rounding, infeasibility
    )


@kernel(allocates=False, inner=True)
def _solve_multipliers(X: Floats, y: Floats, weights: Floats, basis: DualBasis, work: DualWorkspace) -> bool:
    """Write the multipliers and bounds on their errors to the workspace. False if there are none.

    With A the entries and R the inverse, each round adds −R·g for the imbalance g = Aᵀu. The error e that
    is left satisfies e = −R·g + (I − RA)·e, which bounds it where I − RA is small.
    """
    count, m, sums, entries = basis.rows.size, basis.coefficients.size, work.sums, work.entries
    multipliers, errors, defects = work.multipliers, work.errors, work.defects
    scratch = work.first_scratch[:count], work.second_scratch[:count]
    # With defects below ½, the error is at most twice |R·g|: hence the factors 2 below.
    if _defects(basis.inverse, entries, defects, *scratch) >= 0.5:
        return False
    imbalance, limits = scratch
    for k in range(m):
        multipliers[k] = 0.0
    for turn in range(_MOST_ROUNDS + 1):
        for j in range(count):
            imbalance[j], limits[j] = centred_sum(sums, basis.coefficients[j])
            limits[j] += abs(imbalance[j])
        # Settled means that every error is below the last digit of its row's weight.
        worst, settled = 0.0, True
        for k in range(count):
            errors[k] = 2.0 * absolute_dot(basis.inverse[k], limits)
            worst, settled = max(worst, errors[k]), settled and errors[k] <= 1e-17 * weights[basis.rows[k]]
        if settled or turn == _MOST_ROUNDS:
            break
        for k in range(count):
            row, change = basis.rows[k], -dot(imbalance, basis.inverse[k])
            multipliers[k] += change
            add_row(change, X[row], y[row], sums)
    for k in range(count):
        errors[k] += 2.0 * defects[k] * worst
    for k in range(count, m):  # a held coefficient's row takes up what is left in its column
        left, sum_error = centred_sum(sums, basis.coefficients[k])
        multipliers[k], errors[k] = -left, sum_error + 2.0 * absolute_dot(entries[k], errors[:count])
    return True


@kernel(allocates=False, inner=True)
def _defects(inverse: Floats, entries: Floats, defects: Floats, row: Floats, sizes: Floats) -> float:
    """Write the row sums of |I − RA|, with their rounding error, and return the largest."""
    count, largest = row.size, 0.0
    for j in range(count):
        sizes[j] = 0.0
        for k in range(count):
            sizes[j] += abs(entries[j, k])
    for k in range(count):
        combine(entries, inverse[k], row)
        row[k] -= 1.0
        defects[k] = (count + 2) * EPSILON * absolute_dot(inverse[k], sizes)
        for other in range(count):
            defects[k] += abs(row[other])
        largest = max(largest, math.inf if math.isnan(defects[k]) else defects[k])
    return largest


@kernel(allocates=False, inner=True)
def _write_sensitivities(basis: DualBasis, work: DualWorkspace) -> None:
    """Write how far the data's rounding can move each multiplier. One so near its bound counts as on it."""
    count, masses, moves = basis.rows.size, work.first_scratch, work.sensitivities
    for place, j in enumerate(basis.coefficients):
        masses[place] = 4.0 * EPSILON * work.sums.mass[j]
    for k in range(count):
        moves[k] = absolute_dot(basis.inverse[k], masses)
    for k in range(count, moves.size):
        moves[k] = masses[k] + absolute_dot(work.entries[k], moves)
