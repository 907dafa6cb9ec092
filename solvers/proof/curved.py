"""A lower bound on the minimum of a convex criterion that is not piecewise linear.

Write f(a) = Σ φᵢ(rᵢ) over the stacked rows. For any u, any point a with residuals r, and the minimum a*,

    f* ≥ r·u − Σ φᵢ*(uᵢ) − (a* − a)·Sᵀu.

For φ = v|r|^p the conjugate φ* is (p − 1)·v·(|u| / pv)^(p/(p−1)), and for p = 1 it is the box |u| ≤ v. So
guess u, project it onto Sᵀu = 0, allow for what is left of the last term, and scale u to the best bound.
r and Sᵀu come from the data by compensated sums; the stack's rounded rows only serve to project.
"""

import math
from functools import cached_property

import numpy as np

from solvers.arrays import EPSILON, Bools, Floats
from solvers.compiling import kernel
from solvers.driver import Driver
from solvers.loss import power
from solvers.newton.stack import Stack
from solvers.newton.system import System, damping_for
from solvers.proof.compensated import exact_residuals, two_sum
from solvers.proof.imbalance import Imbalance

_CLOSED = 1e-11  # a relative gap that needs no further attempt
_ROUNDING = 64 * EPSILON  # of a pairwise or compensated sum, with that of its terms and of the costs v
_ROUNDS = 4
_MOST_REFINEMENTS = 12


def lower_bound(stack: Stack, point: Floats, residuals: Floats, hint: Floats | None, driver: Driver) -> float:
    """A number that the minimum over the kept columns cannot be below, whatever the point and the hint are.

    `residuals` are the point's exact ones, and `hint` has a multiplier for each row of the data.
    """
    driver.check()
    coordinates = stack.coordinates
    a = coordinates.from_point(point)
    if any(point[coordinates.intercept + column] for column in coordinates.dropped):
        residuals = exact_residuals(stack.problem, coordinates.to_point(a), driver)
    residuals = np.concatenate([residuals[stack.rows], a[stack.free :]])
    terms = stack.terms(residuals)
    objective = float(terms.sum())
    if not 0 < objective < math.inf:
        return 0.0
    u = _slopes(residuals, terms, stack.powers)
    if hint is not None and np.isfinite(hint).all():
        u = _hinted(stack, hint[stack.rows], u, residuals, terms)
    _clip_to_boxes(u, stack.sides, stack.powers)
    imbalance = Imbalance(stack, objective, driver)
    for nearness in 1e-6, 1e-2:  # the milder metric is for when rounding defeats the sharp one
        projection = _Projection(stack, imbalance, a, terms, nearness, driver)
        if bound := _bound(stack, projection, residuals, u.copy(), objective):
            return bound
    return 0.0


class _Projection:
    """Onto Sᵀu = 0. Most guesses are there already, so the metric is only built when it is needed."""

    def __init__(
        self, stack: Stack, imbalance: Imbalance, a: Floats, terms: Floats, nearness: float, driver: Driver
    ) -> None:
        self._stack, self._imbalance, self._driver = stack, imbalance, driver
        self._a, self._terms, self._nearness = a, terms, nearness

    @cached_property
    def give(self) -> Floats:
        return _give(self._terms, self._stack.sides, self._stack.powers, self._terms.mean(), self._nearness)

    def apply(self, u: Floats) -> float:
        """Move u. Returns how much the rest of Sᵀu can take from the bound."""
        stack, system = self._stack, None
        imbalance, cost = self._imbalance.of(u, closely=False)
        for _ in range(_MOST_REFINEMENTS):
            if cost <= self._imbalance.negligible:
                break
            system = system or System(stack, self.give, self._driver, damping_for(stack, self._a, u))
            moved = u + system.solve(np.zeros(len(u)), -imbalance)[1]
            imbalance, lowered = self._imbalance.of(moved, closely=True)
            if lowered < cost:
                u[:] = moved
            cost, before = min(cost, lowered), cost
            if not cost < 0.9 * before:
                break
        return cost


def _bound(stack: Stack, projection: _Projection, residuals: Floats, u: Floats, objective: float) -> float:
    """Project u, and while that leaves rows outside their boxes, hold them on the face and project again."""
    bound = 0.0
    for _ in range(_ROUNDS):
        if not (uncertainty := projection.apply(u)) < math.inf:
            break
        products = residuals * u
        gain = float(products.sum() - _ROUNDING * np.abs(products).sum()) - uncertainty
        bound = max(bound, _best_scaled(gain, u, stack.sides, stack.powers))
        if bound >= objective * (1 - _CLOSED):
            break
        if not (clipped := _clip_to_boxes(u, stack.sides, stack.powers)).any():
            break
        projection.give[clipped] *= 1e8
    return bound


