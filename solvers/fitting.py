"""From arrays to a proved fit."""

import time

from numpy.typing import ArrayLike

from solvers.criterion import Criterion
from solvers.driver import Driver
from solvers.errors import Refusal
from solvers.glad.scale import with_robust_scale
from solvers.method import Method
from solvers.methods import method_named
from solvers.nodal.methods import check_node_size
from solvers.problem import Problem
from solvers.proof import certify
from solvers.result import Fit
from solvers.stopping import Stop
from solvers.trace import Recorder


def fit(
    X: ArrayLike,
    y: ArrayLike,
    method: str | Method = "auto",
    p: float = 1.0,
    tau: float = 0.5,
    lam: float = 0.0,
    q: float = 1.0,
    rho: str | None = None,
    rho_scale: float | None = None,
    weights: ArrayLike | None = None,
    intercept: bool = True,
    standardize: bool = False,
    x0: ArrayLike | None = None,
    trace: bool = False,
) -> Fit:
    """Regress y on the columns of X. By default this is the exact least absolute deviations fit.

    `Criterion` says what p, tau, lam, q, rho, rho_scale and standardize mean. `method` is a name, or
    a method with its parameters. `x0` is a starting point, with the intercept first. `trace` keeps
    the steps in `Fit.trace`. Bad input raises `Refusal`, a ValueError.
    """
    criterion = Criterion(p, tau, lam, q, standardize, rho, rho_scale)
    problem = Problem.of(X, y, criterion, weights=weights, intercept=intercept)
    driver = Driver(Recorder(_resolved(method, problem).protocol_interval)) if trace else None
    return solve(problem, method, x0, driver)


def solve(
    problem: Problem, method: str | Method = "auto", x0: ArrayLike | None = None, driver: Driver | None = None
) -> Fit:
    """Run a method on a problem and prove what it found. A stopped run gives its best point so far."""
    began = time.perf_counter()
    method, driver = _resolved(method, problem), driver or Driver()
    if refusal := method.refusal(problem.criterion):
        raise Refusal(refusal)
    method.check_size(problem.n, problem.m)
    if problem.criterion.is_piecewise_linear:  # whatever the method, the proof needs a node
        check_node_size(problem.n, problem.m)
    start = None if x0 is None else problem.checked_point("x0", x0)
    problem = with_robust_scale(problem, driver)
    outcome = method.solve(problem, start, driver)
    if driver.recorder is not None:
        driver.recorder.flush()
    driver.report("Proving the result")
    certificate = certify(problem, outcome, driver)
    is_searched = outcome.exhaustive and not (problem.criterion.is_convex or certificate.nearly_dependent)
    optimal = certificate.optimal or is_searched
    return Fit(
        point=outcome.point,
        objective=certificate.objective,
        lower_bound=certificate.lower_bound,
        optimal=optimal,
        unique=certificate.unique,
        method=method,
        stop=Stop.USER if driver.stopped and not optimal else outcome.stop,
        iterations=outcome.iterations,
        evaluations=outcome.evaluations,
        seconds=time.perf_counter() - began,
        trace=None if driver.recorder is None else driver.recorder.trace,
        criterion=problem.criterion,
        has_intercept=problem.intercept,
        dropped=outcome.dropped,
        nearly_dependent=certificate.nearly_dependent,
        basis=() if outcome.basis is None else tuple(outcome.basis.tolist()),
    )


def _resolved(method: str | Method, problem: Problem) -> Method:
    return (method if isinstance(method, Method) else method_named(method)).resolved(problem)
