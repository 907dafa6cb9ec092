import numpy as np
import pytest

from ralg_gui.model.round_values import round_values


@pytest.mark.parametrize(
    ("low", "high", "count", "whole", "expected"),
    [
        (0.1, 0.3, 2, False, [0.1, 0.2, 0.3]),
        (377.1, 4957.8, 5, False, [1000, 2000, 3000, 4000]),
        (-2, 2, 100, True, [-2, -1, 0, 1, 2]),
        (3e-9, 7.5e-9, 2, False, [4e-9, 6e-9]),
        (7.25, 7.25, 20, False, [7.25]),
    ],
)
def test_numbers_are_exactly_round_and_within_the_range(low, high, count, whole, expected):
    assert round_values(low, high, count, dates=False, whole=whole) == expected


def test_dates_far_apart_begin_months():
    low, high = np.array(["2020-01-15", "2020-12-20"], "datetime64[D]").astype(float)
    days = np.array(round_values(low, high, 4, dates=True, whole=True)).astype("datetime64[D]")
    assert days.astype(str).tolist() == ["2020-04-01", "2020-07-01", "2020-10-01"]
