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
    counts: bool = False

    @property
    def y(self):
        return self.X.sum(axis=1) + (1 + self.growth * self.X[:, -1]) * self.noise

    def last_slope(self, tau):
        return 1 + self.growth * self.law.ppf(tau)

    @property
    def sampling(self):
        return Sampling.of(self.groups, self.times, self.counts)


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


def counted(random, n, k):
    """Each count stands for that many independent rows, which are merged where they are equal."""
    rows = np.round(plain(random, n, k).X), np.round(4 * random.standard_normal(n)) / 4
    distinct, counts = np.unique(np.column_stack(rows), axis=0, return_counts=True)
    return Draw(distinct[:, :-1], distinct[:, -1], weights=counts.astype(float), counts=True)


def whole_numbers(random, n, k):
    X = random.integers(0, 3, (n, k)).astype(float)
    return Draw(X, random.poisson(2.0, n).astype(float))


def grouped(random, n, k, groups, between=0.5, uneven=False):
    """`between` is the share of the last predictor's variance that lies between the groups."""
    shares = random.lognormal(0, 0.7 * uneven, groups)
    codes = np.r_[
        np.arange(groups),
        np.arange(groups),
        np.searchsorted(
            np.cumsum(shares) / shares.sum(), (np.arange(n - 2 * groups) + 0.5) / (n - 2 * groups)
        ),
    ]

    def mixed(share):
        return np.sqrt(share) * random.standard_normal(groups)[codes] + np.sqrt(
            1 - share
        ) * random.standard_normal(n)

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


def last_interval(drawn, criterion, options=None):
    """The last slope's error, and the ends of its interval, all measured from the truth; NaN without one."""
    problem = solvers.Problem.of(drawn.X, drawn.y, criterion, weights=drawn.weights)
    fit = solvers.solve(problem)
    found = infer(problem, fit, options or InferenceOptions(), sampling=drawn.sampling)
    ends = (np.nan, np.nan) if found.se is None else (found.low[-1], found.high[-1])
    return np.array([fit.point[-1], *ends]) - drawn.last_slope(criterion.tau)


def coverage(draw, criterion, samples, options=None, seed=0):
    """The share of intervals that hold the truth, their median width, and the share of samples with none.

    The width is in units of the central 95 % of the estimates, so that 1 would be ideal.
    """
    errors, low, high = np.array(
        [last_interval(draw(np.random.default_rng([seed, k])), criterion, options) for k in range(samples)]
    ).T
    given = np.isfinite(low)
    if not given.any():
        return np.nan, np.nan, 1.0
    ideal = np.ptp(np.quantile(errors, [0.025, 0.975]))
    width = np.median((high - low)[given]) / ideal if ideal > 1e-9 else np.nan
    return np.mean((low[given] <= 1e-9) & (high[given] >= -1e-9)), width, 1 - given.mean()
