"""Shor's r-algorithm, and the subgradient descent that it improves on."""

from solvers.method import Method

METHODS: tuple[type[Method], ...] = ()
