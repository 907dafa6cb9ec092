"""Mehrotra's predictor-corrector interior-point method, for any stack of power terms.

Each residual is split as r = x₊ − x₋ with x ≥ 0, and each part costs v·x^p. With a multiplier u for
each row and a slack s ≥ 0 for each part, the minimum is where

    Sᵀu = 0,    r = x₊ − x₋,    p·v·x^(p−1) = ±u + s,    x·s = 0.

Newton's method is applied to these equations, while x·s is lowered towards 0 from above.
"""

import math
from typing import NamedTuple

import numpy as np

from solvers.arrays import EPSILON, Floats
from solvers.compiling import kernel
from solvers.driver import Driver
from solvers.loss import power
from solvers.newton.stack import Stack
from solvers.newton.system import System, damping_for

_TO_BOUNDARY = 0.995
_CAUTIOUS_AIM, _CAUTIOUS_REACH = 0.3, 0.9
_ACCURACY = 1e-12


class Parts(NamedTuple):
    """Each array is 2 × rows: the positive parts, then the negative ones."""

    x: Floats
    s: Floats
    dx: Floats
    ds: Floats
    excess: Floats  # p·v·x^(p−1) ∓ u − s
    give: Floats  # how far x moves per unit of u
    aim: Floats  # the wanted change in x·s, divided by x


class Iterate(NamedTuple):
    a: Floats
    u: Floats
    give: Floats  # each row's inverse curvature
    objective: float
    gap: float  # an estimate of f − f*; the proof makes its own
    negligible: float  # a change in f that is too small to matter
    done: bool


class Interior:
    """Follows the path. `now` is the latest iterate; `advance` raises `Cancelled` on Stop."""

    def __init__(self, stack: Stack, start: Floats, driver: Driver) -> None:
        self._stack, self._driver = stack, driver
        self._size = _typical(np.abs(stack.t))
        self._weight = float(stack.sides[:, : len(stack.t)].min(axis=0).sum())
        driver.check()
        self._residuals = stack.residuals(start)
        rows = len(self._residuals)
        self._parts = Parts(*np.zeros((7, 2, rows)))
        cost = float(stack.terms(self._residuals).mean())
        driver.check()
        _split(self._residuals, stack.sides, stack.powers, cost, self._parts)
        self.iterations = 0
        self.now = self._measure(start, np.zeros(rows))

    def advance(self, cautious: bool) -> None:
        """One iteration: a step that aims at x·s = 0 tells how low the real step can aim.

        Such bold steps can cycle. A `cautious` one is plain Newton, and keeps well inside the bounds.
        """
        parts = self._parts
        damping = damping_for(self._stack, self.now.a, self.now.u, self._complementarity)
        system = System(self._stack, self.now.give, self._driver, damping)
        mean = self._complementarity / parts.x.size
        if cautious:
            da, du, longest = self._direction(system, _CAUTIOUS_AIM * mean, 0.0)
        else:
            _, _, longest = self._direction(system, 0.0, 0.0)
            reached = _complementarity(parts, min(longest, 1.0)) / self._complementarity
            da, du, longest = self._direction(system, reached**3 * mean, 1.0)
        length = min((_CAUTIOUS_REACH if cautious else _TO_BOUNDARY) * longest, 1.0)
        self._driver.check()
        _move(parts, length)
        a = self.now.a + length * da
        self._residuals = self._stack.residuals(a)
        self.now = self._measure(a, self.now.u + length * du)
        self.iterations += 1

    def _direction(self, system: System, target: float, correction: float) -> tuple[Floats, Floats, float]:
        misfit = _misfit(self._residuals, target, correction, self._parts)
        da, du = system.solve(misfit, self._imbalance)
        return da, du, _follow(du, self._parts)

    def _measure(self, a: Floats, u: Floats) -> Iterate:
        stack, n = self._stack, len(self._stack.t)
        self._driver.check()
        terms = stack.terms(self._residuals)
        objective = float(terms.sum())
        if objective == 0:
            return Iterate(a, u, np.ones(len(u)), 0.0, 0.0, 0.0, True)
        self._driver.check()
        self._imbalance = -stack.transposed_product(u)
        self._complementarity = _complementarity(self._parts, 0.0)
        self._driver.check()
        unmet, cost = _linearise(u, stack.sides, stack.powers, self._parts)
        unbalanced = float(np.abs(self._imbalance) @ np.abs(a))
        gap = self._complementarity + unmet + max(objective - cost, 0.0) + unbalanced

        rounding = EPSILON * (self._size + math.sqrt(a @ a))  # of an ordinary residual
        loss, p = float(terms[:n].sum()), stack.powers[0]
        noise = self._weight * rounding * ((loss / self._weight) ** (1 / p) + rounding) ** (p - 1)
        ordinary = min(_typical(terms[:n]) * n + objective - loss + 1e-9 * objective, objective)
        closed = gap <= _ACCURACY * objective + noise + 4 * rounding * np.abs(u[:n]).sum()
        # Outliers may make up nearly all of f, so the ordinary rows must be settled too.
        done = (closed and self._complementarity <= _ACCURACY * ordinary + noise) or objective <= noise / 4
        negligible = 50 * _ACCURACY * ordinary + noise + 4 * EPSILON * objective
        return Iterate(a, u, self._parts.give.sum(axis=0), objective, gap, negligible, bool(done))


