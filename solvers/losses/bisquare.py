"""Tukey's bisquare, the loss of the MM-estimator: like a square near 0, and constant for far residuals."""

from typing import NamedTuple

import numpy as np

from solvers.arrays import Floats
from solvers.losses.loss import NamedLoss

TUNING = 4.685061  # scales; under normal errors the fit is then 95 % as efficient as least squares


class BisquareLoss(NamedTuple("BisquareLoss", [("threshold", float)]), NamedLoss):
    """φ(r) = 1 − (1 − t²)³ up to |t| = 1, where t = r / threshold, and 1 beyond."""

    title, name = "MM-estimator", "MM"
    key = f"B(r) is like r² near 0, and levels off at |r| = {TUNING:.3f} s"
    usual_scale = "the least robust scale of any fit"
    is_convex = False
    degree = 2.0

    @classmethod
    def with_scale(cls, scale: float) -> BisquareLoss:
        return cls(TUNING * scale)

    def formula(self, residual: str) -> str:
        return f"B({residual})"

    def value(self, r: float) -> float:
        t = r / self.threshold
        square = min(t * t, 1.0)
        return square * (3.0 + square * (square - 3.0))

    def derivative(self, r: float) -> float:
        t = r / self.threshold
        return 6.0 * t * (1.0 - t * t) ** 2 / self.threshold if abs(t) < 1.0 else 0.0

    def curvatures(self, residuals: Floats) -> Floats:
        """φ″ of each residual. It is negative beyond |t| = 1/√5."""
        squares = np.square(np.clip(residuals / self.threshold, -1.0, 1.0))
        return 6.0 * (1.0 - squares) * (1.0 - 5.0 * squares) / self.threshold**2
