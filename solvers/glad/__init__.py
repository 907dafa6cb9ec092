"""Generalised LAD: concave losses, minimised over nodes."""

from solvers.method import Method

METHODS: tuple[type[Method], ...] = ()
