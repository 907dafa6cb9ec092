"""Residuals and leverage. A row that is selected here is selected everywhere, and can be excluded."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QItemSelectionModel, Qt
from PySide6.QtGui import QShowEvent

from ralg_gui.features.diagnostics import pictures
from ralg_gui.features.diagnostics.analysis import (
    RANKINGS,
    Diagnosis,
    diagnosis_finding,
    diagnosis_request,
    outlier_grid,
)
from ralg_gui.features.diagnostics.pictures import FITTED, ORDER, Scatter
from ralg_gui.model.request import Finding
from ralg_gui.state.app_state import AppState
from ralg_gui.ui.analysis_page import AnalysisPage
from ralg_gui.ui.cached_analysis import Asked, of_run
from ralg_gui.ui.canvas.widget import Canvas
from ralg_gui.ui.controls import STRETCH, Choice, configured, push_button, row, splitter
from ralg_gui.ui.main_window import MainWindow
from ralg_gui.ui.text import PlainLabel, menu_text
from solvers.wording import counted

_NAME_PIXELS = 170


class DiagnosticsPage(AnalysisPage[Diagnosis]):
    def __init__(self, state: AppState, refit: Callable[[], object]) -> None:
        super().__init__(state, "Computing diagnostics")
        self._refit = refit
        self._scatters: dict[Canvas, Scatter] = {}
        self._rows: list[int] = []  # of the data, as the table lists them
        self._from_table = False
        self.against = configured(
            Choice("What runs across the large plot.", chosen=self._plot_against), minimumContentsLength=12
        )
        self.ranking = Choice(
            "Which rows the table lists.", RANKINGS.items(), chosen=self._relist
        ).fit_to_options()
        self.exclude = push_button(
            "", self._exclude, toolTip="Leave the selected row out, and run again. Undo puts it back."
        )
        self.restore = push_button("", self._restore, toolTip="Put every excluded row back, and run again.")
        self.residuals, self.qq, self.leverage = (self._new_scatter() for _ in range(3))
        self.histogram = self.new_canvas(
            lambda found: pictures.histogram_picture(found, self.session.selected_row)
        )
        self.table = self.new_table(
            lambda found: outlier_grid(found, self.ranking.value, self.session.selected_row)
        )
        top = splitter("diagnostics-top", Qt.Orientation.Horizontal, (self.residuals, 1), (self.table, 1))
        small = ((each, 1) for each in (self.histogram, self.qq, self.leverage))
        bottom = splitter("diagnostics-bottom", Qt.Orientation.Horizontal, *small)
        label = PlainLabel("Residuals against", wrap=False)
        self.lay_out(
            row(label, self.against, STRETCH, self.exclude, self.restore, self.ranking),
            splitter("diagnostics", Qt.Orientation.Vertical, (top, 1), (bottom, 1)),
        )

        self.remember("diagnostics/against", self.against)
        self.remember("diagnostics/ranking", self.ranking)
        self.table.selectionModel().selectionChanged.connect(self._select_listed)
        self.session.selectionChanged.connect(self._follow_selection)
        self.session.documentChanged.connect(self._show_buttons)

    def ask(self) -> Asked[Diagnosis]:
        return of_run(self.state, diagnosis_request)

    def finding(self, value: Diagnosis) -> Finding:
        return diagnosis_finding(value)

    def caveat(self, value: Diagnosis) -> str:
        return "" if value.run.result.optimal else "not proved optimal"

    def present(self, value: Diagnosis) -> None:
        factors = value.design.spec.predictors
        self.against.offer([(FITTED, FITTED), (ORDER, ORDER), *((each, each.name) for each in factors)])
        self.against.show_value(FITTED)
        self.recall()
        self._scatters = {
            self.qq: pictures.against_normal(value),
            self.leverage: pictures.against_leverage(value),
        }
        self._plot_against()
        self._mark_listed()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._follow_selection()

    def _new_scatter(self) -> Canvas:
        canvas: Canvas = self.new_canvas(
            lambda found: pictures.scatter_picture(found, self._scatters[canvas], self.session.selected_row)
        )
        canvas.clicked.connect(partial(self._select_point, canvas))
        return canvas

    def _plot_against(self) -> None:
        if self.analysis.value is not None:
            self._scatters[self.residuals] = pictures.against(self.analysis.value, self.against.value)
            self.residuals.reset_view()

    def _select_point(self, canvas: Canvas, x: float, y: float) -> None:
        if (shown := self.analysis.value) is not None:
            self.select(shown.design, canvas.nearest(self._scatters[canvas].x, shown.found.residuals, x, y))

    def _select_listed(self) -> None:
        if (current := self.table.currentIndex()).isValid():
            self._from_table = True  # the table must not change under the pointer
            self.session.select(self._rows[current.row()])
            self._from_table = False

    def _follow_selection(self) -> None:
        if self.isVisible():
            self.redraw()
            self._show_buttons()
            if not self._from_table:
                self._relist()

    def _relist(self) -> None:
        self.retabulate()
        self._mark_listed()

    def _mark_listed(self) -> None:
        shown, selected = self.analysis.value, self.session.selected_row
        self._rows = (
            [] if shown is None else shown.design.rows[shown.ranked(self.ranking.value, selected)].tolist()
        )
        if selected is not None and selected in self._rows:
            self.table.updateGeometries()  # or the row ends up behind the scroll bar
            flags = QItemSelectionModel.SelectionFlag
            place = self.table.model().index(self._rows.index(selected), 0)
            self.table.selectionModel().setCurrentIndex(place, flags.ClearAndSelect | flags.Rows)

    def _show_buttons(self) -> None:
        if self.session.regression is None:
            return
        dataset, selected = self.session.regression.dataset, self.session.selected_row
        usable = selected is not None and selected not in dataset.excluded
        name = dataset.row_name(selected) if usable and selected is not None else "a selected point"
        short = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, _NAME_PIXELS)
        self.exclude.setText(menu_text(f"Exclude {short} and refit"))
        self.exclude.setEnabled(usable)
        self.restore.setText(f"Restore {counted(len(dataset.excluded), 'row')}")
        self.restore.setVisible(bool(dataset.excluded))

    def _exclude(self) -> None:
        assert self.session.selected_row is not None
        self.session.exclude({self.session.selected_row})
        self._refit()

    def _restore(self) -> None:
        self.session.edit_dataset("Restore rows", excluded=frozenset())
        self._refit()


def install(window: MainWindow) -> None:
    window.add_page(
        "diagnostics",
        "analyse/fit",
        "Diagnostics",
        lambda: DiagnosticsPage(window.state, window.commands["run"].trigger),
        pinned=True,
    )
