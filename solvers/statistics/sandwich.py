"""The sandwich covariance H⁻¹ (Σ ssᵀ) H⁻¹ of any convex loss φ, for any sampling (Huber, 1967).

H = Σ w·φ″(r)·xxᵀ, and a score s is the sum of w·φ′(r)·x over a unit. Everything here is in the whitened
coordinates of a design with the scales √w.
"""

from collections.abc import Iterator

import numpy as np

from solvers.arrays import Floats, Ints
from solvers.driver import Driver
from solvers.losses.loss import Loss
from solvers.statistics.sampling import moving_sums
from solvers.statistics.sparsity import hall_sheather
from solvers.statistics.weighted_design import WeightedDesign

SHARED_COLUMNS = 400
_FLATTEST = 0.02  # of H's median eigenvalue, for a small category that has no row near the fit
_ROWS_PER_LEVERAGE = 2.0
_WIDEST = 0.8  # of the nearer tail


def slopes(loss: Loss, residuals: Floats) -> Floats:
    """φ′(r). A row on a quantile's fit takes the root mean square of the others, towards the nearer tail."""
    derivatives = loss.derivatives(residuals)
    if loss.is_piecewise_linear:
        below, above = loss.derivatives(np.array([-1.0, 1.0]))
        derivatives[residuals == 0] = np.copysign(np.sqrt(-below * above), above + below)
    return derivatives


def scores(design: WeightedDesign, slopes: Floats, rows: Ints | slice) -> Floats:
    """Of these rows alone: rows × rank."""
    return design.rows(rows) * (slopes[rows] * design.row_scales[rows])[:, None]


def bartlett_scores(periods: Floats, span: int) -> Floats:
    """Rows s such that Σ ssᵀ is the autocovariance, weighted by 1 − lag / span (Newey and West, 1987)."""
    return moving_sums(np.pad(periods, ((span - 1, span - 1), (0, 0))), span) / np.sqrt(span)


def roots_of_scores(blocks: Iterator[Floats], rank: int, shared: bool) -> tuple[Floats, Floats | None]:
    """A root of Σ ssᵀ and, if asked, a rougher one whose columns mean the same for any scores of these units.

    The second adds each score, with a fixed random sign, to one of `SHARED_COLUMNS` columns. Its product with
    that of another quantile estimates their covariance.
    """
    gram, sketch, done = np.zeros((rank, rank)), np.zeros((SHARED_COLUMNS, rank)), 0
    random = np.random.default_rng(0)
    for block in blocks:
        gram += block.T @ block
        if shared:
            signed = block * random.choice([-1.0, 1.0], (len(block), 1))
            padding = done % SHARED_COLUMNS, -(done + len(block)) % SHARED_COLUMNS
            sketch += np.pad(signed, (padding, (0, 0))).reshape(-1, SHARED_COLUMNS, rank).sum(axis=0)
        done += len(block)
    values, axes = np.linalg.eigh(gram)
    return axes * np.sqrt(np.maximum(values, 0)), sketch[:done].T if shared else None


def inverse_hessian(
    design: WeightedDesign, loss: Loss, residuals: Floats, leverages: Floats, driver: Driver
) -> Floats:
    """H⁻¹. Unless the loss is quadratic, φ″ is a secant of φ′ over a window, which sees a kink too.

    For a quantile that is Powell's (1991) estimate of the density. `leverages` are of single observations.
    """
    if loss.is_quadratic:
        curvatures = np.abs(loss.derivatives(np.where(residuals >= 0, 1.0, -1.0)))
    else:
        low, high = _windows(residuals, design.problem.weights, leverages)
        curvatures = (loss.derivatives(residuals - low) - loss.derivatives(residuals - high)) / (high - low)
    if loss.is_piecewise_linear and np.count_nonzero(residuals == 0) <= design.rank:
        curvatures[residuals == 0] = 0.0  # the fit put these rows there, so they are no sign of density
    if loss.is_piecewise_linear:
        # H sums only the N rows in their windows, which makes its inverse too large by N / (N − rank).
        curvatures /= max(1 - design.rank / max(int(np.count_nonzero(curvatures)), 1), 0.5)
    values, axes = np.linalg.eigh(design.gram(curvatures, driver))
    least = 0.0 if loss.is_quadratic else _FLATTEST * max(np.median(values), values.mean() / 10)
    return (axes / np.maximum(values, least)) @ axes.T


def _windows(residuals: Floats, weights: Floats, leverages: Floats) -> tuple[Floats, Floats]:
    """For each row, the residuals' quantiles at a distance h below and above the fit.

    h is Hall and Sheather's for the rows that share this row's coefficients, of which there are about
    1 / leverage. So a small category in long data gets the wide window that it needs.
    """
    others = np.flatnonzero(residuals)
    order = others[np.argsort(residuals[others])]
    ordered, shares = residuals[order], np.cumsum(weights[order])
    shares = (shares - weights[order] / 2) / shares[-1]
    below = float(np.interp(0.0, ordered, shares))
    h = hall_sheather(below, _ROWS_PER_LEVERAGE / np.maximum(leverages, 1 / len(residuals)))
    h = np.minimum(h, _WIDEST * min(below, 1 - below))
    # Looking every row up among the sorted residuals would be slow, so a few values of h are.
    grid, least = np.geomspace(h.min(), h.max(), 32), 1.001 * np.abs(ordered).min()
    low, high = (np.interp(h, grid, np.interp(below + side * grid, shares, ordered)) for side in (-1, 1))
    return np.minimum(low, -least), np.maximum(high, least)
