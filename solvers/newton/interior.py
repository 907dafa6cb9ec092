"""Mehrotra's (1992) predictor-corrector interior-point method, for any stack of convex terms.

Each loss is a power v·|z|^p, perhaps smoothed by γ: see `ConvexLoss.as_envelope`. Split z = x₊ − x₋ with
x ≥ 0, so that each part costs v·x^p. With a multiplier u for each row of weight w, and a slack s ≥ 0 for
each part, the minimum is where

    Sᵀu = 0,    r = x₊ − x₋ + γu/w,    p·v·x^(p−1) = ±u + s,    x·s = 0.

Newton's method is applied to these equations, while x·s, the complementarity, is lowered towards 0 from
above. S is the `Stack`, a the point and r its residuals. Each step eliminates x and s row by row, solves the
weighted least-squares `System` that is left for Δa and Δu, and substitutes back. Kernels take the first n
rows with the data's loss, and the rest with the penalty's.
"""

import math
from typing import NamedTuple

import numpy as np

from solvers.arrays import EPSILON, Floats
from solvers.compiling import kernel
from solvers.driver import Driver
from solvers.linalg.sampling import typical
from solvers.linalg.stack import Stack
from solvers.linalg.system import System, damping_for
from solvers.losses.power import PowerLoss, power

_TO_BOUNDARY = 0.995  # the share of the way to a bound that a step may go
_CAUTIOUS_AIM, _CAUTIOUS_REACH = 0.3, 0.9  # a cautious step's share of the mean x·s, and its _TO_BOUNDARY
_ACCURACY = 1e-12  # the gap that counts as closed, relative to f


class Parts(NamedTuple):
    """Each array is 2 × rows: the positive parts, then the negative ones."""

    x: Floats
    s: Floats
    dx: Floats
    ds: Floats
    infeasibility: Floats  # p·v·x^(p−1) ∓ u − s
    inverse_curvature: Floats  # how far x moves per unit of u
    target_change: Floats  # the wanted change in x·s, divided by x


class Iterate(NamedTuple):
    a: Floats
    u: Floats
    inverse_curvature: Floats  # of each row
    objective: float
    gap: float  # an estimate of f − f*; the proof makes its own
    negligible: float  # a change in f that is too small to matter
    done: bool


class InteriorPath:
    """Follows the path. `now` is the latest iterate; `advance` raises `Cancelled` on Stop."""

    def __init__(self, stack: Stack, start: Floats, driver: Driver) -> None:
        self._stack, self._driver, n = stack, driver, len(stack.t)
        self._size, self._weight = typical(np.abs(stack.t)), float(stack.weights[:n].sum())
        self._gamma = stack.loss.as_envelope()[1]
        self._powers = PowerLoss(*stack.loss.as_envelope()[0]), stack.penalty, n
        driver.check()
        residuals = stack.residuals(start)
        self._parts = Parts(*np.zeros((7, 2, len(residuals))))
        cost = float(stack.terms(residuals).mean())
        driver.check()
        _split(*self._powers, residuals, stack.weights, cost, self._parts)
        self.iterations = 0
        self.now = self._measure(start, np.zeros(len(residuals)), residuals)

    def advance(self, cautious: bool) -> None:
        """One iteration: a step that aims at x·s = 0 tells how low the real step can aim.

        Such bold steps can cycle. A `cautious` one is plain Newton, and keeps well inside the bounds.
        """
        parts = self._parts
        damping = damping_for(self._stack, self.now.a, self.now.u, self._complementarity)
        system = System(self._stack, self.now.inverse_curvature, self._driver, damping)
        mean = self._complementarity / parts.x.size
        if cautious:
            da, du, longest = self._direction(system, _CAUTIOUS_AIM * mean, 0.0)
        else:
            _, _, longest = self._direction(system, 0.0, 0.0)
            # Mehrotra's rule: aim at the mean x·s times the cube of the share that this trial step leaves.
            reached = _complementarity(parts, min(longest, 1.0)) / self._complementarity
            da, du, longest = self._direction(system, reached**3 * mean, 1.0)
        length = min((_CAUTIOUS_REACH if cautious else _TO_BOUNDARY) * longest, 1.0)
        self._driver.check()
        _move(parts, length)
        a = self.now.a + length * da
        self.now = self._measure(a, self.now.u + length * du, self._stack.residuals(a))
        self.iterations += 1

    def _direction(self, system: System, target: float, correction: float) -> tuple[Floats, Floats, float]:
        # Returns Δa, Δu and the longest step that the bounds allow. Δx and Δs go to the parts.
        misfit = _misfit(self._z, target, correction, self._parts)
        da, du = system.solve(misfit, self._imbalance)
        return da, du, _back_substitute(du, self._parts)

    def _measure(self, a: Floats, u: Floats, residuals: Floats) -> Iterate:
        # Linearise the equations here for the next step, and judge whether there need be one.
        stack, n = self._stack, len(self._stack.t)
        self._driver.check()
        terms = stack.terms(residuals)
        objective = float(terms.sum())
        if objective == 0:
            return Iterate(a, u, np.ones(len(u)), 0.0, 0.0, 0.0, True)
        self._driver.check()
        self._imbalance = -stack.transposed_product(u)
        self._complementarity = _complementarity(self._parts, 0.0)
        self._driver.check()
        unmet, cost = _linearise(*self._powers, u, stack.weights, self._parts)
        self._z, inverse_curvature = (
            residuals,
            self._parts.inverse_curvature[0] + self._parts.inverse_curvature[1],
        )
        # Smoothing takes γu/w of each residual of the data, at the cost γu²/2w, and z is the rest.
        if self._gamma:
            smoothing = self._gamma / stack.weights[:n]
            self._z[:n] -= smoothing * u[:n]
            inverse_curvature[:n] += smoothing
            cost += 0.5 * float(smoothing @ u[:n] ** 2)
        # Each of the four equations that is not yet met may hide some of f − f*.
        unbalanced = float(np.abs(self._imbalance) @ np.abs(a))
        gap = self._complementarity + unmet + max(objective - cost, 0.0) + unbalanced

        rounding = EPSILON * (self._size + math.sqrt(a @ a))  # the error of an ordinary residual
        loss = float(terms[:n].sum())
        size = max(stack.loss.radius(loss / self._weight) + rounding, 1e-300)  # a residual of mean loss
        # What that rounding adds to f, and what f would be without its outliers.
        noise = self._weight * rounding * min(stack.loss.value(size), stack.loss.value(-size)) / size
        ordinary = min(typical(terms[:n]) * n + objective - loss + 1e-9 * objective, objective)
        closed = gap <= _ACCURACY * objective + noise + 4 * rounding * np.abs(u[:n]).sum()
        # Outliers may make up nearly all of f, so the ordinary rows must be settled too.
        done = (closed and self._complementarity <= _ACCURACY * ordinary + noise) or objective <= noise / 4
        negligible = 50 * _ACCURACY * ordinary + noise + 4 * EPSILON * objective
        return Iterate(a, u, inverse_curvature, objective, gap, negligible, bool(done))


