"""A lower bound on the minimum of a convex criterion that is not piecewise linear, by Fenchel duality.

S is the scaled design stacked on the penalty's rows (see `Stack`), and f(a) = Σ φᵢ(rᵢ), where φᵢ includes the
row's weight. For any multipliers u, any scaled point a with residuals r, and the minimum a*,

    f* ≥ r·u − Σ φᵢ*(uᵢ) − (a* − a)·Sᵀu.

The conjugate φ* is finite only between the loss's least and greatest slope: its box. So guess u, project it
onto Sᵀu = 0, allow for the imbalance Sᵀu that is left, and scale u to the best bound. r and Sᵀu come from
the data by compensated sums; the stack's rounded rows only serve to project.
"""

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from solvers.arrays import EPSILON, Bools, Floats
from solvers.compiling import kernel
from solvers.driver import Driver
from solvers.linalg.stack import Stack
from solvers.linalg.system import System, damping_for
from solvers.losses.loss import ConvexLoss
from solvers.proof.compensated import exact_residuals
from solvers.proof.imbalance import Imbalance

_CLOSED = 1e-11  # a relative gap that needs no further attempt
_ROUNDING = 64 * EPSILON  # the relative error of a sum, with that of its terms and of the weights
_ROUNDS = 4  # the most turns of projecting and clipping
_FROZEN = 1e8  # a clipped multiplier weighs so much more in the next projection, and so stays put
_BORROWED_CURVATURE = 1e-4  # a straight loss is given this curvature, in units of the mean term over r²
_MOST_REFINEMENTS = 12


def lower_bound(stack: Stack, point: Floats, residuals: Floats, hint: Floats | None, driver: Driver) -> float:
    """A number that the minimum over the kept columns cannot be below, whatever the point and the hint are.

    `residuals` are the point's exact ones, and `hint` has a multiplier for each row of the data.
    """
    driver.check()
    scaling = stack.scaling
    scaled_point = scaling.from_point(point)
    # The scaled point gives a dropped column's part to the kept ones, which changes the residuals a little.
    if any(point[stack.problem.intercept + column] for column in scaling.dropped):
        residuals = exact_residuals(stack.problem, scaling.to_point(scaled_point), driver)
    residuals = np.concatenate([residuals[stack.rows], scaled_point[stack.free :]])
    terms = stack.terms(residuals)
    objective = float(terms.sum())
    if not 0 < objective < math.inf:
        return 0.0
    u = stack.slopes(residuals)
    if hint is not None and np.isfinite(hint).all():
        u = _hinted(stack, hint[stack.rows], u, residuals, terms)
    _clip_to_boxes(stack, u)
    imbalance = Imbalance(stack, objective, driver)
    # The metric floors each term at this share of the mean. If rounding leaves no bound, try a higher floor.
    for floor in 1e-6, 1e-2:
        projection = _DualProjection(
            stack, imbalance, scaled_point, residuals, floor * objective / len(u), objective / len(u), driver
        )
        if bound := _bound(stack, projection, residuals, u.copy(), objective):
            return bound
    return 0.0


class _DualProjection:
    """Projects u onto Sᵀu = 0. Most guesses are there already, so the `_metric` is built only on demand."""

    def __init__(
        self,
        stack: Stack,
        imbalance: Imbalance,
        scaled_point: Floats,
        residuals: Floats,
        least_term: float,
        mean_term: float,
        driver: Driver,
    ) -> None:
        self._stack, self._imbalance, self._driver = stack, imbalance, driver
        self._scaled_point = scaled_point
        self._metric = lambda rows, loss: _metric(
            loss, stack.weights[rows], residuals[rows], least_term, mean_term
        )

    @cached_property
    def inverse_curvature(self) -> Floats:
        return self._stack.by_group(self._metric)

    def apply(self, u: Floats) -> float:
        """Move u. Returns the cost of its imbalance: how much Sᵀu can still take from the bound."""
        stack, system = self._stack, None
        imbalance, cost = self._imbalance.of(u, factorise=False)
        for _ in range(_MOST_REFINEMENTS):
            if cost <= self._imbalance.negligible:
                break
            system = system or System(
                stack, self.inverse_curvature, self._driver, damping_for(stack, self._scaled_point, u)
            )
            moved = u + system.solve(np.zeros(len(u)), -imbalance)[1]
            imbalance, lowered = self._imbalance.of(moved, factorise=True)
            if lowered < cost:
                u[:] = moved
            cost, before = min(cost, lowered), cost
            if not cost < 0.9 * before:  # too little progress to be worth another solve
                break
        return cost


