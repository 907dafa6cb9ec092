"""The edges of a band for new responses: fitted quantiles, or a fit moved by its held-out errors."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from solvers.arrays import Floats, Ints
from solvers.criterion import POWER_LOSS
from solvers.driver import Driver
from solvers.problem import Problem, linear_predictor
from solvers.statistics.refits import Fold, nearby_point, quantile_points, split_into_folds

BAND_FOLDS = 10
ROWS_BEYOND = 3  # per coefficient; with fewer, a quantile's fit hugs its own rows and the band is too narrow
LEAST_TRAINING = 3  # rows per coefficient; a fit of fewer errs far more than that of all the rows will


class PredictionBand(NamedTuple):
    edges: Floats | None  # the lower and the upper, as points that always have an intercept
    description: str  # with its level; or why there is none


def fit_band(
    problem: Problem, point: Floats, level: float, periods: Floats | None, groups: Ints | None, driver: Driver
) -> PredictionBand:
    """Rows are held out as new ones will come: later in time, or in whole groups, or else at random.

    `periods` and `groups` have an entry for each row. Either is ignored if its entries are all alike.
    """
    tail, name = round((1 - level) / 2, 12), f"{100 * level:g} % band"
    needed = math.ceil(1 / tail - 1 - 1e-9)  # errors, for one to lie beyond each edge
    if periods is not None and periods.min() < periods.max():
        groups, folds = None, _later_folds(problem, periods, needed)
        source = "the errors of predicting later rows from earlier ones"
    elif groups is not None and groups.min() < groups.max():
        folds, source = _group_folds(problem, groups), "the errors of predicting groups that were left out"
    else:
        groups, folds = None, split_into_folds(problem, min(BAND_FOLDS, problem.n), seed=1, ordered=False)
        source = "cross-validated errors"

    driver.report("Fitting the band")
    if problem.criterion.lam == 0 and problem.n * tail >= ROWS_BEYOND * problem.m:
        edges = _quantile_edges(problem, tail, driver)
        between = f"{name} between the fits of the {tail:g} and {1 - tail:g} quantiles"
        if groups is None:
            return PredictionBand(edges, between)
        # The edges hug the groups that they have seen, however many rows those have. Held-out errors put
        # that right, as in the conformalised quantile regression of Romano, Patterson and Candès (2019).
        errors = _held_out_errors(problem, folds, lambda fold: _quantile_edges(fold.training, tail, driver))
        return PredictionBand(_moved(edges, errors, tail), f"{between}, moved by {source}")

    def refit(fold: Fold) -> Floats:
        training = fold.training.with_criterion(lam=problem.criterion.lam * fold.share)
        return _as_edges(problem, nearby_point(training, point, driver))

    if problem.n < needed:
        return PredictionBand(None, f"A {name} needs {needed:,} rows. Choose a lower level.")
    errors = _held_out_errors(problem, folds, refit)
    if errors.shape[1] < needed:
        return PredictionBand(
            None, f"A {name} needs {needed:,} rows after the earliest. Choose a lower level."
        )
    cause = f"fitting its edges takes {math.ceil(ROWS_BEYOND * problem.m / tail):,} rows and no penalty"
    return PredictionBand(
        _moved(_as_edges(problem, point), errors, tail), f"{name} of one width, from {source}; {cause}"
    )


def _quantile_edges(problem: Problem, tail: float, driver: Driver) -> Floats:
    plain = replace(problem, intercept=True).with_criterion(p=1.0, **POWER_LOSS)
    return quantile_points(plain, np.array([tail, 1 - tail]), None, driver)


def _as_edges(problem: Problem, point: Floats) -> Floats:
    return np.tile(point if problem.intercept else np.r_[0.0, point], (2, 1))


def _held_out_errors(problem: Problem, folds: Iterable[Fold], refit: Callable[[Fold], Floats]) -> Floats:
    """2 × held-out rows: each response less the lower edge, and less the upper, as fitted without it."""
    errors = []
    for fold in folds:
        X, y = problem.X[fold.held_out], problem.y[fold.held_out]
        errors.append([y - linear_predictor(X, edge) for edge in refit(fold)])
    return np.concatenate(errors, axis=1)


def _moved(edges: Floats, errors: Floats, tail: float) -> Floats:
    """Each by the rank-th of its n errors, which a new one passes with a chance of rank / (n + 1) ≤ tail."""
    rank = math.floor((errors.shape[1] + 1) * tail + 1e-9)
    (low, high), moved = np.sort(errors), edges.copy()
    moved[:, 0] += low[rank - 1], high[-rank]
    return moved


def _later_folds(problem: Problem, periods: Floats, needed: int) -> Iterator[Fold]:
    """Without the first ones, which have little to learn from, if the rest hold enough rows."""
    count = min(BAND_FOLDS, len(np.unique(periods)) - 1)
    for fold in split_into_folds(problem, count, seed=0, ordered=True, periods=periods):
        later = problem.n - fold.training.n - len(fold.held_out)
        if fold.training.n >= LEAST_TRAINING * problem.m or later < max(needed, problem.n // 2):
            yield fold


def _group_folds(problem: Problem, groups: Ints) -> Iterator[Fold]:
    """The groups are dealt to the folds in turn."""
    part_of = np.unique(groups, return_inverse=True)[1] % BAND_FOLDS
    for part in range(part_of.max() + 1):
        training = problem.with_rows(part_of != part)
        yield Fold(training, np.flatnonzero(part_of == part), training.weights.sum() / problem.weights.sum())
