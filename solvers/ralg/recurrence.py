"""Shor's r(α)-algorithm with Stetsyuk's adaptive step (Shor and Zhurbenko, 1971; Stetsyuk, 2017).

Start with B = I, h = h0 and a subgradient g at x. Each iteration is:

1. The direction: d = BBᵀg / ‖Bᵀg‖.
2. The steps: x ← x − h·d, until the subgradient g′ there has d·g′ ≤ 0. After every third step h ← 1.1·h,
   and if one step was enough, h ← q1·h. The record is the least f at any step.
3. The dilation of B along Bᵀ(g′ − g), by α: see `dilation`. Then g ← g′.

This module never calls the function itself. Its caller evaluates f and g at `state.x` and hands
them to `take_evaluation`, which moves `state.x` to the next point to try. So a run can be left and resumed
after any evaluation, and the function may be Python or a kernel. For functions other than regressions,
`function.py` also corrects the step size and adds stopping tests of its own.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from solvers.arrays import Floats
from solvers.compiling import kernel
from solvers.linalg.products import aligned_rows, copy, dot
from solvers.ralg.dilation import DilatedSpace, dilate

# The step rules: as above; the same, then bisection to the line's minimum; one step of h0/√k in iteration k.
ADAPTIVE, EXACT, DIMINISHING = range(3)
# The exit codes. 2 to 5 are the published ones.
RUNNING, BREAKDOWN, SMALL_GRADIENT, SMALL_STEP, ITERATION_LIMIT, LONG_DESCENT = range(6)

MOST_STEPS = 500  # in one iteration; more end the run with LONG_DESCENT
HALVINGS = 30  # the exact line search is exact to h / 2³⁰
TRIALS_KEPT = 8  # trial steps that are recorded in each iteration, for drawing

# `dilated` is 1 if this iteration dilated the space, and 0 if not.
_COUNTS = ("iterations", "evaluations", "steps", "halvings", "dilated", "exit")
# Lengths along d: `distance` to the present x, `near` and `far` to the ends of the bracket around the line's
# minimum, and `reach` to where the adaptive steps ended.
_SIZES = ("f", "record", "h", "distance", "near", "far", "reach")
_STATUS = np.dtype([(name, np.int64) for name in _COUNTS] + [(name, np.float64) for name in _SIZES])


class StepRules(NamedTuple):
    step_rule: int
    alpha: float
    h0: float
    q1: float
    epsg: float  # stop at a subgradient shorter than this
    epsx: float  # stop at an iteration that moves less than this
    maxitn: int


class RalgState(NamedTuple):
    """`point`, `subgradient` and the status's f belong to the point at which the iteration ends."""

    status: NDArray[Any]  # one record of the scalars
    x: Floats  # where f and g are wanted next
    point: Floats
    subgradient: Floats
    best: Floats  # the record point
    direction: Floats  # d of this iteration
    trials: Floats  # the distances along d that this iteration has tried
    space: DilatedSpace

    @classmethod
    def at(cls, x0: Floats, B: Floats) -> RalgState:
        """The state before the first evaluation. B may be given by its diagonal."""
        x, point, subgradient, best, direction = aligned_rows(5, len(x0))[:, : len(x0)]
        direction[:] = np.nan
        x[:] = best[:] = x0
        status, trials = np.zeros(1, _STATUS), np.full(TRIALS_KEPT, np.nan)
        status["record"] = np.inf
        return cls(status, x, point, subgradient, best, direction, trials, DilatedSpace.of(B))


@kernel(allocates=False)
def take_evaluation(state: RalgState, rules: StepRules, f: float, g: Floats) -> bool:
    """Take f and g at `state.x`. True if that ends the start or an iteration.

    The caller then calls `begin_iteration`, if `exit` is still RUNNING. `exit` may change in either case.
    """
    now = state.status[0]
    now["evaluations"] += 1
    length = math.sqrt(dot(g, g))
    if f < now["record"]:
        now["record"] = f
        copy(state.x, state.best)
    if not (math.isfinite(f) and math.isfinite(length)):
        now["exit"] = BREAKDOWN
        return False
    if length < rules.epsg or length == 0.0:
        now["exit"] = SMALL_GRADIENT
    if now["iterations"] == 0:
        _keep_as_end(state, f, g)
        now["h"] = rules.h0
        _dilate(state, 1.0)
        return True
    if not _search(state, rules, f, g):
        return False
    _end_iteration(state, rules)
    return True


