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
