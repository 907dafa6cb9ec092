"""Whether rows that are far out in their predictors have bent a fit, and which.

Most real data have bad leverage points by the outlier map's cutoffs, and most are harmless. So the first
question is put to the other rows: does the fit miss them, clearly and by much? They are chosen by their
predictors alone, so a sound fit passes at any quantile and under any law of errors. Only if it fails is the
MM-estimator fitted, to see whether the fit has been drawn to rows that MM rejects.
"""

import numpy as np
lazy from scipy.special import chdtrc

from solvers.arrays import Ints
from solvers.driver import Driver
from solvers.inputs import Refusal
from solvers.linalg.sampling import scattered_rows
from solvers.linalg.zero import clean_residuals
from solvers.losses.power import PowerLoss
from solvers.method import Stop
from solvers.problem import Problem
from solvers.result import Fit
from solvers.statistics.outlier_map import MOST_COEFFICIENTS, RESIDUAL_CUTOFF, RowKind, map_outliers
from solvers.statistics.robust_distances import Bulk, find_bulk

SIGNIFICANCE = 0.01
LEAST_MISFIT = 0.05  # the share of the scores' variance; for LAD, a tilt of about 0.3 standard deviations
GROSS = 6.0  # scales; a smaller residual may only be a wide spread, which a quantile ought to follow
FOLLOWED = 0.5  # a fit follows a row if it leaves less than this share of the row's robust residual
LARGE_TILT = 0.75  # scales; a fit that tilts so far over the near rows is bent, even if it follows none
_SCREEN_ROWS, _SCREEN_STARTS = 2000, 50
_NONE = np.empty(0, np.int64)


def bending_rows(problem: Problem, fit: Fit, driver: Driver) -> Ints:
    """The bad leverage points that have bent a fit, in order; none if it is not bent.

    There are none either where that cannot be told: for a penalised fit, which misses the rows by design,
    an unfinished one, or data that have no outlier map. Raises `Cancelled` when stopped.
    """
    criterion = fit.criterion
    if criterion.is_mm or criterion.lam > 0 or fit.stop is Stop.USER or problem.m > MOST_COEFFICIENTS:
        return _NONE
    used = np.flatnonzero(problem.weights)
    sample = problem.with_rows(used[scattered_rows(len(used), _SCREEN_ROWS)])
    try:
        bulk = find_bulk(sample, driver, _SCREEN_STARTS)
        near = sample.with_rows(bulk.distances(sample.X, driver) <= bulk.cutoff)
        if not _misses(near, fit, bulk):
            return _NONE
        outliers = map_outliers(problem, fit, find_bulk(problem, driver), driver)
    except Refusal:
        return _NONE
    # How far the fit lies above MM's, in scales, apart from the constant by which a quantile should.
    difference, bad = (fit.point - outliers.point) / outliers.scale, outliers.rows_of(RowKind.BAD_LEVERAGE)
    above = near.fitted(difference)
    level, tilt = np.median(above), np.std(above)
    residuals = outliers.residuals[bad]
    pulls = (problem.with_rows(bad).fitted(difference) - level) * np.sign(residuals)
    sizes = np.abs(residuals)
    is_drawn = (sizes > GROSS) & (pulls > RESIDUAL_CUTOFF)
    is_followed = is_drawn & (np.abs(sizes - pulls) < FOLLOWED * sizes)
    is_bent = is_followed.any() or (is_drawn.any() and tilt > LARGE_TILT)
    return bad[pulls > 0] if is_bent else _NONE


def _misses(near: Problem, fit: Fit, bulk: Bulk) -> bool:
    """Rao's score test that these rows alone would give the same slopes in the bulk's columns."""
    loss, weights = fit.criterion.loss_function, near.weights / near.weights.max()
    if not loss.is_convex:  # its slopes heed only the nearest rows, so signs tell more
        loss = PowerLoss.of(1.0, 0.5)
    columns = bulk.standardised(near.X)
    columns -= np.average(columns, axis=0, weights=weights)
    slopes = loss.derivatives(clean_residuals(near, fit.point))
    slopes -= np.average(slopes, weights=weights)
    slopes /= np.abs(slopes).max() or 1.0
    # A quantile's slopes have the same variance in every row. Other losses' may vary with the predictors.
    spreads = np.full(near.n, slopes.std()) if loss.is_piecewise_linear else slopes
    score, root = (weights * slopes) @ columns, (weights * spreads)[:, None] * columns
    statistic = float(score @ np.linalg.pinv(root.T @ root, hermitian=True) @ score)
    effective_rows = weights.sum() ** 2 / (weights @ weights)
    return bool(chdtrc(len(score), statistic) < SIGNIFICANCE and statistic > LEAST_MISFIT * effective_rows)
