"""Timing and printing, shared by the benchmarks."""

import functools
import shutil
import subprocess
import time

import numpy as np
import pandas as pd

from solvers.samples import Recipe

SIZES = [(100, 2), (10_000, 20), (10_000, 200), (1_000_000, 2), (1_000_000, 20)]


def best_time(work, seconds=0.5):
    """The least time of several calls, and the result. A first call that is quick counts as a warm-up."""
    times = []
    while sum(times[1:]) < seconds and (len(times) < 2 or times[-1] < 4 * seconds):
        began = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - began)
    return min(times), result


def write_sample(n, m, path):
    """A CSV file for a model with m coefficients, with heavy tails and outliers."""
    sample = Recipe(rows=n, predictors=m - 1, noise="student", seed=n + m).draw()
    frame = pd.DataFrame(np.column_stack([sample.X, sample.y])).add_prefix("c")
    frame.to_csv(path, index=False, float_format="%.6g")
    return sample


def duration(seconds):
    return f"{seconds:.3g} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def print_table(title, header, rows):
    """Print a Markdown table, each row as soon as it is ready."""
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


@functools.cache
def has_quantreg():
    probe = ["Rscript", "-e", "library(quantreg)"]
    return shutil.which("Rscript") is not None and subprocess.run(probe, capture_output=True).returncode == 0