def _bound(
    stack: Stack, projection: _DualProjection, residuals: Floats, u: Floats, objective: float
) -> float:
    """The best bound from projecting u. Multipliers that leave their boxes are clipped, held and retried."""
    bound = 0.0
    for _ in range(_ROUNDS):
        if not (imbalance_cost := projection.apply(u)) < math.inf:
            break
        products = residuals * u
        # r·u, less all that rounding and the imbalance could take from it.
        gain = float(products.sum() - _ROUNDING * np.abs(products).sum()) - imbalance_cost
        bound = max(bound, _best_scaled(stack, gain, u))
        if bound >= objective * (1 - _CLOSED):
            break
        if not (clipped := _clip_to_boxes(stack, u)).any():
            break
        projection.inverse_curvature[clipped] *= _FROZEN
    return bound


def _boxes(stack: Stack) -> Iterator[tuple[slice, Floats, Floats]]:
    """The rows whose loss has bounded slopes, with each one's least and greatest multiplier."""
    for rows, loss in stack.groups:
        low, high = loss.slope_limits
        if math.isfinite(high):
            yield rows, low * stack.weights[rows], high * stack.weights[rows]


def _clip_to_boxes(stack: Stack, u: Floats) -> Bools:
    """Move each multiplier into its box, and tell which ones moved."""
    clipped = np.zeros(len(u), np.bool_)
    for rows, low, high in _boxes(stack):
        inside = u[rows].clip(low, high)
        clipped[rows], u[rows] = inside != u[rows], inside
    return clipped


def _hinted(stack: Stack, dual: Floats, slopes: Floats, residuals: Floats, terms: Floats) -> Floats:
    """A first u: the hint `dual` for the data's rows, and for each penalty row what makes Sᵀu = 0."""
    n, balance = len(dual), (dual @ stack.Z)[stack.free :]
    if len(balance) == 0:
        return dual.copy()
    u = np.concatenate([dual, balance])
    _clip_to_boxes(stack, u)
    # Each penalty row's part of the gap. Unless it is negligible, the row takes its own slope instead.
    gaps = terms[n:] + _conjugates(stack.penalty, stack.weights[n:], u[n:]) - residuals[n:] * u[n:]
    u[n:] = np.where(gaps <= _CLOSED * terms.sum(), balance, slopes[n:])
    return u


@kernel
def _metric(
    loss: ConvexLoss, weights: Floats, residuals: Floats, least_term: float, mean_term: float
) -> Floats:
    """The projection's metric: 1/φ″, in which moving u costs the bound least.

    Where φ is less curved than r², it gets a share of curvature like r⁻², so that of the rows on a straight
    stretch only those near a kink move. Terms below `least_term` all count as equally near.
    """
    inverse_curvature = np.empty(weights.size)
    for i in range(weights.size):
        r = residuals[i]
        if not weights[i] * loss.value(r) > least_term:
            r = math.copysign(loss.radius(least_term / weights[i]), r)
        curvature = loss.curvature(r)
        straightness = max(1.0 - r * curvature / loss.derivative(r), 1e-12)  # 2 − p for a power
        borrowed = straightness * _BORROWED_CURVATURE * mean_term / (r * r)
        inverse_curvature[i] = 1.0 / (weights[i] * curvature + borrowed)
    return inverse_curvature


def _best_scaled(stack: Stack, gain: float, u: Floats) -> float:
    """The greatest θ·gain − Σ φ*(θu) over the θ from 0 to 2 that keep θu in its boxes.

    The data's rows and the penalty's each have φ*(θu) = θ^degree·φ*(u), so two sums serve every θ.
    """
    conjugates, degrees = np.zeros(2), np.ones(2)
    for group, (rows, loss) in enumerate(stack.groups):
        conjugates[group] = _conjugates(loss, stack.weights[rows], u[rows]).sum()
        degrees[group] = loss.conjugate_degree
    # How much of its box u fills, in each group of rows. θ can be at most the inverse of that.
    shares = [max((u[rows] / high).max(), (u[rows] / low).max()) for rows, low, high in _boxes(stack)]
    return _maximum(gain, conjugates * (1 + _ROUNDING), degrees, 1 / max([1 / 2, *shares]))


@kernel
def _conjugates(loss: ConvexLoss, weights: Floats, u: Floats) -> Floats:
    conjugates = np.empty(u.size)
    for i in range(u.size):
        conjugates[i] = weights[i] * loss.conjugate(u[i] / weights[i])
    return conjugates


@kernel(allocates=False)
def _maximum(gain: float, sums: Floats, degrees: Floats, high: float) -> float:
    """The greatest θ·gain − Σ sumsₖ·θ^degreesₖ, with two k and 0 ≤ θ ≤ high, by bisecting its slope."""
    low = best = 0.0
    for _ in range(60):
        theta = 0.5 * (low + high)
        first, second = sums[0] * theta ** degrees[0], sums[1] * theta ** degrees[1]
        if degrees[0] * first + degrees[1] * second < theta * gain:
            low, best = theta, theta * gain - first - second
        else:
            high = theta
    return best
