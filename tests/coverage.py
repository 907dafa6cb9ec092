"""Simulated data whose true coefficients are known, for measuring how often intervals hold them.

Each kind is a function of a random generator, the rows, the predictors and its own options. It returns a
`Draw` of y = X·1 + spread·noise, where the spread is linear in X, so that every quantile is linear too.
"""

from typing import NamedTuple

import numpy as np
from scipy import signal, stats

import solvers
from solvers.statistics.inference import InferenceOptions, infer
from solvers.statistics.sampling import Sampling


class Draw(NamedTuple):
    X: np.ndarray
    noise: np.ndarray
    law: object = stats.norm  # of each row's noise
    growth: float = 0.0  # of the spread, with the last column
    weights: np.ndarray | None = None
    groups: np.ndarray | None = None
    times: np.ndarray | None = None

    @property
    def y(self):
        return self.X.sum(axis=1) + (1 + self.growth * self.X[:, -1]) * self.noise

    def last_slope(self, criterion):
        """Symmetric noise has its centre at 0 under every symmetric loss."""
        if criterion.p != 2 or self.growth == 0:
            return 1 + self.growth * self.law.ppf(criterion.tau)
        return 1 + self.growth * stats.expectile(self.law.ppf(np.linspace(0, 1, 20_002)[1:-1]), criterion.tau)

    def problem(self, criterion):
        return solvers.Problem.of(self.X, self.y, criterion, weights=self.weights)

    @property
    def sampling(self):
        return Sampling.of(self.groups, self.times)


def plain(random, n, k, law=stats.norm):
    return Draw(random.standard_normal((n, k)), law.rvs(size=n, random_state=random), law)


def category(random, n, k, size, growth=0.0):
    drawn = plain(random, n, k)
    drawn.X[:, -1] = np.arange(n) < size
    return drawn._replace(growth=growth)


def unequal_spread(random, n, k):
    drawn = plain(random, n, k)
    drawn.X[:, -1] = random.lognormal(0, 0.75, n)
    return drawn._replace(growth=1.0)


def survey(random, n, k):
    return plain(random, n, k)._replace(weights=random.lognormal(0, 1, n))


def whole_numbers(random, n, k):
    X = random.integers(0, 3, (n, k)).astype(float)
    return Draw(X, random.poisson(2.0, n).astype(float))


def grouped(random, n, k, groups, between=0.5, uneven=False):
    """Half of the noise lies between the groups, and the share `between` of the last predictor's variance."""
    edges = np.cumsum(random.lognormal(0, 0.7 * uneven, groups))
    places = (np.arange(n - 2 * groups) + 0.5) / (n - 2 * groups)
    codes = np.r_[np.arange(groups).repeat(2), np.searchsorted(edges / edges[-1], places)]

    def mixed(share):
        shared, own = random.standard_normal(groups)[codes], random.standard_normal(n)
        return np.sqrt(share) * shared + np.sqrt(1 - share) * own

    return Draw(
        np.column_stack([*(mixed(0.5) for _ in range(k - 1)), mixed(between)]), mixed(0.5), groups=codes
    )


def treated_groups(random, n, k, groups):
    drawn = grouped(random, n, k, groups)
    drawn.X[:, -1] = drawn.groups < 0.4 * groups
    return drawn


def series(random, n, k, rho, trend=False):
    shocks = random.standard_normal((n + 200, k + 1)) * np.sqrt(1 - rho**2)
    values = signal.lfilter([1.0], [1.0, -rho], shocks, axis=0)[200:]
    if trend:
        values[:, -1] = np.arange(n) / n
    return Draw(values[:, 1:], values[:, 0], times=np.arange(n))


def draws(kind, samples, seed=0):
    return (kind(np.random.default_rng([seed, k])) for k in range(samples))


def last_interval(drawn, criterion, options=None):
    """The last slope and the ends of its interval, all less the truth; NaN for the ends of none."""
    problem = drawn.problem(criterion)
    fit = solvers.solve(problem)
    found = infer(problem, fit, options or InferenceOptions(), sampling=drawn.sampling)
    ends = (np.nan, np.nan) if found.se is None else (found.low[-1], found.high[-1])
    return np.array([fit.point[-1], *ends]) - drawn.last_slope(criterion)


def coverage(kind, criterion, samples, options=None):
    """The share of intervals that hold the truth, their median width, and the share of samples with none.

    The width is in units of the central 95 % of the estimates, so that about 1 would be ideal.
    """
    errors, low, high = np.array([last_interval(each, criterion, options) for each in draws(kind, samples)]).T
    given = np.isfinite(low)
    if not given.any():
        return np.nan, np.nan, 1.0
    ideal = np.ptp(np.quantile(errors, [0.025, 0.975]))
    width = np.median((high - low)[given]) / ideal if ideal > 1e-9 else np.nan
    return np.mean((low[given] <= 1e-9) & (high[given] >= -1e-9)), width, 1 - given.mean()
