"""Standard errors, intervals, p-values and joint tests, or the reason why there are none.

The automatic ones come from `covariance`, and R's formulas nid, iid and ker from `sparsity`.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from solvers.arrays import Floats
from solvers.cost import are_quick_refits
from solvers.driver import Driver
from solvers.linalg.zero import clean_residuals
from solvers.parameters import Settings, parameter
from solvers.problem import Problem
from solvers.result import Fit
from solvers.statistics.covariance import CovarianceEstimator
from solvers.statistics.identification import unidentified
from solvers.statistics.intervals import Intervals, t_intervals, tied_intervals
from solvers.statistics.refits import null_point
from solvers.statistics.sampling import INDEPENDENT, Sampling
from solvers.statistics.sparsity import QuantileFormulas, bandwidth
from solvers.statistics.trust import (
    Untrusted,
    Withheld,
    check_data,
    formula_cautions,
    has_few_values,
    is_tied,
    sampling_cautions,
)
from solvers.statistics.wald import JointTest, wald_test

METHOD_CHOICES = {
    "auto": "Automatic",
    "nid": "Sandwich (nid)",
    "iid": "Equal spread (iid)",
    "ker": "Kernel sandwich (ker)",
    "boot": "Bootstrap",
}
FORMULAS = ("nid", "iid", "ker")
Terms = Mapping[str, Sequence[int]]
_IN_WORDS = {
    "nid": "Sandwich (nid) standard errors",
    "iid": "Standard errors for errors of equal spread (iid)",
    "ker": "Kernel sandwich (ker) standard errors",
    "hc3": "Robust (HC3) standard errors",
    "sandwich": "Sandwich standard errors",
    "boot": "Bootstrap standard errors ({replicates:,} refits, seed {seed})",
}
_USUAL_REPLICATES = 200
_LONG = 200  # rows for each coefficient, from which the sandwich is as good as the bootstrap
_LEAST_SMOOTH_POWER = 1.5  # below it a power's curvature lies in few rows, as a quantile's does
_ONE_POINT = (
    "The response is tied, and every refit gave the same value for some coefficients, "
    "so their intervals are single points."
)


def _may_resample(options: InferenceOptions) -> bool:
    return options.method in ("auto", "boot")


@dataclass(frozen=True)
class InferenceOptions(Settings):
    method: str = parameter(
        "auto",
        "Standard errors",
        "Automatic allows for unequal spread, ties, the Group and the Time. "
        "nid, iid and ker are R's formulas for LAD and quantiles of independent rows.",
        choices=METHOD_CHOICES,
    )
    level: float = parameter(
        0.95, "Confidence level", "How often an interval should hold the true value.", low=0.5, high=0.9999
    )
    replicates: int = parameter(
        _USUAL_REPLICATES,
        "Bootstrap refits",
        "200 refits give each error to about 5 %, and 1,000 to about 2 %.",
        low=20,
        high=100_000,
        applies=_may_resample,
    )
    seed: int = parameter(
        1, "Seed", "The same seed gives the same bootstrap.", low=0, high=2**31 - 1, applies=_may_resample
    )

    def method_for(self, problem: Problem, point: Floats | None = None, quantiles: int = 1) -> str:
        """The method that will run: nid, iid, ker, boot or sandwich. One that does not apply gives way.

        `point` is the fit, if it is known, and `quantiles` says how many will be wanted in all.
        """
        loss, criterion = problem.loss, problem.criterion
        if self.method == "boot" or criterion.rho is not None:
            return "boot"
        if self.method in FORMULAS and loss.is_piecewise_linear:
            return self.method
        if loss.is_convex and loss.degree >= _LEAST_SMOOTH_POWER:
            return "sandwich"
        # The usual five quantiles get the same errors as each does alone, and so do any on short data.
        rounds = max(1, quantiles // 5) if problem.n >= _LONG * problem.m else 1
        is_short = are_quick_refits(2 * _USUAL_REPLICATES * rounds, problem)
        return "boot" if is_short or (point is not None and is_tied(problem, point)) else "sandwich"


DEFAULTS = InferenceOptions()


@dataclass(frozen=True, eq=False)
class Inference:
    """Each array has an entry per coefficient, NaN for one without an error; or is None if none has one."""

    method: str  # nid, iid, ker, boot, sandwich, or hc3 for the sandwich of squares on independent rows
    description: str  # the method and the level, in words
    level: float
    se: Floats | None = None
    low: Floats | None = None
    high: Floats | None = None
    p_values: Floats | None = None  # two-sided, against a true coefficient of zero
    reason: str | None = None  # why errors are missing, as a sentence; dropped columns need none
    root: Floats | None = field(default=None, repr=False)  # R, with covariance = RRᵀ
    cautions: tuple[str, ...] = ()  # sentences on the errors that are given
    tests: Mapping[str, JointTest] = field(default_factory=dict)  # of each term that was asked about
    freedom: Floats | None = field(default=None, repr=False)  # of each coefficient's t distribution
    span: int = 1  # of the serial dependence that was allowed for, in periods
    # Of several quantiles, S with cov(a(s), a(t)) = S(s)·S(t)ᵀ. The bootstrap's has a column for each refit.
    shared_root: Floats | None = field(default=None, repr=False)
    shared_freedom: float | None = None  # of the covariance of all their slopes

    @property
    def covariance(self) -> Floats | None:
        return None if self.root is None else self.root @ self.root.T


def infer(
    problem: Problem,
    fit: Fit,
    options: InferenceOptions = DEFAULTS,
    driver: Driver | None = None,
    *,
    sampling: Sampling = INDEPENDENT,
    terms: Terms | None = None,
) -> Inference:
    """Standard errors, intervals and p-values of a fit's coefficients.

    Args:
        problem: The data that were fitted.
        fit: Their fit.
        options: The method and the confidence level.
        driver: Lets another thread stop the work, which then raises `Cancelled`.
        sampling: The rows' groups or times, and whether the weights are counts.
        terms: The coefficients of each term, by name, where the intercept is number 0. A term of several
            gets a joint test, and effects that are not identified get no error.

    Returns:
        The errors, or in `reason` why there are none.

    References:
        Koenker (2005), chapter 3, for nid, iid and ker; Chatterjee and Bose (2005) for the bootstrap.
    """
    inferrer = Inferrer.of(problem, fit, sampling, driver or Driver(), terms)
    found = inferrer.at(fit.point, fit.criterion.tau, options)
    return replace(found, tests=dict(inferrer.term_tests(fit.point, found, options)))


def is_quick(problem: Problem, options: InferenceOptions = DEFAULTS, fit: Fit | None = None) -> bool:
    """Whether `infer` takes about as long as a few fits, or less than about a second."""
    if problem.criterion.lam > 0 or are_quick_refits(options.replicates, problem):
        return True
    return options.method_for(problem, None if fit is None else fit.point) != "boot"


def goodness(problem: Problem, fit: Fit, driver: Driver | None = None) -> float | None:
    """1 − loss / loss with no slopes: pseudo-R¹ for p = 1 and R² for least squares. None if y is constant."""
    return explained_share(replace(problem, criterion=fit.criterion), fit.point, driver or Driver())


def explained_share(problem: Problem, point: Floats, driver: Driver) -> float | None:
    """`goodness` of any point."""
    plain = problem.with_criterion(lam=0.0)
    null = null_point(plain, driver)
    if not clean_residuals(plain, null)[plain.weights > 0].any():
        return None
    return 1 - plain.objective(point) / plain.objective(null)


class Inferrer:
    """Inference on one set of data, which is examined once for all the quantiles that are asked for."""

    def __init__(
        self,
        problem: Problem,
        dropped: tuple[int, ...],
        sampling: Sampling,
        driver: Driver,
        terms: Terms | None = None,
    ) -> None:
        self._problem, self._sampling = problem.without_zero_weights(), sampling.for_problem(problem)
        self._dropped, self._driver, self._rank = dropped, driver, problem.m - len(dropped)
        self._terms = terms or {}
        self._shared_freedom: float | None = None
        self._unidentified = list(unidentified(problem, dropped, self._terms.values(), driver))

    @classmethod
    def of(
        cls, problem: Problem, fit: Fit, sampling: Sampling, driver: Driver, terms: Terms | None = None
    ) -> Inferrer:
        return cls(replace(problem, criterion=fit.criterion), fit.dropped, sampling, driver, terms)

    def at(self, point: Floats, tau: float, options: InferenceOptions) -> Inference:
        problem = self._problem.with_criterion(tau=tau)
        return self._by(options.method_for(problem, point), problem, point, options, None)

    def at_each(self, points: Floats, taus: Floats, options: InferenceOptions) -> Iterator[Inference]:
        """Of several quantiles, by one method and with `shared_root`, so that they can be compared."""
        methods = {options.method_for(self._problem, point, len(taus)) for point in points}
        method = "boot" if "boot" in methods else methods.pop()
        problems = [self._problem.with_criterion(tau=tau) for tau in taus.tolist()]
        middle = int(np.abs(taus - 0.5).argmin())  # where serial dependence shows most
        span = self._estimator.span_at(problems[middle], points[middle]) if self._sampling.is_serial else 1
        for problem, point in zip(problems, points, strict=True):
            yield self._by(method, problem, point, options, span)

    def test(
        self, point: Floats, found: Inference, restriction: Floats, options: InferenceOptions
    ) -> JointTest:
        """The test that restriction·point is zero. It may involve only coefficients that have errors."""
        assert found.root is not None and found.p_values is not None
        used = np.flatnonzero(restriction.any(axis=0))
        values, root = restriction @ point, restriction[:, used] @ found.root[used]
        if found.method in FORMULAS:
            return wald_test(values, root, self._residual_freedom, hotelling=False)
        freedom = self._estimator.joint_freedom(restriction, found.span)
        test = wald_test(values, root, 1 / (1 / freedom + (found.method == "boot") / options.replicates))
        if len(used) > 1 or found.freedom is None:
            return test
        return JointTest(1, test.statistic, float(found.freedom[used[0]]), float(found.p_values[used[0]]))

    def term_tests(
        self, point: Floats, found: Inference, options: InferenceOptions
    ) -> Iterator[tuple[str, JointTest]]:
        """Of each term of several columns. A level without an error is left out of its term's test."""
        for name, columns in self._terms.items():
            if found.se is None or len(columns) < 2 or self._is_confounded(columns):
                continue
            if tested := [j for j in columns if np.isfinite(found.se[j])]:
                restriction = np.equal.outer(tested, np.arange(len(point))).astype(float)
                yield name, self.test(point, found, restriction, options)

    def _is_confounded(self, columns: Sequence[int]) -> bool:
        """Whether some of these coefficients have arbitrary values, or are the units' own effects."""
        estimator = self._estimator
        is_own = (
            self._sampling.units is not None
            and (estimator.hidden & ~estimator.by_rows.hidden)[list(columns)].any()
        )
        return bool(is_own or set(columns) & set(self._unidentified) - set(self._left_out))

    @cached_property
    def _estimator(self) -> CovarianceEstimator:
        return CovarianceEstimator(self._problem, self._sampling, self._driver)

    @cached_property
    def _formulas(self) -> QuantileFormulas:
        return QuantileFormulas(self._problem, self._sampling.counts, self._driver)

    @property
    def _left_out(self) -> list[int]:
        return [column + self._problem.intercept for column in self._dropped]

    @property
    def _residual_freedom(self) -> float:
        return (self._problem.weights.sum() if self._sampling.counts else self._problem.n) - self._rank

    def _by(
        self, method: str, problem: Problem, point: Floats, options: InferenceOptions, shared_span: int | None
    ) -> Inference:
        """`shared_span` is given if this is one of several quantiles, which must be resampled alike."""
        blank, residuals = self._described(method, options), clean_residuals(problem, point)
        try:
            check_data(problem, residuals, self._rank)
            if self._estimator.design.scaling.dropped != self._dropped:
                raise Untrusted("some columns only repeat others. The automatic method drops them.")
            if method in FORMULAS:
                return self._by_formula(blank, problem, point, residuals)
            blank = replace(blank, span=shared_span or self._estimator.span_at(problem, point))
            return self._automatic(blank, problem, point, residuals, options, shared_span is not None)
        except Untrusted as refusal:
            return replace(blank, reason=f"There are no standard errors: {refusal}")

    def _described(self, method: str, options: InferenceOptions) -> Inference:
        if method == "sandwich" and self._problem.loss.is_quadratic and self._sampling.units is None:
            method = "hc3"
        words = [
            _IN_WORDS[method].format(replicates=options.replicates, seed=options.seed),
            "" if method in FORMULAS else self._sampling.allowance,
            f"{100 * options.level:g} % intervals",
        ]
        return Inference(method, ", ".join(filter(None, words)), options.level)

    def _by_formula(self, blank: Inference, problem: Problem, point: Floats, residuals: Floats) -> Inference:
        tau, withheld = problem.criterion.tau, Withheld(problem.m, self._unidentified)
        root = self._formulas.root(blank.method, point, tau)
        freedom = np.full(problem.m, float(self._residual_freedom))
        intervals = t_intervals(point, root, freedom, blank.level)
        has_error = intervals.se > self._estimator.rounding(residuals)
        withheld.add(f"ties or too few rows leave {blank.method} no density for them", ~has_error)
        repeated, rows = self._formulas.problem.with_criterion(tau=tau), self._estimator.by_rows.units
        cautions = formula_cautions(
            blank.method, repeated, point, self._sampling, bandwidth(tau, repeated.n), rows
        )
        return _with_errors(
            replace(blank, freedom=freedom, cautions=tuple(cautions)), intervals, root, withheld
        )

    def _automatic(
        self,
        blank: Inference,
        problem: Problem,
        point: Floats,
        residuals: Floats,
        options: InferenceOptions,
        shared: bool,
    ) -> Inference:
        estimator, withheld = self._estimator, Withheld(problem.m, self._unidentified)
        for cause, coefficients in estimator.beyond_the_data(problem).items():
            withheld.add(cause, coefficients)
        if blank.method == "boot":
            found = estimator.bootstrap(problem, point, blank.span, options.replicates, options.seed)
        else:
            found = estimator.sandwich(problem, point, residuals, blank.span, shared)
        freedom, cautions = estimator.freedom(problem, blank.span), sampling_cautions(self._sampling)
        intervals, rounding = (
            t_intervals(point, found.root, freedom, blank.level),
            estimator.rounding(residuals),
        )
        is_point = intervals.se <= rounding
        if found.refits is not None and (is_tied(problem, point) or has_few_values(problem, self._sampling)):
            intervals = tied_intervals(point, found.refits, freedom, blank.level, rounding)
            cautions += [_ONE_POINT] if (is_point & ~withheld.mask).any() else []
        else:
            withheld.add("the response does not vary among the rows that they rest on", is_point)
        blank = replace(blank, cautions=tuple(cautions), freedom=freedom)
        if shared:
            blank = replace(
                blank, shared_root=found.shared_root, shared_freedom=self._slopes_freedom(blank.span)
            )
        return _with_errors(blank, intervals, np.where(is_point[:, None], 0.0, found.root), withheld)

    def _slopes_freedom(self, span: int) -> float:
        """It is the same at every quantile, so it is kept."""
        if self._shared_freedom is None:
            is_tested = ~(self._estimator.hidden | Withheld(self._problem.m, self._unidentified).mask)
            slopes = np.eye(self._problem.m)[is_tested][int(is_tested.sum() > 1 and is_tested[0]) :]
            self._shared_freedom = self._estimator.joint_freedom(slopes, span)
        return self._shared_freedom


def _with_errors(blank: Inference, intervals: Intervals, root: Floats, withheld: Withheld) -> Inference:
    for values in (*intervals, root):
        values[withheld.mask] = np.nan
    return replace(blank, **intervals._asdict(), root=root, reason=withheld.reason)