@kernel
def _slopes(residuals: Floats, terms: Floats, powers: Floats) -> Floats:
    """φ′(r), and 0 at a kink."""
    slopes = np.empty(terms.size)
    for i in range(terms.size):
        slopes[i] = powers[i] * terms[i] / residuals[i] if residuals[i] != 0.0 else 0.0
    return slopes


@kernel
def _clip_to_boxes(u: Floats, sides: Floats, powers: Floats) -> Bools:
    """Move the multiplier of each kinked row into its box, and tell which ones moved."""
    clipped = np.zeros(u.size, np.bool_)
    for i in range(u.size):
        if powers[i] == 1.0 and not -sides[1, i] <= u[i] <= sides[0, i]:
            u[i], clipped[i] = sides[0, i] if u[i] > 0.0 else -sides[1, i], True
    return clipped


def _hinted(stack: Stack, dual: Floats, slopes: Floats, residuals: Floats, terms: Floats) -> Floats:
    """The hint for the data's rows. A penalty row takes what balances them, unless that is rounding noise."""
    n = len(dual)
    balance = (dual @ stack.Z)[stack.free :]
    if len(balance) == 0:
        return dual.copy()
    v, q = stack.sides[0, n:], stack.powers[-1]
    with np.errstate(over="ignore"):
        conjugates = 0.0 if q == 1 else (q - 1) * v * (np.abs(balance) / (q * v)) ** (q / (q - 1))
    gaps = terms[n:] + conjugates - residuals[n:] * (np.clip(balance, -v, v) if q == 1 else balance)
    return np.concatenate([dual, np.where(gaps <= _CLOSED * terms.sum(), balance, slopes[n:])])


@kernel
def _give(terms: Floats, sides: Floats, powers: Floats, mean: float, nearness: float) -> Floats:
    """The projection's metric: 1/φ″, in which moving u costs the bound least.

    A kinked term has no φ″; it gets one like r⁻², so that only rows near their kink move.
    Terms below `nearness` times the mean one all count as equally near.
    """
    give = np.empty(terms.size)
    for i in range(terms.size):
        p, term = powers[i], max(terms[i], nearness * mean)
        size = term / (0.5 * (sides[0, i] + sides[1, i]))
        size = math.sqrt(size) if p == 2.0 else power(size, 1.0 / p)
        give[i] = size * size / (p * term * (p - 1.0 + (2.0 - p) * 1e-4 * mean / term))
    return give


@kernel
def _best_scaled(gain: float, u: Floats, sides: Floats, powers: Floats) -> float:
    """The greatest θ·gain − Σ φ*(θu) over θ ≥ 0. Each row has the first row's power or the last's."""
    steepest = 0.0  # the largest |u| / v among the boxes
    first = last = first_lost = last_lost = 0.0  # Σ φ*(u) for each power, and what rounding took from it
    for i in range(u.size):
        p, v = powers[i], sides[int(u[i] < 0.0), i]
        ratio = abs(u[i]) / (p * v)
        if p == 1.0:
            steepest = max(steepest, ratio)
        elif p == powers[0]:
            first, lost = two_sum(first, (p - 1.0) * v * power(ratio, p / (p - 1.0)))
            first_lost += lost
        else:
            last, lost = two_sum(last, (p - 1.0) * v * power(ratio, p / (p - 1.0)))
            last_lost += lost
    first, last = first + first_lost, last + last_lost
    low, high = 0.0, min(1.0 / steepest, 2.0)
    for _ in range(60):
        middle = 0.5 * (low + high)
        rate = _grown(first, powers[0], middle)[1] + _grown(last, powers[-1], middle)[1]
        low, high = (middle, high) if rate < gain else (low, middle)
    if low == 0.0:
        return 0.0
    return low * gain - _grown(first, powers[0], low)[0] - _grown(last, powers[-1], low)[0]


@kernel(inner=True)
def _grown(conjugates: float, p: float, theta: float) -> tuple[float, float]:
    """Σ φ*(θu) from Σ φ*(u), and its derivative in θ."""
    if p == 1.0:
        return 0.0, 0.0
    value = conjugates * theta ** (p / (p - 1.0))
    return value, value * p / ((p - 1.0) * theta)
