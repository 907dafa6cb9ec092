"""Methods that use curvature: least squares, and one Newton-type method for every p and q."""

from solvers.method import Method

METHODS: tuple[type[Method], ...] = ()
