"""Windows over long data, in the user's terms."""

from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from typing import Any

import numpy as np

from ralg_gui.model.data_grid import column_cells
from ralg_gui.model.design import Design, Regression, build_design
from ralg_gui.model.document import PageOptions
from ralg_gui.model.request import Finding, Request, design_key
from ralg_gui.model.spec import Spec
from ralg_gui.model.verdict import proof_answer
from solvers.arrays import Floats, Ints
from solvers.cost import are_quick
from solvers.driver import Driver
from solvers.grid import Grid
from solvers.inputs import Refusal
from solvers.method import Method
from solvers.statistics.windows import WindowFits, Windows, fit_windows
from solvers.wording import counted, listed, number


@dataclass(frozen=True)
class WindowOptions(PageOptions):
    id = "windows"

    windows: Windows | None = None  # None suits them to the data


@dataclass(frozen=True, eq=False)
class WindowResult:
    design: Design
    windows: Windows
    method: Method
    fits: WindowFits

    @property
    def is_complete(self) -> bool:
        return len(self.fits) == self.fits.planned

    def row_numbers(self, offset: int = 0) -> Ints:
        """The number in the file of the row this far into each window."""
        return self.design.dataset.table.row_numbers[self.rows(offset)]

    def rows(self, offset: int = 0) -> Ints:
        """The table's row this far into each window."""
        return self.design.rows[self.design.time_order[self.fits.starts + offset]]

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
        if short := int((self.design.group_sizes < fits.size).sum()):
            detail += f" {short:,} of the “{self.design.spec.group}” series are shorter than a window."
        done = counted(len(fits), "window") + ("" if self.is_complete else f" out of {fits.planned:,}")
        return Finding(
            "doubt" if unproved or undetermined else "good", f"{done} of {counted(fits.size, 'row')}.", detail
        )


def usual_windows(design: Design) -> Windows:
    """Golovanov's 500 rows or, on short series, a quarter of them sliding row by row."""
    n = int(np.median(design.group_sizes)) if len(design.group_sizes) else 1
    return Windows() if n >= 10 * Windows().size else Windows(max(n // 4, min(n, 10)), step=1)


def windows_request(design: Design, windows: Windows, method: Method) -> Request[WindowResult] | Finding:
    problem, spec = design.problem, _within_group(design.spec)
    # A window's coefficients: the intercept, and the columns of X that do not use the Group.
    m = spec.intercept + sum(all(f.column != spec.group for f, _ in each.parts) for each in design.regressors)
    try:
        count = len(windows.starts(design.group_sizes, m))
    except Refusal as error:
        return Finding("bad", "Check the windows.", str(error))
    # The work, counted in fits of all the rows. A window's fixed cost counts as 1,000 more rows.
    passes = 1 + count * (windows.size + 1_000) // problem.n
    # The design without the Group's terms. It is built once, when the background work first needs it.
    windowed = cache(partial(build_design, Regression(design.dataset, spec), design))

    def made(fits: WindowFits) -> WindowResult:
        return WindowResult(windowed(), windows, method, fits)

    def work(driver: Driver) -> WindowResult:
        own, order = windowed().problem, windowed().time_order
        ordered = own if np.array_equal(order, np.arange(own.n)) else own.with_rows(order)
        return made(fit_windows(ordered, windows, method, driver, lengths=windowed().group_sizes))

    return Request(
        windows_key(design, windows, method),
        work,
        quick=problem.criterion.is_piecewise_linear and are_quick(passes, problem),
        so_far=made,
        kept_as="windows",
    )


def windows_key(design: Design, windows: Windows, method: Method) -> object:
    return design_key(replace(design, spec=_within_group(design.spec))), windows, method


def _within_group(spec: Spec) -> Spec:
    """A window lies within one member of the Group, whose effects are then its intercept."""
    terms = tuple(term for term in spec.terms if all(each.column != spec.group for each in term.factors))
    return spec if terms == spec.terms else replace(spec, terms=terms, intercept=True)


def windows_grid(result: WindowResult) -> Grid:
    design, fits = result.design, result.fits
    time, group = design.time_index.time, design.time_index.group
    places: dict[str, Any] = {group.name: column_cells(group, result.rows())} if group else {}
    for word, offset in (("First", 0), ("Last", fits.size - 1)):
        places[f"{word} {time.name if time else 'row'}"] = (
            column_cells(time, result.rows(offset)) if time else result.row_numbers(offset)
        )
    header = [*places, *design.names, "Objective", "Proved optimal"]
    answers = [proof_answer(False, False), proof_answer(False, True), proof_answer(True, True)]
    # The sum picks an answer: 0 is not optimal, 1 is every node searched, and 2 is proved.
    proved = np.array(answers, object)[fits.optimal.astype(int) + fits.proved]
    model = f"{design.spec.criterion.name} of “{design.spec.response.name}” in each window."
    _, *summary = result.finding
    return Grid(
        "Windows",
        header,
        [*places.values(), *fits.points.T, fits.objectives, proved],
        [model, " ".join(summary)],
    )
