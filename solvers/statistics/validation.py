"""Choosing λ by how well each fit predicts rows that it has not seen."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from solvers.arrays import Floats
from solvers.driver import Driver
from solvers.linalg.zero import fit_tolerance
from solvers.losses.loss import ConvexLoss, Loss
from solvers.losses.power import PowerLoss
from solvers.parameters import parameter
from solvers.problem import Problem
from solvers.statistics.path import PathOptions, PenaltyPath, fit_path
from solvers.statistics.refits import penalty_points, split_into_folds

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

    path: PenaltyPath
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
    """Score each λ of the path by its loss on rows that the fit has not seen.

    Args:
        problem: A convex problem. Its own λ is ignored.
        options: The folds, and how many values of λ the automatic grid has.
        driver: Lets another thread stop the work, which then raises `Cancelled`.
        lams: Values of λ to use in place of that grid.
        loss_power: Score in c(r)|r|^p with this p, in place of the problem's own loss.
        periods: A time for each row, which ordered folds follow.

    Returns:
        The path, with the mean held-out loss and its standard error at each λ.
    """
    periods = None if periods is None else periods[problem.weights > 0]
    driver, problem = driver or Driver(), problem.without_zero_weights()
    driver.report("Fitting the path", 0.0)
    path = fit_path(problem, options, driver.inner(), lams=lams)
    problem = replace(problem, criterion=path.criterion)
    loss = PowerLoss.of(float(loss_power), problem.criterion.tau) if loss_power else problem.loss
    errors, capped = np.empty((2, options.folds, len(path.lams)))
    sizes = np.empty(options.folds)
    for k, fold in enumerate(
        split_into_folds(problem, options.folds, options.seed, options.ordered, periods)
    ):
        unseen = problem.with_rows(fold.held_out)
        sizes[k] = unseen.weights.sum()
        for at, point in enumerate(penalty_points(fold.training, path.lams * fold.share, driver)):
            driver.report(
                f"Fold {k + 1} of {options.folds}", (k + 1 + at / len(path.lams)) / (len(sizes) + 1)
            )
            errors[k, at], capped[k, at] = _losses(unseen, point, loss) / sizes[k]
    shares = sizes / sizes.sum()
    # The standard error of the folds' mean, with each fold weighted by its share of the held-out weight.
    se = np.sqrt(shares @ (capped - shares @ capped) ** 2 / (options.folds - 1))
    return Validation(path, shares @ errors, se, _name(loss))


def _losses(unseen: Problem, point: Floats, loss: Loss) -> Floats:
    """The total loss, and the same with far outliers capped if it grows linearly.

    A far outlier adds nearly the same to every λ's absolute error. Left whole, it would swell the standard
    error until the one-standard-error rule chose the empty model.
    """
    residuals = unseen.residuals(point)
    fence = FAR_OUT * _typical_size(unseen, point, np.abs(residuals)) if _grows_linearly(loss) else 0.0
    capped = residuals.clip(-fence, fence) if fence else residuals
    return np.array([loss.total(each, unseen.weights) for each in (residuals, capped)])


def _typical_size(unseen: Problem, point: Floats, sizes: Floats) -> float:
    """The median residual or, where the fit passes through most rows, the median of the others."""
    median = float(np.median(sizes))
    if median > _TIE * sizes.max() or median > (tie := 1000 * fit_tolerance(unseen, point)):
        return median
    return float(np.median(sizes[sizes > tie])) if sizes.max() > tie else 0.0


def _grows_linearly(loss: Loss) -> bool:
    return isinstance(loss, ConvexLoss) and math.isfinite(loss.slope_limits[1])


def _name(loss: Loss) -> str:
    if not isinstance(loss, PowerLoss):
        return f"Mean {loss.name} loss"
    size = {1.0: "absolute error", 2.0: "squared error"}.get(loss.p, f"|error|^{loss.p:g}")
    return f"Mean {size}" if loss.above == loss.below else f"Mean {size}, weighted for τ = {loss.above / 2:g}"
