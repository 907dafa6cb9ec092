"""Standard errors, intervals and p-values, or the reason why there are none.

nid, iid and ker are formulas for quantiles, and hc3 for squared losses (`sandwich`). boot is the bootstrap.
"""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from solvers.arrays import Floats
from solvers.cost import are_quick_refits
from solvers.criterion import Criterion
from solvers.driver import Driver
from solvers.linalg.zero import clean_residuals
from solvers.parameters import Settings, parameter
from solvers.problem import Problem
from solvers.result import Fit
from solvers.statistics.refits import bootstrap_points, null_point
from solvers.statistics.sandwich import (
    QuantilesCross,
    Untrusted,
    bandwidth,
    hc3_root,
    iid_root,
    ker_root,
    nid_root,
)
from solvers.statistics.trust import (
    LEAST_BETWEEN_IN_CATEGORY,
    LEAST_BEYOND_IN_CATEGORY,
    are_vanishing,
    check_trust,
    supporting_rows,
)
from solvers.statistics.weighted_design import WeightedDesign

METHOD_CHOICES = {
    "auto": "Automatic",
    "nid": "Sandwich (nid)",
    "iid": "Equal spread (iid)",
    "ker": "Kernel sandwich (ker)",
    "boot": "Bootstrap",
}
_IN_WORDS = {
    "nid": "Sandwich (nid) standard errors",
    "capped": "Sandwich (nid) standard errors with densities capped for small categories",
    "iid": "Standard errors for errors of equal spread (iid)",
    "ker": "Kernel sandwich (ker) standard errors",
    "hc3": "Robust (HC3) standard errors",
    "boot": "Bootstrap standard errors ({replicates:,} refits, seed {seed})",
}
_SOME_MISSING = (
    "Some coefficients have no standard error, because they rest on a category with too few distinct values. "
    "Merge it with another, or choose another base."
)


def _may_resample(options: "InferenceOptions") -> bool:
    return options.method in ("auto", "boot")


@dataclass(frozen=True)
class InferenceOptions(Settings):
    method: str = parameter(
        "auto",
        "Standard errors",
        "Automatic takes nid for LAD and quantiles, robust errors for least squares, and otherwise the "
        "bootstrap. nid, iid and ker are for LAD and quantiles only.",
        choices=METHOD_CHOICES,
    )
    level: float = parameter(
        0.95, "Confidence level", "How often an interval should hold the true value.", low=0.5, high=0.9999
    )
    replicates: int = parameter(
        200,
        "Bootstrap refits",
        "200 refits give each error to about 5 %, and 1,000 to about 2 %.",
        low=20,
        high=100_000,
        applies=_may_resample,
    )
    seed: int = parameter(
        1, "Seed", "The same seed gives the same bootstrap.", low=0, high=2**31 - 1, applies=_may_resample
    )

    def method_for(self, criterion: Criterion) -> str:
        """The method that will run: nid, iid, ker, hc3 or boot. One that does not apply gives way."""
        loss = criterion.loss_function
        if self.method == "boot" or not (loss.is_piecewise_linear or loss.is_quadratic):
            return "boot"
        if loss.is_quadratic:
            return "hc3"
        return "nid" if self.method == "auto" else self.method


DEFAULTS = InferenceOptions()


@dataclass(frozen=True, eq=False)
class Inference:
    """Each array has an entry per coefficient, NaN for one without an error; or is None if none has one."""

    method: str  # nid, iid, ker, hc3 or boot
    description: str  # the method and the level, in words
    level: float
    se: Floats | None = None
    low: Floats | None = None
    high: Floats | None = None
    p_values: Floats | None = None  # two-sided, against a true coefficient of zero
    reason: str | None = None  # why errors are missing, as a sentence; dropped columns need none
    root: Floats | None = field(default=None, repr=False)  # R, with covariance = RRᵀ

    @property
    def covariance(self) -> Floats | None:
        return None if self.root is None else self.root @ self.root.T


def infer(
    problem: Problem, fit: Fit, options: InferenceOptions = DEFAULTS, driver: Driver | None = None
) -> Inference:
    """Standard errors, intervals and p-values of a fit's coefficients.

    Args:
        problem: The data that were fitted.
        fit: Their fit.
        options: The method and the confidence level.
        driver: Lets another thread stop the work, which then raises `Cancelled`.

    Returns:
        The errors, or in `reason` why there are none.

    References:
        Koenker (2005), chapter 3, for nid, iid and ker; MacKinnon and White (1985) for HC3.
    """
    inferrer = Inferrer(replace(problem, criterion=fit.criterion), fit.dropped, driver or Driver())
    return inferrer.at(fit.point, fit.criterion.tau, options)


