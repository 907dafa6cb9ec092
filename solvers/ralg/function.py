"""The recurrence on any function: one that may overflow, and whose units are not known.

g is a subgradient of f, h0 the first step, and epsg and epsx the tolerances of the two stops.
The published stops compare ‖g‖ and the move with fixed numbers. With `relative` (the method's `scaling`),
each is relative to what the run has seen, and the step is corrected quickly where h0 is far off. The iterates
stay the published ones for as long as neither of those matters.
"""

import math
from collections.abc import Callable

import numpy as np

from solvers.arrays import EPSILON, Floats
from solvers.driver import Driver
from solvers.inputs import Refusal
from solvers.method import Outcome
from solvers.ralg.recurrence import (
    DIMINISHING,
    RUNNING,
    SMALL_GRADIENT,
    SMALL_STEP,
    RalgState,
    StepRules,
    back_off,
    begin_iteration,
    take_evaluation,
)
from solvers.ralg.running import TraceRows, UserUnits, run_recurrence, write_row

Function = Callable[[Floats], tuple[float, Floats]]  # f is infinite where it overflows or is undefined

_PROBE_FACTOR = 32.0
_MOST_PROBES = 100
_LEAST_STEP = 1e-12  # a first step below this share of x0 would be lost in rounding
_PATIENT_STEPS = 30  # in one direction, after which each step is twice the last
_MOST_BACK_OFFS = 1000  # in one iteration; each quarters the step
_LARGEST = 1e100  # of the first subgradient, and its inverse the smallest, so that squares stay in range


def minimize_function(
    function: Function, x0: Floats, rules: StepRules, driver: Driver, *, relative: bool
) -> tuple[Outcome, float]:
    """The record point, and the record. The function must be finite at x0."""
    descent = _FunctionDescent(function, x0, rules, relative)
    outcome = run_recurrence(descent.state, descent.advance, UserUnits(f_unit=descent.unit), driver)
    return outcome, min(descent.f0, float(descent.state.status[0]["record"]) * descent.unit)


class _FunctionDescent:
    def __init__(self, function: Function, x0: Floats, rules: StepRules, relative: bool) -> None:
        self.state = RalgState.at(x0, np.ones(len(x0)))
        self._function, self._now = function, self.state.status[0]
        self._first: tuple[float, Floats] | None = function(x0)
        self.f0, g = self._first
        if not math.isfinite(self.f0):
            raise Refusal("f and its subgradient must be finite at the start x0.")
        size = float(np.abs(g).max())
        # f and g are divided by this, which is 1 unless g is extreme. A power of two changes no digit.
        self.unit = 2.0 ** round(math.log2(size / np.clip(size, 1 / _LARGEST, _LARGEST))) if size else 1.0
        self._back_offs = 0
        self._stops = (
            _RelativeStops(rules, x0, self.f0 / self.unit, g / self.unit, self.unit) if relative else None
        )
        self._rules = (
            rules._replace(epsg=0.0, epsx=0.0) if relative else rules._replace(epsg=rules.epsg / self.unit)
        )
        if relative and size and rules.step_rule != DIMINISHING:
            self._rules = self._rules._replace(h0=self._first_step(x0, g))

    def advance(self, rows: TraceRows, evaluations: int) -> int:
        state, now, written = self.state, self._now, 0
        for _ in range(evaluations):
            f, g = self._first or self._function(state.x)
            self._first = None  # x0 was evaluated beforehand
            f, g = f / self.unit, g / self.unit
            if not (math.isfinite(f) and math.isfinite(np.vdot(g, g))):
                self._back_off()
                continue
            if self._stops is not None:
                now["exit"] = self._stops.at_evaluation(state, f, g)
                if now["steps"] > _PATIENT_STEPS and now["halvings"] == 0:
                    now["h"] *= 2.0
            if take_evaluation(state, self._rules, f, g):
                self._back_offs = 0
                if self._stops is not None and now["exit"] == RUNNING and now["iterations"] > 0:
                    now["exit"] = self._stops.at_iteration(state)
                written = write_row(state, rows, written) if len(rows.point) else 0
                if now["exit"] == RUNNING:
                    begin_iteration(state)
            trace_is_full = written > 0 and written == len(rows.point)
            if now["exit"] != RUNNING or trace_is_full:
                break
        return written

    def _back_off(self) -> None:
        self._back_offs += 1
        if self._back_offs > _MOST_BACK_OFFS or not back_off(self.state):
            raise Refusal(
                f"f falls right up to where it stops being finite, at x = {brief(self.state.point)}. "
                "It must be finite around its minimum; use a penalty in place of a bound."
            )

    def _first_step(self, x0: Floats, g: Floats) -> float:
        """The first of h0, h0 / 32, h0 / 32², … that is at most 32 times as long as the exact step."""
        length = float(np.hypot.reduce(g, initial=0.0))
        direction, noise = g / length, 1000 * _rounding(self.f0, g, x0)
        h = h0 = max(self._rules.h0, _LEAST_STEP * float(np.abs(direction) @ np.abs(x0)))
        for _ in range(_MOST_PROBES):
            f, g_there = self._function(x0 - h / _PROBE_FACTOR * direction)
            self._now["evaluations"] += 1
            # If f still falls at h / 32, the line's minimum lies beyond that, so h is short enough.
            if math.isfinite(f) and g_there @ direction > 0:
                if f < self.f0 - noise or h == h0:
                    return h
                break
            h /= _PROBE_FACTOR
        # The start is on a kink, so only its own sizes can suggest the units.
        sizes = float(np.abs(x0).max()), abs(self.f0) / length
        return min(h0, *(size or math.inf for size in sizes))


