"""Corrections for an estimate that rests on few units, after Bell and McCaffrey (2002).

They are worked out for least squares with errors of one spread, so they depend on the design alone. There an
estimate is Σ aᵢyᵢ, with a = Zc for the whitened design Z and a *contrast* c. Unit g has the Gram matrix A_g.
The fit absorbs a part of each unit's errors, so residuals show only the share cᵀMc of the estimate's
variance, where M = I − Σ A_g².
"""

from functools import cached_property

import numpy as np

from solvers.arrays import Bools, Floats, Ints
from solvers.driver import Driver
from solvers.statistics.sampling import Sampling, unit_totals
from solvers.statistics.weighted_design import WeightedDesign

_NOTHING = 1e-9  # a share of a variance that is rounding error
_SLIGHT = 0.01  # the total leverage up to which a unit absorbs too little to count
_WITHIN_CORRELATION = 0.25  # assumed within a unit, so that large units count for more than their rows
_MOST_CROSSED = 20  # contrasts, beyond which a bound stands in for their products


class SmallSample:
    """`design` has the scales √w, and `sampling` has no serial dependence."""

    def __init__(self, design: WeightedDesign, sampling: Sampling, driver: Driver) -> None:
        self._design, self._sampling, self._driver = design, sampling, driver
        self._copies = sampling.copies(design.problem)
        self._shares, self._axes = np.linalg.eigh(self._visible())
        self._contrasts = design.to_user(np.eye(design.rank)).T
        lengths = np.hypot.reduce(self._contrasts, axis=0, initial=0.0)
        self._contrasts /= np.where(lengths > 0, lengths, 1.0)

    def _visible(self) -> Floats:
        """M."""
        design, sampling = self._design, self._sampling
        leverages = design.leverages(self._driver) / self._copies
        if sampling.units is None:
            return design.gram(np.maximum(1 - leverages, 0.0), self._driver)
        visible = np.eye(design.rank)
        for unit in np.flatnonzero(np.bincount(sampling.units, leverages) > _SLIGHT).tolist():
            self._driver.check()
            z = design.rows(sampling.rows_of(unit))
            root = z @ z.T @ z if len(z) < design.rank else z @ (z.T @ z)
            visible -= z.T @ root
        return visible

    @property
    def hidden(self) -> Bools:
        """The coefficients that some unit has to itself, so that their errors leave no residuals."""
        return np.square(self._axes[:, self._shares < _NOTHING].T @ self._contrasts).sum(axis=0) > _NOTHING

    def inflated(self, root: Floats, least_share: float) -> Floats:
        """M^(−1/2)·root, for the root of a covariance in whitened coordinates."""
        factors = np.where(
            self._shares < _NOTHING, 1.0, np.maximum(self._shares, max(least_share, _NOTHING)) ** -0.5
        )
        return (self._axes * factors) @ (self._axes.T @ root)

    @cached_property
    def units(self) -> Floats:
        """For each coefficient, about how many units it rests on: (Σγ)² / Σγ², where γ is a unit's variance.

        For the mean of k equal units that is k. A dropped column gets n.
        """
        total, squares = np.zeros((2, self._contrasts.shape[1]))
        for rows, starts in self._sampling.blocks(self._design.problem, self._driver):
            a = self._loadings(rows, self._contrasts)
            variances = unit_totals(a * a, starts)
            if starts is not None:
                variances += _WITHIN_CORRELATION * (unit_totals(a, starts) ** 2 - variances)
            copies = self._copies[rows] if starts is None else np.ones(len(variances))
            total += copies @ variances
            squares += copies @ variances**2
        return np.divide(
            total**2, squares, out=np.full_like(total, self._design.problem.n), where=squares > 0
        )

    @property
    def freedom(self) -> Floats:
        """Of each coefficient's variance. For the mean of k equal units it is k − 1."""
        return self.units * self._visible_share(self._contrasts)

    def joint_freedom(self, restriction: Floats) -> float:
        """Of the covariance of restriction·point, taken as a Wishart matrix (Pustejovsky and Tipton, 2018).

        With q orthonormal contrasts, of whose covariance unit g gives P, it is
        q(q + 1) / Σ (tr(P)² + tr(P²)).
        """
        contrasts = np.linalg.qr((restriction @ self._design.to_user(np.eye(self._design.rank))).T).Q
        q, total, squares = contrasts.shape[1], 0.0, 0.0
        for rows, starts in self._sampling.blocks(self._design.problem, self._driver):
            a = self._loadings(rows, contrasts)
            traces = unit_totals(np.einsum("ij,ij->i", a, a), starts)
            copies = self._copies[rows] if starts is None else np.ones(len(traces))
            of_squares = outer = float(copies @ traces**2)  # tr(P²) is tr(P)² for one row, and never more
            if starts is not None and q <= _MOST_CROSSED:
                of_squares = sum(np.square(unit_totals(a * each[:, None], starts)).sum() for each in a.T)
            total, squares = total + float(copies @ traces), squares + outer + of_squares
        return float((q + 1) / q * total**2 / squares * self._visible_share(contrasts).mean())

    def _loadings(self, rows: Ints | slice, contrasts: Floats) -> Floats:
        """aᵢ of one observation in each of these rows, up to a common factor: rows × contrasts."""
        scales = self._design.row_scales[rows] / self._copies[rows]
        return (contrasts.T @ self._design.rows(rows).T * scales).T

    def _visible_share(self, contrasts: Floats) -> Floats:
        return self._shares @ np.square(self._axes.T @ contrasts)
