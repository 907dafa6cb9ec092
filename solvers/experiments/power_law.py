"""The talk sums up each grid of results as C · m^a · n^b."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

LAW_HEADER = ("C", "a", "b", "Published C", "Published a", "Published b")


class PowerLaw(NamedTuple):
    """An exponent is None where the grid does not determine it."""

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
