"""Windows over long data, in the user's terms."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from ralg_gui.model.analysis.request import Finding, Request, are_quick, design_key
from ralg_gui.model.design import Design
from ralg_gui.model.formula import model_name
from ralg_gui.model.grid import Grid
from ralg_gui.model.verdict import proof_answer
from ralg_gui.model.wording import counted, listed, number
from solvers.arrays import Floats, Ints
from solvers.errors import Refusal
from solvers.method import Method
from solvers.statistics.windows import WindowFits, Windows, fit_windows


@dataclass(frozen=True, eq=False)
class WindowStudy:
    design: Design
    windows: Windows
    method: Method
    fits: WindowFits

    @property
    def is_complete(self) -> bool:
        return len(self.fits) == self.fits.planned

    def row_numbers(self, offset: int = 0) -> Ints:
        """The number in the file of the row this far into each window."""
        return self.design.dataset.table.row_numbers[self.design.rows[self.fits.starts + offset]]

    @cached_property
    def mean_point(self) -> Floats:
        return self.fits.mean_point

    @cached_property
    def finding(self) -> Finding:
        fits = self.fits
        means = [
            f"{name} {number(value)}" for name, value in zip(self.design.names, self.mean_point, strict=True)
        ]
        detail = (
            f"Mean coefficients: {listed(means, most=4)}. Mean objective {number(fits.mean_objective)}; "
            f"{number(1000 * fits.seconds_per_window, 3)} ms a window."
        )
        if unproved := int((~fits.optimal).sum()):
            detail += f" {unproved:,} are the best found, not proved optimal."
        if undetermined := int((~fits.determined).sum()):
            detail += f" {undetermined:,} do not determine every coefficient, and are left out of the means."
        done = counted(len(fits), "window") + ("" if self.is_complete else f" out of {fits.planned:,}")
        return Finding(
            "doubt" if unproved or undetermined else "good", f"{done} of {counted(fits.size, 'row')}.", detail
        )


def usual_windows(n: int) -> Windows:
    """The talk's 500 rows or, on short data, a quarter of them sliding row by row."""
    return Windows() if n >= 10 * Windows().size else Windows(max(n // 4, min(n, 10)), step=1)


def windows_request(design: Design, windows: Windows, method: Method) -> Request[WindowStudy] | Finding:
    problem = design.problem
    try:
        count = len(windows.starts(problem.n, problem.m))
    except Refusal as error:
        return Finding("bad", "Check the windows.", str(error))
    passes = 1 + count * (windows.size + 1_000) // problem.n
    made = partial(WindowStudy, design, windows, method)
    return Request(
        windows_key(design, windows, method),
        lambda driver: made(fit_windows(problem, windows, method, driver)),
        quick=problem.criterion.is_piecewise_linear and are_quick(passes, problem),
        so_far=made,
        kept_as="windows",
    )


def windows_key(design: Design, windows: Windows, method: Method) -> object:
    return design_key(design), windows, method


def windows_grid(study: WindowStudy) -> Grid:
    design, fits = study.design, study.fits
    header = ["First row", "Last row", *design.names, "Objective", "Proved optimal"]
    ends = study.row_numbers(), study.row_numbers(fits.size - 1)
    answers = [proof_answer(False, False), proof_answer(False, True), proof_answer(True, True)]
    proved = np.array(answers, object)[fits.optimal.astype(int) + fits.proved]
    model = f"{model_name(design.spec.criterion)} of “{design.spec.response.name}” in each window."
    _, *summary = study.finding
    return Grid(
        "Windows", header, [*ends, *fits.points.T, fits.objectives, proved], [model, " ".join(summary)]
    )
