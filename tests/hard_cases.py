"""Seeded data on which regression solvers are known to go wrong."""

import numpy as np

from tests.oracles import reference_data


def hard_case(name, seed=0):
    """The arguments X, y and whatever else the case sets, for `solvers.fit`."""
    rng = np.random.default_rng(seed)
    n, k = int(rng.integers(20, 120)), int(rng.integers(2, 6))
    X, noise = rng.standard_normal((n, k)), rng.standard_t(3, n)
    signal = 1 + X @ rng.uniform(-2, 2, k)
    return {"X": X, "y": signal + noise} | CASES[name](rng, X, signal, noise)


def _cubic(rng, X, signal, noise):
    year = rng.integers(1950, 2025, len(X)).astype(float)
    return {"X": np.column_stack([year, year**2, year**3]), "y": noise + ((year - 1990) / 20) ** 3}


def _quintic(rng, X, signal, noise):
    year = rng.integers(1950, 2025, len(X)).astype(float)
    return {"X": year[:, None] ** np.arange(1, 6), "y": noise + ((year - 1990) / 20) ** 5}


def _wide(rng, X, signal, noise, units=0):
    wide = rng.standard_normal((12, 40))
    return {
        "X": wide * 10.0 ** rng.integers(-units, units + 1, 40),
        "y": wide[:, :3].sum(axis=1) + noise[:12],
    }


def _longley(rng, X, signal, noise):
    X, y, _ = reference_data("longley")
    return {"X": X, "y": y}


CASES = {
    "plain": lambda rng, X, signal, noise: {},
    "huge columns": lambda rng, X, signal, noise: {"X": X * 1e12},
    "tiny columns": lambda rng, X, signal, noise: {"X": X * 1e-12},
    "mixed units": lambda rng, X, signal, noise: {"X": X * 10.0 ** rng.integers(-12, 13, X.shape[1])},
    "huge response": lambda rng, X, signal, noise: {"y": (signal + noise) * 1e12},
    "tiny response": lambda rng, X, signal, noise: {"y": (signal + noise) * 1e-12},
    "timestamps": lambda rng, X, signal, noise: {"X": np.round(1.7e9 + 3600 * X)},
    "offset response": lambda rng, X, signal, noise: {"y": 1.7e9 + signal + noise},
    "milliseconds": lambda rng, X, signal, noise: {"X": 1.7e12 + 100 * X, "y": 1.7e12 + signal + noise},
    "cubic in the year": _cubic,
    "quintic in the year": _quintic,
    "Longley": _longley,
    "outliers": lambda rng, X, signal, noise: {"y": signal + noise * np.where(X[:, 0] > 1, 1e9, 1)},
    "ties": lambda rng, X, signal, noise: {"X": np.round(X), "y": np.round((signal + noise) / 2)},
    "exact fit": lambda rng, X, signal, noise: {"y": signal},
    "nearly exact fit": lambda rng, X, signal, noise: {"y": signal + 1e-9 * noise},
    "constant response": lambda rng, X, signal, noise: {"y": np.full(len(X), 0.1)},
    "duplicated rows": lambda rng, X, signal, noise: {"X": X[:6].repeat(9, axis=0), "y": noise[:6].repeat(9)},
    "redundant columns": lambda rng, X, signal, noise: {"X": np.c_[X, X[:, 0] - X[:, 1], np.ones(len(X))]},
    "rare category": lambda rng, X, signal, noise: {"X": np.c_[X, np.arange(len(X)) == 7]},
    "zero weights": lambda rng, X, signal, noise: {"weights": rng.integers(0, 3, len(X))},
    "uneven weights": lambda rng, X, signal, noise: {"weights": 10 ** rng.uniform(-5, 5, len(X))},
    "tau = 0.01": lambda rng, X, signal, noise: {"tau": 0.01},
    "standardised": lambda rng, X, signal, noise: {"X": X * 1e6, "standardize": True, "tau": 0.8},
    "no intercept": lambda rng, X, signal, noise: {"X": X + 100, "intercept": False},
    "no predictors": lambda rng, X, signal, noise: {"X": X[:, :0]},
    "zero columns only": lambda rng, X, signal, noise: {"X": 0 * X, "intercept": False},
    "one row": lambda rng, X, signal, noise: {"X": X[:1], "y": signal[:1]},
    "one row, no intercept": lambda rng, X, signal, noise: {"X": X[:1], "y": signal[:1], "intercept": False},
    "wide": _wide,
    "wide, mixed units": lambda *arguments: _wide(*arguments, units=6),
}
