"""The one rule for when a computed residual counts as zero, so that ties are found in any units."""

import numpy as np

from solvers.arrays import EPSILON, Floats
from solvers.compiling import kernel
from solvers.linalg.scaling import response_level
from solvers.problem import Problem, linear_predictor

ROUNDING = 32 * EPSILON
_SAMPLE_ROWS = 256


@kernel(inline=True, allocates=False, inner=True)
def zero_tolerance[Size: (float, Floats)](size: Size) -> Size:
    """A sum that is no larger than this is rounding error, if the sizes of its terms add up to `size`."""
    return ROUNDING * size


def fit_tolerance(problem: Problem, point: Floats) -> float:
    """The `zero_tolerance` of a typical row's fitted value, whose terms are xⱼaⱼ.

    Methods fit y less its `response_level`, whose rounding stays even where every coefficient is 0.
    """
    rows = slice(None, None, 1 + problem.n // _SAMPLE_ROWS)
    sizes = linear_predictor(np.abs(problem.X[rows]), np.abs(point))[problem.weights[rows] > 0]
    return zero_tolerance(float(max(sizes.sum() / max(len(sizes), 1), abs(response_level(problem)))))


def clean_residuals(problem: Problem, point: Floats) -> Floats:
    """The residuals, exactly zero for the rows that the fit passes through."""
    residuals = problem.residuals(point)
    residuals[np.abs(residuals) <= fit_tolerance(problem, point) + zero_tolerance(np.abs(problem.y))] = 0.0
    return residuals


def clean_difference(problem: Problem, lower: Floats, upper: Floats) -> Floats:
    """How far one fit lies above another at each row, exactly zero where they meet."""
    gaps = problem.fitted(upper - lower)
    gaps[np.abs(gaps) <= fit_tolerance(problem, np.abs(lower) + np.abs(upper))] = 0.0
    return gaps
