"""Data with leverage points, and robustbase's figures."""

import json

import numpy as np

from tests.oracles import DATA

ROBUSTBASE = json.loads((DATA / "reference" / "robustbase.json").read_text())
BAD, GOOD = list(range(10)), list(range(10, 14))


def masked_cluster():
    """X and y after the plan of Hawkins, Bradu and Kass (1984): ten bad rows that hide behind one another,
    four good ones that lie further out, and 61 rows with no trend.
    """
    random = np.random.default_rng(4)
    X, y = random.uniform(0, 3.4, (75, 3)), random.normal(0, 0.4, 75).clip(-0.8, 0.8)
    X[BAD] = random.normal([10, 20, 30], 0.7, (10, 3))
    X[GOOD] = random.normal([11, 27, 35], 2.0, (4, 3))
    y[BAD] += 20
    return X, y
