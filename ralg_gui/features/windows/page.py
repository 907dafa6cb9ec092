"""The model fitted in windows over long data."""

import numpy as np
from PySide6.QtCore import Qt

from ralg_gui.features.windows.analysis import (
    WindowOptions,
    WindowResult,
    usual_windows,
    windows_grid,
    windows_request,
)
from ralg_gui.model.design import Design
from ralg_gui.model.request import Finding
from ralg_gui.state.app_state import AppState
from ralg_gui.ui.analysis_page import AnalysisPage
from ralg_gui.ui.cached_analysis import Asked, of_design
from ralg_gui.ui.canvas.widget import Canvas
from ralg_gui.ui.controls import STRETCH, Choice, form_layout, row, splitter
from ralg_gui.ui.form import SettingsForm
from ralg_gui.ui.main_window import MainWindow
from ralg_gui.ui.pictures.shapes import outline_of, time_axis
from solvers.picture import Axis, ColourRole, Line, Mark, Picture, Points, Rule
from solvers.statistics.windows import Windows

_FEW_WINDOWS = 60
_MIDDLE = "in the middle of the window"


class WindowsPage(AnalysisPage[WindowResult]):
    def __init__(self, state: AppState) -> None:
        super().__init__(state, "Fitting windows", "Fit the windows")
        self.form = SettingsForm(Windows())
        self.terms = [Choice("The coefficient to plot.") for _ in range(2)]
        self.plots = [self._plot_of(term) for term in self.terms]
        self.table = self.new_table(windows_grid)
        plotted = form_layout(("Left plot", self.terms[0]), ("Right plot", self.terms[1]))
        plots = splitter("", Qt.Orientation.Horizontal, *((plot, 1) for plot in self.plots))
        self.lay_out(
            row(self.form, plotted, STRETCH),
            splitter("", Qt.Orientation.Vertical, (plots, 2), (self.table, 1)),
        )
        self.remember("windows/left", self.terms[0])
        self.remember("windows/right", self.terms[1])
        self.form.changed.connect(
            lambda windows, _: self.session.edit_options("Change the windows", WindowOptions, windows=windows)
        )

    def ask(self) -> Asked[WindowResult]:
        return of_design(self.state, self._ask)

    def finding(self, value: WindowResult) -> Finding:
        return value.finding

    def caveat(self, value: WindowResult) -> str:
        return "" if value.fits.optimal.all() else "not all proved optimal"

    def present(self, value: WindowResult) -> None:
        names = value.design.names
        for usual, term in zip((0, value.design.main_slope), self.terms, strict=True):
            term.offer((name, name) for name in names)
            term.show_value(names[usual])
        self.recall()
        self.plots[1].setVisible(len(names) > 1)

    def _ask(self, design: Design) -> Asked[WindowResult]:
        document = self.session.document
        windows = document.options_of(WindowOptions).windows or usual_windows(design)
        self.form.show_value(windows)
        return windows_request(design, windows, document.method)

    def _plot_of(self, term: Choice) -> Canvas:
        canvas = self.new_canvas(lambda result: windows_picture(result, term.currentIndex()))
        term.chosen.connect(canvas.reset_view)
        return canvas


def windows_picture(result: WindowResult, coefficient: int) -> Picture:
    """One coefficient against the position of its window."""
    fits, names = result.fits, result.design.names
    if not len(fits) or not 0 <= coefficient < len(names):
        return Picture()
    shown = outline_of(np.nan_to_num(fits.points[:, coefficient]))
    index, rows = result.design.time_index, result.rows(fits.size // 2)[shown]
    x = (index.table.row_numbers if index.time is None else index.time.values)[rows].astype(float)
    y, breaks = fits.points[shown, coefficient], np.flatnonzero(np.diff(index.groups[rows])) + 1
    label = "" if index.group is None else f"each {index.group.name}"
    marks: list[Mark] = [
        Line(
            np.insert(x, breaks, np.nan), np.insert(y, breaks, np.nan), 1.4, colour=1, label=label, id="curve"
        )
    ]
    if len(x) <= _FEW_WINDOWS:
        marks.append(Points(x, y, 6, colour=1, id="windows"))
    if not np.isnan(mean := result.mean_point[coefficient]):
        marks.append(Rule(y=mean, colour=ColourRole.MUTED, id="mean", label="mean"))
    if (truth := result.design.dataset.truth.get(names[coefficient])) is not None:
        marks.append(Rule(y=truth, dashed=False, id="truth", label="true value"))
    return Picture(
        names[coefficient],
        Axis(f"row {_MIDDLE}", whole=True)
        if index.time is None
        else time_axis(index.time, f"{index.time.name} {_MIDDLE}"),
        Axis("estimate"),
        marks,
        grid=True,
    )


def install(window: MainWindow) -> None:
    window.add_page("windows", "analyse/series", "Windows", lambda: WindowsPage(window.state))
