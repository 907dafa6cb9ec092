"""`minimize`: the r-algorithm on any convex function."""

import math
import time
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from solvers.arrays import Floats
from solvers.driver import Driver
from solvers.inputs import Refusal, floats
from solvers.method import Method
from solvers.methods import as_method
from solvers.ralg.function import brief, minimize_function
from solvers.ralg.method import RAlgorithm, SubgradientMethod
from solvers.result import Minimum
from solvers.trace import Recorder

Function = Callable[[Floats], tuple[float, ArrayLike]]


def minimize(
    fun: Function,
    x0: ArrayLike,
    method: Method | str = RAlgorithm(),  # noqa: B008 (it is frozen)
    *,
    trace: bool = False,
    driver: Driver | None = None,
) -> Minimum:
    """Minimise a convex function. There are no data to prove with, so the method's finish does not apply.

    Args:
        fun: Given x, returns f and a subgradient. Where f overflows or is not defined, the method backs off.
        x0: The starting point.
        method: The r-algorithm or subgradient descent, by name or with its parameters.
        trace: Whether to keep the steps in `Minimum.trace`.
        driver: Lets another thread pause or stop the run.

    Returns:
        The record point `x`, its `objective`, and why the method stopped.

    References:
        Shor and Zhurbenko (1971); Stetsyuk (2017) for the adaptive step.
    """
    method = as_method(method)
    if not isinstance(method, SubgradientMethod):
        raise Refusal(
            "Only the methods 'r-algorithm' and 'subgradient' can minimise a function without data."
        )
    start = _checked_start(x0)
    method.check_size(0, len(start))
    driver = driver or Driver()
    if trace and driver.recorder is None:
        driver.recorder = Recorder(method.protocol_interval)
    began = time.perf_counter()
    outcome, objective = minimize_function(
        partial(_evaluate, fun), start, method.rules, driver, relative=method.scaling
    )
    if driver.recorder is not None:
        driver.recorder.flush()
    return Minimum(
        point=outcome.point,
        objective=objective,
        method=method,
        stop=outcome.stop,
        iterations=outcome.iterations,
        evaluations=outcome.evaluations,
        seconds=time.perf_counter() - began,
        trace=None if driver.recorder is None else driver.recorder.trace,
    )


def _checked_start(x0: ArrayLike) -> Floats:
    start = floats("x0", x0, finite=False).copy()
    if start.ndim != 1 or start.size == 0:
        raise Refusal(f"x0 must be a vector with one value for each variable; its shape is {start.shape}.")
    if not np.isfinite(start).all():
        raise Refusal(f"x0 is {brief(start)}; every value must be finite.")
    return start


def _evaluate(fun: Function, x: Floats) -> tuple[float, Floats]:
    """f and a subgradient at x. f is given as infinite if either overflows or is not finite."""
    try:
        with np.errstate(all="ignore"):
            answer = fun(x.copy())
    except OverflowError:
        return math.inf, x
    try:
        value, subgradient = answer
        f, g = float(np.asarray(value).item()), np.array(subgradient, dtype=float, ndmin=1)
    except (TypeError, ValueError) as error:
        raise Refusal(f"fun must return a number and a subgradient, as a pair: {error}") from error
    if g.shape != x.shape:
        raise Refusal(f"fun must return a subgradient of shape {x.shape}, like x, not {g.shape}.")
    return f if math.isfinite(f) and np.isfinite(g).all() else math.inf, g
