"""The two tests of Stetsyuk and Khomiak (2024), on their exact data."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from solvers.criterion import Criterion
from solvers.driver import Driver
from solvers.experiments.experiment import Experiment, Findings, series
from solvers.experiments.r_algorithm_data import PUBLISHED, SHAPES, PublishedRow, sample
from solvers.fitting import solve
from solvers.grid import Cell, Grid
from solvers.parameters import parameter
from solvers.picture import Axis, Picture
from solvers.problem import Problem
from solvers.ralg.method import RAlgorithm
from solvers.result import Fit
from solvers.trace import Recorder

_MEASURES = ("itn", "nfg", "f", "na1", "na2", "dx", "seconds")
_HEADER = (
    *("p", "q", "λ"),
    *(title for measure in _MEASURES for title in (measure, f"{measure} published")),
    *("True minimum", "Non-zeros at the minimum"),
)
_NOTES = (
    "itn and nfg count iterations and evaluations. na1 and na2 count the coefficients above 0.1 and 0.01 in "
    "size, and dx is the distance to the coefficients that made the data.",
    "Where p = 2 or a run ends at 10,000 iterations, rounding can move the counts by a few per cent. "
    "The published times are for GNU Octave 5.1 on an Intel Core i5-9400F.",
    "The automatic method finds and proves each true minimum. Runs of 10,000 iterations stop short of it.",
)


class _RepeatedRun(NamedTuple):
    cells: tuple[Cell, ...]
    name: str
    convergence: tuple[list[float], list[float]]  # iterations, and the record less the true minimum at each


@dataclass(frozen=True)
class RAlgorithmTests(Experiment):
    name = "r-algorithm-tests"
    title = "Stetsyuk and Khomiak's two tests"
    summary = (
        "Runs the published r-algorithm of 2024 on its own data, for p and q of 1 and 2, with and without a "
        "penalty, beside the published figures and the true minima."
    )

    tests: str = parameter(
        "both",
        "Tests",
        "Test 1 takes a few seconds, and test 2 about half a minute.",
        choices={"both": "Both", "1": "Test 1: 1,000 × 200", "2": "Test 2: 200 × 1,000"},
    )

    def stages(self, driver: Driver) -> Iterator[Findings]:
        chosen = list(SHAPES) if self.tests == "both" else [int(self.tests)]
        work = [(test, row) for test in chosen for row in PUBLISHED[test]]
        runs: dict[int, list[_RepeatedRun]] = {}
        for done, (test, row) in enumerate(work):
            driver.report(f"Test {test}: {_name(row)}", done / len(work))
            runs.setdefault(test, []).append(_run(test, row, driver))
            yield Findings(
                tuple(_table(*each) for each in runs.items()),
                tuple(_chart(*each) for each in runs.items()),
                _NOTES,
            )


def _run(test: int, published: PublishedRow, driver: Driver) -> _RepeatedRun:
    X, y, truth, x0 = sample(test)
    criterion = Criterion(p=published.p, q=published.q, lam=published.lam)
    problem = Problem.of(X, y, criterion, intercept=False)
    exact = solve(problem, driver=driver.inner())
    recorder = Recorder(protocol_interval=0)
    fit = solve(problem, RAlgorithm.published(), x0, driver.inner(recorder))
    driver.check()
    trace = recorder.trace
    na1, na2 = (int(np.count_nonzero(np.abs(fit.coef) > size)) for size in (0.1, 0.01))
    dx, seconds = float(np.linalg.norm(fit.coef - truth)), float(trace.seconds[-1])
    ours = PublishedRow(*published[:3], seconds, fit.iterations, fit.evaluations, na1, na2, fit.objective, dx)
    pairs = (getattr(row, measure) for measure in _MEASURES for row in (ours, published))
    shown = slice(None, None, len(trace) // 200 + 1)
    convergence = trace.iteration[shown].tolist(), (trace.record[shown] - exact.objective).tolist()
    return _RepeatedRun((*published[:3], *pairs, *_minimum(exact)), _name(published), convergence)


def _minimum(exact: Fit) -> tuple[Cell, Cell]:
    """The minimum and its non-zeros. Unpenalised, the fit is exact and its objective only rounding error."""
    if not exact.optimal:
        return None, None
    if exact.criterion.lam == 0:
        return exact.lower_bound, None
    return exact.objective, int(np.count_nonzero(exact.coef))


def _name(row: PublishedRow) -> str:
    return f"p = {row.p}, q = {row.q}, λ = {row.lam}" if row.lam else f"p = {row.p}, λ = 0"


def _title(test: int) -> str:
    return "Test {}: {:,} rows, {:,} coefficients".format(test, *SHAPES[test])


def _table(test: int, runs: Sequence[_RepeatedRun]) -> Grid:
    return Grid.of_rows(_title(test), _HEADER, tuple(run.cells for run in runs))


def _chart(test: int, runs: Sequence[_RepeatedRun]) -> Picture:
    curves = {run.name: run.convergence for run in runs}  # without a penalty, q changes nothing
    marks = [series(name, *curve, colour) for colour, (name, curve) in enumerate(curves.items())]
    return Picture(_title(test), Axis("Iteration"), Axis("fr − f*", log=True), marks, grid=True)
