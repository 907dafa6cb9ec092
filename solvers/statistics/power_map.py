"""Choosing p, the power of the loss |r|^p, and q, the power of the penalty λ Σ |a|^q.

Each pair is a cell of a grid. All cells are cross-validated on the same folds and scored in one loss.
"""

import itertools
from dataclasses import dataclass, replace

import numpy as np

from solvers.arrays import Floats
from solvers.criterion import POWER_LOSS, Criterion
from solvers.driver import Driver
from solvers.parameters import parameter
from solvers.problem import Problem
from solvers.statistics.validation import ValidationOptions, cross_validate

_LOSS_POWERS = {"absolute": 1.0, "squared": 2.0}


@dataclass(frozen=True)
class MapOptions(ValidationOptions):
    count: int = parameter(20, "Values of λ", "How many strengths to try in each cell.", low=2, high=1000)
    steps: int = parameter(5, "Values of p and q", "How many of each to try, from 1 to 2.", low=2, high=21)
    loss: str = parameter(
        "absolute",
        "Compare by",
        "Every cell is scored in this one loss. Absolute error is not ruled by a few outliers.",
        choices={"absolute": "Absolute error", "squared": "Squared error"},
    )

    @property
    def powers(self) -> Floats:
        """The values of p, and of q."""
        return np.linspace(1, 2, self.steps)


DEFAULTS = MapOptions()


@dataclass(frozen=True, eq=False)
class PowerMap:
    """Entry [i, j] is for ps[i] and qs[j], at that cell's best λ. It is NaN until the cell is done."""

    criterion: Criterion  # what all cells share
    ps: Floats
    qs: Floats
    errors: Floats
    se: Floats
    lams: Floats
    loss_name: str

    @property
    def best_cell(self) -> tuple[int, int]:
        return divmod(int(np.nanargmin(self.errors)), len(self.qs))

    def criterion_at(self, i: int, j: int) -> Criterion:
        """The criterion with this cell's p, q and best λ."""
        return replace(self.criterion, p=self.ps[i], q=self.qs[j], lam=self.lams[i, j])


def map_powers(
    problem: Problem,
    options: MapOptions = DEFAULTS,
    driver: Driver | None = None,
    *,
    periods: Floats | None = None,
) -> PowerMap:
    """Cross-validate each pair of p and q.

    Args:
        problem: The data. Its τ and standardisation are kept.
        options: The folds, the grids, and the loss in which cells are compared.
        driver: Its `partial` holds the map so far. Stop raises `Cancelled`.
        periods: A time for each row, which ordered folds follow.

    Returns:
        Each cell's least error, with its standard error and its λ.
    """
    driver, powers = driver or Driver(), options.powers
    problem = problem.with_criterion(**POWER_LOSS)
    cells = np.full((3, options.steps, options.steps), np.nan)
    for done, (i, j) in enumerate(itertools.product(range(options.steps), repeat=2)):
        driver.report(f"Validating p = {powers[i]:.3g}, q = {powers[j]:.3g}", done / options.steps**2)
        cell = problem.with_criterion(p=powers[i], q=powers[j])
        curve = cross_validate(
            cell, options, driver.inner(), loss_power=_LOSS_POWERS[options.loss], periods=periods
        )
        cells[:, i, j] = curve.errors[curve.best_index], curve.se[curve.best_index], curve.best_lam
        errors, se, lams = cells.copy()
        so_far = PowerMap(problem.criterion, powers, powers, errors, se, lams, curve.loss_name)
        driver.partial = so_far
    return so_far
