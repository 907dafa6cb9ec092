"""Residuals with rounding error taken out, so that ties can be counted in any units."""

import numpy as np

from solvers.arrays import EPSILON, Floats
from solvers.problem import Problem
from solvers.scaling import response_level

ROUNDING = 32 * EPSILON
SAMPLE_ROWS = 256


def rounding_error(problem: Problem, point: Floats) -> float:
    """How far rounding alone can move a fitted value: a small multiple of ε·Σ|xⱼaⱼ|, for a typical row.

    Methods fit y less its `response_level`, whose rounding stays even where every coefficient is 0.
    """
    rows = slice(None, None, 1 + problem.n // SAMPLE_ROWS)
    sizes = (np.abs(problem.design(rows)) @ np.abs(point))[problem.weights[rows] > 0]
    return float(ROUNDING * max(sizes.sum() / max(len(sizes), 1), abs(response_level(problem))))


def clean_residuals(problem: Problem, point: Floats) -> Floats:
    """The residuals, exactly zero for the rows that the fit passes through."""
    residuals = problem.residuals(point)
    residuals[np.abs(residuals) <= rounding_error(problem, point) + ROUNDING * np.abs(problem.y)] = 0.0
    return residuals


def rise(problem: Problem, lower: Floats, upper: Floats) -> Floats:
    """How far one fit lies above another at each row, exactly zero where they meet."""
    gaps = problem.fitted(upper - lower)
    gaps[np.abs(gaps) <= rounding_error(problem, np.abs(lower) + np.abs(upper))] = 0.0
    return gaps
