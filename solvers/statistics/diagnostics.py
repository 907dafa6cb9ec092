"""What to look at before believing a fit: its residuals, and the rows that can move it."""

from dataclasses import dataclass

import numpy as np
lazy from scipy.special import ndtri

from solvers.arrays import Floats, Ints
from solvers.driver import Driver
from solvers.linalg.zero import clean_residuals
from solvers.problem import Problem
from solvers.result import Fit
from solvers.statistics.weighted_design import WeightedDesign

LISTED_ROWS = 20
QQ_POINTS = 2000
QQ_TAIL = 250  # rows at each end that thinning always keeps
NORMAL_QUARTILE = 0.6744897501960817  # Φ⁻¹(3/4), where Φ is the standard normal distribution function


@dataclass(frozen=True, eq=False)
class QQ:
    """Sorted residuals against where normal noise would put them. Its line is centre + spread·position."""

    rows: Ints  # the row behind each point
    positions: Floats
    residuals: Floats
    centre: float
    spread: float


@dataclass(frozen=True, eq=False)
class Diagnostics:
    """The first three fields have an entry for every row. The others leave out rows of zero weight."""

    fitted: Floats
    residuals: Floats
    leverages: Floats
    high_leverage: float  # twice the mean leverage, the usual line for "high"
    largest_residuals: Ints  # rows, the largest first
    largest_leverages: Ints
    qq: QQ


def diagnose(problem: Problem, fit: Fit, driver: Driver | None = None) -> Diagnostics:
    """Residuals, leverages and a normal Q–Q plot of a fit.

    Args:
        problem: The data that were fitted.
        fit: Their fit.
        driver: Lets another thread stop the work, which then raises `Cancelled`.

    Returns:
        An entry for each row, and the rows with the largest residuals and leverages.
    """
    driver, used = driver or Driver(), np.flatnonzero(problem.weights)
    residuals = clean_residuals(problem, fit.point)
    driver.check()
    hat = leverages(problem, driver)
    largest = _largest(np.abs(residuals), used), _largest(hat, used)
    driver.check()
    high, qq = 2 * float(hat.sum()) / len(used), normal_qq(residuals, used)
    return Diagnostics(problem.fitted(fit.point), residuals, hat, high, *largest, qq)


def leverages(problem: Problem, driver: Driver | None = None) -> Floats:
    """xᵢᵀ(XᵀX)⁻¹xᵢ of the weighted design: from 0 to 1, and large for a row far from the others."""
    driver = driver or Driver()
    return np.minimum(WeightedDesign.of(problem, driver).leverages(driver), 1.0)


def normal_qq(residuals: Floats, rows: Ints) -> QQ:
    """The chosen rows at Blom's positions Φ⁻¹((k − 3/8) / (n + 1/4)), with a line through the quartiles."""
    order, n = rows[np.argsort(residuals[rows])], len(rows)
    ranks = np.arange(n)
    if n > QQ_POINTS:
        middle = np.linspace(QQ_TAIL, n - QQ_TAIL - 1, QQ_POINTS - 2 * QQ_TAIL).round().astype(np.int64)
        ranks = np.r_[ranks[:QQ_TAIL], middle, ranks[-QQ_TAIL:]]
    low, high = np.quantile(residuals[order], [0.25, 0.75]).tolist()
    shown, positions = order[ranks], ndtri((ranks + 0.625) / (n + 0.25))
    return QQ(shown, positions, residuals[shown], (low + high) / 2, (high - low) / (2 * NORMAL_QUARTILE))


def _largest(sizes: Floats, rows: Ints) -> Ints:
    count = min(LISTED_ROWS, len(rows))
    top = np.sort(rows[np.argpartition(-sizes[rows], count - 1)[:count]])
    return top[np.argsort(-sizes[top], kind="stable")]
