"""The Wald test that several quantiles share their slopes (Koenker and Bassett, 1982)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from solvers.arrays import Floats
from solvers.problem import Problem
from solvers.statistics.inference import Inference

MAX_DIFFERENCES = 1000
ROWS_PER_DIFFERENCE = 5  # with fewer, a test at 5 % rejects equal slopes in 15 % of samples


@dataclass(frozen=True, eq=False)
class SlopeTest:
    """A small p-value says that the slopes differ. The numbers are None if there is a `reason`."""

    statistic: float | None = None  # F
    degrees: tuple[int, int] | None = None  # of freedom
    p_value: float | None = None
    p_values: Floats | None = None  # for each coefficient alone; NaN for the intercept and one without errors
    taus: tuple[float, ...] = ()  # the quantiles that were compared
    method: str = ""  # of their standard errors: ker, nid or iid
    reason: str | None = None


def compare_slopes(
    problem: Problem, taus: Floats, points: Floats, inferences: Sequence[Inference]
) -> SlopeTest:
    """Test the quantiles that have standard errors. If they are too many, test an evenly spaced few."""
    if not problem.intercept:
        return SlopeTest(reason="Without an intercept, quantiles can differ only in their slopes.")
    chosen = [k for k, inference in enumerate(inferences) if inference.root is not None]
    if len(chosen) < 2:
        return SlopeTest(reason="The test needs two quantiles with standard errors.")
    roots = np.array([inferences[k].root for k in chosen])
    slopes = 1 + np.flatnonzero(np.isfinite(roots[:, 1:, 0]).all(axis=0))
    if len(slopes) == 0:
        return SlopeTest(reason="The test needs a slope that has a standard error at each quantile.")
    n = int(np.count_nonzero(problem.weights))
    # Each quantile after the first adds one difference for every slope.
    most = max(2, 1 + min(n // ROWS_PER_DIFFERENCE, MAX_DIFFERENCES) // len(slopes))
    spaced = np.linspace(0, len(chosen) - 1, min(most, len(chosen))).round().astype(int)
    taus, points, roots = taus[chosen][spaced], points[chosen][spaced], roots[spaced]
    p_values = np.full(problem.m, np.nan)
    try:
        for j in slopes:
            p_values[j] = _wald(taus, points[:, [j]], roots[:, [j]], n)[2]
        joint = _wald(taus, points[:, slopes], roots[:, slopes], n)
    except np.linalg.LinAlgError:
        return SlopeTest(
            reason="The slopes' differences have a singular covariance, so they cannot be tested."
        )
    return SlopeTest(*joint, p_values, tuple(taus.tolist()), inferences[chosen[0]].method)


def _wald(taus: Floats, slopes: Floats, roots: Floats, n: int) -> tuple[float, tuple[int, int], float]:
    """The statistic F = dᵀV⁻¹d / len(d), its degrees of freedom and its p-value.

    d holds the differences of neighbouring quantiles' slopes, and V is its covariance. If quantile s has the
    slopes a(s), and R(s) is the root of their covariance, then
    cov(a(s), a(t)) = (min(s, t) − st) / √(s(1 − s) t(1 − t)) · R(s)R(t)ᵀ.
    """
    from scipy.special import fdtrc

    units = np.abs(roots).max(axis=(0, 2))
    roots, slopes = roots / units[:, None], slopes / units
    # F is the same for any mix of the slopes. Uncorrelated ones keep its digits where columns are alike.
    factor = np.linalg.qr(np.hstack(tuple(roots)).T).R.T
    # `bridge` is the covariance of a Brownian bridge, and `joint` is indexed by (s, slope, t, slope).
    scaled = np.linalg.solve(factor, roots) / np.sqrt(taus * (1 - taus))[:, None, None]
    bridge = np.minimum.outer(taus, taus) - np.outer(taus, taus)
    joint = np.tensordot(scaled, scaled, (2, 2)) * bridge[:, None, :, None]
    differences = np.linalg.solve(factor, np.diff(slopes, axis=0).T).T.ravel()
    count = len(differences)
    covariance = np.diff(np.diff(joint, axis=0), axis=2).reshape(count, count)
    statistic = float(np.sum(np.linalg.solve(np.linalg.cholesky(covariance), differences) ** 2)) / count
    degrees = (count, n * len(taus) - count)
    return statistic, degrees, float(fdtrc(*degrees, statistic))
