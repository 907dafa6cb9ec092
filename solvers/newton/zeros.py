"""Exact zeros under the lasso's penalty. An interior path only comes close to them."""

import numpy as np

from solvers.arrays import Bools, Floats
from solvers.driver import Driver
from solvers.newton.interior import Iterate
from solvers.newton.stack import Stack
from solvers.newton.system import System


def with_exact_zeros(stack: Stack, last: Iterate, driver: Driver) -> Floats:
    """Set to zero as many of the nearly zero coefficients as leave the objective no worse.

    At the minimum, either a coefficient or the slack 1 − |u|/v of its multiplier is zero: the smaller one.
    """
    n = len(stack.t)
    slacks = np.maximum(1 - np.abs(last.u[n:]) / stack.sides[0, n:], 1e-14)
    sizes, allowed = np.abs(last.a[stack.free :]), last.objective + last.negligible
    for threshold in 1e3, 1.0, 1e-3, 1e-6, 1e-9:
        zeros = sizes <= threshold * slacks * stack.reach
        for refit in False, True:
            a = last.a + _compensation(stack, last, zeros, driver) if refit else last.a.copy()
            a[stack.free :][zeros] = 0.0
            if stack.objective(a) <= allowed:
                return a
    return last.a


def _compensation(stack: Stack, last: Iterate, zeros: Bools, driver: Driver) -> Floats:
    """The Newton step that takes these coefficients to zero, while the others keep the fit in place."""
    n = len(stack.t)
    rows, stiffest = n + np.flatnonzero(zeros), last.give[:n].min()
    give = np.minimum(last.give, 1e8 * stiffest)  # the path's last curvatures are too far apart to solve with
    give[rows] = 1e-4 * stiffest / n
    misfit = np.zeros(len(give))
    misfit[rows] = last.a[stack.free :][zeros]
    return System(stack, give, driver).solve(misfit, np.zeros(len(last.a)))[0]
