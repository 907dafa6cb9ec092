"""The automatic covariances, by the bootstrap or the sandwich, for any loss and any sampling."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from solvers.arrays import Bools, Floats, Ints
from solvers.driver import Driver
from solvers.linalg.sampling import typical
from solvers.linalg.zero import clean_residuals
from solvers.problem import Problem
from solvers.statistics import sandwich
from solvers.statistics.intervals import centred_root
from solvers.statistics.mm_influence import mm_influence
from solvers.statistics.refits import bootstrap_points
from solvers.statistics.sampling import LEAST_GROUPS, Sampling, span_of_dependence, unit_totals
from solvers.statistics.small_sample import SmallSample
from solvers.statistics.trust import LEAST_BEYOND, LEAST_BEYOND_EACH, Untrusted
from solvers.statistics.weighted_design import WeightedDesign

_BARTLETT_FREEDOM = 1.5  # a Bartlett window has so many degrees of freedom for each stretch of its span
_ROUNDING = 1e-6  # of a typical standard error
_LEAST_CLUSTERED_FREEDOM = 2.0  # enough to cover even where one or two of ten groups hold most of a predictor
_LEAST_SHARE_IN_SERIES = 0.1  # stretches only stand in for the window, so a share near 0 is not to be trusted


RowScores = Callable[[Ints | slice], Floats]  # of some rows, in whitened coordinates: rows × rank


class Covariance(NamedTuple):
    """Each root is in the user's units, with a row for each coefficient."""

    root: Floats
    shared_root: Floats | None  # one whose columns mean the same at every quantile
    refits: Floats | None  # of the bootstrap, a column each


