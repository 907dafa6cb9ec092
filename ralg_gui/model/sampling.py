"""What a model's Group, Time and weights mean for its standard errors."""

import numpy as np

from ralg_gui.model.design import Design
from solvers.arrays import Ints
from solvers.statistics.sampling import LEAST_GROUPS, Sampling


def sampling_of(design: Design) -> Sampling:
    """Clustered by the Group, which allows for any dependence in time too; or else, with a Time, a series."""
    spec, members = design.spec, design.members()
    counts = spec.weights_are_counts
    if members is not None and members.max() + 1 >= (LEAST_GROUPS if spec.group_is_found else 2):
        return Sampling(members, counts=counts, name=str(spec.group))
    if spec.time is not None or spec.rows_are_series or spec.has_lags:
        return Sampling(_periods(design), is_serial=True, counts=counts, name=spec.time or "")
    return Sampling(counts=counts)


def _periods(design: Design) -> Ints:
    """Each row's place in time. The series of a few Groups stand end to end, and rows without a Time last."""
    index = design.time_index
    if index.time is None:
        return np.arange(design.problem.n)
    order, times = design.time_order, index.time.values[design.rows]
    is_new = (np.diff(times[order]) != 0) | (np.diff(index.groups[design.rows[order]]) != 0)
    periods = np.full(design.problem.n, -1)
    periods[order] = np.cumsum(np.r_[0, is_new])[: len(order)]
    timeless = periods < 0
    periods[timeless] = periods.max() + 1 + np.arange(np.count_nonzero(timeless))
    return periods
