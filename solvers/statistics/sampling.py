"""How the rows were sampled: which of them vary together, and what a weight means.

A *unit* is a set of rows whose errors may be related in any way: a group, a period, or one row alone.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from solvers.arrays import Bools, Floats, Ints
from solvers.driver import Driver
from solvers.inputs import Refusal
from solvers.problem import Problem
from solvers.wording import counted

LEAST_GROUPS = 10  # from which clustered intervals were found to cover
_BLOCK_ROWS = 4096
_LAGS = (1, 2, 4, 8, 16, 32)  # at which the scores' autocorrelation is read
_SPAN_FACTOR = 2.0
_LEAST_SPANS = 4  # in a series, however slowly it forgets


@dataclass(frozen=True, eq=False)
class Sampling:
    """By default the rows are independent, and only the ratios of their weights matter."""

    units: Ints | None = None  # of each row, numbered from 0 without gaps
    is_serial: bool = False  # whether the units are periods, so that neighbours are related too
    counts: bool = False  # whether a weight is a number of identical rows
    name: str = ""  # of the column that gives the units, for sentences

    @classmethod
    def of(
        cls,
        groups: ArrayLike | None = None,
        times: ArrayLike | None = None,
        counts: bool = False,
        name: str = "",
    ) -> Sampling:
        """Clustered by each row's group if there are `groups`, or else serially dependent along `times`."""
        labels = times if groups is None else groups
        if labels is None:
            return cls(counts=counts)
        values = np.asarray(labels)
        if values.ndim != 1 or (values != values).any():
            raise Refusal(
                f"{'times' if groups is None else 'groups'} must hold one value for each row, none missing."
            )
        return cls(np.unique(values, return_inverse=True)[1], groups is None, counts, name)

    @property
    def is_clustered(self) -> bool:
        return self.units is not None and not self.is_serial

    @property
    def allowance(self) -> str:
        """What errors do about it, in words; nothing for independent rows."""
        if self.units is None:
            return ""
        if self.is_serial:
            return "allowing for serial dependence" + (f" along “{self.name}”" if self.name else "")
        groups = counted(self.unit_count, "group")
        return f"clustered by “{self.name}” ({groups})" if self.name else f"clustered by {groups}"

    @cached_property
    def unit_count(self) -> int:
        """0 for independent rows."""
        return 0 if self.units is None else int(self.units.max()) + 1

    def for_problem(self, problem: Problem) -> Sampling:
        """Checked against the problem, and without its rows of zero weight."""
        if self.counts and (problem.weights % 1).any():
            raise Refusal("Weights that are counts must be whole numbers.")
        if self.units is not None and len(self.units) != problem.n:
            raise Refusal(f"There are {problem.n:,} rows, but {len(self.units):,} groups or times.")
        return self if problem.weights.all() else self.with_rows(problem.weights > 0)

    def with_rows(self, rows: Bools) -> Sampling:
        if self.units is None:
            return self
        return replace(self, units=np.unique(self.units[rows], return_inverse=True)[1])

    def in_stretches(self, span: int) -> Sampling:
        """A series cut into clusters of about `span` periods, which are nearly independent."""
        if self.units is None or not self.is_serial:
            return self
        stretches = max(round(self.unit_count / span), 1)
        return replace(self, units=self.units * stretches // self.unit_count, is_serial=False)

    def copies(self, problem: Problem) -> Floats:
        """How many independent observations each row stands for."""
        return problem.weights if self.counts and self.units is None else np.ones(problem.n)

    def blocks(self, problem: Problem, driver: Driver) -> Iterator[tuple[Ints | slice, Ints | None]]:
        """Whole units, in order: their rows, and where each unit starts among those. See `unit_totals`."""
        if self.units is None:
            yield from ((rows, None) for rows in driver.blocks(problem.X))
            return
        order, edges = self._sorted
        firsts = np.unique(
            np.r_[np.searchsorted(edges, np.arange(0, problem.n, _BLOCK_ROWS)), self.unit_count]
        )
        for first, stop in pairwise(firsts):
            driver.check()
            yield order[edges[first] : edges[stop]], edges[first:stop] - edges[first]

    def rows_of(self, unit: int) -> Ints:
        order, edges = self._sorted
        return order[edges[unit] : edges[unit + 1]]

    @cached_property
    def _sorted(self) -> tuple[Ints, Ints]:
        assert self.units is not None
        return np.argsort(self.units, kind="stable"), np.r_[0, np.cumsum(np.bincount(self.units))]

    def random_factors(self, problem: Problem, span: int, random: np.random.Generator, count: int) -> Floats:
        """count × n multipliers of the weights, for the bootstrap. Each unit has one exponential draw.

        In a series that draw is a moving sum of `span` gamma draws, so that neighbours share a part of it.
        """
        if self.units is None and self.counts:
            return random.standard_gamma(problem.weights, (count, problem.n)) / problem.weights
        if self.units is None:
            return random.standard_exponential((count, problem.n))
        draws = random.standard_gamma(1 / span, (count, self.unit_count + span - 1))
        # A difference of running sums may round to 0, and no refit may lose a row.
        return np.maximum(moving_sums(draws.T, span).T, 1e-9).take(self.units, axis=1)


INDEPENDENT = Sampling()


def unit_totals(values: Floats, starts: Ints | None) -> Floats:
    """The sums of a block's rows within each unit."""
    return values if starts is None or len(starts) == len(values) else np.add.reduceat(values, starts)


def moving_sums(values: Floats, span: int) -> Floats:
    """The sum of every `span` neighbouring rows."""
    sums = np.cumsum(values, axis=0)
    sums[span:] -= sums[:-span].copy()
    return sums[span - 1 :]


def span_of_dependence(scores: Floats) -> int:
    """How many neighbouring periods to treat as related, from each period's scores: periods × columns.

    This is a multiple of Andrews's (1991) bandwidth for the Bartlett kernel, 1.1447·∛(4ρ²n / (1 − ρ²)²), as
    intervals cover better with a longer span than estimates the variance best. ρ is the slowest decay, in any
    column and at any lag up to which the autocorrelation is clear.
    """
    n, decay = len(scores), 0.0
    squares = np.maximum(np.einsum("ij,ij->j", scores, scores), np.finfo(float).tiny)
    for lag in _LAGS:
        correlation = float((np.einsum("ij,ij->j", scores[lag:], scores[:-lag]) / squares).max(initial=-1.0))
        if correlation < (0.0 if lag == 1 else 3 / np.sqrt(n)):
            break
        decay = min(max(decay, correlation ** (1 / lag)), 0.999)
    span = _SPAN_FACTOR * 1.1447 * (4 * decay**2 * n / (1 - decay**2) ** 2) ** (1 / 3)
    return int(max(min(round(span), n // _LEAST_SPANS), 1))
