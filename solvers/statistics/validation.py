"""Choosing λ by how well each fit predicts rows that it has not seen."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from solvers.arrays import Floats
from solvers.driver import Driver
from solvers.loss import POWER, Loss, total_loss
from solvers.parameters import parameter
from solvers.problem import Problem
from solvers.residuals import rounding_error
from solvers.statistics.folds import split
from solvers.statistics.path import Path, PathOptions, fit_path
from solvers.statistics.refits import penalty_points, with_rows, without_idle_rows

FAR_OUT = 7.5  # median absolute residuals: five standard deviations of normal noise
_TIE = 1e-6  # of the largest residual; a median above this is no rounding error


@dataclass(frozen=True)
class ValidationOptions(PathOptions):
    folds: int = parameter(
        5, "Folds", "The rows are split into this many parts, and each is predicted in turn.", low=2, high=100
    )
    ordered: bool = parameter(
        False, "In time order", "Predict each run of rows from the rows before it only, as a series needs."
    )
    seed: int = parameter(
        1,
        "Seed",
        "The same seed gives the same folds.",
        low=0,
        high=2**31 - 1,
        applies=lambda options: not options.ordered,
    )


DEFAULTS = ValidationOptions()


@dataclass(frozen=True, eq=False)
class Validation:
    """The path on all rows, and for each of its λ the mean loss of held-out rows."""

    path: Path
    errors: Floats
    se: Floats
    loss_name: str  # for an axis

    @property
    def lams(self) -> Floats:
        return self.path.lams

    @property
    def best_index(self) -> int:
        return int(self.errors.argmin())

    @property
    def one_se_index(self) -> int:
        """The strongest penalty whose error is within one standard error of the least."""
        return int(np.argmax(self.errors <= self.errors[self.best_index] + self.se[self.best_index]))

    @property
    def best_lam(self) -> float:
        return float(self.lams[self.best_index])

    @property
    def one_se_lam(self) -> float:
        return float(self.lams[self.one_se_index])


def cross_validate(
    problem: Problem,
    options: ValidationOptions = DEFAULTS,
    driver: Driver | None = None,
    *,
    lams: ArrayLike | None = None,
    loss_power: float | None = None,
    periods: Floats | None = None,
) -> Validation:
    """Validate each λ of the path, in the loss c(r)|r|^p with the problem's own p or `loss_power`.

    Ordered folds follow `periods`, a time for each row, if it is given.
    """
    periods = None if periods is None else periods[problem.weights > 0]
    driver, problem = driver or Driver(), without_idle_rows(problem)
    loss = Loss(float(loss_power or problem.criterion.p), problem.criterion.tau, POWER, 1.0)
    driver.report("Fitting the path", 0.0)
    path = fit_path(problem, options, driver.inner(), lams=lams)
    errors, capped = np.empty((2, options.folds, len(path.lams)))
    sizes = np.empty(options.folds)
    for k, fold in enumerate(split(problem, options.folds, options.seed, options.ordered, periods)):
        unseen = with_rows(problem, fold.held_out)
        sizes[k] = unseen.weights.sum()
        for at, point in enumerate(penalty_points(fold.training, path.lams * fold.share, driver)):
            driver.report(
                f"Fold {k + 1} of {options.folds}", (k + 1 + at / len(path.lams)) / (len(sizes) + 1)
            )
            errors[k, at], capped[k, at] = _losses(unseen, point, loss) / sizes[k]
    shares = sizes / sizes.sum()
    se = np.sqrt(shares @ (capped - shares @ capped) ** 2 / (options.folds - 1))
    return Validation(path, shares @ errors, se, _name(loss))


def _losses(unseen: Problem, point: Floats, loss: Loss) -> Floats:
    """The total loss, and the same with far outliers capped if p = 1.

    Such a row adds nearly the same to every λ's absolute error. Left whole, it would swell the standard
    error until the one-standard-error rule chose the empty model.
    """
    residuals = unseen.residuals(point)
    fence = FAR_OUT * _typical_size(unseen, point, np.abs(residuals)) if loss.p == 1 else 0.0
    capped = residuals.clip(-fence, fence) if fence else residuals
    return np.array([total_loss(each, unseen.weights, loss) for each in (residuals, capped)])


def _typical_size(unseen: Problem, point: Floats, sizes: Floats) -> float:
    """The median residual or, where the fit passes through most rows, the median of the others."""
    median = float(np.median(sizes))
    if median > _TIE * sizes.max() or median > (tie := 1000 * rounding_error(unseen, point)):
        return median
    return float(np.median(sizes[sizes > tie])) if sizes.max() > tie else 0.0


def _name(loss: Loss) -> str:
    size = {1.0: "absolute error", 2.0: "squared error"}.get(loss.p, f"|error|^{loss.p:g}")
    return f"Mean {size}" if loss.tau == 0.5 else f"Mean {size}, weighted for τ = {loss.tau:g}"
