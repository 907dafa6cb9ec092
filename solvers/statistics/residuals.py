"""Residuals with rounding error taken out, so that ties can be counted in any units."""

import numpy as np

from solvers.arrays import Floats
from solvers.problem import Problem
from solvers.statistics.whitening import BLOCK_CELLS

ROUNDING = 64 * np.finfo(float).eps


def rounding_error(problem: Problem, point: Floats) -> float:
    """How far rounding alone can move a fitted value: a small multiple of ε·Σ|xⱼaⱼ|, for a typical row."""
    sample = problem.design(slice(None, None, 1 + problem.n * problem.m // BLOCK_CELLS))
    return float(ROUNDING * np.mean(np.abs(sample) @ np.abs(point)))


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
