"""Files whose rows are not independent."""

import numpy as np
import pandas as pd

from tests.coverage import series


def chicks(folder, count=24, time="Time"):
    """Each is weighed ten times, and is on one of three diets."""
    random, chick = np.random.default_rng(1), np.arange(count).repeat(10)
    days = np.tile(np.arange(10), count)
    weight = (
        40 + 8 * days + 5 * (chick % 3) + random.normal(0, 12, count)[chick] + random.normal(0, 6, len(days))
    )
    columns = {
        time: days,
        "Diet": np.array([*"abc"])[chick % 3],
        "Chick": [f"c{each}" for each in chick],
        "weight": weight,
    }
    pd.DataFrame(columns).to_csv(folder / "chicks.csv", index=False)
    return folder / "chicks.csv"


def write_series(folder):
    """With no column for the time."""
    drawn = series(np.random.default_rng(0), n=400, k=1, rho=0.85)
    pd.DataFrame({"x": drawn.X[:, 0], "y": drawn.y}).to_csv(folder / "series.csv", index=False)
    return folder / "series.csv"