def _typical(values: Floats) -> float:
    """The median of a sample."""
    sample = np.sort(values[:: len(values) // 1000 + 1])
    return float(sample[len(sample) // 2])


@kernel
def _split(residuals: Floats, sides: Floats, powers: Floats, cost: float, parts: Parts) -> None:
    """Start inside the bounds: both parts of a row get a margin that is worth `cost`, and u = 0."""
    for i in range(residuals.size):
        p = powers[i]
        margin = power(2.0 * cost / (sides[0, i] + sides[1, i]), 1.0 / p)
        for side in range(2):
            x = parts.x[side, i] = max((1 - 2 * side) * residuals[i], 0.0) + margin
            parts.s[side, i] = p * sides[side, i] * power(x, p) / x


@kernel
def _linearise(u: Floats, sides: Floats, powers: Floats, parts: Parts) -> tuple[float, float]:
    """Find each part's excess and give. Returns Σ |excess|·x, and the parts' cost Σ v·x^p."""
    unmet = cost = 0.0
    for i in range(u.size):
        p = powers[i]
        for side in range(2):
            x, s = parts.x[side, i], parts.s[side, i]
            slope = p * sides[side, i] * power(x, p) / x
            parts.excess[side, i] = slope - (1 - 2 * side) * u[i] - s
            parts.give[side, i] = x / ((p - 1.0) * slope + s)
            unmet += abs(parts.excess[side, i]) * x
            cost += slope * x / p
    return unmet, cost


@kernel
def _misfit(residuals: Floats, target: float, correction: float, parts: Parts) -> Floats:
    """The right side of the step that aims at x·s = target, less `correction` times the last Δx·Δs."""
    misfit = residuals.copy()
    for side in range(2):
        for i in range(misfit.size):
            x = parts.x[side, i]
            aim = (target - correction * parts.dx[side, i] * parts.ds[side, i]) / x - parts.s[side, i]
            parts.aim[side, i] = aim
            misfit[i] -= (1 - 2 * side) * (x + parts.give[side, i] * (aim - parts.excess[side, i]))
    return misfit


@kernel
def _follow(du: Floats, parts: Parts) -> float:
    """Δx and Δs from Δu. Returns the longest step that keeps x and s positive."""
    fastest = 0.0
    for side in range(2):
        for i in range(du.size):
            x, s, aim = parts.x[side, i], parts.s[side, i], parts.aim[side, i]
            dx = parts.give[side, i] * ((1 - 2 * side) * du[i] + aim - parts.excess[side, i])
            ds = aim - s * dx / x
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
