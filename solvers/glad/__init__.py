"""Generalised LAD: concave losses, minimised over nodes."""

from solvers.glad.method import GladSearch
from solvers.method import Method

__all__ = ["METHODS", "GladSearch"]

METHODS: tuple[type[Method], ...] = (GladSearch,)
