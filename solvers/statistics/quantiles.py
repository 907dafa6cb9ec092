"""Several quantiles in one run, and what they say together."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from solvers.arrays import Bools, Floats
from solvers.criterion import POWER_LOSS, Criterion
from solvers.driver import Driver
from solvers.fitting import solve
from solvers.inputs import Refusal, floats
from solvers.linalg.zero import clean_difference
from solvers.problem import Problem
from solvers.proof.certificate import certify
from solvers.statistics.equal_slopes import SlopeTest, compare_slopes
from solvers.statistics.inference import (
    DEFAULTS,
    Inference,
    InferenceOptions,
    Inferrer,
    Terms,
    explained_share,
    infer,
)
from solvers.statistics.refits import sweep
from solvers.statistics.sampling import INDEPENDENT, Sampling

MAX_QUANTILES = 999


class Crossing(NamedTuple):
    """The fit of a lower quantile lies above that of the next, at some rows of the data."""

    lower_tau: float
    upper_tau: float
    rows: int  # how many
    worst_row: int  # where it is furthest above


@dataclass(frozen=True, eq=False)
class QuantileFits:
    """A row per quantile, in rising order. What needs inference is empty or None without it."""

    taus: Floats
    points: Floats
    objectives: Floats
    optimal: Bools
    dropped: tuple[int, ...]
    nearly_dependent: tuple[int, ...]
    crossings: tuple[Crossing, ...]
    inferences: tuple[Inference, ...] = ()
    goodness: Floats | None = None  # pseudo-R¹ at each quantile; NaN where it is undefined
    least_squares: Floats | None = None  # its point; None under a penalty
    least_squares_inference: Inference | None = None
    slope_test: SlopeTest | None = None
    has_intercept: bool = True

    @property
    def se(self) -> Floats:
        """Shaped like `points`, as `low`, `high` and `p_values` are; NaN where there is no error."""
        return self._table("se")

    @property
    def low(self) -> Floats:
        return self._table("low")

    @property
    def high(self) -> Floats:
        return self._table("high")

    @property
    def p_values(self) -> Floats:
        return self._table("p_values")

    def _table(self, name: str) -> Floats:
        table = np.full(self.points.shape, np.nan)
        for row, inference in enumerate(self.inferences):
            if inference.se is not None:
                table[row] = getattr(inference, name)
        return table


def fit_quantiles(
    problem: Problem,
    taus: ArrayLike,
    options: InferenceOptions | None = DEFAULTS,
    driver: Driver | None = None,
    *,
    sampling: Sampling = INDEPENDENT,
    terms: Terms | None = None,
) -> QuantileFits:
    """Fit several quantiles, each from the last one's node.

    Args:
        problem: The data. Its penalty is kept, and its loss is not.
        taus: The quantiles, each between 0 and 1.
        options: How to find standard errors; None for no inference.
        driver: Lets another thread stop the work, which then raises `Cancelled`.
        sampling: As for `infer`.
        terms: As for `infer`, to find the effects that are not identified.

    Returns:
        A proved fit for each quantile, where neighbours cross, and the test of equal slopes.

    References:
        Koenker and Bassett (1978, 1982).
    """
    driver = driver or Driver()
    problem = problem.with_criterion(p=1.0, **POWER_LOSS)
    fits = _fit_each(problem, _checked(taus), driver)
    return fits if options is None else _with_inference(problem, fits, options, sampling, terms, driver)


def _checked(taus: ArrayLike) -> Floats:
    distinct = np.unique(floats("taus", taus, finite=False))
    if not 1 <= len(distinct) <= MAX_QUANTILES:
        raise Refusal(f"Give from 1 to {MAX_QUANTILES} quantiles, not {len(distinct):,}.")
    # `Criterion` refuses a τ that is not strictly between 0 and 1.
    return np.array([Criterion(tau=tau).tau for tau in distinct.tolist()])


def _fit_each(problem: Problem, taus: Floats, driver: Driver) -> QuantileFits:
    points = np.empty((len(taus), problem.m))
    objectives, optimal = np.empty(len(taus)), np.empty(len(taus), np.bool_)
    for k, (step, outcome) in enumerate(sweep(problem.without_zero_weights(), "tau", taus, None, driver)):
        driver.report("Fitting quantiles", k / len(taus))
        proof = certify(step, outcome, driver.inner())
        points[k], objectives[k], optimal[k] = outcome.point, proof.objective, proof.optimal
        if not proof.optimal or proof.unique is False:
            # Of several minima, give the one that a single fit gives.
            fit = solve(problem.with_criterion(tau=taus[k]), driver=driver.inner())
            points[k], objectives[k], optimal[k] = fit.point, fit.objective, fit.optimal
        driver.check()
    crossings = _crossings(problem, taus, points, driver)
    columns = outcome.dropped, proof.nearly_dependent
    return QuantileFits(
        taus, points, objectives, optimal, *columns, crossings, has_intercept=problem.intercept
    )


def _crossings(problem: Problem, taus: Floats, points: Floats, driver: Driver) -> tuple[Crossing, ...]:
    crossings, used = [], problem.weights > 0
    for k in range(len(taus) - 1):
        driver.check()
        gaps = clean_difference(problem, points[k], points[k + 1]) * used
        if count := int(np.count_nonzero(gaps < 0)):
            crossings.append(Crossing(float(taus[k]), float(taus[k + 1]), count, int(gaps.argmin())))
    return tuple(crossings)


def _with_inference(
    problem: Problem,
    fits: QuantileFits,
    options: InferenceOptions,
    sampling: Sampling,
    terms: Terms | None,
    driver: Driver,
) -> QuantileFits:
    inferrer, inferences = Inferrer(problem, fits.dropped, sampling, driver.inner(), terms), []
    driver.report("Standard errors", 0.0)
    for inference in inferrer.at_each(fits.points, fits.taus, options):
        inferences.append(inference)
        driver.report("Standard errors", len(inferences) / len(fits.taus))
    shares = [
        explained_share(problem.with_criterion(tau=tau), point, driver)
        for tau, point in zip(fits.taus, fits.points, strict=True)
    ]
    fits = replace(fits, inferences=tuple(inferences), goodness=np.array(shares, float))
    fits = replace(fits, slope_test=compare_slopes(problem, fits))
    if problem.criterion.lam > 0:
        return fits
    squares = replace(problem, criterion=Criterion(p=2.0))
    mean = solve(squares, driver=driver.inner())
    driver.check()
    plain = InferenceOptions(level=options.level)
    band = infer(squares, mean, plain, driver.inner(), sampling=sampling, terms=terms)
    return replace(fits, least_squares=mean.point, least_squares_inference=band)
