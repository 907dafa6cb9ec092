"""How often the 95 % intervals of the other losses hold the truth."""

import numpy as np

from solvers.criterion import Criterion
from tests.benchmarks.bench_coverage import GRID, percent
from tests.benchmarks.harness import print_table
from tests.coverage import coverage

DATA = [
    "100 × 3",
    "160 × 13",
    "Heavy tails, 300 × 3",
    "A category of 20, thrice the spread",
    "Spread grows with a skewed x, 200 × 3",
    "Survey weights, 500 × 3",
    "4 of 10 groups treated",
    "50 groups of 10",
    "Series of 300, ρ = 0.8",
]
# Each with its number of samples: fewer where every sample takes 200 slow refits.
MODELS = {
    "Least squares": (Criterion(p=2), 1000),
    "Expectile 0.9": (Criterion(p=2, tau=0.9), 1000),
    "p = 1.5": (Criterion(p=1.5), 1000),
    "p = 1.2": (Criterion(p=1.2), 200),
    "Huber": (Criterion(loss="huber"), 1000),
    "MM": (Criterion(loss="mm"), 400),
    "Generalised LAD": (Criterion(rho="arctan"), 100),
}


def row(name):
    criterion, samples = MODELS[name]
    shares = [coverage(GRID[data][0], criterion, samples)[0] for data in DATA]
    return name, samples, *map(percent, shares), percent(np.mean(shares))


def main():
    print_table(
        "95 % intervals of a slope: % that cover", ["Model", "Samples", *DATA, "Mean"], map(row, MODELS)
    )
