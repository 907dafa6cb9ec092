"""The model fitted in windows over long data."""

from PySide6.QtCore import Qt

from ralg_gui.model.design import Design
from ralg_gui.model.request import Finding
from ralg_gui.model.windows import WindowResult, usual_windows, windows_grid, windows_request
from ralg_gui.plots.windows import windows_picture
from ralg_gui.state.app_state import AppState
from ralg_gui.ui.analysis_page import AnalysisPage
from ralg_gui.ui.cached_analysis import Asked, of_design
from ralg_gui.ui.canvas.widget import Canvas
from ralg_gui.ui.controls import STRETCH, Choice, form_layout, row, splitter
from ralg_gui.ui.form import SettingsForm
from solvers.statistics.windows import Windows


class WindowsPage(AnalysisPage[WindowResult]):
    def __init__(self, state: AppState) -> None:
        super().__init__(state, "Fitting windows", "Fit the windows")
        self.form = SettingsForm(Windows())
        self.terms = [Choice("The coefficient to plot.") for _ in range(2)]
        self.plots = [self._plot_of(term) for term in self.terms]
        self.table = self.new_table(windows_grid)
        plotted = form_layout()
        plotted.addRow("Left plot", self.terms[0])
        plotted.addRow("Right plot", self.terms[1])
        plots = splitter("", Qt.Orientation.Horizontal, *((plot, 1) for plot in self.plots))
        self.lay_out(
            row(self.form, plotted, STRETCH),
            splitter("", Qt.Orientation.Vertical, (plots, 2), (self.table, 1)),
        )
        self.remember("windows/left", self.terms[0])
        self.remember("windows/right", self.terms[1])
        self.form.changed.connect(
            lambda windows, _: self.session.edit_analyses("Change the windows", windows=windows)
        )

    def ask(self) -> Asked[WindowResult]:
        return of_design(self.state, self._ask)

    def finding(self, value: WindowResult) -> Finding:
        return value.finding

    def doubt(self, value: WindowResult) -> str:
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
        windows = document.analyses.windows or usual_windows(design)
        self.form.show_value(windows)
        return windows_request(design, windows, document.method)

    def _plot_of(self, term: Choice) -> Canvas:
        canvas = self.new_canvas(lambda analysis: windows_picture(analysis, term.currentIndex()))
        term.chosen.connect(canvas.reset_view)
        return canvas
