"""Long curves, cut down to what a screen can show."""

import numpy as np

from solvers.arrays import Floats, Ints

BINS = 700


def peaks(values: Floats) -> Ints:
    """The positions that keep a curve's outline: both ends, and the least and greatest value of each bin."""
    width = len(values) // BINS
    if width < 2:
        return np.arange(len(values))
    count = len(values) // width
    bins, starts = values[: count * width].reshape(count, width), np.arange(count) * width
    ends = [0, *range(count * width, len(values)), len(values) - 1]
    return np.unique(np.concatenate([starts + bins.argmin(axis=1), starts + bins.argmax(axis=1), ends]))
