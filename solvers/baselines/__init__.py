"""The methods that nodal descent is compared with."""

from solvers.method import Method

METHODS: tuple[type[Method], ...] = ()
