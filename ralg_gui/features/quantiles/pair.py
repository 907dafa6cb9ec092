"""Any two of the quantiles, compared: the request, the table and what it says."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ralg_gui.features.quantiles.analysis import (
    QuantileResult,
    error_descriptions,
    error_doubts,
    fit_notes,
    slope_test_words,
)
from ralg_gui.model.request import Finding, Request
from solvers.grid import Grid, Probability
from solvers.statistics.equal_slopes import QuantileDifference, compare_quantiles
from solvers.wording import number


@dataclass(frozen=True, eq=False)
class QuantilePair:
    found: QuantileResult
    first: int  # positions among its quantiles
    second: int
    compared: QuantileDifference

    @property
    def names(self) -> tuple[str, str]:
        taus = self.found.fits.taus
        return f"τ = {number(taus[self.first])}", f"τ = {number(taus[self.second])}"


def pair_request(found: QuantileResult, first: int, second: int) -> Request[QuantilePair]:
    return Request(
        (found, first, second),
        lambda _: QuantilePair(found, first, second, compare_quantiles(found.fits, first, second)),
    )


def pair_finding(pair: QuantilePair) -> Finding:
    headline, detail = slope_test_words(pair.found, pair.compared.joint, " and ".join(pair.names))
    doubts = error_doubts(pair.found.fits, [pair.first, pair.second])
    return Finding("doubt" if doubts else "quiet", headline, " ".join([detail, *doubts]))


def pair_grid(pair: QuantilePair) -> Grid:
    found, compared, (first, second) = pair.found, pair.compared, pair.names
    columns: dict[str, Any] = {
        "Term": found.design.names,
        first: found.estimates[pair.first],
        second: found.estimates[pair.second],
        "Difference": found.estimates[pair.second] - found.estimates[pair.first],
    }
    if np.isfinite(compared.p_values).any():
        columns[f"{found.level} from"], columns[f"{found.level} to"] = compared.low, compared.high
        columns["p-value"] = list(map(Probability, compared.p_values))
    notes = [
        *fit_notes(found),
        f"Each difference is the coefficient at {second} less that at {first}.",
        " ".join(pair_finding(pair)[1:]),
        *error_descriptions(found.fits, [pair.first, pair.second]),
        *found.design.notes,
    ]
    return Grid("Two quantiles", list(columns), list(columns.values()), notes)
