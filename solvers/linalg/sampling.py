"""Fixed samples of rows, and the typical values that are read from them."""

import numpy as np

from solvers.arrays import Floats, Ints

SCATTER = np.random.default_rng(0).random(4093)  # fixed numbers between 0 and 1
SAMPLE_ROWS = 2000  # enough for a typical value
LOWER_MEDIAN = 0.4999  # a share for `typical` that takes the lower of two middle values


def typical(values: Floats, share: float = 0.5) -> float:
    """The median, or another quantile, of an even sample. It is one of the values, or 0 if there are none."""
    sample = values[:: len(values) // SAMPLE_ROWS + 1].copy()
    sample.sort()
    return float(sample[int(share * len(sample))]) if len(sample) else 0.0


def weighted_median(values: Floats, weights: Floats) -> float:
    """The exact median, where a row of weight 2 counts as two rows."""
    if weights.min() == weights.max():
        return float(np.median(values))
    order = np.argsort(values)
    mass = np.cumsum(weights[order])
    # Look just below and above half the weight, so that an even split averages the two middle values.
    middle = mass.searchsorted(mass[-1] / 2 * np.array([1 - 1e-12, 1 + 1e-12]))
    return float(values[order[middle]].mean())


def scattered_rows(n: int, count: int) -> Ints:
    """One row from each of `count` equal stretches of n: the same on every run, yet blind to any order."""
    if count >= n:
        return np.arange(n)
    edges = np.arange(0, count * n + 1, n) // count
    shares = SCATTER[:count] if count <= len(SCATTER) else np.resize(SCATTER, count)
    return edges[:-1] + (shares * (edges[1:] - edges[:-1])).astype(np.int64)
