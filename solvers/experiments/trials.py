"""What Golovanov's experiments share: seeded samples, timed fits, and laws C·m^a·n^b that sum up a grid."""

import time
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from solvers.criterion import Criterion
from solvers.driver import Driver
from solvers.experiments.experiment import Experiment
from solvers.method import Method, Outcome
from solvers.parameters import parameter
from solvers.problem import Problem
from solvers.samples import Recipe, outlier_kind_parameter

ROW_STEP = 50
LAW_HEADER = ("C", "a", "b", "Published C", "Published a", "Published b")


def sample_count(default: int) -> Any:
    """The declaration of a field `samples`, whose default depends on what one sample costs."""
    return parameter(
        default, "Samples", "Data sets drawn for each size. More give steadier figures.", low=1, high=10_000
    )


def grid(most_rows: int, most_coefficients: int) -> list[tuple[int, int]]:
    """The published sizes (n, m): n = 50, 100, … and m = 2, 3, …."""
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
        0.1, "Share of outliers", "The share of spoilt rows. None is published.", low=0, high=0.5
    )
    outlier_kind: str = outlier_kind_parameter()
    seed: int = parameter(1, "Seed", "The same seed gives the same samples.", low=0, high=2**31 - 1)

    def problem(self, n: int, m: int, trial: int, criterion: Criterion | None = None) -> Problem:
        """Sample number `trial` of size (n, m). It is the same whatever the rest of the grid is."""
        sample = Recipe(
            rows=n,
            predictors=m - 1,
            outlier_share=self.outlier_share,
            outlier_kind=self.outlier_kind,
            seed=int(np.random.default_rng([self.seed, n, m, trial]).integers(2**31)),
        ).draw()
        return Problem.of(sample.X, sample.y, criterion)


class PowerLaw(NamedTuple):
    """factor · m^m_power · n^n_power. An exponent is None where the grid does not determine it."""

    factor: float
    m_power: float | None
    n_power: float | None

    def at(self, n: int, m: int) -> float:
        return self.factor * m ** (self.m_power or 0.0) * n ** (self.n_power or 0.0)


def fit_power_law(values: Mapping[tuple[int, int], float]) -> PowerLaw:
    """Least squares on the logarithms of positive values, given for each (n, m)."""
    log_sizes = np.log(list(values))
    varies = np.ptp(log_sizes, axis=0) > 0
    design = np.column_stack([np.ones(len(values)), log_sizes[:, varies]])
    log_factor, *fitted = np.linalg.lstsq(design, np.log(list(values.values())))[0].tolist()
    n_power, m_power = (fitted.pop(0) if varied else None for varied in varies)
    return PowerLaw(float(np.exp(log_factor)), m_power, n_power)
