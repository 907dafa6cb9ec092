"""Exact LAD and quantile fits by descent along nodal lines."""

from solvers.method import Method

METHODS: tuple[type[Method], ...] = ()
