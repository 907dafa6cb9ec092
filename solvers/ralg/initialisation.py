"""Where a regression starts, and in which coordinates: the user's own, or scaled ones."""

from typing import NamedTuple

import numpy as np

from solvers.arrays import Floats
from solvers.driver import Driver
from solvers.inputs import Refusal
from solvers.linalg.cholesky import triangular_factor, weighted_blocks
from solvers.linalg.stack import Stack
from solvers.linalg.system import least_squares
from solvers.problem import Problem
from solvers.ralg.regression import Objective
from solvers.ralg.running import UserUnits

_MOST_WHITENED = 1000  # with more columns, the factorisation would delay Stop
_FARTHEST = 1e100  # a start with a larger typical residual risks overflow


class Start(NamedTuple):
    objective: Objective
    point: Floats
    B: Floats  # or its diagonal
    user: UserUnits
    dropped: tuple[int, ...] = ()


def as_given(problem: Problem, x0: Floats | None) -> Start:
    """As published: the data as they are, B = I, and zero unless there is an x0."""
    criterion = problem.criterion
    penalties = criterion.penalty.weights(problem.penalty_scales)
    objective = Objective.of(
        problem.design(), problem.y, problem.weights, problem.loss, penalties, criterion.penalty.loss
    )
    return Start(objective, np.zeros(problem.m) if x0 is None else x0, np.ones(problem.m), UserUnits())


def scaled(problem: Problem, x0: Floats | None, driver: Driver) -> Start:
    """Columns of size 1, a first B that removes their correlation, and the start's residual as the unit."""
    stack, criterion = Stack.of(problem, driver, by_rows=True), problem.criterion
    n, m = stack.Z.shape
    weights, degree = stack.weights[:n], stack.loss.degree
    whiten = m <= min(n, _MOST_WHITENED)
    if x0 is not None:
        start = stack.scaling.from_point(x0)
    elif whiten and criterion.lam == 0 and not stack.loss.is_quadratic:
        start = least_squares(stack, driver)
    else:
        start = np.zeros(m)
    total = float(weights.sum())
    # The start's typical residual, as the loss grows like |r|^degree. In these units f starts near 1.
    residual = (stack.objective(start) / total) ** (1 / degree)
    if not residual < _FARTHEST:
        raise Refusal("The start x0 is too far from the data to compute with. Move it, or leave it out.")
    unit = max(residual, 1e-7 * stack.response_size) or 1.0  # an exact fit leaves only rounding
    f_unit = total * unit**degree
    penalties = np.concatenate([np.zeros(stack.free), stack.weights[n:] * (unit**criterion.q / f_unit)])
    # A penalty w·|a|^q is |w^(1/q)·a|^q, so B treats it as one more row, with the entry w^(1/q).
    stiffness = penalties ** (2 / criterion.q)
    if whiten:
        factor = triangular_factor(weighted_blocks(stack.Z, weights / total, driver), stiffness)
        B = np.asarray(np.linalg.inv(factor.T), float)
    else:
        B = (1 + stiffness) ** -0.5
    user = UserUnits(
        lambda points: stack.scaling.to_point(points * unit),
        lambda directions: stack.scaling.to_direction(directions * unit),
        lambda subgradients: stack.scaling.to_subgradient(subgradients / unit),
        f_unit,
    )
    objective = Objective.of(
        stack.Z, stack.t / unit, weights / total, stack.loss.in_units_of(unit), penalties, stack.penalty
    )
    return Start(objective, start / unit, B, user, stack.scaling.dropped)
