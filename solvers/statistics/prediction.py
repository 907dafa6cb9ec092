"""Predictions for new rows, with a band for the response and a flag where they leave the data."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from solvers.arrays import Bools, Floats
from solvers.driver import Driver
from solvers.errors import Refusal
from solvers.inputs import floats
from solvers.parameters import Settings, parameter
from solvers.problem import Problem
from solvers.result import Fit
from solvers.statistics.folds import split
from solvers.statistics.hull import Hull
from solvers.statistics.refits import (
    nearby_point,
    quantile_points,
    with_criterion,
    with_rows,
    without_idle_rows,
)

BAND_FOLDS = 10
ROWS_BEYOND = 3  # per coefficient; with fewer, a quantile's fit hugs its own rows and the band is too narrow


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
    hidden: Bools  # every value is in range, but together they are further out than any row of the data

    @property
    def extrapolated(self) -> Bools:
        return self.outside.any(axis=1) | self.hidden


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
    ) -> "Predictor":
        driver = driver or Driver()
        problem = without_idle_rows(replace(problem, criterion=fit.criterion))
        return cls.with_band(
            problem, fit, *_band(problem, fit.point, options.level, driver), options.level, driver
        )

    @classmethod
    def with_band(
        cls, problem: Problem, fit: Fit, edges: Floats | None, description: str, level: float, driver: Driver
    ) -> "Predictor":
        """For a band that has been fitted already."""
        problem = without_idle_rows(replace(problem, criterion=fit.criterion))
        columns = np.flatnonzero(fit.coef) if fit.criterion.lam > 0 else np.arange(len(fit.coef))
        return cls(fit, edges, description, level, Hull.of(problem, columns, driver))

    def predict(self, X: ArrayLike, driver: Driver | None = None) -> Prediction:
        """X has the columns of the problem's X."""
        new = self._checked(X)
        values = new @ self.fit.coef + self.fit.intercept
        low, high = self._edges_at(new, values)
        return Prediction(values, low, high, self.description, *self.hull.flags(new, driver or Driver()))

    def _checked(self, X: ArrayLike) -> Floats:
        new, columns = floats("X", X, finite=False), len(self.fit.coef)
        if new.ndim == 1:
            new = new[:, None] if columns == 1 else new[None]
        if new.ndim != 2 or new.shape[1] != columns:
            raise Refusal(
                f"The new rows must have the model's {columns} columns; their shape is {new.shape}."
            )
        return new

    def _edges_at(self, new: Floats, values: Floats) -> tuple[Floats | None, Floats | None]:
        """Fitted quantiles can cross. Sorting them can only bring them nearer the truth."""
        if self.edges is None:
            return None, None
        one, other = (new @ edge[1:] + edge[0] for edge in self.edges)
        low, high = np.minimum(one, other), np.maximum(one, other)
        if abs(2 * self.fit.criterion.tau - 1) <= self.level:
            return np.minimum(low, values), np.maximum(high, values)
        return low, high


def predict(
    problem: Problem,
    fit: Fit,
    X: ArrayLike,
    options: PredictionOptions = DEFAULTS,
    driver: Driver | None = None,
) -> Prediction:
    """Predict once. To predict again and again, keep a `Predictor`."""
    return Predictor.of(problem, fit, options, driver).predict(X, driver)


def _band(problem: Problem, point: Floats, level: float, driver: Driver) -> tuple[Floats | None, str]:
    """The two edges as points that always have an intercept, and the band in words."""
    tail, name = round((1 - level) / 2, 12), f"{100 * level:g} % band"
    driver.report("Fitting the band")
    if problem.criterion.lam == 0 and problem.n * tail >= ROWS_BEYOND * problem.m:
        plain = with_criterion(replace(problem, intercept=True), p=1.0, rho=None, rho_scale=None)
        edges = quantile_points(plain, np.array([tail, 1 - tail]), None, driver)
        return edges, f"{name} between the fits of the {tail:g} and {1 - tail:g} quantiles"
    rank = math.floor((problem.n + 1) * tail + 1e-9)
    if rank == 0:
        return None, f"A {name} needs {math.ceil(1 / tail - 1 - 1e-9):,} rows. Choose a lower level."
    errors = np.sort(_held_out_errors(problem, point, driver))
    edges = np.tile(point if problem.intercept else np.r_[0.0, point], (2, 1))
    edges[:, 0] += errors[rank - 1], errors[-rank]
    cause = f"fitting its edges takes {math.ceil(ROWS_BEYOND * problem.m / tail):,} rows and no penalty"
    return edges, f"{name} of one width, from cross-validated errors; {cause}"


def _held_out_errors(problem: Problem, point: Floats, driver: Driver) -> Floats:
    errors = np.empty(problem.n)
    for fold in split(problem, min(BAND_FOLDS, problem.n), seed=1, ordered=False):
        training = with_criterion(fold.training, lam=problem.criterion.lam * fold.share)
        errors[fold.held_out] = with_rows(problem, fold.held_out).residuals(
            nearby_point(training, point, driver)
        )
    return errors
