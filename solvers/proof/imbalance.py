"""What is left of Sᵀu = 0, and how much of a dual bound it can cost.

The cost is (a* − a)·Sᵀu for the unknown minimum a*. No term of f(a*) is above F = f(a). So with
dᵢ = (vᵢ / F)^(1/pᵢ), the weighted residuals d·r have a length of at most 1 at both points. Hence
‖d·S(a* − a)‖ ≤ 2, and the cost is at most 2‖δ / d‖ for any δ with Sᵀδ = Sᵀu.
"""

import math
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from solvers.arrays import EPSILON, Floats
from solvers.driver import Driver
from solvers.newton.stack import Stack
from solvers.newton.system import System
from solvers.proof.compensated import centred_products
from solvers.scaling import LEAST_SAMPLE, scattered_rows

_NEGLIGIBLE = 1e-11  # of the objective
_MARGIN = 2.0  # for the rounding of the stack's rows and of their factors


class _Metric(NamedTuple):
    stack: Stack
    system: System  # for δ
    give: Floats  # 1 / d²
    reaches: Floats


class Imbalance:
    def __init__(self, stack: Stack, objective: float, driver: Driver) -> None:
        self._stack, self._objective, self._driver = stack, objective, driver
        n, m = stack.Z.shape
        sample = LEAST_SAMPLE + 4 * m
        self._row_counts = (sample, n) if 2 * sample < n else (n,)
        self._metrics: dict[int, _Metric] = {}
        self.negligible = _NEGLIGIBLE * objective

    @np.errstate(all="ignore")  # a sample may lack a column, which only makes its cost infinite
    def of(self, u: Floats, *, closely: bool) -> tuple[Floats, float]:
        """Sᵀu from the data themselves, and its cost. Bounding that `closely` takes a factorisation."""
        stack, n = self._stack, len(self._stack.t)
        coordinates, multipliers = stack.coordinates, u[:n]
        if n < stack.problem.n:
            multipliers = np.zeros(stack.problem.n)
            multipliers[stack.rows] = u[:n]
        sums, errors = centred_products(stack.problem, multipliers, coordinates.centre, self._driver)
        if coordinates.whitening is None:
            imbalance, errors = sums / coordinates.scales, errors / coordinates.scales
            imbalance[stack.free :] -= u[n:]
        else:
            transform = coordinates.whitening.transform
            imbalance, errors = (
                sums @ transform,
                (errors + len(sums) * EPSILON * np.abs(sums)) @ np.abs(transform),
            )
        cost = float((np.abs(imbalance) + errors) @ self._reaches)
        for count in self._row_counts if closely else ():  # a sample of the rows may do for δ
            if not cost <= self.negligible:
                cost = min(cost, self._least_cost(imbalance, errors, count))
        return imbalance, cost if cost < math.inf else math.inf

    @cached_property
    def _reaches(self) -> Floats:
        """Bounds on each |a*ⱼ − aⱼ| that need no factorisation."""
        stack, n = self._stack, len(self._stack.t)
        side = int(stack.sides[1, 0] < stack.sides[0, 0])
        costs, root = stack.sides[side, :n], 1 / stack.powers[0]
        if stack.coordinates.whitening is not None:
            # The columns are orthogonal on a sample of rows, with a mean square of 1.
            rows = min(n, LEAST_SAMPLE)
            return np.full(
                stack.free, 2 * _MARGIN * (self._objective / costs.min()) ** root / math.sqrt(rows)
            )
        penalised = 2 * (self._objective / stack.sides[0, n:]) ** (1 / stack.powers[-1])
        row = int(costs.argmax())  # any one row gives the intercept from the rest
        intercept = (
            2 * (self._objective / costs[row]) ** root + np.abs(stack.Z[row, stack.free :]) @ penalised
        )
        return np.append([_MARGIN * intercept] * stack.free, penalised)

    def _least_cost(self, imbalance: Floats, errors: Floats, count: int) -> float:
        """With the shortest δ on so many rows. What is left of its equation counts among the errors."""
        if count not in self._metrics:
            self._metrics[count] = self._metric(count)
        stack, system, give, reaches = self._metrics[count]
        _, change = system.solve(np.zeros(len(give)), imbalance)
        left = np.abs(imbalance - stack.transposed_product(change))
        return 2 * _MARGIN * math.sqrt(change**2 @ give) + float((left + errors) @ reaches)

    def _metric(self, count: int) -> _Metric:
        stack, n = self._stack, len(self._stack.t)
        if count < n:
            rows = scattered_rows(n, count)
            stacked = np.append(rows, np.arange(n, len(stack.powers)))
            stack = replace(
                stack,
                Z=stack.Z[rows],
                t=stack.t[rows],
                sides=stack.sides[:, stacked],
                powers=stack.powers[stacked],
            )
        give = (self._objective / stack.sides.min(axis=0)) ** (2 / stack.powers)
        system = System(stack, give, self._driver)
        deviations = system.deviations()
        reaches = self._reaches if deviations is None else np.fmin(self._reaches, 2 * _MARGIN * deviations)
        return _Metric(stack, system, give, reaches)