@kernel(allocates=False)
def _split(
    data: PowerLoss, penalty: PowerLoss, n: int, residuals: Floats, weights: Floats, cost: float, parts: Parts
) -> None:
    """Start inside the bounds: both parts of a row get a margin that is worth `cost`, and u = 0."""
    for i in range(weights.size):
        loss = data if i < n else penalty
        margin = power(2.0 * cost / (weights[i] * (loss.above + loss.below)), 1.0 / loss.p)
        for side in range(2):
            sign = 1 - 2 * side
            x = parts.x[side, i] = max(sign * residuals[i], 0.0) + margin
            parts.s[side, i] = sign * weights[i] * loss.derivative(sign * x)


@kernel(allocates=False)
def _linearise(
    data: PowerLoss, penalty: PowerLoss, n: int, u: Floats, weights: Floats, parts: Parts
) -> tuple[float, float]:
    """Find each part's infeasibility and inverse curvature. Returns Σ |infeasibility|·x, and Σ v·x^p."""
    unmet = cost = 0.0
    for i in range(weights.size):
        loss = data if i < n else penalty
        for side in range(2):
            x, s, sign = parts.x[side, i], parts.s[side, i], 1 - 2 * side
            slope = sign * weights[i] * loss.derivative(sign * x)
            parts.infeasibility[side, i] = slope - sign * u[i] - s
            parts.inverse_curvature[side, i] = x / ((loss.p - 1.0) * slope + s)
            unmet += abs(parts.infeasibility[side, i]) * x
            cost += slope * x / loss.p
    return unmet, cost


@kernel
def _misfit(residuals: Floats, target: float, correction: float, parts: Parts) -> Floats:
    """The right side of the step that aims at x·s = target, less `correction` times the last Δx·Δs."""
    misfit = residuals.copy()
    for side in range(2):
        for i in range(misfit.size):
            x, s = parts.x[side, i], parts.s[side, i]
            target_change = (target - correction * parts.dx[side, i] * parts.ds[side, i]) / x - s
            parts.target_change[side, i] = target_change
            misfit[i] -= (1 - 2 * side) * (
                x + parts.inverse_curvature[side, i] * (target_change - parts.infeasibility[side, i])
            )
    return misfit


@kernel
def _back_substitute(du: Floats, parts: Parts) -> float:
    """Δx and Δs from Δu. Returns the longest step that keeps x and s positive."""
    fastest = 0.0
    for side in range(2):
        for i in range(du.size):
            x, s, target_change = parts.x[side, i], parts.s[side, i], parts.target_change[side, i]
            dx = parts.inverse_curvature[side, i] * (
                (1 - 2 * side) * du[i] + target_change - parts.infeasibility[side, i]
            )
            ds = target_change - s * dx / x
            parts.dx[side, i], parts.ds[side, i] = dx, ds
            fastest = max(fastest, -dx / x, -ds / s)
    return 1.0 / fastest if fastest > 0.0 else math.inf


@kernel(reorder=True)
def _complementarity(parts: Parts, length: float) -> float:
    """Σ x·s after a step of this length."""
    total = 0.0
    for side in range(2):
        for i in range(parts.x.shape[1]):
            x, s = parts.x[side, i], parts.s[side, i]
            total += (x + length * parts.dx[side, i]) * (s + length * parts.ds[side, i])
    return total


@kernel
def _move(parts: Parts, length: float) -> None:
    for side in range(2):
        for i in range(parts.x.shape[1]):
            parts.x[side, i] += length * parts.dx[side, i]
            parts.s[side, i] += length * parts.ds[side, i]
