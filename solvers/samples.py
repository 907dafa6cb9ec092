"""Generated data whose true coefficients are known."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from solvers.arrays import Bools, Floats
from solvers.compiling import kernel
from solvers.inputs import Refusal
from solvers.parameters import Settings, parameter

MAX_ROWS = 5_000_000
MAX_PREDICTORS = 5_000
MAX_CELLS = 50_000_000  # 400 MB

INTERCEPT = 3.0
SERIES_TRUTH = (1.0, 0.7)
WARM_UP = 100  # values drawn and dropped, so that a series has forgotten its start

_NOISE_LAWS: dict[str, Callable[[np.random.Generator, int], Floats]] = {
    "normal": lambda random, n: random.standard_normal(n),
    "laplace": lambda random, n: random.laplace(size=n),
    "student": lambda random, n: random.standard_t(3, n),
    "cauchy": lambda random, n: random.standard_cauchy(n),
    "uniform": lambda random, n: random.uniform(-1, 1, n),
}
NOISE_CHOICES = {
    "normal": "Normal",
    "laplace": "Laplace",
    "student": "Student's t, 3 degrees of freedom",
    "cauchy": "Cauchy",
    "uniform": "Uniform",
}
OUTLIER_CHOICES = {"symmetric": "Symmetric", "one-sided": "One-sided", "leverage": "Leverage points"}


@dataclass(frozen=True, eq=False)
class Sample:
    X: Floats  # no columns for a series, whose predictor is its own lag
    y: Floats
    truth: Floats  # the intercept first; (a0, a1) for a series
    outliers: Bools  # for each row


def _is_regression(recipe: Recipe) -> bool:
    return recipe.model == "regression"


def _has_outliers(settings: Any) -> bool:
    return settings.outlier_share > 0


def outlier_kind_parameter() -> Any:
    """The declaration of `outlier_kind`, for any settings that have an `outlier_share`."""
    return parameter(
        "symmetric",
        "Kind of outliers",
        "Errors to either side, errors upwards only, or a wrong value of the first predictor (leverage).",
        choices=OUTLIER_CHOICES,
        applies=_has_outliers,
    )


@dataclass(frozen=True)
class Recipe(Settings):
    """How to draw a sample. One recipe always gives the same sample."""

    model: str = parameter(
        "regression",
        "Model",
        "A regression on standard normal predictors, or the series y(t) = 1 + 0.7 y(t − 1) + noise.",
        choices={"regression": "Regression", "series": "Autoregressive series"},
    )
    rows: int = parameter(200, "Rows", "The number of observations.", low=2, high=MAX_ROWS)
    predictors: int = parameter(
        1,
        "Predictors",
        "The number of columns beside the response.",
        low=1,
        high=MAX_PREDICTORS,
        applies=_is_regression,
    )
    relevant: int | None = parameter(
        None,
        "Predictors that matter",
        "Only this many, the first ones, have a true coefficient other than zero.",
        kind=int,
        low=0,
        high=MAX_PREDICTORS,
        none_means="all",
        applies=lambda recipe: _is_regression(recipe) and recipe.predictors > 1,
    )
    noise: str = parameter("normal", "Noise law", "The law of the ordinary errors.", choices=NOISE_CHOICES)
    noise_size: float = parameter(
        1.0, "Noise size", "The law's scale: for normal noise, its standard deviation.", low=0, high=1e6
    )
    outlier_share: float = parameter(
        0.1, "Share of outliers", "The share of rows that are spoilt: 0.1 is one in ten.", low=0, high=0.5
    )
    outlier_kind: str = outlier_kind_parameter()
    outlier_size: float = parameter(
        10.0,
        "Outlier size",
        "Each outlier is moved by between a half and one and a half times this.",
        low=0,
        high=1e9,
        applies=_has_outliers,
    )
    seed: int = parameter(1, "Seed", "The same seed gives the same data.", low=0, high=2**31 - 1)

    def draw(self) -> Sample:
        random = np.random.default_rng(self.seed)
        return self._regression(random) if _is_regression(self) else self._series(random)

    def _regression(self, random: np.random.Generator) -> Sample:
        if self.rows * self.predictors > MAX_CELLS:
            raise Refusal(
                f"{self.rows:,} rows of {self.predictors:,} predictors are more than the {MAX_CELLS:,} "
                "values that can be generated. Ask for fewer rows or predictors."
            )
        slopes = random.choice([-5.0, -4, -3, -2, -1, 1, 2, 3, 4, 5], self.predictors)
        if self.relevant is not None:
            slopes[self.relevant :] = 0.0
        X = random.standard_normal((self.rows, self.predictors))
        y = INTERCEPT + X @ slopes + self._noise(random, self.rows)
        outliers, shifts = self._outliers(random)
        spoilt = X[:, 0] if self.outlier_kind == "leverage" else y
        spoilt += shifts
        return Sample(X, y, np.r_[INTERCEPT, slopes], outliers)

    def _series(self, random: np.random.Generator) -> Sample:
        """An outlier enters the innovation and dies away; a leverage point is one wrongly recorded value."""
        innovations = self._noise(random, WARM_UP + self.rows)
        outliers, shifts = self._outliers(random)
        if self.outlier_kind == "leverage":
            y = _autoregress(innovations, *SERIES_TRUTH)[WARM_UP:] + shifts
        else:
            innovations[WARM_UP:] += shifts
            y = _autoregress(innovations, *SERIES_TRUTH)[WARM_UP:]
        return Sample(np.empty((self.rows, 0)), y, np.array(SERIES_TRUTH), outliers)

    def _noise(self, random: np.random.Generator, count: int) -> Floats:
        return self.noise_size * _NOISE_LAWS[self.noise](random, count)

    def _outliers(self, random: np.random.Generator) -> tuple[Bools, Floats]:
        """Which rows are spoilt, and how far each row is moved."""
        count = round(self.outlier_share * self.rows)
        chosen = random.choice(self.rows, count, replace=False)
        outliers, shifts = np.zeros(self.rows, np.bool_), np.zeros(self.rows)
        outliers[chosen] = True
        shifts[chosen] = self.outlier_size * random.uniform(0.5, 1.5, count)
        if self.outlier_kind == "symmetric":
            shifts[chosen] *= random.choice([-1, 1], count)
        return outliers, shifts


@kernel
def _autoregress(innovations: Floats, a0: float, a1: float) -> Floats:
    """y(t) = a0 + a1 y(t − 1) + e(t), from the series' mean."""
    series = np.empty(innovations.size)
    value = a0 / (1.0 - a1)
    for t in range(innovations.size):
        value = series[t] = a0 + a1 * value + innovations[t]
    return series
