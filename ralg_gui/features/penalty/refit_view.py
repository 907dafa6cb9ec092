"""The model's lasso beside its refit. Nothing here edits the model, so the refit never gets p-values."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QPushButton

from ralg_gui.features.penalty.pictures import refit_picture
from ralg_gui.features.penalty.refit import NO_LASSO, RefitResult, refit_finding, refit_grid, refit_request
from ralg_gui.model.request import Finding
from ralg_gui.state.app_state import AppState
from ralg_gui.ui.analysis_page import AnalysisPage
from ralg_gui.ui.cached_analysis import Asked, of_design, of_run
from ralg_gui.ui.controls import STRETCH, configured, row, splitter
from solvers.statistics.post_lasso import is_lasso


class RefitView(AnalysisPage[RefitResult]):
    def __init__(self, state: AppState) -> None:
        super().__init__(state, "Refitting")
        self.hide_zeros = configured(
            QCheckBox("Hide zeros"), checked=True, toolTip="List only the coefficients that the lasso keeps."
        )
        self.choose_lasso = configured(QPushButton("Choose a lasso"), visible=False)
        self.banner.extras.addWidget(self.choose_lasso)
        self.table = self.new_table(lambda found: refit_grid(found, self.hide_zeros.isChecked()))
        self.plot = self.new_canvas(refit_picture)
        self.lay_out(
            row(self.hide_zeros, STRETCH),
            splitter("refit", Qt.Orientation.Horizontal, (self.table, 2), (self.plot, 3)),
        )

        self.remember("penalty/hide-zeros", self.hide_zeros)
        self.hide_zeros.toggled.connect(self.retabulate)
        self.analysis.changed.connect(lambda: self.choose_lasso.setVisible(self.analysis.asked is NO_LASSO))

    def ask(self) -> Asked[RefitResult]:
        return of_design(
            self.state,
            lambda design: of_run(self.state, refit_request) if is_lasso(design.problem) else NO_LASSO,
        )

    def finding(self, value: RefitResult) -> Finding:
        return refit_finding(value)

    def caveat(self, value: RefitResult) -> str:
        return "" if value.is_proved else "not proved optimal"
