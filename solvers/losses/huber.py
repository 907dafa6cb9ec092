"""Huber's loss (Huber, 1964): squares for ordinary residuals, and absolute values for far ones."""

from typing import Any, NamedTuple

import numpy as np

from solvers.losses.loss import ConvexLoss, NamedLoss

TUNING = 1.345  # scales; under normal errors the fit is then 95 % as efficient as least squares


class HuberLoss(NamedTuple("HuberLoss", [("threshold", float)]), ConvexLoss, NamedLoss):
    """φ(r) = r² / 2 up to |r| = δ, the threshold, and δ(|r| − δ / 2) beyond."""

    title = name = "Huber"
    key = f"H(r) is r²/2 up to |r| = {TUNING} s, and straight beyond"
    degree = conjugate_degree = 2.0

    @classmethod
    def with_scale(cls, scale: float) -> HuberLoss:
        return cls(TUNING * scale)

    def formula(self, residual: str) -> str:
        return f"H({residual})"

    def value(self, r: float) -> float:
        slope = self.derivative(r)
        return slope * (r - 0.5 * slope)

    def derivative(self, r: float) -> float:
        return min(max(r, -self.threshold), self.threshold)

    def curvature(self, r: float) -> float:
        return 1.0 if abs(r) <= self.threshold else 0.0

    def conjugate(self, u: float) -> float:
        return 0.5 * u * u

    @property
    def slope_limits(self) -> tuple[float, float]:
        return -self.threshold, self.threshold

    def radius(self, level: Any) -> Any:
        squared_part = np.minimum(level, 0.5 * self.threshold * self.threshold)
        return np.sqrt(2.0 * squared_part) + (level - squared_part) / self.threshold

    def as_envelope(self) -> tuple[tuple[float, float, float], float]:
        return (1.0, self.threshold, self.threshold), 1.0

    def in_units_of(self, unit: float) -> HuberLoss:
        return HuberLoss(self.threshold / unit)
