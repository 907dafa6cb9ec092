"""Generalised LAD (GLAD): concave losses, minimised over nodes. Begin with `method`."""

from solvers.glad.method import GladSearch

__all__ = ["GladSearch"]
