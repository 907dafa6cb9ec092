"""How often a quantile's 95 % intervals hold the truth, beside R's nid; and how often tests err."""

from functools import partial

import numpy as np
from scipy import stats

import solvers
from solvers.criterion import Criterion
from solvers.statistics.equal_slopes import compare_quantiles
from solvers.statistics.inference import InferenceOptions, infer
from solvers.statistics.quantiles import fit_quantiles
from tests.benchmarks.harness import best_time, duration, print_table
from tests.coverage import (
    category,
    coverage,
    draws,
    grouped,
    plain,
    series,
    survey,
    treated_groups,
    unequal_spread,
    whole_numbers,
)

SAMPLES = 1000
TIES = "Whole numbers, 500 × 3"
# Each kind of data, with the quantiles that are fitted to it. Sizes are rows × coefficients.
GRID = {
    "20 × 3": (partial(plain, n=20, k=2), [0.5]),
    "100 × 3": (partial(plain, n=100, k=2), [0.5, 0.1]),
    "500 × 3": (partial(plain, n=500, k=2), [0.98]),
    "Heavy tails, 300 × 3": (partial(plain, n=300, k=2, law=stats.t(2)), [0.95]),
    "200 × 10": (partial(plain, n=200, k=9), [0.5, 0.1]),
    "160 × 13": (partial(plain, n=160, k=12), [0.1]),
    "A category of 6 in 300 rows": (partial(category, n=300, k=2, size=6), [0.5]),
    "A category of 20, thrice the spread": (partial(category, n=300, k=2, size=20, growth=2), [0.5, 0.9]),
    "Spread grows with a skewed x, 200 × 3": (partial(unequal_spread, n=200, k=2), [0.5, 0.9]),
    "Survey weights, 500 × 3": (partial(survey, n=500, k=2), [0.5, 0.9]),
    "10 groups of 20": (partial(grouped, n=200, k=2, groups=10), [0.5]),
    "4 of 10 groups treated": (partial(treated_groups, n=200, k=2, groups=10), [0.5, 0.9]),
    "20 uneven groups, 400 rows": (partial(grouped, n=400, k=2, groups=20, uneven=True), [0.5]),
    "50 groups of 10": (partial(grouped, n=500, k=2, groups=50), [0.5, 0.9]),
    "Series of 100, ρ = 0.5": (partial(series, n=100, k=1, rho=0.5), [0.5]),
    "Series of 300, ρ = 0.8": (partial(series, n=300, k=2, rho=0.8), [0.5, 0.9]),
    "Trend in 200 periods, ρ = 0.7": (partial(series, n=200, k=1, rho=0.7, trend=True), [0.5]),
    "1,500 × 61 (sandwich)": (partial(plain, n=1500, k=60), [0.5]),
    "Unequal spread, 50,000 × 8 (sandwich)": (partial(unequal_spread, n=50_000, k=7), [0.9]),
    "50 groups, 50,000 × 8 (sandwich)": (partial(grouped, n=50_000, k=7, groups=50), [0.5]),
    TIES: (partial(whole_numbers, n=500, k=2), [0.68]),
}
TESTED = {
    "300 × 4": partial(plain, n=300, k=3),
    "Survey weights, 500 × 4": partial(survey, n=500, k=3),
    "10 groups of 20": partial(grouped, n=200, k=3, groups=10),
    "50 groups of 10": partial(grouped, n=500, k=3, groups=50),
    "Series of 300, ρ = 0.8": partial(series, n=300, k=3, rho=0.8),
}


def percent(share):
    return "" if np.isnan(share) else f"{100 * share:.1f}"


def coverage_rows():
    shares = []
    for name, (kind, taus) in GRID.items():
        for tau in taus:
            both = [
                coverage(kind, Criterion(tau=tau), SAMPLES, InferenceOptions(each))
                for each in ("auto", "nid")
            ]
            shares += [[share for share, *_ in both]] if name != TIES else []
            cells = [cell for share, width, _ in both for cell in (percent(share), f"{width:.2f}")]
            yield name, tau, *cells, percent(both[0][2] or np.nan)
    for name, (ours, theirs) in {"Mean": np.mean(shares, axis=0), "Least": np.min(shares, axis=0)}.items():
        yield f"**{name}, ties aside**", "", percent(ours), "", percent(theirs), "", ""


def true_hypotheses(drawn):
    """The p-values of `rejection_rows`, where every slope is 0 at every quantile."""
    problem = solvers.Problem.of(drawn.X, drawn.noise, weights=drawn.weights)
    terms = {"all": range(1, problem.m)}
    joint = infer(problem, solvers.solve(problem), sampling=drawn.sampling, terms=terms).tests["all"]
    fits = fit_quantiles(problem, [0.25, 0.5, 0.75], sampling=drawn.sampling)
    return (
        joint.p_value,
        fits.slope_test.p_value,
        compare_quantiles(fits, 0, 2).p_values[-1],
        fits.p_values[2, -1],
    )


def rejection_rows():
    for name, kind in TESTED.items():
        p_values = np.array([true_hypotheses(each) for each in draws(kind, SAMPLES)], float)
        yield name, *(percent(np.mean(each[np.isfinite(each)] < 0.05)) for each in p_values.T)


def timing_rows():
    kinds = {
        "Independent": plain,
        "1,000 groups": partial(grouped, groups=1000),
        "A series": partial(series, rho=0.8),
    }
    for name, kind in kinds.items():
        drawn, times = kind(np.random.default_rng(0), n=100_000, k=20), []
        for criterion in (Criterion(), Criterion(p=2), Criterion(loss="huber"), Criterion(loss="mm")):
            fit = solvers.solve(problem := drawn.problem(criterion))
            times.append(duration(best_time(partial(infer, problem, fit, sampling=drawn.sampling))[0]))
        yield name, *times


def tied_row():
    random = np.random.default_rng(0)
    X = random.standard_normal((100_000, 20))
    counts = random.poisson(np.exp(0.5 + 0.2 * (X[:, :4] > 0).sum(axis=1)))
    zeros = np.maximum(np.round(0.3 * X[:, 0] + random.standard_normal(len(X)) - 0.3), 0)
    for problem in solvers.Problem.of(X > 0, counts), solvers.Problem.of(X, zeros):
        yield duration(best_time(partial(infer, problem, solvers.solve(problem)))[0])


def main():
    print_table(
        "LAD's errors on a tied response, 100,000 × 21",
        ["Counts on indicators", "Mostly zeros"],
        [tied_row()],
    )
    print_table(
        "Automatic errors, 100,000 × 21", ["Rows", "LAD", "Least squares", "Huber", "MM"], timing_rows()
    )
    header = ["Data", "τ", "Covers, %", "Width", "nid covers, %", "Width", "Ours withheld, %"]
    print_table("95 % intervals of a slope", header, coverage_rows())
    header = ["Data", "Joint test", "Equal slopes", "Two quantiles", "A slope, on the Quantiles page"]
    print_table("True hypotheses rejected at 5 %, in %", header, rejection_rows())
