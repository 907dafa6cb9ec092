"""The S-estimate: the fit whose residuals have the least M-scale (Rousseeuw and Yohai, 1984).

The M-scale s solves Σ ρ(r / cs) = (n − m) / 2, so nearly half of the rows can be anywhere. The search is
fast-S (Salibián-Barrera and Yohai, 2006): reweight many random nodes a little, and the best few to the end.
"""

from typing import NamedTuple

import numpy as np

from solvers.arrays import Floats, Ints
from solvers.compiling import kernel
from solvers.driver import Driver
from solvers.linalg.products import dot, subtract_multiple
from solvers.linalg.sampling import SAMPLE_ROWS, typical
from solvers.linalg.wild import covering_sample, tame_scaling
from solvers.mm.reweighting import BisquareRows, lower_threshold
from solvers.problem import Problem
from solvers.robust_scale import lad_fit

S_TUNING = 1.54764  # c, which makes s the standard deviation of normal errors
FINALISTS = 10  # random nodes that are reweighted to the end
_FIRST_STEPS, _MOST_STEPS = 2, 1000
# Tolerances for a step, in thresholds. Near its minimum, the scale's error is about their square.
_ROUGH, _CLOSE, _FINE = 1e-2, 1e-4, 1e-6
_DEPENDENT = 1e-8  # the cosine between a row and a line, below which the line never meets the row
_WORK_BETWEEN_CHECKS = 30_000_000


class SEstimate(NamedTuple):
    threshold: float
    coordinates: Floats

    @property
    def scale(self) -> float:
        return self.threshold / S_TUNING


class ScaleSearch:
    """A problem's rows in good coordinates, and the search for their S-estimate.

    `best` holds the best so far, which is all there is if the driver raises `Cancelled`.
    """

    def __init__(self, problem: Problem, driver: Driver) -> None:
        self.problem, self.driver = problem.without_zero_weights(), driver
        self.scaling, _ = tame_scaling(self.problem, driver)
        self.rows = BisquareRows.of(self.problem, self.scaling, driver)
        self.best: SEstimate | None = None
        self.evaluations = 0  # points that were tried

    def is_exact(self, estimate: SEstimate) -> bool:
        """Whether so many rows lie on this fit that its scale is 0, but for rounding error."""
        return estimate.threshold <= self.rows.least_threshold

    def near(self, point: Floats) -> SEstimate:
        """The local minimum of the scale that reweighting reaches from a point."""
        return self._settled(self.rows, self.scaling.from_point(point), _FINE)

    def run(self, starts: int, seed: int, x0: Floats | None) -> SEstimate:
        """Search from the LAD fit, from x0 and from random nodes. Long data are searched on a sample.

        The LAD fit serves where nearly every node holds an outlier, as with many categories.
        """
        driver, scaling = self.driver, self.scaling
        sample = covering_sample(self.problem, SAMPLE_ROWS, seed, driver)
        rows = self.rows if sample is self.problem else BisquareRows.of(sample, scaling, driver)
        lad = self.best = self._settled(rows, scaling.from_point(lad_fit(sample, driver).point), _CLOSE)
        points = [] if x0 is None else [scaling.from_point(x0)]
        if not self.is_exact(lad):
            points.extend(self._best_nodes(rows, lad, starts, seed))
        finalists = [lad, *(self._settled(rows, point, _CLOSE) for point in points)]
        if rows is not self.rows:
            finalists = [self._settled(self.rows, each.coordinates, _ROUGH, steps=0) for each in finalists]
        self.best = min(finalists, key=lambda each: each.threshold)
        driver.report("Refining the best start")
        self.best = self._settled(self.rows, self.best.coordinates, _FINE)
        return self.best

    def _best_nodes(self, rows: BisquareRows, lad: SEstimate, starts: int, seed: int) -> Floats:
        """Of `starts` random nodes, those with the least scale after a few reweightings, one per row."""
        random, (rank, n) = np.random.default_rng(seed), rows.columns.shape
        order = random.permutation(n)
        design, y = np.ascontiguousarray(rows.columns.T[order]), rows.y[order]
        places = random.integers(n, size=(starts, rank))
        points, thresholds = np.tile(lad.coordinates, (starts, 1)), np.empty(starts)
        lines, size = np.empty((rank, rank)), _steps_between_checks(rows)
        for first in range(0, starts, size):
            self.driver.check()
            self.driver.report("Trying random starts", first / starts)
            batch = slice(first, first + size)
            _move_to_nodes(design, y, places[batch], points[batch], lines)
            _reweight_each(rows, points[batch], lad.threshold, _FIRST_STEPS, thresholds[batch])
        self.evaluations += starts * (1 + _FIRST_STEPS)
        return points[np.argsort(thresholds, kind="stable")[:FINALISTS]]

    def _settled(
        self, rows: BisquareRows, start: Floats, tolerance: float, steps: int = _MOST_STEPS
    ) -> SEstimate:
        point, size = start.copy(), _steps_between_checks(rows)
        threshold = self.best.threshold if self.best else max(typical(np.abs(rows.y)), rows.least_threshold)
        for done in range(0, max(steps, 1), size):
            self.driver.check()
            threshold, has_settled = lower_threshold(
                rows, point, threshold, min(size, steps - done), tolerance
            )
            if has_settled:
                break
        return SEstimate(threshold, point)


def _steps_between_checks(rows: BisquareRows) -> int:
    rank, n = rows.columns.shape
    return max(1, _WORK_BETWEEN_CHECKS // (n * (rank + 4) ** 2))


@kernel(allocates=False)
def _reweight_each(rows: BisquareRows, points: Floats, guess: float, steps: int, thresholds: Floats) -> None:
    for k in range(len(points)):
        thresholds[k] = lower_threshold(rows, points[k], guess, steps, _ROUGH)[0]


@kernel(allocates=False)
def _move_to_nodes(design: Floats, y: Floats, places: Ints, points: Floats, lines: Floats) -> None:
    """Move each point to a random node, one row at a time, so that categories cannot make it singular.

    `lines[j:]` are the directions that keep the first j rows fitted. The point moves along line j to the
    first row from `places[k, j]` on that this line meets (after Koller and Stahel, 2017).
    """
    n, rank = design.shape
    for k in range(len(points)):
        for j in range(rank):
            for other in range(rank):
                lines[j, other] = 1.0 if other == j else 0.0
        for j in range(rank):
            line, point = lines[j], points[k]
            least = _DEPENDENT**2 * dot(line, line)
            for offset in range(n):
                i = (places[k, j] + offset) % n
                row = design[i]
                rate = dot(row, line)
                if rate * rate > least * dot(row, row):
                    subtract_multiple(point, (dot(row, point) - y[i]) / rate, line)
                    for later in range(j + 1, rank):
                        subtract_multiple(lines[later], dot(row, lines[later]) / rate, line)
                    break
