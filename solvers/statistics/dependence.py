"""Signs in the residuals that rows are not independent, so that errors which assume it are too small."""

import numpy as np
lazy from scipy.special import fdtrc, ndtr

from solvers.arrays import Floats, Ints
from solvers.linalg.sampling import typical
from solvers.statistics.sampling import LEAST_GROUPS, Sampling

SIGNIFICANCE = 0.001
LEAST_INFLATION = 1.5  # of a mean's variance; with less, 95 % intervals still cover 89 %
LEAST_CORRELATION = 0.3  # of neighbours; a slope suffers by its product with the predictor's own
_LEAST_ROWS = 20
_GROSS = 8.0  # median sizes of a residual: over five standard deviations
_TREND = 0.4  # a correlation between neighbours, or a line's share of the variance between groups


def bounded(residuals: Floats) -> Floats:
    """Centred, without gross outliers and with the tails cut off, so that a few rows cannot mislead."""
    values = residuals - typical(residuals)
    values[np.abs(values) > _GROSS * typical(np.abs(values[values != 0]))] = 0.0
    low, high = typical(values, 0.05), typical(values, 0.95)
    values = np.clip(values, low, high) / (high - low or 1.0)
    return values - values.mean()


def design_effect(values: Floats, groups: Ints) -> float | None:
    """How many times the groups inflate the variance of the mean (Kish, 1965); None unless clearly and much.

    `values` are `bounded`, and `groups` are numbered from 0 without gaps. The test is the one-way F test.
    """
    sizes, n = np.bincount(groups), len(values)
    count = len(sizes)
    usual_size = sizes @ sizes / n  # of a row's group
    if not (LEAST_GROUPS <= count <= n / 1.5 and usual_size <= 2 * n / LEAST_GROUPS and values.any()):
        return None
    explained = np.sum(np.bincount(groups, values) ** 2 / sizes)
    between, within = explained / (count - 1), max(float(values @ values - explained), 1e-12) / (n - count)
    correlation = (between - within) / (between + ((n - usual_size) / (count - 1) - 1) * within)
    effect = float(1 + (usual_size - 1) * correlation)
    is_clear = fdtrc(count - 1, n - count, between / within) < SIGNIFICANCE
    return effect if is_clear and effect >= LEAST_INFLATION else None


def ignored_effect(values: Floats, groups: Ints, sampling: Sampling) -> float | None:
    """The `design_effect` of these groups, unless the sampling allows for it or for a greater one."""
    units = sampling.units
    if units is None:
        return design_effect(values, groups)
    if sampling.is_serial:
        # Groups that are stretches of the series, as years are of months, are allowed for.
        changes = np.count_nonzero(np.diff(groups[np.argsort(units, kind="stable")]))
        return design_effect(values, groups) if changes > 2 * groups.max() else None
    if (of_unit := _containing(units, groups)) is not None:  # as schools hold classes
        means = np.bincount(units, values) / np.bincount(units)
        return design_effect(means - means.mean(), of_unit)
    effect = None if _containing(groups, units) is not None else design_effect(values, groups)
    return effect if effect and effect > (design_effect(values, units) or 1.0) else None


def _containing(inner: Ints, outer: Ints) -> Ints | None:
    """The outer group of each inner one; None unless each lies within one."""
    containing = np.empty(inner.max() + 1, np.int64)
    containing[inner] = outer
    return containing if (containing[inner] == outer).all() else None


def follow_a_trend(values: Floats, groups: Ints) -> bool:
    """Whether the groups' means follow their numbers, smoothly or along a line, as those of ages may."""
    scores = np.bincount(groups, values) / np.sqrt(np.bincount(groups))
    ranks = groups - groups.mean()
    along_a_line = (ranks @ values) ** 2 > _TREND * (ranks @ ranks) * (scores @ scores)
    return bool(along_a_line or _autocorrelation(scores) > _TREND)


def _autocorrelation(values: Floats) -> float:
    """Between neighbours, of centred values."""
    return float(values[1:] @ values[:-1] / (values @ values or 1.0))


def streak_correlation(values: Floats) -> float | None:
    """The correlation between neighbouring `bounded` values; None unless it is clear and matters."""
    correlation = _autocorrelation(values)
    is_clear = len(values) >= _LEAST_ROWS and ndtr(-correlation * np.sqrt(len(values))) < SIGNIFICANCE
    return correlation if is_clear and correlation >= LEAST_CORRELATION else None
