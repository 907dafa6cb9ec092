"""Whether quantiles differ in their slopes (Koenker and Bassett, 1982), by their own standard errors."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from solvers.arrays import Floats, Ints
from solvers.inputs import Refusal
from solvers.problem import Problem
from solvers.statistics.inference import FORMULAS, Inference
from solvers.statistics.intervals import Intervals, t_intervals
from solvers.statistics.wald import JointTest, wald_test
lazy from solvers.statistics.quantiles import QuantileFits

MAX_DIFFERENCES = 1000
ROWS_PER_DIFFERENCE = 5  # with fewer, a test at 5 % rejects equal slopes in 15 % of samples
_MOST_SEPARATE = 4  # differences that read largely separate rows
_ROUNDING = 1e-9  # of a difference, beside the sizes that it is taken of
_NEEDS_TWO = "The test needs two quantiles with standard errors."


@dataclass(frozen=True, eq=False)
class SlopeTest:
    """A small p-value says that the slopes differ. The numbers are None if there is a `reason`."""

    statistic: float | None = None  # F
    degrees: tuple[int, int] | None = None  # of freedom
    p_value: float | None = None
    p_values: Floats | None = None  # for each coefficient alone; NaN for the intercept and one without errors
    taus: tuple[float, ...] = ()  # the quantiles that were compared
    method: str = ""  # of their standard errors
    reason: str | None = None


@dataclass(frozen=True, eq=False)
class QuantileDifference:
    """The second quantile's coefficients less the first's. NaN stands where either has no error."""

    difference: Floats
    low: Floats
    high: Floats
    p_values: Floats
    joint: SlopeTest


def compare_quantiles(fits: QuantileFits, first: int, second: int) -> QuantileDifference:
    """Any two of the quantiles of `fit_quantiles`, by their positions."""
    if first == second:
        raise Refusal("Choose two different quantiles.")
    pair, difference = np.array([first, second]), fits.points[second] - fits.points[first]
    if not (fits.inferences and all(_is_comparable(fits.inferences[k]) for k in pair)):
        unknown = np.full(len(difference), np.nan)
        return QuantileDifference(difference, unknown, unknown, unknown, SlopeTest(reason=_NEEDS_TWO))
    compared = _Compared(fits, pair)
    return QuantileDifference(difference, *compared.intervals()[1:], compared.slope_test())


def compare_slopes(problem: Problem, fits: QuantileFits) -> SlopeTest:
    """Test all the quantiles that have standard errors. If they are too many, test an evenly spaced few."""
    chosen = np.flatnonzero([_is_comparable(each) for each in fits.inferences])
    if len(chosen) < 2:
        return SlopeTest(reason=_NEEDS_TWO)
    room = min(int(np.count_nonzero(problem.weights)) // ROWS_PER_DIFFERENCE, MAX_DIFFERENCES)
    if fits.inferences[chosen[0]].method not in FORMULAS:
        room = min(room, int(_joint_freedom(fits.inferences[chosen[0]], fits.taus[chosen]) / 2))
    # Each quantile after the first adds one difference for every slope.
    most = max(2, 1 + room // max(problem.m - 1, 1))
    spaced = np.linspace(0, len(chosen) - 1, min(most, len(chosen))).round().astype(int)
    if most == 2 and len(chosen) > 4:  # where the data are short, the quartiles tell more than the extremes
        spaced = np.array([len(chosen) // 4, -1 - len(chosen) // 4])
    return _Compared(fits, chosen[spaced]).slope_test()


def _is_comparable(inference: Inference) -> bool:
    has_roots = inference.method in FORMULAS or not (
        inference.shared_root is None or inference.shared_freedom is None
    )
    return inference.root is not None and inference.freedom is not None and has_roots


def _joint_freedom(inference: Inference, taus: Floats) -> float:
    """Of the covariance of many slopes' differences, by a rule with which simulated tests keep their level.

    It is less in the tails, more for more quantiles, which read other rows, and at most the root's width.
    """
    assert inference.shared_root is not None and inference.shared_freedom is not None
    factor = math.sqrt(2 * float(np.minimum(taus, 1 - taus).mean()) * min(len(taus) - 1, _MOST_SEPARATE))
    return min(inference.shared_freedom * factor, inference.shared_root.shape[1])


def _stacked(inferences: Sequence[Inference], name: str) -> Floats:
    return np.array([getattr(each, name) for each in inferences])


class _Compared:
    """The differences between neighbours among some quantiles, with a root of their covariance."""

    def __init__(self, fits: QuantileFits, chosen: Ints) -> None:
        self._fits, self._taus = fits, fits.taus[chosen]
        self._inferences = [fits.inferences[k] for k in chosen]
        self._method = self._inferences[0].method
        self._freedom = _stacked(self._inferences, "freedom").min(axis=0)
        points, roots = fits.points[chosen], self._shared_roots()
        self._differences, self._roots = np.diff(points, axis=0), np.diff(roots, axis=0)
        # On tied data two quantiles often have one slope, in every refit.
        for changes, sizes in ((self._differences, np.abs(points)), (self._roots, np.abs(points)[..., None])):
            changes[np.abs(changes) <= _ROUNDING * sizes.max(axis=0)] = 0.0

    def _shared_roots(self) -> Floats:
        """S(s) of each quantile, with cov(a(s), a(t)) = S(s)·S(t)ᵀ: quantiles × coefficients × any."""
        if self._method not in FORMULAS:
            lacking = np.isnan(_stacked(self._inferences, "se"))[..., None]
            return np.where(lacking, np.nan, _stacked(self._inferences, "shared_root"))
        # With R(s) the root of quantile s alone, that covariance is R(s)·R(t)ᵀ times the correlation of a
        # Brownian bridge, (min(s, t) − st) / √(s(1 − s) t(1 − t)).
        taus = self._taus
        bridge = np.linalg.cholesky(np.minimum.outer(taus, taus) - np.outer(taus, taus))
        bridge /= np.sqrt(taus * (1 - taus))[:, None]
        return np.array(list(map(np.kron, bridge, _stacked(self._inferences, "root"), strict=True)))

    def intervals(self) -> Intervals:
        """Of the differences between two quantiles."""
        freedom = self._formula_freedom(1) if self._method in FORMULAS else self._freedom
        return t_intervals(self._differences[0], self._roots[0], freedom, self._inferences[0].level)

    def slope_test(self) -> SlopeTest:
        if not self._fits.has_intercept:
            return SlopeTest(reason="Without an intercept, quantiles can differ only in their slopes.")
        slopes = 1 + np.flatnonzero(np.isfinite(self._roots[:, 1:, 0]).all(axis=0))
        if len(slopes) == 0:
            return SlopeTest(reason="The test needs a slope that has a standard error at each quantile.")
        p_values = np.full(self._differences.shape[1], np.nan)
        if len(self._taus) == 2:
            p_values[slopes] = self.intervals().p_values[slopes]
        else:
            p_values[slopes] = np.array([self._test(slopes[[j]]).p_value for j in range(len(slopes))], float)
        joint = self._test(slopes)
        if joint.denominator_df is None:
            return SlopeTest(
                p_values=p_values, reason=f"The slopes cannot be tested together, as {joint.reason}."
            )
        degrees = joint.df, round(joint.denominator_df)
        return SlopeTest(
            joint.statistic, degrees, joint.p_value, p_values, tuple(self._taus.tolist()), self._method
        )

    def _test(self, slopes: Ints) -> JointTest:
        values = self._differences[:, slopes].ravel()
        root = self._roots[:, slopes].reshape(len(values), -1)
        if self._method in FORMULAS:
            return wald_test(values, root, self._formula_freedom(len(values)), hotelling=False)
        if len(values) == 1:  # as for its interval
            return wald_test(values, root, self._freedom[slopes[0]])
        return wald_test(values, root, _joint_freedom(self._inferences[0], self._taus))

    def _formula_freedom(self, differences: int) -> float:
        """As in R's anova.rq: rows × quantiles − differences."""
        rows = self._freedom[0] + len(self._freedom) - len(self._fits.dropped)
        return float(rows * len(self._taus) - differences)
