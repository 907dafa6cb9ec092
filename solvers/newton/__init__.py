"""Least squares, and one Newton-type method for every convex criterion."""

from solvers.method import Method
from solvers.newton.least_squares import LeastSquares
from solvers.newton.method import Newton

METHODS: tuple[type[Method], ...] = (Newton, LeastSquares)

__all__ = ["METHODS", "LeastSquares", "Newton"]
