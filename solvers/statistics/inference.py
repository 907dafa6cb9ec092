"""Standard errors, intervals and p-values, or the reason why there are none."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from solvers.arrays import Floats
from solvers.criterion import Criterion
from solvers.driver import Driver
from solvers.parameters import Settings, parameter
from solvers.problem import Problem
from solvers.result import Fit
from solvers.statistics.bootstrap import bootstrap_points
from solvers.statistics.refits import null_point, with_criterion, without_idle_rows
from solvers.statistics.residuals import clean_residuals
from solvers.statistics.sandwich import Untrusted, bandwidth, hc3_root, iid_root, ker_root, nid_root
from solvers.statistics.whitening import Whitening

METHOD_CHOICES = {
    "auto": "Automatic",
    "nid": "Sandwich (nid)",
    "iid": "Equal spread (iid)",
    "ker": "Kernel sandwich (ker)",
    "boot": "Bootstrap",
}
_IN_WORDS = {
    "nid": "Sandwich (nid) standard errors",
    "iid": "Standard errors for errors of equal spread (iid)",
    "ker": "Kernel sandwich (ker) standard errors",
    "hc3": "Robust (HC3) standard errors",
    "boot": "Bootstrap standard errors ({replicates:,} refits, seed {seed})",
}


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
        if self.method == "boot" or not criterion.is_convex or 1 < criterion.p < 2:
            return "boot"
        if criterion.p == 2:
            return "hc3"
        return "nid" if self.method == "auto" else self.method


DEFAULTS = InferenceOptions()


@dataclass(frozen=True, eq=False)
class Inference:
    """Each array has an entry per coefficient, NaN for a dropped one. With a `reason`, all are None."""

    method: str  # nid, iid, ker, hc3 or boot
    description: str  # the method and the level, in words
    level: float
    se: Floats | None = None
    low: Floats | None = None
    high: Floats | None = None
    p_values: Floats | None = None  # two-sided, against a true coefficient of zero
    reason: str | None = None  # why there are no errors, as a sentence
    root: Floats | None = field(default=None, repr=False)  # R, with covariance = RRᵀ

    @property
    def covariance(self) -> Floats | None:
        return None if self.root is None else self.root @ self.root.T


def infer(
    problem: Problem, fit: Fit, options: InferenceOptions = DEFAULTS, driver: Driver | None = None
) -> Inference:
    """Errors of the fit's coefficients. Raises `Cancelled` when stopped."""
    return Inferrer(problem, options, driver or Driver()).at(fit.point, fit.criterion, fit.dropped)


def is_quick(problem: Problem, options: InferenceOptions = DEFAULTS) -> bool:
    """Whether `infer` takes about as long as a few fits, or less than about a second."""
    criterion = problem.criterion
    if criterion.lam > 0 or options.method_for(criterion) != "boot":
        return True
    return options.replicates * problem.n * problem.m < 1e6


def goodness(problem: Problem, fit: Fit, driver: Driver | None = None) -> float | None:
    """1 − loss / loss with no slopes: pseudo-R¹ for p = 1 and R² for least squares. None if y is constant."""
    return explained_share(replace(problem, criterion=fit.criterion), fit.point, driver or Driver())


def explained_share(problem: Problem, point: Floats, driver: Driver) -> float | None:
    """`goodness` of any point."""
    plain = with_criterion(problem, lam=0.0)
    null = null_point(plain, driver)
    if not clean_residuals(plain, null)[plain.weights > 0].any():
        return None
    return 1 - plain.objective(point) / plain.objective(null)


class Inferrer:
    """Inference on one set of data, which is whitened once for all the quantiles that are asked for."""

    def __init__(self, problem: Problem, options: InferenceOptions, driver: Driver) -> None:
        self._problem, self._options, self._driver = without_idle_rows(problem), options, driver
        self._frame: Whitening | None = None

    def at(self, point: Floats, criterion: Criterion, dropped: tuple[int, ...]) -> Inference:
        from scipy.special import stdtr, stdtrit

        options, method = self._options, self._options.method_for(criterion)
        words = _IN_WORDS[method].format(replicates=options.replicates, seed=options.seed)
        blank = Inference(method, f"{words}, {100 * options.level:g} % intervals", options.level)
        problem = replace(self._problem, criterion=criterion)
        try:
            root = self._root(problem, point, dropped, method)
        except Untrusted as refusal:
            return replace(blank, reason=str(refusal))
        root[np.array(dropped, int) + problem.intercept] = np.nan
        se, freedom = np.hypot.reduce(root, axis=1, initial=0.0), problem.n - problem.m + len(dropped)
        margin = stdtrit(freedom, (1 + options.level) / 2) * se
        p_values = 2 * stdtr(freedom, -np.abs(point) / se)
        return replace(blank, se=se, low=point - margin, high=point + margin, p_values=p_values, root=root)

    def _root(self, problem: Problem, point: Floats, dropped: tuple[int, ...], method: str) -> Floats:
        options, driver, tau = self._options, self._driver, problem.criterion.tau
        residuals = clean_residuals(problem, point)
        _check_trust(problem, residuals, problem.m - len(dropped))
        frame = self._frame = self._frame or Whitening.of(problem, driver)
        if frame.scaling.dropped != dropped:
            raise Untrusted("Some columns repeat what others say. The automatic method drops them.")
        if method == "boot":
            points = bootstrap_points(problem, point, options.replicates, options.seed, driver)
            triangle = np.asarray(np.linalg.qr(points - points.mean(axis=0), mode="r"))
            return triangle.T / math.sqrt(len(points) - 1)
        if method == "nid":
            return nid_root(frame, point, tau, driver)
        formula = {"iid": iid_root, "ker": ker_root, "hc3": hc3_root}[method]
        return formula(frame, residuals * frame.row_scales, tau, driver)


def _check_trust(problem: Problem, residuals: Floats, m: int) -> None:
    criterion, n = problem.criterion, problem.n
    if criterion.lam > 0:
        raise Untrusted("A penalty pulls the coefficients towards zero, so intervals would miss the truth.")
    zeros = n - np.count_nonzero(residuals)
    if zeros == n:
        raise Untrusted("The fit passes through every row, so nothing is left to measure the noise by.")
    beyond = n * min(criterion.tau, 1 - criterion.tau)
    if criterion.p == 1 and beyond < max(5, m):
        raise Untrusted("Too few rows lie beyond this quantile.")
    if criterion.p == 1 and zeros - m > n * bandwidth(criterion.tau, n):
        raise Untrusted(f"The response is heavily tied: {zeros:,} of {n:,} rows lie exactly on the fit.")
