"""Predictions for new rows, with a band for the response and a flag where they leave the data."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from solvers.arrays import Bools, Floats, Ints
from solvers.driver import Driver
from solvers.inputs import new_rows
from solvers.linalg.zero import zero_tolerance
from solvers.parameters import Settings, parameter
from solvers.problem import Problem, linear_predictor
from solvers.result import Fit
from solvers.statistics.prediction_band import fit_band
from solvers.statistics.weighted_design import WeightedDesign

MARGIN = 1e-6  # so that rounding flags no row of the data itself


@dataclass(frozen=True)
class PredictionOptions(Settings):
    level: float = parameter(
        0.9, "Band level", "The share of new responses that should fall inside the band.", low=0.5, high=0.999
    )


DEFAULTS = PredictionOptions()


@dataclass(frozen=True, eq=False)
class Prediction:
    """An entry per new row."""

    values: Floats
    low: Floats | None
    high: Floats | None
    description: str  # of the band, with its level; or why there is none
    outside: Bools  # rows × columns: the value is beyond that column's range in the data
    far: Bools  # its values together are further out than those of any row of the data

    @property
    def hidden(self) -> Bools:
        """Far, though every value is in range."""
        return self.far & ~self.outside.any(axis=1)

    @property
    def extrapolated(self) -> Bools:
        return self.outside.any(axis=1) | self.far


@dataclass(frozen=True, eq=False)
class Hull:
    """The region of the data: a box of the columns' ranges, and the ellipsoid of the greatest leverage."""

    columns: Ints  # those that the fit uses
    least: Floats
    greatest: Floats
    design: WeightedDesign
    reach: float  # the greatest leverage of a row of the data

    @classmethod
    def of(cls, problem: Problem, columns: Ints, driver: Driver) -> Hull:
        X = problem.X if len(columns) == problem.X.shape[1] else problem.X.take(columns, axis=1)
        design = WeightedDesign.of(replace(problem, X=X, weights=np.ones(problem.n), intercept=True), driver)
        return cls(columns, X.min(axis=0), X.max(axis=0), design, design.leverages(driver).max())

    def flags(self, X: Floats, driver: Driver) -> tuple[Bools, Bools]:
        """Which values are outside their column's range, and which rows are outside the ellipsoid."""
        outside, far = np.zeros(X.shape, np.bool_), np.zeros(len(X), np.bool_)
        for rows in driver.blocks(X):
            block = X[rows].take(self.columns, axis=1)
            outside[rows, self.columns] = (block < self.least) | (block > self.greatest)
            # The columns are orthonormal here, so a row's leverage is its squared length.
            leverages = np.sum(self.design.scaling.columns(block) ** 2, axis=0)
            far[rows] = (leverages > self.reach * (1 + MARGIN)) | self._off_plane(block)
        return outside, far

    def _off_plane(self, X: Floats) -> Bools:
        """With redundant columns the ellipsoid is flat. Whether each row breaks the relation between them."""
        scaling, dropped = self.design.scaling, np.array(self.design.scaling.dropped, int)
        centred = scaling.centred(X)
        # What each dropped column would be if it followed from the kept ones, as it does in the data.
        implied = (scaling.transform @ scaling.inverse[:, dropped + 1]).T @ centred
        allowed = MARGIN * (self.greatest - self.least) + zero_tolerance(2 * np.abs(self.greatest))
        return np.asarray((np.abs(centred[dropped + 1] - implied) > allowed[dropped, None]).any(axis=0))


@dataclass(frozen=True, eq=False)
class Predictor:
    """What predictions need from the data. Making one takes a few fits; using it takes none."""

    fit: Fit
    edges: Floats | None  # the points of the band's lower and upper edge
    description: str
    level: float
    hull: Hull

    @classmethod
    def of(
        cls,
        problem: Problem,
        fit: Fit,
        options: PredictionOptions = DEFAULTS,
        driver: Driver | None = None,
        *,
        periods: Floats | None = None,
        groups: Ints | None = None,
    ) -> Predictor:
        """The arguments are those of `predict`."""
        driver, weighted = driver or Driver(), problem.weights > 0
        problem = replace(problem, criterion=fit.criterion).without_zero_weights()
        periods = None if periods is None else np.asarray(periods)[weighted]
        groups = None if groups is None else np.asarray(groups)[weighted]
        band = fit_band(problem, fit.point, options.level, periods, groups, driver)
        return cls.with_band(problem, fit, *band, options.level, driver)

    @classmethod
    def with_band(
        cls, problem: Problem, fit: Fit, edges: Floats | None, description: str, level: float, driver: Driver
    ) -> Predictor:
        """For a band that has been fitted already."""
        problem = replace(problem, criterion=fit.criterion).without_zero_weights()
        columns = np.flatnonzero(fit.coef) if fit.criterion.lam > 0 else np.arange(len(fit.coef))
        return cls(fit, edges, description, level, Hull.of(problem, columns, driver))

    def predict(self, X: ArrayLike, driver: Driver | None = None) -> Prediction:
        """X has the columns of the problem's X."""
        new = new_rows(X, len(self.fit.coef))
        values = linear_predictor(new, self.fit.point)
        low, high = self._edges_at(new, values)
        return Prediction(values, low, high, self.description, *self.hull.flags(new, driver or Driver()))

    def _edges_at(self, new: Floats, values: Floats) -> tuple[Floats | None, Floats | None]:
        """The band's low and high edge at each new row. Fitted quantiles can cross, so they are sorted."""
        if self.edges is None:
            return None, None
        one, other = (linear_predictor(new, edge) for edge in self.edges)
        low, high = np.minimum(one, other), np.maximum(one, other)
        # If the fit's own τ lies between those of the edges, the band must hold the prediction.
        if abs(2 * self.fit.criterion.tau - 1) <= self.level:
            return np.minimum(low, values), np.maximum(high, values)
        return low, high


def predict(
    problem: Problem,
    fit: Fit,
    X: ArrayLike,
    options: PredictionOptions = DEFAULTS,
    driver: Driver | None = None,
    *,
    periods: Floats | None = None,
    groups: Ints | None = None,
) -> Prediction:
    """Predict new rows once. To predict again and again, keep a `Predictor`.

    Args:
        problem: The data that were fitted.
        fit: Their fit.
        X: New rows, with the columns of the problem's X.
        options: The level of the band.
        driver: Lets another thread stop the work, which then raises `Cancelled`.
        periods: A time for each row, if new rows come later. No row is then predicted from its future.
        groups: Otherwise a whole number for each row, if new rows come from groups that were not seen.

    Returns:
        The values, a band for the response, and which rows lie beyond the data.
    """
    return Predictor.of(problem, fit, options, driver, periods=periods, groups=groups).predict(X, driver)
