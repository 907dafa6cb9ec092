"""The coefficients that a lasso keeps, fitted again without the penalty (Belloni and Chernozhukov, 2013)."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from solvers.arrays import Floats, Ints
from solvers.driver import Driver
from solvers.fitting import solve
from solvers.inputs import Refusal
from solvers.problem import Problem
from solvers.result import Fit

WHY_NO_INTERVALS = (
    "The refit has no intervals or p-values: the same rows chose these coefficients for being large, "
    "so ordinary ones would make them look surer than they are."
)


@dataclass(frozen=True, eq=False)
class PostLasso:
    """The refit undoes the lasso's shrinking, but not its choice. So it carries no standard errors."""

    kept: Ints  # positions in a point: the intercept, and each slope that the lasso left other than zero
    point: Floats  # all m coefficients, with 0 for those that are not kept
    fit: Fit  # of the kept columns alone, with its proof; its `dropped` counts among those columns


def refit_kept(problem: Problem, point: ArrayLike, driver: Driver | None = None) -> PostLasso:
    """Minimise the problem's loss alone, over the coefficients that its lasso did not set to zero.

    Args:
        problem: The data, with a lasso penalty: λ > 0 and q = 1.
        point: The lasso's minimum, with the intercept first.
        driver: Lets another thread stop the work, which then raises `Cancelled`.

    Returns:
        Which coefficients are kept, and their proved fit.

    Raises:
        Refusal: If the penalty is no lasso, or if it keeps nothing and there is no intercept.

    References:
        Belloni and Chernozhukov (2011) for quantiles, and (2013) for least squares.
    """
    driver, first = driver or Driver(), int(problem.intercept)
    if not is_lasso(problem):
        raise Refusal("Only a lasso sets coefficients to zero. Give the model a penalty with q = 1.")
    columns = np.flatnonzero(problem.checked_point("point", point)[first:])
    kept = np.r_[:first, first + columns]
    if len(kept) == 0:
        raise Refusal("The lasso keeps no coefficient, so there is nothing to refit. Choose a smaller λ.")
    smaller = replace(problem, X=problem.X.take(columns, axis=1)).with_criterion(lam=0.0)
    fit = solve(smaller, driver=driver)
    driver.check()
    refitted = np.zeros(problem.m)
    refitted[kept] = fit.point
    return PostLasso(kept, refitted, fit)


def is_lasso(problem: Problem) -> bool:
    return problem.criterion.lam > 0 and problem.criterion.q == 1
