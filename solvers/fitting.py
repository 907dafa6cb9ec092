"""From arrays to a proved fit."""

import time

from numpy.typing import ArrayLike

from solvers.auto import finish
from solvers.criterion import Criterion
from solvers.driver import Driver
from solvers.inputs import Refusal
from solvers.lp.scaled import check_lp_size
from solvers.method import Method, Stop
from solvers.methods import as_method
from solvers.problem import Problem
from solvers.proof.certificate import certify
from solvers.result import Fit
from solvers.robust_scale import with_robust_scale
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
    loss: str | None = None,
) -> Fit:
    """Regress y on the columns of X. By default this is the exact least absolute deviations fit.

    Args:
        X: The n × k predictors. A vector is one column.
        y: The n responses.
        method: A name, or a method with its parameters, such as `RAlgorithm(alpha=3.0)`.
        p: The power of the residuals, from 1 (LAD) to 2 (least squares).
        tau: The quantile, or with p = 2 the expectile.
        lam: The strength λ of the penalty λ Σ |a|^q. The intercept is not penalised.
        q: The power of the penalty, from 1 (lasso) to 2 (ridge).
        rho: "arctan", "sqrt", "log" or "exp", for generalised LAD.
        rho_scale: The size of an ordinary residual, for `rho` and `loss`. By default it is estimated.
        weights: One for each row, zero or more.
        intercept: Whether to fit a constant.
        standardize: Whether to penalise each coefficient times its column's standard deviation.
        x0: A starting point, with the intercept first.
        trace: Whether to keep the steps in `Fit.trace`.
        loss: "huber", or "mm" for the MM-estimator, in place of a power of the residuals.

    Returns:
        The coefficients, with a proved lower bound on the minimum.

    Raises:
        Refusal: For bad input. It is a ValueError.

    References:
        Koenker and Bassett (1978) for quantiles; Stetsyuk and Khomiak (2024) for p and q; Huber (1964);
        Tyrsin and Sokolov (2010) for generalised LAD; Yohai (1987) for the MM-estimator.
    """
    criterion = Criterion(p, tau, lam, q, standardize, rho, rho_scale, loss)
    problem = Problem.of(X, y, criterion, weights=weights, intercept=intercept)
    driver = Driver(Recorder(as_method(method).resolved(problem).protocol_interval)) if trace else None
    return solve(problem, method, x0, driver)


def solve(
    problem: Problem, method: str | Method = "auto", x0: ArrayLike | None = None, driver: Driver | None = None
) -> Fit:
    """Run a method on a problem, and prove what it found.

    Args:
        problem: The data with a criterion, from `Problem.of`.
        method: A name, or a method with its parameters.
        x0: A starting point, with the intercept first.
        driver: Lets another thread pause or stop the run, and records its steps.

    Returns:
        The fit. A stopped run gives its best point so far.
    """
    began = time.perf_counter()
    method, driver = as_method(method).resolved(problem), driver or Driver()
    if refusal := method.refusal(problem.criterion):
        raise Refusal(refusal)
    method.check_size(problem.n, problem.m)
    if problem.criterion.is_piecewise_linear:  # whatever the method, the proof needs a node
        check_lp_size(problem.n, problem.m)
    start = None if x0 is None else problem.checked_point("x0", x0)
    problem = with_robust_scale(problem, driver)
    outcome, before_finish = method.solve(problem, start, driver), None
    if outcome.scale is not None:
        problem = problem.with_criterion(rho_scale=outcome.scale)
    if method.wants_finish and outcome.stop is not Stop.USER:
        before_finish = problem.objective(outcome.point)
        outcome = finish(problem, outcome, driver)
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
        before_finish=None if outcome.stop is Stop.USER else before_finish,
        criterion=problem.criterion,
        has_intercept=problem.intercept,
        dropped=outcome.dropped,
        nearly_dependent=certificate.nearly_dependent,
        basis=() if outcome.basis is None else tuple(outcome.basis.tolist()),
    )
