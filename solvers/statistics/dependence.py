"""Signs in the residuals that rows are not independent, so that errors which assume it are too small."""

import numpy as np

from solvers.arrays import Floats, Ints
from solvers.linalg.sampling import typical
from solvers.statistics.sampling import LEAST_GROUPS

SIGNIFICANCE = 0.001
LEAST_INFLATION = 1.5  # of a mean's variance; with less, 95 % intervals still cover 89 %
_LEAST_ROWS = 20


def bounded(residuals: Floats) -> Floats:
    """Cut off at their 5 % and 95 % quantiles and centred, so that a few outliers cannot mislead."""
    low, high = typical(residuals, 0.05), typical(residuals, 0.95)
    values = np.clip(residuals, low, high) / (high - low or 1.0)
    return values - values.mean()


def design_effect(values: Floats, groups: Ints) -> float | None:
    """How many times the groups inflate the variance of the mean (Kish, 1965); None unless clearly and much.

    `values` are `bounded`, and `groups` are numbered from 0 without gaps. The test is the one-way F test.
    """
    from scipy.special import fdtrc

    sizes, n = np.bincount(groups), len(values)
    count = len(sizes)
    if not LEAST_GROUPS <= count <= n / 1.5 or not values.any():
        return None
    explained = np.sum(np.bincount(groups, values) ** 2 / sizes)
    between, within = explained / (count - 1), max(float(values @ values - explained), 1e-12) / (n - count)
    usual_size = sizes @ sizes / n
    correlation = (between - within) / (between + ((n - usual_size) / (count - 1) - 1) * within)
    effect = float(1 + (usual_size - 1) * correlation)
    is_clear = fdtrc(count - 1, n - count, between / within) < SIGNIFICANCE
    return effect if is_clear and effect >= LEAST_INFLATION else None


def group_means(values: Floats, groups: Ints) -> Floats:
    means = np.bincount(groups, values) / np.bincount(groups)
    return means - means.mean()


def autocorrelation(values: Floats) -> float:
    """Between neighbours, of centred values."""
    return float(values[1:] @ values[:-1] / (values @ values or 1.0))


def streak_correlation(values: Floats) -> float | None:
    """The `autocorrelation` of `bounded` values in their order; None unless it is clear and matters."""
    from scipy.special import ndtr

    correlation = autocorrelation(values)
    is_clear = len(values) >= _LEAST_ROWS and ndtr(-correlation * np.sqrt(len(values))) < SIGNIFICANCE
    return correlation if is_clear and 1 + correlation >= LEAST_INFLATION * (1 - correlation) else None
