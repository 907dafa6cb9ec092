"""The methods that nodal descent is compared with: the simplex method of HiGHS, and gradient projection."""

from solvers.baselines.projection import GradientProjection
from solvers.baselines.simplex import SimplexDual, SimplexPrimal

__all__ = ["GradientProjection", "SimplexDual", "SimplexPrimal"]
