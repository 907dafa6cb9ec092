"""The two test problems of Stetsyuk and Khomiak (2024), and the figures that they report."""

import functools
from typing import NamedTuple

import numpy as np

from solvers.arrays import Floats, Ints

SHAPES = {1: (1000, 200), 2: (200, 1000)}  # rows and coefficients


class PublishedData(NamedTuple):
    X: Floats
    y: Floats
    truth: Floats  # a*, with y = Xa*
    x0: Floats


class PublishedRow(NamedTuple):
    """One run, which minimises Σ |r|^p + lam Σ |a|^q and reaches the objective f.

    itn and nfg count its iterations and evaluations. na1 and na2 count its coefficients above 0.1 and 0.01 in
    size, and dx is their distance from the true ones, a*.
    """

    p: float
    q: float
    lam: float
    seconds: float
    itn: int
    nfg: int
    na1: int
    na2: int
    f: float
    dx: float


PUBLISHED = {
    1: (
        PublishedRow(1, 1, 1, 7.87, 4441, 4489, 200, 200, 1.13800e03, 5.2e-07),
        PublishedRow(1, 1, 0, 7.81, 4442, 4490, 200, 200, 9.92370e-04, 5.1e-07),
        PublishedRow(1, 2, 1, 7.55, 4446, 4494, 200, 200, 7.93400e03, 4.5e-07),
        PublishedRow(1, 2, 0, 7.05, 4442, 4490, 200, 200, 9.92370e-04, 5.1e-07),
        PublishedRow(2, 1, 1, 8.74, 4342, 5346, 200, 200, 1.13800e03, 2.1e-05),
        PublishedRow(2, 1, 0, 8.76, 4358, 5333, 200, 200, 4.70285e-10, 2.8e-07),
        PublishedRow(2, 2, 1, 8.71, 4352, 5352, 200, 200, 7.93378e03, 6.3e-03),
        PublishedRow(2, 2, 0, 8.74, 4358, 5333, 200, 200, 4.70285e-10, 2.8e-07),
    ),
    2: (
        PublishedRow(1, 1, 1, 82.68, 10000, 10059, 200, 236, 5.20590e03, 4.7e02),
        PublishedRow(1, 1, 0, 37.00, 4511, 4569, 1000, 1000, 6.78320e-04, 9.2e01),
        PublishedRow(1, 2, 1, 84.17, 10000, 11453, 1000, 1000, 3.14436e04, 8.2e01),
        PublishedRow(1, 2, 0, 36.99, 4511, 4569, 1000, 1000, 6.78320e-04, 9.2e01),
        PublishedRow(2, 1, 1, 82.30, 10000, 10234, 200, 219, 5.20584e03, 4.8e02),
        PublishedRow(2, 1, 0, 38.25, 4467, 5468, 1000, 1000, 3.66193e-10, 9.2e01),
        PublishedRow(2, 2, 1, 85.49, 10000, 12254, 1000, 1000, 3.14434e04, 8.2e01),
        PublishedRow(2, 2, 0, 38.16, 4467, 5468, 1000, 1000, 3.66193e-10, 9.2e01),
    ),
}


@functools.cache
def sample(test: int) -> PublishedData:
    """The published data, exactly: X (column by column), a* and x0, drawn in that order."""
    n, m = SHAPES[test]
    for_X, for_truth, for_x0 = np.split(_uniform(n * m + 2 * m), [n * m, n * m + m])
    X = np.ascontiguousarray(10 * for_X.reshape(m, n).T)
    truth = np.floor(10 * for_truth + 1)
    return PublishedData(X, X @ truth, truth, np.floor(5 * for_x0 + 0.5))


def _uniform(count: int) -> Floats:
    """L'Ecuyer's combined generator of 1988, in the state that Octave's rand("seed", 2024) gives it."""
    z = _congruential(1, 40014, 2147483563, count) - _congruential(1084203008, 40692, 2147483399, count)
    z[z < 1] += 2147483562
    return (z.astype(np.float32) * np.float32(4.656613057e-10)).astype(float)


def _congruential(seed: int, multiplier: int, modulus: int, count: int) -> Ints:
    """seed·multiplierᵏ mod modulus for k = 1, 2, …, doubling the known part each time."""
    states = np.array([seed * multiplier % modulus], np.int64)
    while len(states) < count:
        states = np.concatenate([states, states * pow(multiplier, len(states), modulus) % modulus])
    return states[:count]
