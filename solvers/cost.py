"""Rough estimates of how long work takes on a laptop, to decide what may be done unasked."""

from solvers.problem import Problem

QUICK_SECONDS = 1.0
_FRAME_CELLS = 500_000  # of X, that can be read between two frames of the window


def are_quick(fits: int, problem: Problem, curved: bool = False) -> bool:
    """Whether so many fits of the problem's size are quick. A `curved` fit is no linear programme."""
    # Operations (a fixed overhead, and a count that grows as n·m²) over operations a second.
    seconds = (1e5 + problem.n * problem.m * (10 + problem.m)) / (3e7 if curved else 3e8)
    return fits * seconds <= QUICK_SECONDS


def are_quick_refits(refits: int, problem: Problem) -> bool:
    """The same for refits under other weights, which start from the fit."""
    return refits * refit_seconds(problem) <= QUICK_SECONDS


def fits_in_a_frame(problem: Problem, passes: int = 1) -> bool:
    """Whether the window can make so many passes over the data without stalling."""
    return passes * problem.X.size <= _FRAME_CELLS


def refit_seconds(problem: Problem) -> float:
    """For one refit under other weights."""
    n, m, loss = problem.n, problem.m, problem.loss
    if problem.criterion.is_mm:
        return 4e-4 + 3e-7 * n + 4e-9 * n * m * m
    if not loss.is_convex:
        return 1e-3 + 2e-6 * n * m
    if loss.is_piecewise_linear:
        return 5e-6 + 1.2e-8 * n + 8e-10 * n * m * m
    return (1.5e-3 + 2e-6 * n + 2e-9 * n * m * m) / (5 if loss.is_least_squares else 1)
