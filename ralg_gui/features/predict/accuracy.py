"""How far predictions lie from a file's own values of the response."""

from dataclasses import dataclass

import numpy as np

from solvers.arrays import Floats
from solvers.wording import counted, number


@dataclass(frozen=True)
class Accuracy:
    """Over the rows that have both a prediction and a response, unweighted and in the response's units."""

    rows: int
    mean_absolute: float
    root_mean_square: float
    in_band: int | None  # None without a band

    @classmethod
    def of(cls, observed: Floats, values: Floats, low: Floats, high: Floats) -> Accuracy | None:
        errors = (observed - values)[~np.isnan(observed - values)]
        if not errors.size:
            return None
        in_band = None if np.isnan(low).all() else int(np.sum((low <= observed) & (observed <= high)))
        # `hypot` does not overflow where a square would.
        root_mean_square = np.hypot.reduce(errors, initial=0.0) / np.sqrt(errors.size)
        return cls(errors.size, float(np.abs(errors).mean()), float(root_mean_square), in_band)

    @property
    def sentences(self) -> list[str]:
        errors = (
            f"Mean absolute error {number(self.mean_absolute, 5)}, "
            f"root mean square error {number(self.root_mean_square, 5)}"
        )
        values = counted(self.rows, "observed value")
        if self.in_band is None:
            return [f"{errors}, over {values}."]
        return [f"{errors}.", f"The band holds {self.in_band:,} of {values}."]
