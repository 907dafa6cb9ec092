"""Shor's r-algorithm, and the subgradient descent that it improves on."""

from solvers.method import Method
from solvers.ralg.method import RAlgorithm, Subgradient, SubgradientMethod

METHODS: tuple[type[Method], ...] = (RAlgorithm, Subgradient)

__all__ = ["METHODS", "RAlgorithm", "Subgradient", "SubgradientMethod"]
