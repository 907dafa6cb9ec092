"""The two ways in which the modified descent reaches the dense bundle of hyperplanes near the minimum."""

import statistics
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from solvers.driver import Driver
from solvers.experiments.experiment import Findings, series
from solvers.experiments.trials import Trials, sample_count, timed
from solvers.grid import Grid
from solvers.nodal.methods import STARTS, Nodal
from solvers.parameters import parameter
from solvers.picture import Axis, Picture

PERCENTS = (5, 10, 20, 30, 40, 50)
STAGED = ("first-approximation", "dynamic-addition")
COLD = Nodal("cold")
METHODS = (COLD, *(Nodal(start, percent / 100) for start in STAGED for percent in PERCENTS))
NOTES = (
    "Golovanov (n.d.) shows smoothed times for m = 3, n = 250 and a share of 10 %, without figures, "
    "and gives the two starts only as headings. Here the first approximation solves a share of the rows and "
    "then all, and dynamic addition takes in a share at a time.",
    "On a few hundred rows, setting up a stage costs more than its moves. Try 100,000 rows too.",
)


class Timing(NamedTuple):
    milliseconds: float
    moves: int


Timings = dict[Nodal, list[Timing]]


@dataclass(frozen=True, kw_only=True)
class BundleStarts(Trials):
    name = "bundle-starts"
    title = "First approximation against dynamic addition"
    summary = "Times the modified nodal descent from each of its starts, on the same samples."

    rows: int = parameter(250, "Rows", "n. The published figure has 250.", low=50, high=200_000)
    coefficients: int = parameter(
        3, "Coefficients", "m, with the intercept. The published figure has 3.", low=2, high=20
    )
    samples: int = sample_count(200)

    def stages(self, driver: Driver) -> Iterator[Findings]:
        runs: Timings = {method: [] for method in METHODS}
        title = f"Starts at n = {self.rows:,}, m = {self.coefficients}"
        driver.report("Warming up")
        timed(Nodal(), self.problem(self.rows, self.coefficients, 0), driver)
        for trial in range(self.samples):
            driver.report(f"Sample {trial + 1:,} of {self.samples:,}", trial / self.samples)
            problem = self.problem(self.rows, self.coefficients, trial)
            turn = trial % len(METHODS)  # whichever goes first finds the cache cold
            for method in METHODS[turn:] + METHODS[:turn]:
                outcome, seconds = timed(method, problem, driver)
                runs[method].append(Timing(1000 * seconds, outcome.iterations))
            # Show findings at most 20 times, counted back from the last sample so that it is among them.
            if (self.samples - 1 - trial) % (self.samples // 20 + 1) == 0:
                yield Findings((_table(title, runs),), (_chart(title, runs),), NOTES)


def _milliseconds(runs: Timings, method: Nodal) -> float:
    return statistics.median(run.milliseconds for run in runs[method])


def _table(title: str, runs: Timings) -> Grid:
    rows = tuple(
        (
            STARTS[method.start],
            None if method is COLD else round(100 * method.share),
            _milliseconds(runs, method),
            _milliseconds(runs, method) / _milliseconds(runs, COLD),
            statistics.fmean(run.moves for run in runs[method]),
        )
        for method in METHODS
    )
    return Grid.of_rows(
        title, ("Start", "Share, %", "Median milliseconds", "Time over a cold start", "Mean moves"), rows
    )


def _chart(title: str, runs: Timings) -> Picture:
    marks = [
        series(
            STARTS["cold"], PERCENTS, [_milliseconds(runs, COLD)] * len(PERCENTS), len(STAGED), published=True
        )
    ]
    for colour, start in enumerate(STAGED):
        marks.append(
            series(
                STARTS[start],
                PERCENTS,
                [_milliseconds(runs, each) for each in METHODS if each.start == start],
                colour,
            )
        )
    return Picture(title, Axis("Share of the rows, %"), Axis("Median milliseconds"), marks, grid=True)
