"""Powers of the residual: LAD, quantiles, least squares, expectiles and all between."""

import math
from typing import Any, NamedTuple

from solvers.compiling import kernel
from solvers.losses.loss import ConvexLoss
from solvers.wording import number, superscript


@kernel(inline=True, allocates=False, inner=True)
def quantile_costs(weight: float, tau: float) -> tuple[float, float]:
    """What a residual above the fit costs, and one below it. At the median both are the weight."""
    return 2.0 * tau * weight, 2.0 * (1.0 - tau) * weight


@kernel(inline=True, allocates=False, inner=True)
def quantile_slope(weight: float, tau: float, residual: float) -> float:
    """The slope of a row's cost on the side of this residual: its multiplier in the dual programme."""
    above, below = quantile_costs(weight, tau)
    return above if residual > 0.0 else -below


@kernel(inline=True, allocates=False, inner=True)
def power(size: float, p: float) -> float:
    """size^p, without the cost of `pow` for the common powers."""
    if p == 0.0 or p == 1.0:
        return size if p == 1.0 else 1.0
    return size * size if p == 2.0 else size**p


class PowerLoss(NamedTuple("PowerLoss", [("p", float), ("above", float), ("below", float)]), ConvexLoss):
    """φ(r) = c·|r|^p for 1 ≤ p ≤ 2, where c is `above` for r ≥ 0 and `below` otherwise."""

    @classmethod
    def of(cls, p: float, tau: float = 0.5) -> PowerLoss:
        return cls(p, *quantile_costs(1.0, tau))

    def value(self, r: float) -> float:
        return (self.above if r >= 0.0 else self.below) * power(abs(r), self.p - 1.0) * abs(r)

    def derivative(self, r: float) -> float:
        slope = (self.above if r >= 0.0 else -self.below) * power(abs(r), self.p - 1.0)
        return self.p * slope if r != 0.0 else 0.0

    def curvature(self, r: float) -> float:
        return (self.p - 1.0) * self.derivative(r) / r

    def conjugate(self, u: float) -> float:
        p, c = self.p, self.above if u >= 0.0 else self.below
        return (p - 1.0) * c * power(abs(u) / (p * c), p / (p - 1.0)) if p > 1.0 else 0.0

    def radius(self, level: Any) -> Any:
        return (level / min(self.above, self.below)) ** (1.0 / self.p)

    def as_envelope(self) -> tuple[tuple[float, float, float], float]:
        return self, 0.0

    @property
    def slope_limits(self) -> tuple[float, float]:
        return (-self.below, self.above) if self.p == 1 else (-math.inf, math.inf)

    @property
    def conjugate_degree(self) -> float:
        return self.p / (self.p - 1) if self.p > 1 else 1.0

    @property
    def degree(self) -> float:
        return self.p

    @property
    def is_piecewise_linear(self) -> bool:
        return self.p == 1

    @property
    def is_quadratic(self) -> bool:
        return self.p == 2

    @property
    def is_least_squares(self) -> bool:
        return self.p == 2 and self.above == self.below

    @property
    def is_strictly_convex(self) -> bool:
        return self.p > 1

    @property
    def name(self) -> str:
        general, tau = f"Power {number(self.p)}", number(self.above / 2)
        if self.above == self.below:
            return {1.0: "LAD", 2.0: "Least squares"}.get(self.p, general)
        return {1.0: f"Quantile {tau}", 2.0: f"Expectile {tau}"}.get(self.p, f"{general}, τ = {tau}")

    def formula(self, residual: str) -> str:
        return f"{'' if self.above == self.below else 'cᵢ '}|{residual}|{superscript(self.p)}"

    @property
    def key(self) -> str:
        return (
            ""
            if self.above == self.below
            else f"cᵢ is {number(self.above)} above the fit, {number(self.below)} below"
        )
