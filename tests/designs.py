"""Seeded regression data of several kinds, for tests and benchmarks."""

import numpy as np

KINDS = ["heavy tails", "skewed, correlated", "dummies", "ties", "τ = 0.1"]


def design(kind, n, m, seed=0):
    """X (without the intercept's column), y and τ for m coefficients."""
    rng = np.random.default_rng([seed, n, m])
    X, noise = rng.standard_normal((n, m - 1)), rng.standard_t(2, n)
    slopes = rng.uniform(-2, 2, m - 1)
    if kind == "skewed, correlated":
        X = np.exp(0.6 * X + 0.8 * rng.standard_normal((n, 1)))
        noise = rng.exponential(size=n) * (1 + X[:, 0])
    elif kind == "dummies":
        X[:, ::2] = rng.random((n, m // 2)) < np.geomspace(0.3, 0.02, m // 2)
    elif kind == "ties":
        X, noise = np.round(2 * X), np.round(2 * noise)
        return X, np.round(X @ slopes) + noise, 0.5
    return X, 1 + X @ slopes + noise, 0.1 if kind == "τ = 0.1" else 0.5


def lattice(seed):
    """Small whole-number data, full of ties and perhaps short of rank, with options for a fit."""
    rng = np.random.default_rng(seed)
    n, k = rng.integers(1, 60), rng.integers(1, 7)
    X = rng.integers(0, rng.integers(2, 5), (n, k)).astype(float)
    y = rng.integers(0, rng.integers(1, 5), n) * rng.choice([1, 0.1])
    options = {
        "tau": rng.choice([0.01, 0.25, 0.5, 0.5]),
        "lam": rng.choice([0, 0, 1.0]),
        "weights": np.append(1, rng.integers(0, 3, n - 1)) if rng.random() < 0.3 else None,
        "intercept": bool(rng.random() < 0.8),
    }
    return X, y, options
