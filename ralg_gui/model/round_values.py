"""Round numbers and dates within a range: for the ticks of an axis, and the rows of a table."""

import math

import numpy as np

DAYS_FOR_MONTHS = 20  # dates that are to be further apart than this fall on the first of a month


def round_values(low: float, high: float, count: float, *, dates: bool, whole: bool) -> list[float]:
    """About `count` of them, from low to high. Dates are days since 1970; `whole` allows no fractions."""
    if high == low:
        return [low]
    if dates and (high - low) / count > DAYS_FOR_MONTHS:
        return month_starts(low, high, count)
    step = round_step((high - low) / count)
    step = max(step, 1.0) if whole else step
    decimals, slack = -math.floor(math.log10(step) + 1e-9), 1e-9  # 0.3 / 0.1 is just below 3
    steps = range(math.ceil(low / step - slack), math.floor(high / step + slack) + 1)
    return [round(k * step, decimals) for k in steps]


def round_step(least: float) -> float:
    """The least 1, 2 or 5 times a power of ten that is not much below `least`."""
    decade = 10.0 ** math.floor(math.log10(least))
    return decade * next(factor for factor in (1, 2, 5, 10) if factor * decade >= 0.8 * least)


def month_starts(low: float, high: float, count: float) -> list[float]:
    """Days since 1970 on which a month begins, every 1, 2, 3 or 6 months or a round number of years."""
    months = (high - low) / 30.4 / count
    step = next(
        (step for step in (1, 2, 3, 6) if step >= months), 12 * max(round(round_step(months / 12)), 1)
    )
    first, last = (step * math.floor(day / 30.436875 / step) for day in (low, high))
    days = (
        np.arange(first, last + 2 * step, step).astype("datetime64[M]").astype("datetime64[D]").astype(float)
    )
    return [day for day in days.tolist() if low <= day <= high]
