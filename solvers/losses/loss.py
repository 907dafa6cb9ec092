"""What every loss φ(r) declares.

A loss is a named tuple of numbers that also extends `Loss`, so that kernels can take it and call its scalar
methods. Those methods must be code that numba can compile.
"""

from typing import Any, ClassVar

import numpy as np

from solvers.arrays import Floats
from solvers.compiling import compile_method, kernel


class Loss:
    """The cost of one residual. φ(0) = 0, and φ(r) / r² does not rise with |r|."""

    symbol: ClassVar[str] = "f"  # of the objective, without a penalty
    is_convex: ClassVar[bool] = True
    has_scale: ClassVar[bool] = False  # whether it is measured against the size of an ordinary residual
    usual_scale: ClassVar[str] = "a robust scale of the LAD residuals"  # what that is, unless it is given

    @property
    def name(self) -> str:
        """Of the model."""
        raise NotImplementedError

    def formula(self, residual: str) -> str:
        """φ in symbols, of a residual that is written so."""
        raise NotImplementedError

    @property
    def key(self) -> str:
        """What the formula's letters stand for, but for the scale s."""
        raise NotImplementedError

    def value(self, r: float) -> float:
        raise NotImplementedError

    def derivative(self, r: float) -> float:
        """φ′(r), and 0 at a kink."""
        raise NotImplementedError

    @property
    def degree(self) -> float:
        """The power of |r| that φ follows near 0. A convex φ is measured in that power of y's unit."""
        return 1.0

    @property
    def is_piecewise_linear(self) -> bool:
        return False

    @property
    def is_quadratic(self) -> bool:
        """Whether φ is c·r², perhaps with another c on each side."""
        return False

    @property
    def is_least_squares(self) -> bool:
        return False

    def values(self, residuals: Floats) -> Floats:
        return _values(self, residuals)

    def derivatives(self, residuals: Floats) -> Floats:
        return _derivatives(self, residuals)

    def total(self, residuals: Floats, weights: Floats) -> float:
        """Σ wᵢφ(rᵢ)."""
        return _total(self, residuals, weights)


class ConvexLoss(Loss):
    """What the r-algorithm, Newton's method and the proof need beside the value and the derivative."""

    def curvature(self, r: float) -> float:
        """φ″(r), for r ≠ 0."""
        raise NotImplementedError

    def conjugate(self, u: float) -> float:
        """φ*(u) = max of ur − φ(r), for u within the `slope_limits`."""
        raise NotImplementedError

    @property
    def slope_limits(self) -> tuple[float, float]:
        """The least and the greatest φ′, beyond which the conjugate is infinite."""
        raise NotImplementedError

    @property
    def conjugate_degree(self) -> float:
        """k, where φ*(θu) = θᵏ·φ*(u) within the limits."""
        raise NotImplementedError

    def radius(self, level: Any) -> Any:
        """The greatest |r| with φ(r) ≤ level, for a number or for each entry of an array."""
        raise NotImplementedError

    def as_envelope(self) -> tuple[tuple[float, float, float], float]:
        """The fields of a `PowerLoss` ψ, and γ ≥ 0, such that φ(r) = min of ψ(z) + (r − z)² / 2γ."""
        raise NotImplementedError

    def in_units_of(self, unit: float) -> ConvexLoss:
        """The loss φ(unit·r) / unit^degree."""
        return self

    @property
    def is_strictly_convex(self) -> bool:
        return False


class NamedLoss(Loss):
    """A loss that is chosen by its name, and has no parameter but the scale."""

    has_scale = True
    title: ClassVar[str]  # for the window

    @classmethod
    def with_scale(cls, scale: float) -> NamedLoss:
        raise NotImplementedError


for _name in "value", "derivative", "curvature", "conjugate", "radius":
    compile_method(Loss, _name)


@kernel
def _values(loss: Loss, residuals: Floats) -> Floats:
    values = np.empty(residuals.size)
    for i in range(residuals.size):
        values[i] = loss.value(residuals[i])
    return values


@kernel
def _derivatives(loss: Loss, residuals: Floats) -> Floats:
    derivatives = np.empty(residuals.size)
    for i in range(residuals.size):
        derivatives[i] = loss.derivative(residuals[i])
    return derivatives


@kernel(reorder=True, allocates=False)
def _total(loss: Loss, residuals: Floats, weights: Floats) -> float:
    total = 0.0
    for i in range(residuals.size):
        total += weights[i] * loss.value(residuals[i])
    return total
