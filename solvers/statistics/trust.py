"""When standard errors would mislead. The limits come from the coverage of simulated intervals.

`inference` applies these checks, and the two limits for categories. nid, iid, ker and boot are the estimators
of docs/methods/statistics.md. nid takes each row's density from the gap between two fits, at τ ± h.
"""

from dataclasses import replace

import numpy as np

from solvers.arrays import Bools, Floats, Ints
from solvers.driver import Driver
from solvers.linalg.sampling import typical
from solvers.problem import Problem
from solvers.statistics.sandwich import Untrusted, bandwidth
from solvers.statistics.weighted_design import WeightedDesign

LEAST_FREEDOM = 3  # rows more than coefficients
LEAST_BEYOND = {"nid": 5, "boot": 5, "iid": 10, "ker": 20}  # rows beyond an extreme quantile
LEAST_BEYOND_IN_CATEGORY = 2.4  # so at the median five rows are enough, and four are not
LEAST_BETWEEN_IN_CATEGORY = 6  # rows of a category between the two fits of nid
VANISHING = 1e-6


def check_trust(problem: Problem, residuals: Floats, rank: int, estimator: str) -> None:
    """Raise `Untrusted` if no coefficient should have an error. `rank` counts the columns that are kept."""
    criterion, n, tau = problem.criterion, problem.n, problem.criterion.tau
    if criterion.lam > 0:
        raise Untrusted(
            "a penalty pulls the coefficients towards zero, so intervals around them would miss the truth."
        )
    zeros = n - int(np.count_nonzero(residuals))
    if zeros == n:
        raise Untrusted("the fit is exact, so there is no noise to measure.")
    if rank == 0:
        raise Untrusted("every column was dropped.")
    if n - rank < LEAST_FREEDOM:
        raise Untrusted(f"they need at least {rank + LEAST_FREEDOM:,} rows.")
    beyond = n * min(tau, 1 - tau)
    # A tail needs two rows for each coefficient. The demand fades to nothing at the median.
    needed = max(LEAST_BEYOND.get(estimator, 5), 2 * rank) * (1 - 2 * tau) ** 2
    if beyond < needed:
        raise Untrusted(
            f"only about {beyond:.0f} of {n:,} rows lie beyond τ = {tau:g}, "
            f"and {estimator} needs {np.ceil(needed):.0f}. Choose a τ nearer 0.5."
        )
    # With more tied rows than the bandwidth spans, no density can be estimated. A few may be chance.
    if problem.loss.is_piecewise_linear and zeros - rank > max(n * bandwidth(tau, n), 3):
        raise Untrusted(
            f"the response is heavily tied, with {zeros:,} of {n:,} rows "
            "exactly on the fit, so the coefficients move in jumps. Least squares has errors for such data."
        )


def are_vanishing(root: Floats, design: WeightedDesign, residuals: Floats) -> Bools:
    """Which errors are mere rounding beside what typical residuals would give, as in a constant category.

    `root` has a row for each coefficient, and the covariance is root·rootᵀ.
    """
    sizes = np.abs(residuals * design.row_scales)[residuals != 0]
    # The design is orthonormal, so its map to the user's units is a root of (XᵀWX)⁻¹.
    usual_errors = typical(sizes) * np.abs(design.to_user(np.eye(design.rank))).max(axis=1)
    return np.abs(root).max(axis=1) <= VANISHING * usual_errors


def supporting_rows(problem: Problem, dropped: tuple[int, ...], driver: Driver) -> Floats:
    """For each coefficient, about how many rows are in the smallest category that it rests on.

    Regressed on the two-valued columns alone, a coefficient is Σ cᵢyᵢ, and this is (Σc²)² / Σc⁴.
    For the mean of k rows that is k. It finds a rare base level, too. It is infinite for other columns.
    """
    support, columns = np.full(problem.m, np.inf), np.setdiff1d(_two_valued(problem.X), dropped).astype(int)
    if len(columns) == 0:
        return support
    categories = replace(problem, X=problem.X.take(columns, axis=1), weights=np.ones(problem.n))
    design = WeightedDesign.of(categories, driver)
    # A coefficient's c is its row of this map times Zᵀ. Z is orthonormal, so rows of length 1 make Σc² = 1.
    to_user = design.to_user(np.eye(design.rank))
    to_user /= np.hypot.reduce(to_user, axis=1, keepdims=True, initial=0.0)
    fourth_powers = np.zeros(categories.m)
    for rows in driver.blocks(categories.X):
        fourth_powers += np.square(np.square(to_user @ design.scaling.columns(categories.X[rows]))).sum(
            axis=1
        )
    support[np.r_[0, columns + 1] if problem.intercept else columns] = 1 / fourth_powers
    return support


def _two_valued(X: Floats) -> Ints:
    head = np.sort(X[:64], axis=0)  # the first rows rule out most columns
    hopeful = np.flatnonzero(np.count_nonzero(np.diff(head, axis=0), axis=0) <= 1)
    columns = X.take(hopeful, axis=1)
    least, greatest = columns.min(axis=0), columns.max(axis=0)
    return hopeful[((columns == least) != (columns == greatest)).all(axis=0)]