def is_quick(problem: Problem, options: InferenceOptions = DEFAULTS) -> bool:
    """Whether `infer` takes about as long as a few fits, or less than about a second."""
    criterion = problem.criterion
    is_resampled = criterion.lam == 0 and options.method_for(criterion) == "boot"
    return not is_resampled or are_quick_refits(options.replicates, problem)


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


def _in_words(kind: str, options: InferenceOptions) -> str:
    words = _IN_WORDS[kind].format(replicates=options.replicates, seed=options.seed)
    return f"{words}, {100 * options.level:g} % intervals"


def _with_errors(blank: Inference, point: Floats, root: Floats, freedom: int) -> Inference:
    """Intervals and p-values from Student's t."""
    from scipy.special import stdtr, stdtrit

    # The covariance is root·rootᵀ, so each error is the length of a row of the root.
    se = np.hypot.reduce(root, axis=1, initial=0.0)
    margin, p_values = stdtrit(freedom, (1 + blank.level) / 2) * se, 2 * stdtr(freedom, -np.abs(point) / se)
    return replace(blank, se=se, low=point - margin, high=point + margin, p_values=p_values, root=root)


class Inferrer:
    """Inference on one set of data, which is examined once for all the quantiles that are asked for."""

    def __init__(self, problem: Problem, dropped: tuple[int, ...], driver: Driver) -> None:
        self._problem, self._dropped, self._driver = problem.without_zero_weights(), dropped, driver
        self._rank = problem.m - len(dropped)

    def at(self, point: Floats, tau: float, options: InferenceOptions) -> Inference:
        problem = self._problem.with_criterion(tau=tau)
        method = options.method_for(problem.criterion)
        blank = Inference(method, _in_words(method, options), options.level)
        residuals = clean_residuals(problem, point)
        try:
            check_trust(problem, residuals, self._rank, method)
            capped = method == "nid" and options.method == "auto" and self._has_small_category(tau)
            root = self._root(problem, point, residuals, options, capped)
            root, reason = self._trusted(root, residuals, tau, method)
        except Untrusted as refusal:
            if isinstance(refusal, QuantilesCross) and options.method == "auto":
                return self.at(point, tau, replace(options, method="ker"))
            return replace(blank, reason=f"There are no standard errors: {refusal}")
        described = replace(
            blank, description=_in_words("capped" if capped else method, options), reason=reason
        )
        return _with_errors(described, point, root, problem.n - self._rank)

    @cached_property
    def _design(self) -> WeightedDesign:
        return WeightedDesign.of(self._problem, self._driver)

    @cached_property
    def _support(self) -> Floats:
        return supporting_rows(self._problem, self._dropped, self._driver)

    def _has_small_category(self, tau: float) -> bool:
        # nid fits the quantiles τ ± h, for a bandwidth h. A share 2h of a category's rows lies between them.
        return self._support.min() * 2 * bandwidth(tau, self._problem.n) < LEAST_BETWEEN_IN_CATEGORY

    def _root(
        self, problem: Problem, point: Floats, residuals: Floats, options: InferenceOptions, capped: bool
    ) -> Floats:
        driver, tau, method = self._driver, problem.criterion.tau, options.method_for(problem.criterion)
        if self._design.scaling.dropped != self._dropped:
            raise Untrusted("some columns only repeat others. The automatic method drops them.")
        if method == "boot":
            points = bootstrap_points(problem, point, options.replicates, options.seed, driver)
            # The triangle of a QR factorisation gives a root of the refits' covariance without forming it.
            triangle = np.asarray(np.linalg.qr(points - points.mean(axis=0), mode="r"))
            return triangle.T / math.sqrt(len(points) - 1)
        if method == "nid":
            return nid_root(replace(self._design, problem=problem), point, tau, driver, capped=capped)
        formula = {"iid": iid_root, "ker": ker_root, "hc3": hc3_root}[method]
        return formula(self._design, residuals * self._design.row_scales, tau, driver)

    def _trusted(self, root: Floats, residuals: Floats, tau: float, method: str) -> tuple[Floats, str | None]:
        """The root with NaN for each coefficient that gets no error, and why, unless it was dropped."""
        root[np.array(self._dropped, int) + self._problem.intercept] = np.nan
        root[are_vanishing(root, self._design, residuals)] = np.nan
        if method != "iid":  # which borrows the spread of all the other rows
            root[self._support * min(tau, 1 - tau) < LEAST_BEYOND_IN_CATEGORY] = np.nan
        missing = np.isnan(root[:, 0])
        if missing.all():
            raise Untrusted(
                "every coefficient rests on too few distinct rows, through ties or small categories."
            )
        return root, _SOME_MISSING if missing.sum() > len(self._dropped) else None
