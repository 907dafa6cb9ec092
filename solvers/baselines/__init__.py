"""The methods that nodal descent is compared with."""

from solvers.baselines.projection import GradientProjection
from solvers.baselines.simplex import SimplexDual, SimplexPrimal
from solvers.method import Method

__all__ = ["METHODS", "GradientProjection", "SimplexDual", "SimplexPrimal"]

METHODS: tuple[type[Method], ...] = (SimplexPrimal, SimplexDual, GradientProjection)