class _RelativeStops:
    """`SMALL_GRADIENT` and `SMALL_STEP`, in any units of f and of each variable."""

    def __init__(self, rules: StepRules, x: Floats, f: float, g: Floats, unit: float) -> None:
        self._epsx, self._f0 = rules.epsx, f
        self._least_gradient = rules.epsg * min(float(np.linalg.norm(g)), 1 / unit)
        self._epsg, self._slopes = rules.epsg, np.abs(g)  # the largest so far, for each variable
        self._paths = np.zeros(len(g))  # how far each variable has moved in all
        self._latest = x, f, g  # of all evaluations
        self._g_before_iteration = g
        self._first_change = 0.0  # of f, in the run's first iteration
        self._was_flat = False  # whether any iteration has changed f by less than epsx² of its fall

    def at_evaluation(self, state: RalgState, f: float, g: Floats) -> int:
        """Stop once rounding error exceeds the predicted change in f, lest x drift along a flat direction.

        Rounding shows where f leaves the bounds that convexity sets by the slopes at a step's two ends. The
        factors 16 and 4 are margins on the estimates of rounding. Once f is flat, a thousandth of the change
        will do.
        """
        (x, f_before, g_before), self._latest = self._latest, (state.x.copy(), f, g)
        self._slopes = np.maximum(self._slopes, np.abs(g))
        if math.sqrt(g @ g) < self._least_gradient and (np.abs(g) <= self._epsg * self._slopes).all():
            return SMALL_GRADIENT
        if state.status[0]["halvings"] or self._epsx == 0:  # bisection's steps are tiny anywhere
            return RUNNING
        step = state.x - x
        # A convex f rises by between `least` and `most`. Any excess beyond its last digits is `noise`.
        least, most, rise = step @ g_before, step @ g, f - f_before
        change = max(abs(least), abs(most))
        noise = max(least - rise, rise - most) - 16 * EPSILON * abs(f)
        is_rounding = 0 < change < noise and change < 4 * _rounding(f, g, state.x)
        return SMALL_STEP if is_rounding or (self._was_flat and noise > 1e-3 * change) else RUNNING

    def at_iteration(self, state: RalgState) -> int:
        """Stop once f has changed by less than epsx² of its fall, and each variable by epsx of its path."""
        now, g = state.status[0], state.subgradient
        step = now["reach"] * state.direction
        change = max(abs(step @ self._g_before_iteration), abs(step @ g))  # which bounds that of a convex f
        self._g_before_iteration, self._first_change = g.copy(), self._first_change or change
        self._paths += np.abs(step)
        fall = self._f0 - now["record"] or EPSILON * self._first_change  # x0 may be the minimum
        is_flat = change < self._epsx**2 * fall
        self._was_flat |= is_flat
        is_short = (np.abs(step) <= self._epsx * self._paths).all()
        # A step in the last digits of x can gain no more, even if f is not yet flat.
        is_last_digit = now["record"] < self._f0 and (np.abs(step) <= 4 * EPSILON * np.abs(state.x)).all()
        return SMALL_STEP if is_short and (is_flat or is_last_digit) else RUNNING


def _rounding(f: float, g: Floats, x: Floats) -> float:
    """An estimate of the rounding error in f(x)."""
    return EPSILON * (abs(f) + float(np.abs(g) @ np.abs(x)))


def brief(vector: Floats) -> str:
    return np.array2string(vector, threshold=6, precision=6, separator=", ", max_line_width=200)
