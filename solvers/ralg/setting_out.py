"""Where a regression starts, and in which coordinates: the user's own, or scaled ones."""

from typing import NamedTuple

import numpy as np

from solvers.arrays import Floats
from solvers.driver import Driver
from solvers.errors import Refusal
from solvers.newton.least_squares import least_squares
from solvers.newton.stack import Stack
from solvers.newton.system import triangular_factor
from solvers.problem import Problem
from solvers.ralg.regression import Objective
from solvers.ralg.rows import ToUser

_MOST_WHITENED = 1000  # with more columns, the factorisation would delay Stop
_FARTHEST = 1e100


class Outset(NamedTuple):
    objective: Objective
    start: Floats
    B: Floats  # or its diagonal
    user: ToUser
    dropped: tuple[int, ...] = ()


def as_given(problem: Problem, x0: Floats | None) -> Outset:
    """The talk's way: the data as they are, B = I, and zero unless there is an x0."""
    criterion = problem.criterion
    penalties = criterion.lam * problem.penalty_scales**criterion.q
    objective = Objective.of(problem.design(), problem.y, problem.weights, penalties, criterion)
    return Outset(objective, np.zeros(problem.m) if x0 is None else x0, np.ones(problem.m), ToUser())


def scaled(problem: Problem, x0: Floats | None, driver: Driver) -> Outset:
    """Columns of size 1, a first B that removes their correlation, and the start's residual as the unit."""
    stack, criterion = Stack.of(problem, driver, by_rows=True), problem.criterion
    n, m = stack.Z.shape
    weights = stack.sides[:, :n].mean(axis=0)
    whiten = m <= min(n, _MOST_WHITENED)
    if x0 is not None:
        start = stack.coordinates.from_point(x0)
    elif whiten and criterion.lam == 0 and criterion.p < 2:
        start = least_squares(stack, weights, driver)
    else:
        start = np.zeros(m)
    total = float(weights.sum())
    residual = (stack.objective(start) / total) ** (1 / criterion.p)
    if not residual < _FARTHEST:
        raise Refusal("The start x0 is too far from the data to compute with. Move it, or leave it out.")
    unit = max(residual, 1e-7 * float(np.abs(stack.t).mean())) or 1.0  # an exact fit leaves only rounding
    f_unit = total * unit**criterion.p
    penalties = np.concatenate([np.zeros(stack.free), stack.sides[0, n:] * (unit**criterion.q / f_unit)])
    stiffness = penalties ** (2 / criterion.q)
    if whiten:
        factor = triangular_factor(stack.Z, weights / total, stiffness, driver)
        B = np.asarray(np.linalg.inv(factor.T), float)
    else:
        B = (1 + stiffness) ** -0.5
    user = ToUser(
        lambda points: stack.coordinates.to_point(points * unit),
        lambda directions: stack.coordinates.to_direction(directions * unit),
        lambda subgradients: stack.coordinates.to_subgradient(subgradients / unit),
        f_unit,
    )
    objective = Objective.of(stack.Z, stack.t / unit, weights / total, penalties, criterion)
    return Outset(objective, start / unit, B, user, stack.coordinates.dropped)
