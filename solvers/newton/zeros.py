"""Exact zeros under the lasso's penalty. An interior path only comes close to them."""

import numpy as np

from solvers.arrays import Bools, Floats
from solvers.driver import Driver
from solvers.newton.interior import Iterate
from solvers.newton.stack import Stack
from solvers.newton.system import System, damping_for


def with_exact_zeros(stack: Stack, last: Iterate, driver: Driver) -> Floats:
    """Set to zero as many of the nearly zero coefficients as leave the objective no worse.

    At the minimum, either a coefficient or the slack 1 − |u|/v of its multiplier is zero: the smaller one.
    """
    n = len(stack.t)
    slacks = np.maximum(1 - np.abs(last.u[n:]) / stack.sides[0, n:], 1e-14)
    sizes, allowed = np.abs(last.a[stack.free :]), last.objective * (1 + 1e-11) + last.noise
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
    rows = len(stack.t) + np.flatnonzero(zeros)
    give, misfit = last.give.copy(), np.zeros(len(last.give))
    give[rows] = np.minimum(give[rows], 1e-4 * give[: len(stack.t)].min() / len(stack.t))
    misfit[rows] = last.a[stack.free :][zeros]
    step, _ = System(stack, give, driver, damping_for(stack, last.a, last.u)).solve(
        misfit, np.zeros(len(last.a))
    )
    return step
