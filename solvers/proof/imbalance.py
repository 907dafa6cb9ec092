"""What is left of Sᵀu = 0, and how much of a dual bound it can cost.

S is the `Stack` of the data's and the penalty's rows, and u has a multiplier for each. A bound (see
`fenchel`) needs Sᵀu = 0, which rounding never quite gives.

The cost is (a* − a)·Sᵀu for the unknown minimum a*. At both points the terms of f add up to at most F = f(a).
Let 1/dᵢ be the greatest |rᵢ| at which row i's term alone is within F: its `radius`. Then the weighted
residuals d·r have a length of at most 1 at both points.
Hence ‖d·S(a* − a)‖ ≤ 2, and the cost is at most 2‖δ / d‖ for any δ with Sᵀδ = Sᵀu.
"""

import math
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from solvers.arrays import EPSILON, Floats
from solvers.driver import Driver
from solvers.linalg.sampling import scattered_rows
from solvers.linalg.scaling import LEAST_SAMPLE
from solvers.linalg.stack import Stack
from solvers.linalg.system import System
from solvers.proof.compensated import centred_products

_NEGLIGIBLE = 1e-11  # a cost below this share of the objective is not worth lowering
_MARGIN = 2.0  # a safety factor, for the rounding of the stack's rows and of their factors


class _Metric(NamedTuple):
    stack: Stack
    system: System  # for δ
    inverse_curvature: Floats  # 1 / d²
    distances: Floats  # bounds on each |a*ⱼ − aⱼ|


class Imbalance:
    def __init__(self, stack: Stack, objective: float, driver: Driver) -> None:
        self._stack, self._objective, self._driver = stack, objective, driver
        n, m = stack.Z.shape
        sample = LEAST_SAMPLE + 4 * m
        self._row_counts = (sample, n) if 2 * sample < n else (n,)
        self._metrics: dict[int, _Metric] = {}
        self.negligible = _NEGLIGIBLE * objective

    @np.errstate(all="ignore")  # a sample may lack a column, which only makes its cost infinite
    def of(self, u: Floats, *, factorise: bool) -> tuple[Floats, float]:
        """Sᵀu from the data themselves, and a bound on its cost: a tighter one if it may `factorise`."""
        stack, n = self._stack, len(self._stack.Z)
        scaling, multipliers = stack.scaling, u[:n]
        if n < stack.problem.n:
            multipliers = np.zeros(stack.problem.n)
            multipliers[stack.rows] = u[:n]
        sums, errors = centred_products(stack.problem, multipliers, scaling.centre, self._driver)
        imbalance = scaling.from_products(sums)
        imbalance[stack.free :] -= u[n:]
        # `from_products` adds its own rounding.
        errors += (1 if scaling.is_diagonal else len(sums)) * EPSILON * np.abs(sums)
        errors = scaling._replace(transform=np.abs(scaling.transform)).from_products(errors)
        cost = float((np.abs(imbalance) + errors) @ self._distances)
        for count in self._row_counts if factorise else ():  # a sample of the rows may do for δ
            if not cost <= self.negligible:
                cost = min(cost, self._least_cost(imbalance, errors, count))
        return imbalance, cost if cost < math.inf else math.inf

    @cached_property
    def _distances(self) -> Floats:
        """Bounds on each |a*ⱼ − aⱼ| that need no factorisation."""
        stack, n = self._stack, len(self._stack.Z)
        if not stack.scaling.is_diagonal:
            # The columns are orthogonal on a sample of rows, with a mean square of 1.
            radius = stack.loss.radius(self._objective / stack.weights.min())
            return np.full(stack.free, 2 * _MARGIN * radius / math.sqrt(min(n, LEAST_SAMPLE)))
        # A diagonal scaling means a penalty, whose term keeps each coefficient within its radius of 0.
        penalised = 2 * stack.penalty.radius(self._objective / stack.weights[n:])
        row = int(stack.weights[:n].argmax())  # any one row gives the intercept from the rest
        residual = 2 * stack.loss.radius(self._objective / stack.weights[row])
        return np.append(
            [_MARGIN * (residual + np.abs(stack.Z[row, stack.free :]) @ penalised)] * stack.free, penalised
        )

    def _least_cost(self, imbalance: Floats, errors: Floats, count: int) -> float:
        """The cost's bound from the shortest δ on `count` rows. What δ misses of Sᵀu counts as an error."""
        if count not in self._metrics:
            self._metrics[count] = self._metric(count)
        stack, system, inverse_curvature, distances = self._metrics[count]
        _, change = system.solve(np.zeros(len(inverse_curvature)), imbalance)
        left = np.abs(imbalance - stack.transposed_product(change))
        return 2 * _MARGIN * math.sqrt(change**2 @ inverse_curvature) + float((left + errors) @ distances)

    def _metric(self, count: int) -> _Metric:
        stack, n = self._stack, len(self._stack.Z)
        if count < n:
            rows = scattered_rows(n, count)
            stack = replace(
                stack,
                Z=stack.Z[rows],
                t=stack.t[rows],
                weights=np.append(stack.weights[rows], stack.weights[n:]),
            )
        inverse_curvature = (
            stack.by_group(lambda rows, loss: loss.radius(self._objective / stack.weights[rows])) ** 2
        )
        system = System(stack, inverse_curvature, self._driver)
        deviations = system.deviations()
        distances = (
            self._distances if deviations is None else np.fmin(self._distances, 2 * _MARGIN * deviations)
        )
        return _Metric(stack, system, inverse_curvature, distances)
