"""A series' own calendar: how many periods lie between two times, and which times come next.

`calendar_of` tries even steps, working days and months, and keeps the one that fits the times best. A date is
a number of days since 1970-01-01. numpy's types "M8[D]" and "M8[M]" count whole days and months from then.
"""

from dataclasses import dataclass, replace

import numpy as np

from solvers.arrays import Bools, Floats, Ints

JITTER = 0.05  # of a step: clocks drift, change for the summer, or are rounded to decimal years
LEAST_SHARE = 0.2  # of all steps, for one length to be the period
LEAST_MULTIPLES = 0.8  # the share of steps that must be whole periods
RARE_DAY = 0.05  # of the busiest weekday's dates; a weekday with fewer is not a working day


@dataclass(frozen=True)
class Calendar:
    """Evenly spaced numbers or dates. If they are not `regular`, each simply follows the one before."""

    step: float = 1.0
    regular: bool = True
    shift: float = 0.0  # added to a time to find its day

    def positions(self, times: Floats) -> Floats:
        """On a scale where a period is one `step`."""
        return times

    def periods_between(self, times: Floats) -> Floats:
        """From each of these ascending times to the next. A short last step still counts as one."""
        steps = np.diff(self.positions(times)) / self.step
        return np.maximum(np.floor(steps + 0.5), 1) if self.regular else np.ones_like(steps)

    def after(self, time: float, periods: Ints) -> Floats:
        return time + self.step * periods

    def _time_of_day(self, time: float) -> float:
        # A shift is only set for dates that stand for midnight, so their hour is not carried on.
        return 0.0 if self.shift else time % 1


@dataclass(frozen=True)
class WorkingDays(Calendar):
    week: str = "1111100"  # a digit for each day from Monday

    def positions(self, times: Floats) -> Floats:
        days = _days(times + self.shift)
        return np.busday_count(days.min(), days, self.week).astype(float)

    def after(self, time: float, periods: Ints) -> Floats:
        days = np.busday_offset(
            _days(np.array(time + self.shift)), round(self.step) * periods, "backward", self.week
        )
        return days.astype(float) + self._time_of_day(time)


@dataclass(frozen=True)
class Months(Calendar):
    day: int = 1  # of the month; 31 is always its last
    roll: str | None = None  # "forward" or "backward", to a working day

    def positions(self, times: Floats) -> Floats:
        return _days(times + self.shift).astype("M8[M]").astype(float)

    def after(self, time: float, periods: Ints) -> Floats:
        months = (self.positions(np.array(time)) + round(self.step) * periods).astype(np.int64)
        return self.dates_in(months) + self._time_of_day(time)

    def dates_in(self, months: Ints) -> Floats:
        first, following = (
            each.astype("M8[M]").astype("M8[D]").astype(np.int64) for each in (months, months + 1)
        )
        days = np.minimum(first + self.day - 1, following - 1).astype("M8[D]")
        return (np.busday_offset(days, 0, self.roll) if self.roll else days).astype(float)  # type: ignore[call-overload]


def calendar_of(times: Floats, follows: Bools, are_dates: bool) -> Calendar:
    """The calendar in which most steps are one period. `follows` marks the steps within a series."""
    follows = follows & (np.diff(times) > 0)
    if not follows.any():
        return Calendar()
    steps = np.diff(times)[follows]
    candidates = [Calendar()]
    # London's midnight is 23:00 of the day before in summer, and 00:00 in winter.
    shift = 1.5 / 24 if set(np.unique(np.round(times % 1 * 24, 3))[:3]) == {0, 23} else 0.0
    if are_dates and np.quantile(steps, 0.1) > 1 - JITTER:
        candidates.append(WorkingDays(shift=shift, week=_week(times + shift)))
    if are_dates and steps.min() > 20:
        months, keeps_its_day = _months(times + shift)
        months = replace(months, shift=shift)
        candidates = [months] if keeps_its_day else [*candidates, months]
    fitted = [_with_step(each, np.diff(each.positions(times))[follows]) for each in candidates]
    share, best = max(fitted, key=lambda each: each[0])
    return best if share else Calendar(float(np.median(steps)), regular=False)


def _with_step(calendar: Calendar, steps: Floats) -> tuple[float, Calendar]:
    """The share of steps that are one period, 0 if there is none, and the shortest common step."""
    steps = np.sort(steps)
    # For each step, count those that are as long but for jitter. The shortest common cluster is the period.
    counts = np.searchsorted(steps, steps * (1 + 2 * JITTER), "right") - np.arange(len(steps))
    common = np.flatnonzero((counts >= LEAST_SHARE * len(steps)) & (steps > 0))
    if len(common) == 0:
        return 0.0, calendar
    alike = steps[common[0] : common[0] + counts[common[0]]]
    step = float(alike[len(alike) // 2])
    multiples = steps / step
    if np.mean(np.abs(multiples - np.round(multiples)) <= 2 * JITTER) < LEAST_MULTIPLES:
        return 0.0, calendar
    return float(np.mean(np.abs(multiples - 1) < 1e-6)), replace(calendar, step=step)


def _week(times: Floats) -> str:
    """A weekday is off if the dates passed over it twice, or a weekend once."""
    days = np.floor(times).astype(np.int64) + 3  # 1970-01-01 was a Thursday
    counts = np.bincount(days % 7, minlength=7)
    # How often each weekday, Monday first, comes round between the first date and the last.
    passes = (days.max() - np.arange(7)) // 7 - (days.min() - 1 - np.arange(7)) // 7
    is_off = (counts <= RARE_DAY * counts.max()) & (passes > 1)
    is_off[5:] |= not counts[5:].any() and passes[5:].all()
    return "".join("0" if off else "1" for off in is_off)


def _months(times: Floats) -> tuple[Months, bool]:
    """Monthly dates, and whether all of them follow one rule."""
    days = _days(times)
    months = days.astype("M8[M]")
    in_month = (days - months).astype(np.int64) + 1
    for rule in (
        Months(day=31),
        Months(day=int(in_month.max())),
        Months(day=31, roll="backward"),
        Months(roll="forward"),
    ):
        if np.array_equal(rule.dates_in(months.astype(np.int64)), np.floor(times)):
            return rule, True
    return Months(day=int(np.median(in_month))), False


def _days(times: Floats) -> np.ndarray:
    return np.floor(times).astype(np.int64).astype("M8[D]")