@kernel(allocates=False)
def begin_iteration(state: RalgState) -> None:
    """Begin the next iteration with its first step."""
    now = state.status[0]
    now["iterations"] += 1
    now["steps"] = now["halvings"] = 0
    now["distance"] = now["near"] = 0.0
    for k in range(TRIALS_KEPT):
        state.trials[k] = math.nan
    copy(state.point, state.x)
    copy(state.space.direction, state.direction)
    _step(state, now["h"])


@kernel(allocates=False)
def back_off(state: RalgState) -> bool:
    """f overflowed at `state.x`: take a quarter of that step instead. False if it no longer moves x."""
    now, moved = state.status[0], False
    now["evaluations"] += 1
    now["h"] = 0.25 * (now["distance"] - now["near"])
    now["distance"], now["steps"] = now["near"], now["steps"] - 1
    copy(state.point, state.x)
    _step(state, now["h"])
    for j in range(state.x.size):
        moved |= state.x[j] != state.point[j]
    return moved


@kernel(allocates=False, inner=True)
def _search(state: RalgState, rules: StepRules, f: float, g: Floats) -> bool:
    """Step along −d until d·g ≤ 0, lengthening h after every third step. True when the search is over."""
    now = state.status[0]
    descending = dot(state.direction, g) > 0.0 and now["exit"] == RUNNING
    if now["halvings"] > 0:
        return _bisect(state, descending, f, g)
    _keep_as_end(state, f, g)
    now["reach"] = now["distance"]
    if now["exit"] != RUNNING:
        return True
    if rules.step_rule == DIMINISHING:
        now["h"] = rules.h0 / math.sqrt(now["iterations"] + 1.0)
        return True
    if now["steps"] % 3 == 0:
        now["h"] *= 1.1
    if now["steps"] > MOST_STEPS:
        now["exit"] = LONG_DESCENT
        return True
    if descending:
        now["near"] = now["distance"]
        _step(state, now["h"])
        return False
    if now["steps"] == 1:
        now["h"] *= rules.q1
    return rules.step_rule == ADAPTIVE or _bisect(state, False, f, g)


@kernel(allocates=False, inner=True)
def _bisect(state: RalgState, descending: bool, f: float, g: Floats) -> bool:
    """Bisect the last step, which holds the line's minimum. It ends on the far side, where d·g ≤ 0."""
    now = state.status[0]
    if descending:
        now["near"] = now["distance"]
    else:
        now["far"] = now["distance"]
        _keep_as_end(state, f, g)
    if now["halvings"] == HALVINGS or now["exit"] != RUNNING:
        return True
    now["halvings"] += 1
    _step(state, 0.5 * (now["near"] + now["far"]) - now["distance"])
    return False


@kernel(allocates=False, inner=True)
def _end_iteration(state: RalgState, rules: StepRules) -> None:
    now = state.status[0]
    moved = now["reach"] * math.sqrt(dot(state.direction, state.direction))
    if now["exit"] == RUNNING and moved < rules.epsx:
        now["exit"] = SMALL_STEP
    _dilate(state, 1.0 / rules.alpha)
    if now["exit"] == RUNNING and now["iterations"] >= rules.maxitn:
        now["exit"] = ITERATION_LIMIT


@kernel(allocates=False, inner=True)
def _dilate(state: RalgState, beta: float) -> None:
    now = state.status[0]
    if now["exit"] == RUNNING and not dilate(state.space, state.subgradient, beta):
        now["exit"] = BREAKDOWN
    now["dilated"] = now["exit"] == RUNNING and beta < 1.0


@kernel(allocates=False, inner=True)
def _step(state: RalgState, h: float) -> None:
    """x ← x − h·d."""
    now = state.status[0]
    for j in range(state.x.size):
        state.x[j] -= h * state.direction[j]
    now["distance"] += h
    if now["steps"] < TRIALS_KEPT:
        state.trials[now["steps"]] = now["distance"]
    now["steps"] += 1


@kernel(allocates=False, inner=True)
def _keep_as_end(state: RalgState, f: float, g: Floats) -> None:
    """Store this trial as the iteration's end point so far."""
    state.status[0]["f"] = f
    copy(state.x, state.point)
    copy(g, state.subgradient)
