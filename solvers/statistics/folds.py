"""Splitting the rows into those to fit and those to predict."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from solvers.arrays import Floats, Ints
from solvers.errors import Refusal
from solvers.problem import Problem
from solvers.statistics.refits import with_rows


class Fold(NamedTuple):
    training: Problem  # standardised, if at all, by its own rows
    held_out: Ints
    share: float  # of the total weight that is in training: the loss shrinks by this, and so must λ


def split(
    problem: Problem, folds: int, seed: int, ordered: bool, periods: Floats | None = None
) -> Iterator[Fold]:
    """Random parts, each predicted from the others; or `folds` + 1 runs, each from those before it.

    Runs follow the rows' `periods` if these are given, and the rows of one period stay together.
    """
    parts, count, noun = folds + ordered, problem.n, "rows"
    positions = np.arange(count) if ordered else np.random.default_rng(seed).permutation(count)
    if ordered and periods is not None:
        distinct, positions = np.unique(periods, return_inverse=True)
        count, noun = len(distinct), "periods"
    if count < parts:
        raise Refusal(f"{folds} folds need {parts} {noun}, but there are {count}. Use fewer folds.")
    part_of = positions * parts // count
    for part in range(int(ordered), parts):
        training = with_rows(problem, part_of < part if ordered else part_of != part)
        yield Fold(training, np.flatnonzero(part_of == part), training.weights.sum() / problem.weights.sum())
