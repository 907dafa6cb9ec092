"""The talk's "optimal area": the rows nearest the LAD fit, among which it seeks the best node."""

import math

import numpy as np

from solvers.arrays import Floats, Ints

# The share of the rows is C · m^a / n^b, for each confidence in per cent.
SHARE_LAWS = {95: (7.05, 0.57, 0.93), 99: (21.9, 0.04, 0.84)}


def area_size(confidence: int, n: int, m: int) -> int:
    """The number of rows in the published area."""
    factor, m_power, n_power = SHARE_LAWS[confidence]
    return min(n, max(m, math.ceil(n * factor * m**m_power / n**n_power)))


def nearest_rows(residuals: Floats, basis: Ints, count: int) -> Ints:
    """The rows nearest a node, nearest first. Its own rows lead, however many others tie with them."""
    distances = np.abs(residuals)
    distances[basis] = -1.0
    nearest = np.flatnonzero(distances <= np.partition(distances, count - 1)[count - 1])
    return nearest[np.argsort(distances[nearest], kind="stable")[:count]]
