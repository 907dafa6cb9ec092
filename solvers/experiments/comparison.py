"""Golovanov's comparison of LAD methods over a grid of sizes."""

import math
import statistics
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from solvers.baselines import GradientProjection, SimplexDual, SimplexPrimal
from solvers.criterion import Criterion
from solvers.driver import Driver
from solvers.experiments.experiment import Findings, series
from solvers.experiments.trials import (
    LAW_HEADER,
    ROW_STEP,
    PowerLaw,
    Trials,
    fit_power_law,
    grid,
    sample_count,
    timed,
)
from solvers.grid import Grid
from solvers.method import Method
from solvers.newton.least_squares import LeastSquares
from solvers.nodal.methods import Nodal, NodalCoordinate, NodalGradient
from solvers.parameters import parameter
from solvers.picture import Axis, Picture

AGREEMENT = 1e-9
SLOWDOWN_SIZE = (300, 4)  # where he reports the slowdown against least squares, as its "loss"


class Entrant(NamedTuple):
    label: str
    method: Method
    published: PowerLaw | None  # his time, C·mᵃ·nᵇ as (C, a, b), in his own unit
    p: float = 1.0  # the power of the residuals that it minimises


COORDINATE = Entrant("Coordinate descent", NodalCoordinate(), PowerLaw(0.00005, 2.1, 1.9))
GRADIENT = Entrant("Gradient descent", NodalGradient(), PowerLaw(0.0001, 2.6, 1.5))
MODIFIED = Entrant("Modified gradient descent", Nodal(), PowerLaw(0.00013, 2.9, 1.3))
SQUARES = Entrant("Least squares", LeastSquares(), PowerLaw(0.002, 0.8, 1.0), p=2.0)
LAD_ENTRANTS = (
    COORDINATE,
    GRADIENT,
    MODIFIED,
    Entrant("Simplex, primal", SimplexPrimal(), PowerLaw(0.0004, 0.001, 2.8)),
    Entrant("Simplex, dual", SimplexDual(), PowerLaw(0.0001, 0.6, 2.7)),
    Entrant("Gradient projection", GradientProjection(), None),
    Entrant("Gradient projection, no release", GradientProjection(release=False), PowerLaw(0.0001, 0.4, 2.5)),
)
ENTRANTS = (*LAD_ENTRANTS, SQUARES)
PUBLISHED_GAINS = (
    (COORDINATE, GRADIENT, PowerLaw(0.5, -0.5, 0.4)),
    (GRADIENT, MODIFIED, PowerLaw(0.8, -0.3, 0.2)),
    (COORDINATE, MODIFIED, PowerLaw(0.4, -0.8, 0.6)),
)
NOTES = (
    "Times are medians on this machine, without the proof. At the published sizes much of each time is a "
    "fixed cost per call, which lowers the exponents; more rows bring out the growth.",
    "Golovanov (n.d.) timed his own programs, on his own machine and in an unnamed unit, so compare "
    "exponents and ratios, not C. His loss to least squares is worked out here from his fitted laws.",
    "A method disagrees on a sample when its objective differs from that of gradient descent along nodal "
    "lines by more than 1e-9, relatively.",
)


class Measured(NamedTuple):
    """What one size gave."""

    milliseconds: dict[Entrant, float]
    disagreements: Counter[Entrant]


Results = dict[tuple[int, int], Measured]


@dataclass(frozen=True, kw_only=True)
class Comparison(Trials):
    name = "comparison"
    title = "Nodal descent against other methods"
    summary = (
        "Times the three nodal descents, the simplex method, gradient projection and least squares over "
        "a grid of sizes, fits C·m^a·n^b, and counts the samples on which they disagree."
    )

    most_rows: int = parameter(
        500,
        "Most rows",
        "n runs from 50 to this, in steps of 50. The published grid has 500.",
        low=ROW_STEP,
        high=5000,
    )
    most_coefficients: int = parameter(
        7, "Most coefficients", "m runs from 2 to this. The published grid has 7.", low=2, high=20
    )
    samples: int = sample_count(10)

    def stages(self, driver: Driver) -> Iterator[Findings]:
        sizes = grid(self.most_rows, self.most_coefficients)
        results: Results = {}
        driver.report("Warming up")
        self._measure(*sizes[0], 1, driver)  # loading a kernel is no part of a method's time
        for done, (n, m) in enumerate(sizes):
            driver.report(f"n = {n}, m = {m}", done / len(sizes))
            results[n, m] = self._measure(n, m, self.samples, driver)
            tables = (_laws(results), _gains(results), _slowdowns(results), *_grids(results, self.samples))
            yield Findings(tables, _charts(results), NOTES)

    def _measure(self, n: int, m: int, samples: int, driver: Driver) -> Measured:
        seconds: dict[Entrant, list[float]] = {entrant: [] for entrant in ENTRANTS}
        disagreements: Counter[Entrant] = Counter()
        for trial in range(samples):
            objectives = {}
            for entrant in ENTRANTS:
                problem = self.problem(n, m, trial, Criterion(p=entrant.p))
                outcome, spent = timed(entrant.method, problem, driver)
                seconds[entrant].append(spent)
                objectives[entrant] = problem.objective(outcome.point)
            for entrant in LAD_ENTRANTS:
                agrees = math.isclose(objectives[entrant], objectives[GRADIENT], rel_tol=AGREEMENT)
                disagreements[entrant] += not agrees
        return Measured({each: 1000 * statistics.median(seconds[each]) for each in ENTRANTS}, disagreements)


