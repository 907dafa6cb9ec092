"""The MM-estimator's speed, and how often a fit is called bent, on sound data and on spoilt."""

from functools import partial
from itertools import product

import numpy as np

import solvers
from solvers import Criterion, Problem
from solvers.driver import Driver
from solvers.samples import Recipe
from solvers.statistics.bending import bending_rows
from tests.benchmarks.harness import best_time, duration, print_table

CRITERIA = [Criterion(), Criterion(p=2), Criterion(loss="huber"), Criterion(tau=0.1), Criterion(tau=0.9)]
PREDICTORS = {
    "Normal": lambda random, shape: random.normal(size=shape),
    "Log-normal": lambda random, shape: random.lognormal(size=shape),
    "Student, 2 df": lambda random, shape: random.standard_t(2, shape),
}
ERRORS = {
    "Normal": lambda random, x: random.normal(size=len(x)),
    "Student, 3 df": lambda random, x: random.standard_t(3, len(x)),
    "Spread 1 + abs(x)": lambda random, x: random.normal(size=len(x)) * (1 + np.abs(x)),
    "Spread exp(tanh x)": lambda random, x: random.normal(size=len(x)) * np.exp(np.tanh(x)),
}
SHAPES = [(50, 2), (300, 3), (3000, 2)]
SPOILT = [(40, 1, 0.1, 10), (100, 3, 0.1, 10), (100, 3, 0.01, 100), (1000, 5, 0.05, 10)]


def speed(n, m):
    sample = Recipe(rows=n, predictors=m - 1, outlier_kind="leverage").draw()
    problem = Problem.of(sample.X, sample.y, Criterion(p=2))
    check = partial(bending_rows, problem, solvers.solve(problem), Driver())
    works = partial(solvers.fit, sample.X, sample.y, loss="mm"), check
    return [f"{n:,} × {m}", *(duration(best_time(work)[0]) for work in works)]


def shares_bent(samples):
    def is_bent(X, y, criterion):
        problem = Problem.of(X, y, criterion)
        return len(bending_rows(problem, solvers.solve(problem), Driver())) > 0

    return [f"{100 * np.mean([is_bent(X, y, each) for X, y in samples]):.0f}" for each in CRITERIA]


def sound(predictors, errors, trials):
    random = np.random.default_rng(0)
    designs = [PREDICTORS[predictors](random, SHAPES[k % len(SHAPES)]) for k in range(trials)]
    samples = [(X, X.sum(axis=1) + ERRORS[errors](random, X[:, 0])) for X in designs]
    return [predictors, errors, *shares_bent(samples)]


def spoilt(n, k, share, size, trials):
    recipe = partial(
        Recipe, rows=n, predictors=k, outlier_share=share, outlier_kind="leverage", outlier_size=size
    )
    samples = [recipe(seed=seed).draw() for seed in range(trials)]
    return [
        f"{n:,} × {k + 1}",
        f"{share:.0%} by {size}",
        *shares_bent([(each.X, each.y) for each in samples]),
    ]


def main(trials=100):
    names = [each.name for each in CRITERIA]
    print_table(
        "Time with a tenth of bad leverage points",
        ["Size", "MM fit", "Finding what bent least squares"],
        (speed(n, m) for n, m in [(1000, 5), (10_000, 10), (100_000, 10), (1_000_000, 10)]),
    )
    print_table(
        f"False alarms, in % of {trials} samples of 50 to 3,000 rows",
        ["Predictors", "Errors", *names],
        (sound(*laws, trials) for laws in product(PREDICTORS, ERRORS)),
    )
    print_table(
        f"Alarms, in % of {trials} samples with a wrongly recorded predictor",
        ["Size", "Rows moved", *names],
        (spoilt(*case, trials) for case in SPOILT),
    )
