"""The outlier map of Rousseeuw and van Zomeren (1990): robust residuals against robust distances.

The residuals are the MM-estimator's, whatever model is in use, since a fit that follows the bad rows would
give them small residuals and the good rows large ones.
"""

from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property

import numpy as np

from solvers.arrays import Bools, Floats, Ints
from solvers.criterion import Criterion
from solvers.driver import Driver
from solvers.inputs import Refusal
from solvers.linalg.wild import covering_sample
from solvers.linalg.zero import clean_residuals
from solvers.method import Stop
from solvers.mm import MMSearch
from solvers.problem import Problem
from solvers.result import Fit
from solvers.statistics.robust_distances import Bulk, is_heavily_tied

MM = Criterion(loss="mm")
RESIDUAL_CUTOFF = 2.5  # scales
MOST_COEFFICIENTS = 100
_SAMPLE_ROWS = 30_000
_SEARCH_WORK = 1_000_000  # starts × coefficients²


class RowKind(IntEnum):
    """One for a large residual, plus two for a large distance."""

    REGULAR = 0
    VERTICAL_OUTLIER = 1
    GOOD_LEVERAGE = 2
    BAD_LEVERAGE = 3


@dataclass(frozen=True, eq=False)
class OutlierMap:
    """Each array has an entry for every row."""

    distances: Floats
    residuals: Floats  # from the MM fit, in its scales
    is_used: Bools  # whether the row has weight
    distance_cutoff: float
    point: Floats  # the MM fit
    scale: float

    @cached_property
    def kinds(self) -> Ints:
        """The `RowKind`s. A row of zero weight counts as regular."""
        is_off, is_far = np.abs(self.residuals) > RESIDUAL_CUTOFF, self.distances > self.distance_cutoff
        return (is_off + 2 * is_far) * self.is_used

    def rows_of(self, kind: RowKind) -> Ints:
        return np.flatnonzero(self.kinds == kind)


def map_outliers(problem: Problem, fit: Fit, bulk: Bulk, driver: Driver) -> OutlierMap:
    """Sort the rows into regular ones, vertical outliers, and good and bad leverage points.

    Args:
        problem: The data.
        fit: Any fit of them. If it is not a finished MM fit, one is made, on a sample of long data.
        bulk: Of the predictors, from `find_bulk`.
        driver: Lets another thread stop the work, which then raises `Cancelled`.

    Raises:
        Refusal: If there are too many coefficients, or the response is too tied to have a scale.
    """
    point, scale, stop = fit.point, fit.criterion.rho_scale, fit.stop
    if not fit.criterion.is_mm or stop is Stop.USER:
        if problem.m > MOST_COEFFICIENTS:
            raise Refusal(f"The model has over {MOST_COEFFICIENTS} coefficients. Run the MM-estimator first.")
        sample = covering_sample(replace(problem, criterion=MM), _SAMPLE_ROWS, 0, driver)
        starts = min(MMSearch().starts, _SEARCH_WORK // problem.m**2)
        outcome = MMSearch(starts).solve(sample, None, driver.inner())
        driver.check()
        point, scale, stop = outcome.point, outcome.scale, outcome.stop
    if stop is Stop.EXACT_MAJORITY and is_heavily_tied(problem.y[problem.weights > 0]):
        raise Refusal("So many rows have the same response that every other one would count as an outlier.")
    assert scale is not None
    residuals = clean_residuals(problem, point) / scale
    distances = bulk.distances(problem.X, driver)
    return OutlierMap(distances, residuals, problem.weights > 0, bulk.cutoff, point, scale)
