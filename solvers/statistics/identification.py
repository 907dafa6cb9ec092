"""Which coefficients the data cannot tell apart, where some columns are redundant."""

from collections.abc import Iterable, Sequence

import numpy as np

from solvers.driver import Driver
from solvers.linalg.scaling import Scaling
from solvers.problem import Problem

_INVOLVED = 1e-6  # a column's least part in a redundant one, as a share of that one's size


def unidentified(
    problem: Problem, dropped: Sequence[int], terms: Iterable[Sequence[int]], driver: Driver
) -> tuple[int, ...]:
    """The coefficients whose values only reflect which redundant columns happened to be dropped.

    A term that was dropped whole is simply not in the model, and the others mean what they do without it. But
    if a term lost only some columns, each coefficient that those depend on is arbitrary too: so is a diet's
    effect beside one for each chick on that diet.

    Args:
        problem: The data.
        dropped: The redundant columns of X.
        terms: The coefficients of each term, where the intercept is number 0.
        driver: Lets another thread stop the work.
    """
    lost = {column + problem.intercept for column in dropped}
    partial = [j for term in terms if not lost.issuperset(term) for j in term if j in lost]
    if not partial:
        return tuple(sorted(lost))
    scaling = Scaling.of(problem.with_criterion(lam=0.0), driver)
    # Each of those columns as a mix of the kept ones, and the size of every column.
    columns = scaling.from_direction(np.eye(problem.m))
    mixes, sizes = scaling.to_direction(columns[partial]), np.linalg.norm(columns, axis=1)
    is_involved = (np.abs(mixes) * sizes > _INVOLVED * sizes[partial, None]).any(axis=0)
    return tuple(sorted(lost.union(np.flatnonzero(is_involved).tolist())))
