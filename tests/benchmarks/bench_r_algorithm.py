"""The published r-algorithm on its two published tests, against the same recurrence in plain NumPy."""

from functools import partial

import numpy as np

import solvers
from solvers.experiments.r_algorithm_data import sample
from tests.benchmarks.harness import best_time, duration, print_table

# Test, p, q, λ and maxitn. Test 2 is cut short, since NumPy needs half a minute for each whole run.
RUNS = [(1, 1, 1, 1, 10_000), (1, 1, 1, 0, 10_000), (1, 2, 1, 1, 10_000), (1, 2, 2, 1, 10_000)]
RUNS += [(2, 1, 1, 1, 2000), (2, 2, 2, 1, 2000)]


def numpy_r_algorithm(X, y, x, p, q, lam, maxitn):
    """The record, iterations and evaluations, with α = 2, h0 = q1 = 1 and epsx = 1e-6."""

    def evaluate(a):
        r = X @ a - y
        loss, penalty = np.sign(r) * np.abs(r) ** (p - 1), lam * np.sign(a) * np.abs(a) ** (q - 1)
        return loss @ r + penalty @ a, p * (loss @ X) + q * penalty

    B, h, evaluations = np.eye(len(x)), 1.0, 1
    record, g = evaluate(x)
    for iteration in range(1, maxitn + 1):
        dilated = g @ B
        d = B @ dilated / np.linalg.norm(dilated)
        origin, previous, steps = x, g, 0
        while steps == 0 or d @ g > 0:
            x, steps = x - h * d, steps + 1
            f, g = evaluate(x)
            record = min(record, f)
            h *= 1.1 if steps % 3 == 0 else 1
        evaluations += steps
        if np.linalg.norm(x - origin) < 1e-6:
            return record, iteration, evaluations
        eta = (g - previous) @ B
        eta /= np.linalg.norm(eta)
        B -= np.outer(0.5 * (B @ eta), eta)
    return record, maxitn, evaluations


def rows():
    for test, p, q, lam, maxitn in RUNS:
        X, y, _, x0 = sample(test)
        method = solvers.RAlgorithm.published(maxitn=maxitn)
        ours, fit = best_time(partial(solvers.fit, X, y, method, p=p, q=q, lam=lam, intercept=False, x0=x0))
        theirs, (f, itn, nfg) = best_time(partial(numpy_r_algorithm, X, y, x0, p, q, lam, maxitn))
        yield (
            *(test, f"{p}, {q}, {lam}", duration(ours), duration(theirs), f"{theirs / ours:.1f}×"),
            *(f"{fit.iterations} / {fit.evaluations}", f"{itn} / {nfg}", f"{fit.objective:.7g}", f"{f:.7g}"),
        )


def main():
    header = ["Test", "p, q, λ", "Ours", "NumPy", "Ratio", "Our itn / nfg", "NumPy's", "Our f", "NumPy's"]
    print_table("The r-algorithm, published settings", header, rows())
