"""One fit for each window of consecutive rows, to see how the coefficients move through long data."""

import time
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from solvers.arrays import Bools, Floats, Ints
from solvers.driver import Cancelled, Driver
from solvers.fitting import solve
from solvers.inputs import Refusal
from solvers.linalg.scaling import Scaling
from solvers.method import Method
from solvers.methods import as_method
from solvers.nodal.methods import Nodal
from solvers.parameters import Settings, parameter
from solvers.problem import Problem
from solvers.proof.redundancy import nearly_dependent
from solvers.statistics.sliding import SlidingSimplex

MOST_COEFFICIENTS = 50_000_000  # of all windows together: 400 MB
SLIDE_WORK = 4_000_000  # rows × m² for one call of the kernel, which keeps Stop prompt
SLIDE_ROWS = 20_000  # new rows in a window, past which a whole fit is faster for its subsample


@dataclass(frozen=True)
class Windows(Settings):
    size: int = parameter(500, "Rows per window", "Each window is fitted on its own.", low=1)
    step: int | None = parameter(
        None,
        "Step",
        "Rows from the start of one window to the start of the next; 1 slides row by row.",
        kind=int,
        low=1,
        none_means="one window",
    )
    count: int | None = parameter(
        None, "Windows", "How many windows to fit, from the top.", kind=int, low=1, none_means="all that fit"
    )

    def starts(self, n: int | Ints, m: int) -> Ints:
        """The first row of each window, for m coefficients and n rows; Refusal if they do not fit.

        If the rows are several series, one after another, `n` holds their lengths. No window spans two.
        """
        lengths = np.atleast_1d(n)
        longest = int(lengths.max(initial=0))
        if not m <= self.size <= longest:
            raise Refusal(
                f"A window must have at least as many rows as the model has coefficients ({m:,}), and at "
                f"most the {longest:,} rows of the {'longest series' if len(lengths) > 1 else 'data'}. "
                f"Change its size from {self.size:,}."
            )
        step = min(self.step or self.size, longest)
        # How many windows each series holds.
        rooms = np.maximum((lengths - self.size) // step + 1, 0)
        room = int(rooms.sum())
        count = self.count or room
        if count > room:
            raise Refusal(
                f"The {lengths.sum():,} rows hold only {room:,} such windows, not {count:,}. "
                "Lower their number, size or step."
            )
        if count * m > MOST_COEFFICIENTS:
            raise Refusal(
                f"{count:,} windows of {m:,} coefficients are over {MOST_COEFFICIENTS:,} values. "
                "Lengthen the step, or ask for fewer windows."
            )
        # In one long series, window k would start at step·k. Each series shifts its own to its first row.
        shifts = (np.cumsum(lengths) - lengths) - step * (np.cumsum(rooms) - rooms)
        return step * np.arange(count) + np.repeat(shifts, rooms)[:count]


@dataclass(frozen=True, eq=False)
class WindowFits:
    """An entry for each window fitted so far.

    Where a window's rows do not determine a coefficient, as for a category that is absent, it is NaN.
    The others then stand in for it, so such a window is left out of the means.
    """

    size: int
    planned: int  # windows; more than `len` while running and after Stop
    starts: Ints
    points: Floats  # one per row, the intercept first
    objectives: Floats
    proved: Bools  # by the certificate
    optimal: Bools  # proved, or the best of all nodes after a complete search
    seconds: float
    warm_up: tuple[int, float] = (0, 0.0)  # the first batch's windows and seconds; it also loads the kernels

    def __len__(self) -> int:
        return len(self.starts)

    @property
    def determined(self) -> Bools:
        return np.isfinite(self.points.sum(axis=1))

    @property
    def mean_point(self) -> Floats:
        points = self.points[self.determined]
        return points.mean(axis=0) if len(points) else np.full(points.shape[1], np.nan)

    @property
    def mean_objective(self) -> float:
        objectives = self.objectives[self.determined]
        return float(objectives.mean()) if len(objectives) else np.nan

    @property
    def seconds_per_window(self) -> float:
        """Without the warm-up, unless it is all there is."""
        windows, seconds = self.warm_up if len(self) > self.warm_up[0] else (0, 0.0)
        return (self.seconds - seconds) / (len(self) - windows) if len(self) else np.nan


def fit_windows(
    problem: Problem,
    windows: Windows,
    method: str | Method = "auto",
    driver: Driver | None = None,
    *,
    lengths: Ints | None = None,
) -> WindowFits:
    """Fit each window as a problem of its own.

    Args:
        problem: All the rows, in order.
        windows: The size of a window, the step between two, and their count.
        method: A name, or a method with its parameters.
        driver: Its `partial` holds the fits so far, and after Stop those are returned.
        lengths: Divides the rows into series, so that each window lies within one.

    Returns:
        The point and the objective of each window, and whether it is proved.
    """
    driver = driver or Driver()
    starts = windows.starts(problem.n if lengths is None else lengths, problem.m)
    run = _WindowFitter(problem, windows, starts, as_method(method), driver)
    with suppress(Cancelled):
        run.fit_all()
    return run.fits()


class _WindowFitter:
    def __init__(
        self, problem: Problem, windows: Windows, starts: Ints, method: Method, driver: Driver
    ) -> None:
        self.problem, self.size, self.driver = problem, windows.size, driver
        self.starts = starts
        self.step = windows.step or windows.size
        self.method = method.resolved(problem.with_rows(np.arange(self.size)))
        if refusal := self.method.refusal(problem.criterion):
            raise Refusal(refusal)
        self.method.check_size(self.size, problem.m)
        count = len(self.starts)
        self.points, self.objectives = np.empty((count, problem.m)), np.empty(count)
        self.proved, self.optimal = np.ones((2, count), np.bool_)
        self.done, self.seconds, self.warm_up = 0, 0.0, (0, 0.0)

    def fits(self) -> WindowFits:
        """The fits so far. They need no copy, because a finished entry is never written again."""
        done = self.done
        entries = self.starts[:done], self.points[:done], self.objectives[:done]
        verdicts = self.proved[:done], self.optimal[:done]
        return WindowFits(self.size, len(self.starts), *entries, *verdicts, self.seconds, self.warm_up)

    def fit_all(self) -> None:
        problem, driver, total = self.problem, self.driver, len(self.starts)
        scaling = Scaling.of(problem, driver)
        slider = SlidingSimplex(problem, scaling, self.size) if self._can_slide(scaling) else None
        # The most windows in one batch, which the slider fits each from the last one's node.
        longest = 1 if slider is None else max(1, SLIDE_WORK // (max(self.size, self.step) * problem.m**2))
        for count in driver.chunks():
            began, first = time.perf_counter(), self.done
            batch = slice(first, min(first + min(count, longest), total))
            # NaN marks a window that is still to be fitted. The slider leaves it where it has no proof.
            self.objectives[batch] = np.nan
            if slider is not None:
                self.points[batch], self.objectives[batch] = slider.fit(self.starts[batch])
            for window in first + np.flatnonzero(np.isnan(self.objectives[batch])):
                self._fit_alone(int(window), scaling.dropped)
            self.done, self.seconds = batch.stop, self.seconds + time.perf_counter() - began
            self.warm_up = self.warm_up if first else (self.done, self.seconds)
            driver.partial = self.fits()
            driver.report(f"Window {self.done:,} of {total:,}", self.done / total)
            if self.done == total:
                return

    def _can_slide(self, scaling: Scaling) -> bool:
        small = self.size * self.problem.m**2 <= SLIDE_WORK and min(self.step, self.size) <= SLIDE_ROWS
        suits = isinstance(self.method, Nodal) and self.problem.criterion.lam == 0 and scaling.rank > 0
        return small and suits and not nearly_dependent(self.problem, scaling, self.driver)

    def _fit_alone(self, window: int, redundant: tuple[int, ...]) -> None:
        """Fit with the window's own scaling and proof. `redundant` lists columns dropped in all the data."""
        part = self.problem.with_rows(self.starts[window] + np.arange(self.size))
        if not part.weights.any():
            self.points[window], self.objectives[window] = np.nan, 0.0
            self.proved[window] = self.optimal[window] = False
            return
        overlaps = window > 0 and self.step < self.size
        start = np.nan_to_num(self.points[window - 1]) if overlaps else None
        fit = solve(part, self.method, start, self.driver.inner())
        self.driver.check()
        self.points[window], self.objectives[window] = fit.point, fit.objective
        self.proved[window], self.optimal[window] = fit.proved, fit.optimal
        for column in set(fit.dropped).difference(redundant):
            self.points[window, column + part.intercept] = np.nan
