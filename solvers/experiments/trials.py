"""What the nodal talk's experiments share: seeded samples, and fits that end when Stop is pressed."""

import time
from dataclasses import dataclass
from typing import Any

import numpy as np

from solvers.criterion import Criterion
from solvers.driver import Driver
from solvers.experiments.experiment import Experiment
from solvers.method import Method, Outcome
from solvers.parameters import parameter
from solvers.problem import Problem
from solvers.samples import Recipe, outlier_kind_parameter

ROW_STEP = 50


def sample_count(default: int) -> Any:
    """The declaration of a field `samples`, whose default depends on what one sample costs."""
    return parameter(
        default, "Samples", "Data sets drawn for each size. More give steadier figures.", low=1, high=10_000
    )


def grid(most_rows: int, most_coefficients: int) -> list[tuple[int, int]]:
    """The talk's sizes (n, m): n = 50, 100, … and m = 2, 3, …."""
    rows = range(ROW_STEP, most_rows + 1, ROW_STEP)
    return [(n, m) for n in rows for m in range(2, most_coefficients + 1)]


def timed(method: Method, problem: Problem, driver: Driver) -> tuple[Outcome, float]:
    """A method's outcome and its seconds, with no trace and no proof. Raises `Cancelled` on Stop."""
    inner = driver.inner()
    began = time.perf_counter()
    outcome = method.solve(problem, None, inner)
    seconds = time.perf_counter() - began
    driver.check()
    return outcome, seconds


@dataclass(frozen=True, kw_only=True)
class Trials(Experiment):
    """An experiment on generated samples with standard normal noise."""

    outlier_share: float = parameter(
        0.1, "Share of outliers", "The share of spoilt rows. The talk does not give its own.", low=0, high=0.5
    )
    outlier_kind: str = outlier_kind_parameter()
    seed: int = parameter(1, "Seed", "The same seed gives the same samples.", low=0, high=2**31 - 1)

    def problem(self, n: int, m: int, trial: int, criterion: Criterion | None = None) -> Problem:
        """A size keeps its samples whatever the rest of the grid is."""
        sample = Recipe(
            rows=n,
            predictors=m - 1,
            outlier_share=self.outlier_share,
            outlier_kind=self.outlier_kind,
            seed=int(np.random.default_rng([self.seed, n, m, trial]).integers(2**31)),
        ).draw()
        return Problem.of(sample.X, sample.y, criterion)
