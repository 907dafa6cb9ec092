"""The concave losses of generalised LAD (Tyrsin and Sokolov, 2010)."""

import math
from typing import NamedTuple

from solvers.losses.loss import Loss

RHO_CHOICES = {"arctan": "arctan t", "sqrt": "√t", "log": "log(1 + t)", "exp": "1 − exp(−t)"}
ARCTAN, SQRT, LOG, EXP = range(4)  # the same, as kernels see them


class ConcaveLoss(NamedTuple("ConcaveLoss", [("rho", int), ("scale", float)]), Loss):
    """φ(r) = ρ(|r| / scale)."""

    symbol = "W"
    is_convex = False
    has_scale = True

    @classmethod
    def of(cls, rho: str, scale: float) -> ConcaveLoss:
        return cls(list(RHO_CHOICES).index(rho), scale)

    def value(self, r: float) -> float:
        t = abs(r) / self.scale
        if self.rho == ARCTAN:
            return math.atan(t)
        if self.rho == SQRT:
            return math.sqrt(t)
        return math.log1p(t) if self.rho == LOG else -math.expm1(-t)

    def derivative(self, r: float) -> float:
        t = abs(r) / self.scale
        if self.rho == ARCTAN:
            slope = 1.0 / (1.0 + t * t)
        elif self.rho == SQRT:
            slope = 0.5 / math.sqrt(max(t, 1e-300))
        else:
            slope = 1.0 / (1.0 + t) if self.rho == LOG else math.exp(-t)
        return math.copysign(slope / self.scale, r) if r != 0.0 else 0.0

    @property
    def name(self) -> str:
        return f"GLAD ({list(RHO_CHOICES)[self.rho]})"

    def formula(self, residual: str) -> str:
        return f"ρ(|{residual}| / s)"

    @property
    def key(self) -> str:
        return f"ρ(t) = {list(RHO_CHOICES.values())[self.rho]}"
