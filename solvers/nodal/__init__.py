"""Exact LAD and quantile fits by descent along nodal lines.

`optimal_node` finishes from any point. For warm starts inside compiled code, see `solvers.nodal.walk`.
"""

from solvers.method import Method
from solvers.nodal.methods import Nodal, NodalCoordinate, NodalGradient, optimal_node

__all__ = ["METHODS", "Nodal", "NodalCoordinate", "NodalGradient", "optimal_node"]

METHODS: tuple[type[Method], ...] = (Nodal, NodalGradient, NodalCoordinate)