class CovarianceEstimator:
    """Examines the design once, for all the fits that are asked about. No weight may be zero."""

    def __init__(self, problem: Problem, sampling: Sampling, driver: Driver) -> None:
        self.design = WeightedDesign.of(problem, driver, power=2.0)
        self._sampling, self._driver = sampling, driver
        self._corrections: dict[int, SmallSample] = {}

    @cached_property
    def by_rows(self) -> SmallSample:
        """As if the rows were independent."""
        return SmallSample(self.design, replace(self._sampling, units=None, is_serial=False), self._driver)

    @property
    def hidden(self) -> Bools:
        """The coefficients that one unit has to itself."""
        return self._correction(1).hidden

    def span_at(self, problem: Problem, point: Floats) -> int:
        """Of the serial dependence in a fit's scores, in periods; 1 unless the rows are a series."""
        if not self._sampling.is_serial:
            return 1
        residuals = clean_residuals(problem, point)
        slopes = problem.loss.derivatives(residuals) if problem.loss.is_convex else np.sign(residuals)
        periods = self._of_units(partial(sandwich.scores, self.design, slopes), 1.0)
        return span_of_dependence(np.vstack(list(periods)))

    def bootstrap(self, problem: Problem, point: Floats, span: int, replicates: int, seed: int) -> Covariance:
        refits = bootstrap_points(problem, point, replicates, seed, self._driver, self._sampling, span).T
        # Refits of a quantile to independent rows already spread more than the fit does.
        if self._sampling.units is not None or problem.loss.degree > 1:
            changes = self.design.from_user(refits - point[:, None])
            refits = point[:, None] + self.design.to_user(self._inflated(changes, span))
        root = centred_root(refits - point[:, None])
        # The triangle of a QR factorisation is a narrow root of the same covariance.
        return Covariance(np.asarray(np.linalg.qr(root.T, mode="r")).T, root, refits)

    def sandwich(
        self, problem: Problem, point: Floats, residuals: Floats, span: int, shared: bool
    ) -> Covariance:
        design, sampling = self.design, self._sampling
        leverages = design.leverages(self._driver) / sampling.copies(problem)
        bread, scores = self._bread_and_scores(problem, point, residuals, leverages)
        # HC3 (MacKinnon and White, 1985). The size of a quantile's score does not shrink with its residual.
        is_hc3 = sampling.units is None and not problem.loss.is_piecewise_linear
        blocks = self._of_units(scores, 1 / np.maximum(1 - leverages, 1e-8) if is_hc3 else 1.0)
        if sampling.is_serial:
            blocks = iter([sandwich.bartlett_scores(np.vstack(list(blocks)), span)])

        def to_user(root: Floats) -> Floats:
            return design.to_user(bread @ (root if sampling.units is None else self._inflated(root, span)))

        root, shared_root = sandwich.roots_of_scores(blocks, design.rank, shared)
        return Covariance(to_user(root), None if shared_root is None else to_user(shared_root), None)

    def freedom(self, problem: Problem, span: int) -> Floats:
        """Of each coefficient's variance. In a tail, few units say anything about the spread.

        The powers of the tail's share are those with which simulated intervals cover.
        """
        tail = min(problem.criterion.tau, 1 - problem.criterion.tau)
        # At the median every row's score has one size, so unequal rows cost less than under squares.
        freedom = self.by_rows.freedom * 2 * tail / (1 - tail if problem.loss.is_piecewise_linear else 1.0)
        if span > 1:
            of_stretches = self._correction(span).freedom * _BARTLETT_FREEDOM * (2 * tail) ** 0.5
            freedom = np.minimum(freedom, np.maximum(of_stretches, _BARTLETT_FREEDOM))
        elif self._sampling.units is not None:
            least = _LEAST_CLUSTERED_FREEDOM if self._sampling.unit_count >= LEAST_GROUPS else 1.0
            freedom = np.minimum(
                freedom, np.maximum(self._correction(span).freedom * (2 * tail) ** 0.25, least)
            )
        return np.maximum(freedom, 1.0)

    def joint_freedom(self, restriction: Floats, span: int) -> float:
        return self._correction(span).joint_freedom(restriction) * (_BARTLETT_FREEDOM if span > 1 else 1.0)

    def rounding(self, residuals: Floats) -> Floats:
        """The change of each coefficient that is rounding error, beside what typical residuals would give."""
        design = self.design
        sizes = np.abs(residuals * design.row_scales)[residuals != 0]
        # The design is orthonormal, so its map to the user's units is a root of (XᵀWX)⁻¹.
        usual = typical(sizes) * np.abs(design.to_user(np.eye(design.rank))).max(axis=1)
        return _ROUNDING * usual / np.sqrt(self._sampling.copies(design.problem).max())

    def beyond_the_data(self, problem: Problem) -> dict[str, Bools]:
        """The coefficients whose spread the data cannot show, under each cause."""
        sampling, tau = self._sampling, problem.criterion.tau
        causes = {"they rest on a single row": self.by_rows.hidden}
        if sampling.units is not None:
            group = f"“{sampling.name}”" if sampling.name else "period" if sampling.is_serial else "group"
            causes[f"they rest on a single {group}, and the errors come from comparing several"] = self.hidden
        if problem.loss.is_piecewise_linear and tau != 0.5:
            tail = min(tau, 1 - tau)
            is_extreme = sampling.copies(problem).sum() * tail < LEAST_BEYOND - 1e-9
            too_few = (self.by_rows.units * tail < LEAST_BEYOND_EACH) | is_extreme
            causes[f"they rest on too few rows to expect one beyond τ = {tau:g}"] = too_few
        return causes

    def _bread_and_scores(
        self, problem: Problem, point: Floats, residuals: Floats, leverages: Floats
    ) -> tuple[Floats, RowScores]:
        design = self.design
        if problem.criterion.is_mm:  # whose influences allow for its estimated scale, and hold H⁻¹ already
            influences = mm_influence(problem, point, self._driver)
            if np.isnan(influences).any():
                raise Untrusted("the MM-estimator gives too few rows any weight to fix every coefficient.")
            return np.eye(design.rank), lambda rows: design.from_user(influences[rows].T).T
        bread = sandwich.inverse_hessian(design, problem.loss, residuals, leverages, self._driver)
        return bread, partial(sandwich.scores, design, sandwich.slopes(problem.loss, residuals))

    def _of_units(self, scores: RowScores, factors: Floats | float) -> Iterator[Floats]:
        """Blocks of the units' scores, in order. Identical observations enter as one longer score."""
        problem = self.design.problem
        scales = factors / np.sqrt(self._sampling.copies(problem))
        for rows, starts in self._sampling.blocks(problem, self._driver):
            yield unit_totals(scores(rows) * scales[rows, None], starts)

    def _inflated(self, root: Floats, span: int) -> Floats:
        return self._correction(span).inflated(root, _LEAST_SHARE_IN_SERIES if span > 1 else 0.0)

    def _correction(self, span: int) -> SmallSample:
        if self._sampling.units is None:
            return self.by_rows
        if span not in self._corrections:
            self._corrections[span] = SmallSample(
                self.design, self._sampling.in_stretches(span), self._driver
            )
        return self._corrections[span]
