"""Windows over long data: Golovanov's console run, and sliding against refitting."""

import numpy as np

from solvers import fit
from solvers.criterion import Criterion
from solvers.glad import GladSearch
from solvers.problem import Problem
from solvers.samples import Recipe
from solvers.statistics.windows import Windows, fit_windows
from tests.benchmarks.harness import best_time, duration, print_table


def console_run():
    random = np.random.default_rng(0)
    x = random.normal(90, 15, 500_000)
    problem = Problem.of(x, 3 + 2 * x + random.standard_normal(len(x)), Criterion(rho="arctan", rho_scale=1))
    seconds, fits = best_time(lambda: fit_windows(problem, Windows(500, count=1000), GladSearch("area-95")))
    coefficients = ", ".join(f"{value:.5f}" for value in fits.mean_point)
    yield ["Ours", duration(seconds / len(fits)), f"{fits.mean_objective:.3f}", coefficients]
    yield ["Published, on its own machine and data", "93 ms", "290.989", "3.00671, 1.99992"]


def slide(size, m, slides=1000, refits=20):
    sample = Recipe(rows=max(size + slides, size * refits), predictors=m - 1).draw()
    problem = Problem.of(sample.X, sample.y)
    _, fits = best_time(lambda: fit_windows(problem, Windows(size, 1, slides)))
    _, apart = best_time(lambda: fit_windows(problem, Windows(size, count=refits)))
    parts = [slice(start, start + size) for start in range(refits)]
    seconds, alone = best_time(lambda: [fit(sample.X[rows], sample.y[rows]).objective for rows in parts])
    assert fits.proved.all() and np.allclose(alone, fits.objectives[:refits], rtol=1e-9)
    sliding, refitting = fits.seconds_per_window, seconds / refits
    times = map(duration, (sliding, apart.seconds_per_window, refitting))
    return [f"{size:,} × {m}", *times, f"{refitting / sliding:.1f}×"]


def main():
    print_table(
        "1,000 windows of 500 rows, by the published search of the 95 area",
        ["", "Time per window", "Mean objective", "Mean coefficients"],
        console_run(),
    )
    print_table(
        "LAD on a window that slides by one row",
        ["Window", "Slide", "Next disjoint window", "solvers.fit afresh", "Afresh over slide"],
        (slide(*size) for size in [(50, 2), (500, 2), (500, 5), (500, 20), (5000, 5), (50_000, 5)]),
    )
