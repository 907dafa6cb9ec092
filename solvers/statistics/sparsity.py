"""R quantreg's covariances of a quantile: nid, ker and iid (Koenker, 2005, chapter 3). Rows are independent.

Each is returned as a root R, in the user's units, with cov = RRᵀ. They differ in how they estimate the
density fᵢ of each row's error at the fit, or the sparsity 1 / fᵢ.

a(τ) is the fit at quantile τ, x a row of the design and r its residual. Here φ and Φ are the standard normal
density and distribution function. The bandwidth h is a distance between quantiles.
"""

import math
from dataclasses import replace
from statistics import NormalDist

import numpy as np

from solvers.arrays import Floats
from solvers.driver import Driver
from solvers.linalg.zero import clean_difference, clean_residuals
from solvers.problem import Problem
from solvers.statistics.refits import minimise, quantile_points
from solvers.statistics.trust import Untrusted
from solvers.statistics.weighted_design import WeightedDesign

NORMAL = NormalDist()
FLATTEST = 1e-10  # the least ratio of H's eigenvalues that is more than rounding error
MOST_CELLS = 50_000_000  # of data whose rows are repeated by their counts


def hall_sheather[Size: (float, Floats)](tau: float, n: Size) -> Size:
    """h = n^(−1/3) · Φ⁻¹(0.975)^(2/3) · (1.5 φ(z)² / (2z² + 1))^(1/3), with z = Φ⁻¹(τ)."""
    z = NORMAL.inv_cdf(tau)
    return (NORMAL.inv_cdf(0.975) ** 2 * 1.5 * NORMAL.pdf(z) ** 2 / (2 * z * z + 1) / n) ** (1 / 3)


def bandwidth(tau: float, n: int) -> float:
    """The Hall–Sheather bandwidth, halved until τ ± h are quantiles."""
    h = hall_sheather(tau, n)
    while not h < tau < 1 - h:
        h /= 2
    return h


class QuantileFormulas:
    """If the weights are `counts`, each row is repeated, as R would need it to be."""

    def __init__(self, problem: Problem, counts: bool, driver: Driver) -> None:
        if counts:
            if problem.weights.sum() * problem.m > MOST_CELLS:
                raise Untrusted("the counts are too large for R's formulas. Choose the automatic errors.")
            problem = problem.with_rows(np.repeat(np.arange(problem.n), problem.weights.astype(int)))
            problem = replace(problem, weights=np.ones(problem.n))
        self.problem, self._design, self._driver = problem, WeightedDesign.of(problem, driver), driver

    def root(self, method: str, point: Floats, tau: float) -> Floats:
        design = self._design
        if method == "nid":
            return nid_root(design, point, tau, self._driver)
        residuals = clean_residuals(self.problem, point) * design.row_scales
        return (iid_root if method == "iid" else ker_root)(design, residuals, tau, self._driver)


def nid_root(design: WeightedDesign, point: Floats, tau: float, driver: Driver) -> Floats:
    """fᵢ = 2h / xᵢ·(a(τ + h) − a(τ − h)), and 0 where that difference is not positive."""
    problem = design.problem.with_criterion(tau=tau)
    h = bandwidth(tau, problem.n)
    lower, upper = quantile_points(problem, np.array([tau - h, tau + h]), point, driver)
    widths = clean_difference(problem, lower, upper) * design.row_scales
    densities = np.divide(2 * h, widths, out=np.zeros(len(widths)), where=widths > 0)
    return _density_root(design, densities, tau, driver)


def ker_root(design: WeightedDesign, residuals: Floats, tau: float, driver: Driver) -> Floats:
    """fᵢ = φ(rᵢ / b) / b, with b = (Φ⁻¹(τ + h) − Φ⁻¹(τ − h)) · min(sd(r), IQR(r) / 1.34)."""
    h = bandwidth(tau, len(residuals))
    low, high = np.quantile(residuals, [0.25, 0.75])
    b = (NORMAL.inv_cdf(tau + h) - NORMAL.inv_cdf(tau - h)) * min(residuals.std(ddof=1), (high - low) / 1.34)
    if b == 0:
        raise Untrusted("half of the residuals are equal, so their density cannot be estimated.")
    return _density_root(design, np.exp(-0.5 * (residuals / b) ** 2) * (NORMAL.pdf(0) / b), tau, driver)


def iid_root(design: WeightedDesign, residuals: Floats, tau: float, driver: Driver) -> Floats:
    """cov = τ(1 − τ) s² (XᵀX)⁻¹, where s is the slope of the sorted residuals nearest zero."""
    n, m = len(residuals), design.rank
    others = residuals[residuals != 0]
    count = min(max(m + 1, math.ceil(n * hall_sheather(tau, n))) + 1, len(others))
    nearest = np.sort(others[np.argsort(np.abs(others), kind="stable")[:count]])
    # s, the sparsity, is 1 / density. It is the slope of a LAD line through residual against rank / (n − m).
    sparsity = minimise(Problem.of(np.arange(count) / (n - m), nearest), None, driver).point[1]
    if sparsity <= 0:
        raise Untrusted("the residuals nearest zero are tied, so their density cannot be estimated.")
    return math.sqrt(tau * (1 - tau)) * sparsity * design.to_user(np.eye(m))


def _density_root(design: WeightedDesign, densities: Floats, tau: float, driver: Driver) -> Floats:
    """cov = τ(1 − τ) H⁻¹ XᵀX H⁻¹, with H = Σ f xxᵀ. In whitened coordinates XᵀX is I.

    A coefficient that depends on rows without any density gets NaN.
    """
    values, axes = np.linalg.eigh(design.gram(densities, driver))
    # H is inverted only along the axes whose eigenvalues are more than rounding error.
    known, loadings = values > FLATTEST * values[-1], design.to_user(axes)
    root = math.sqrt(tau * (1 - tau)) * (loadings[:, known] / values[known]) @ axes[:, known].T
    sizes = np.abs(loadings)
    root[sizes[:, ~known].max(axis=1, initial=0.0) > 1e-6 * sizes.max(axis=1)] = np.nan
    return root
