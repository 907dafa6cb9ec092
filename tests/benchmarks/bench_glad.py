"""Generalised LAD: how often each search finds the minimum, and how long large fits take."""

import time
from itertools import product

from solvers.criterion import Criterion
from solvers.driver import Driver
from solvers.fitting import solve
from solvers.glad import GladSearch
from solvers.losses.concave import RHO_CHOICES
from solvers.problem import Problem
from solvers.robust_scale import with_robust_scale
from solvers.samples import Recipe
from tests.benchmarks.harness import duration, print_table
from tests.every_node import least_over_nodes, sum_of_rho

OUTLIERS = {"symmetric": 0.1, "one-sided": 0.3, "leverage": 0.15}
SIZES = [(50, 2), (100, 2), (150, 2), (50, 3), (75, 3)]
SEARCHES = {
    "95 area": GladSearch("area-95"),
    "99 area": GladSearch("area-99"),
    "Thorough, no enumeration": GladSearch(prove=False),
    "Default": GladSearch(),
}


def drawn(n, m, kind, rho, seed):
    sample = Recipe(
        rows=n, predictors=m - 1, outlier_kind=kind, outlier_share=OUTLIERS[kind], seed=seed
    ).draw()
    return with_robust_scale(Problem.of(sample.X, sample.y, Criterion(rho=rho)), Driver())


def matches(kind, rho, trials):
    found = dict.fromkeys(SEARCHES, 0)
    for seed in range(trials):
        problem = drawn(*SIZES[seed % len(SIZES)], kind, rho, seed)
        least = least_over_nodes(problem)
        for name, method in SEARCHES.items():
            found[name] += sum_of_rho(problem, solve(problem, method).point) <= least * (1 + 1e-9)
    return [kind, rho, *found.values()]


def large_fit(n, m, kind, rho):
    problem = drawn(n, m, kind, rho, 1)
    began = time.process_time()
    result = solve(problem, "glad")
    seconds = time.process_time() - began
    longer = solve(problem, GladSearch(budget=600, starts=150, seed=1))
    excess = result.objective / longer.objective - 1
    return [f"{n:,} × {m}", kind, rho, duration(seconds), result.stop.reason, f"{excess:.1e}"]


def main(trials=100):
    print_table(
        f"Samples out of {trials} on which a search matches brute force",
        ["Outliers", "ρ", *SEARCHES],
        (matches(kind, rho, trials) for kind, rho in product(OUTLIERS, RHO_CHOICES)),
    )
    cases = [
        (10_000, 5, "symmetric", "arctan"),
        (10_000, 5, "one-sided", "sqrt"),
        (10_000, 5, "leverage", "exp"),
        (500_000, 2, "one-sided", "log"),
    ]
    print_table(
        "Large fits with the default search",
        ["Size", "Outliers", "ρ", "Time", "Ended because", "W above a search with three times the work"],
        (large_fit(*case) for case in cases),
    )
