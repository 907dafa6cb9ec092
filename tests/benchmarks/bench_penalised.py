"""The automatic method on penalised and curved criteria, against cvxpy, scikit-learn and lstsq."""

import importlib.util
from functools import partial

import numpy as np
from sklearn.linear_model import Lasso, Ridge

import solvers
from solvers.experiments.r_algorithm_data import SHAPES, sample
from tests.benchmarks.harness import best_time, duration, print_table
from tests.designs import design

CRITERIA = [(1, 1, 1), (1, 2, 1), (2, 1, 1), (2, 2, 1), (1.5, 1.5, 1), (1, 1, 0), (2, 1, 0)]
SIZES = [(300, 4), (10_000, 10), (1_000_000, 10), (5_000, 200), (100_000, 200), (200, 1_000)]
HEADER = ["Ours", "Peer", "Ratio", "Method", "Proved", "Our f", "Peer's f"]


def clarabel(X, y, p, q, lam):
    import cvxpy

    def total(values, power):
        if power == 2:
            return cvxpy.sum_squares(values)
        return cvxpy.norm1(values) if power == 1 else cvxpy.sum(cvxpy.abs(values) ** power)

    a = cvxpy.Variable(X.shape[1])
    cvxpy.Problem(cvxpy.Minimize(total(y - X @ a, p) + (lam * total(a, q) if lam else 0))).solve("CLARABEL")
    return a.value


def scikit_learn(model, X, y):
    model.fit(X, y)
    return np.r_[model.intercept_, model.coef_]


def lstsq(design_matrix, y):
    return np.linalg.lstsq(design_matrix, y)[0]


def race(X, y, peer, intercept=True, **criterion):
    ours, fit = best_time(partial(solvers.fit, X, y, intercept=intercept, **criterion), 0.2)
    theirs, point = best_time(peer, 0.2)
    f = solvers.Problem.of(X, y, fit.criterion, intercept=intercept).objective(point)
    times = duration(ours), duration(theirs), f"{theirs / ours:.2f}×"
    return *times, fit.method.name, "yes" if fit.optimal else "NO", f"{fit.objective:.12g}", f"{f:.12g}"


def against_cvxpy():
    for test in SHAPES:
        X, y, _, _ = sample(test)
        for p, q, lam in CRITERIA:
            peer = partial(clarabel, X, y, p, q, lam)
            yield test, f"{p}, {q if lam else 'any'}, {lam}", *race(X, y, peer, False, p=p, q=q, lam=lam)


def against_squares():
    for n, m in SIZES:
        X, y, _ = design("skewed, correlated", n, m)
        size, lam = f"{n:,} × {m:,}", 0.2 * n
        lasso = Lasso(lam / (2 * n), precompute=n > m, tol=1e-9, max_iter=100_000)  # our accuracy
        yield size, "Lasso", *race(X, y, partial(scikit_learn, lasso, X, y), p=2, lam=lam)
        yield size, "Ridge", *race(X, y, partial(scikit_learn, Ridge(lam), X, y), p=2, q=2, lam=lam)
        if n > m:
            yield size, "lstsq", *race(X, y, partial(lstsq, np.column_stack([np.ones(n), X]), y), p=2)


def main():
    if importlib.util.find_spec("cvxpy"):
        print_table(
            "The published tests against cvxpy with Clarabel", ["Test", "p, q, λ", *HEADER], against_cvxpy()
        )
    else:
        print("\ncvxpy is not installed, so its table is skipped.")
    print_table(
        "Sums of squares against scikit-learn and NumPy", ["Size", "Model", *HEADER], against_squares()
    )
