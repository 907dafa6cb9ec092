"""How much each row moves an MM fit, from which its standard errors follow."""

import math

import numpy as np

from solvers.arrays import Floats
from solvers.driver import Driver
from solvers.losses.bisquare import BisquareLoss
from solvers.mm import MMSearch
from solvers.mm.s_estimate import ScaleSearch
from solvers.problem import Problem

_UNIT = BisquareLoss(1.0)  # ρ, of residuals in thresholds
_SAME_SCALE = 1e-6
_FLAT = 1e-12  # the least curvature of a minimum, as a share of its greatest


def mm_influence(problem: Problem, point: Floats, driver: Driver) -> Floats:
    """Each row's influence on the coefficients, after Croux, Dhaene and Hoorelbeke (2003).

    The problem's criterion is that of the fit, with its scale.

        Ψᵢ = H⁻¹ (wᵢφ′(rᵢ)xᵢ − eᵢ Σ wφ″(r)·r·x),   H = Σ wφ″(r)xxᵀ

    where eᵢ is the row's influence on the logarithm of the scale, or 0 if the scale was given.

    Returns:
        Ψ, n × m in the user's units, so that ΨᵀΨ is the covariance for independent rows. It is 0 for a row
        of zero weight and a dropped column, and all NaN if the loss is flat in some direction at the fit.
    """
    search, loss = ScaleSearch(problem, driver), problem.loss
    assert isinstance(loss, BisquareLoss)
    columns, weights = search.rows.columns, search.rows.weights
    residuals = search.problem.residuals(point)
    # In thresholds, so that nothing overflows whatever the units of y.
    t = np.clip(residuals / loss.threshold, -1.0, 1.0)
    slopes, curvatures = weights * _UNIT.derivatives(t), weights * _UNIT.curvatures(t)
    hessian = np.zeros((len(columns), len(columns)))
    for block in driver.blocks(columns.T):
        hessian += (columns[:, block] * curvatures[block]) @ columns[:, block].T
    if not _is_curved(hessian):
        return np.full((problem.n, problem.m), np.nan)
    # From a row's score to the change of the point: rank × m.
    to_point = loss.threshold * search.scaling.to_direction(np.asarray(np.linalg.inv(hessian), float))
    on_scale, through_scale = _scale_influence(search, point), columns @ (curvatures * t)
    influence, used = np.zeros((problem.n, problem.m)), np.flatnonzero(problem.weights)
    for block in driver.blocks(columns.T):
        scores = columns[:, block] * slopes[block] - np.outer(through_scale, on_scale[block])
        influence[used[block]] = scores.T @ to_point
    return influence


def _is_curved(hessian: Floats) -> bool:
    sizes = np.sqrt(np.abs(hessian.diagonal()))
    return bool(sizes.all() and (np.linalg.eigvalsh(hessian / np.outer(sizes, sizes)) > _FLAT).all())


def _scale_influence(search: ScaleSearch, point: Floats) -> Floats:
    """eᵢ = wᵢ(ρ(tᵢ) − the mean of ρ) / Σ wtρ′(t), where t is of the S-estimate's residuals.

    A fit does not keep its S-estimate. That is nearly always next to it, and otherwise is searched for again.
    """
    rows, scale = search.rows, search.problem.criterion.rho_scale or 1.0
    start = search.near(point)
    if not math.isclose(start.scale, scale, rel_tol=_SAME_SCALE):
        start = search.run(MMSearch.starts, MMSearch.seed, None)
    if search.is_exact(start) or not math.isclose(start.scale, scale, rel_tol=_SAME_SCALE):
        return np.zeros(len(rows.y))
    t = (rows.y - start.coordinates @ rows.columns) / start.threshold
    losses = _UNIT.values(t)
    deviations = rows.weights * (losses - np.average(losses, weights=rows.weights))
    return deviations / (rows.weights @ (t * _UNIT.derivatives(t)))