def _times(results: Results, entrant: Entrant) -> dict[tuple[int, int], float]:
    return {size: measured.milliseconds[entrant] for size, measured in results.items()}


def _laws(results: Results) -> Grid:
    rows = tuple(
        (each.label, *fit_power_law(_times(results, each)), *(each.published or (None, None, None)))
        for each in ENTRANTS
    )
    return Grid.of_rows("Time as C·m^a·n^b milliseconds", ("Method", *LAW_HEADER), rows)


def _gains(results: Results) -> Grid:
    rows = []
    for slower, faster, published in PUBLISHED_GAINS:
        ratios = {
            size: each.milliseconds[slower] / each.milliseconds[faster] for size, each in results.items()
        }
        rows.append((slower.label, faster.label, *fit_power_law(ratios), *published))
    return Grid.of_rows(
        "Ratio of two times as C·m^a·n^b", ("Time of", "Over time of", *LAW_HEADER), tuple(rows)
    )


def _shown_size(results: Results) -> tuple[int, int]:
    """The published size, or as near to it as the grid has come."""
    return max(size for size in results if size[0] <= SLOWDOWN_SIZE[0] and size[1] <= SLOWDOWN_SIZE[1])


def _slowdowns(results: Results) -> Grid:
    n, m = _shown_size(results)
    times = results[n, m].milliseconds
    assert SQUARES.published is not None
    rows = tuple(
        (
            each.label,
            math.log10(times[each] / times[SQUARES]),
            each.published and math.log10(each.published.at(n, m) / SQUARES.published.at(n, m)),
        )
        for each in LAD_ENTRANTS
    )
    title = f"Loss to least squares at n = {n}, m = {m}"
    return Grid.of_rows(title, ("Method", "log10 of the ratio of times", "Published"), rows)


def _grids(results: Results, samples: int) -> tuple[Grid, ...]:
    total = sum((measured.disagreements for measured in results.values()), Counter[Entrant]())
    rivals = [each for each in LAD_ENTRANTS if each is not GRADIENT]
    return (
        Grid.of_rows(
            "Disagreements",
            ("Method", "Samples", "Disagreements"),
            tuple((each.label, samples * len(results), total[each]) for each in rivals),
        ),
        Grid.of_rows(
            f"Disagreements in {samples} samples of each size",
            ("n", "m", *(each.label for each in rivals)),
            tuple((*size, *(at.disagreements[each] for each in rivals)) for size, at in results.items()),
        ),
        Grid.of_rows(
            "Milliseconds at each size",
            ("n", "m", *(each.label for each in ENTRANTS)),
            tuple((*size, *(at.milliseconds[each] for each in ENTRANTS)) for size, at in results.items()),
        ),
    )


def _charts(results: Results) -> tuple[Picture, ...]:
    def chart(title: str, across: str, sizes: dict[int, tuple[int, int]]) -> Picture:
        marks = [
            series(each.label, list(sizes), [results[at].milliseconds[each] for at in sizes.values()], colour)
            for colour, each in enumerate(ENTRANTS)
        ]
        return Picture(title, Axis(across, log=True), Axis("Milliseconds", log=True), marks, grid=True)

    shown_n, shown_m = _shown_size(results)
    return (
        chart(f"Time at m = {shown_m}", "Rows n", {n: (n, m) for n, m in results if m == shown_m}),
        chart(f"Time at n = {shown_n}", "Coefficients m", {m: (n, m) for n, m in results if n == shown_n}),
    )
