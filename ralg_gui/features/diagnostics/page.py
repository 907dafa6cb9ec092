"""Outliers and residuals. A row that is selected here is selected everywhere, and can be excluded."""

from collections.abc import Callable
from functools import partial

import numpy as np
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
from ralg_gui.features.diagnostics.pictures import FITTED, LEVERAGE, ORDER, Scatter
from ralg_gui.model.request import Finding
from ralg_gui.state.app_state import AppState
from ralg_gui.ui.analysis_page import AnalysisPage
from ralg_gui.ui.cached_analysis import Asked, of_run
from ralg_gui.ui.canvas.widget import Canvas
from ralg_gui.ui.controls import STRETCH, Choice, configured, push_button, row, splitter
from ralg_gui.ui.main_window import MainWindow
from ralg_gui.ui.text import PlainLabel, menu_text
from solvers.arrays import Ints
from solvers.picture import Picture
from solvers.wording import counted

_NAME_PIXELS = 170


class DiagnosticsPage(AnalysisPage[Diagnosis]):
    def __init__(self, state: AppState, refit: Callable[[], object]) -> None:
        super().__init__(state, "Computing diagnostics")
        self._refit = refit
        self._scatters: dict[Canvas, Scatter] = {}
        self._listed: Ints = np.empty(0, np.int64)  # rows of the problem, as the table lists them
        self._from_table = False
        self.against = configured(
            Choice("What runs across the plot of residuals.", chosen=self._plot_against),
            minimumContentsLength=12,
        )
        self.ranking = Choice(
            "Which rows the table lists.", RANKINGS.items(), chosen=self._relist
        ).fit_to_options()
        self.exclude = push_button(
            "",
            self._exclude_selected,
            toolTip="Leave the selected rows out, and run again. Undo puts them back. "
            "Hold Shift or Ctrl to select several in the table.",
        )
        self.exclude_bad = push_button(
            "", self._exclude_bad, toolTip="Leave every bad leverage point out, and run again."
        )
        self.banner.extras.addWidget(self.exclude_bad)
        self.exclude_bad.hide()
        self.restore = push_button("", self._restore, toolTip="Put every excluded row back, and run again.")
        self.outliers, self.residuals, self.qq = (self._new_scatter() for _ in range(3))
        self.histogram = self.new_canvas(
            lambda found: pictures.histogram_picture(found, self.session.selected_row)
        )
        self.table = self.new_table(
            lambda found: outlier_grid(found, self.ranking.value, self.session.selected_row)
        )
        top = splitter("diagnostics-top", Qt.Orientation.Horizontal, (self.outliers, 1), (self.table, 1))
        small = ((each, 1) for each in (self.residuals, self.histogram, self.qq))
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
        self.analysis.changed.connect(self._show_buttons)

    def ask(self) -> Asked[Diagnosis]:
        return of_run(self.state, diagnosis_request)

    def finding(self, value: Diagnosis) -> Finding:
        return diagnosis_finding(value)

    def caveat(self, value: Diagnosis) -> str:
        return "" if value.is_finished else "not proved optimal"

    def present(self, value: Diagnosis) -> None:
        factors = dict.fromkeys(each.straight for each in value.design.spec.predictors)
        usual = ((each, each) for each in (FITTED, ORDER, LEVERAGE))
        self.against.offer([*usual, *((each, each.name) for each in factors)])
        self.against.show_value(FITTED)
        self.recall()
        self._scatters = {
            self.qq: pictures.against_normal(value),
            self.outliers: pictures.outlier_map(value),
        }
        self._plot_against()
        self._mark_listed()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._follow_selection()

    def _new_scatter(self) -> Canvas:
        def draw(found: Diagnosis) -> Picture:
            scatter = self._scatters[canvas]
            return pictures.scatter_picture(found, scatter, self.session.selected_row, self._chosen())

        canvas: Canvas = self.new_canvas(draw)
        canvas.clicked.connect(partial(self._select_point, canvas))
        return canvas

    def _plot_against(self) -> None:
        if self.analysis.value is not None:
            self._scatters[self.residuals] = pictures.against(self.analysis.value, self.against.value)
            self.residuals.reset_view()

    def _select_point(self, canvas: Canvas, x: float, y: float) -> None:
        if (shown := self.analysis.value) is not None:
            scatter = self._scatters[canvas]
            self.select(shown.design, canvas.nearest(scatter.x, scatter.y, x, y))

    def _chosen(self) -> Ints:
        """The rows of the problem that are selected in the table."""
        return self._listed[[place.row() for place in self.table.selectionModel().selectedRows()]]

    def _select_listed(self) -> None:
        shown, chosen, current = self.analysis.value, self._chosen(), self.table.currentIndex()
        if shown is not None and len(chosen):
            is_current_chosen = self.table.selectionModel().isSelected(current)
            self._from_table = True  # the table must not change under the pointer
            self.select(shown.design, self._listed[current.row()] if is_current_chosen else chosen[-1])
            self._from_table = False
        self.redraw()
        self._show_buttons()

    def _follow_selection(self) -> None:
        if self.isVisible() and not self._from_table:
            self._relist()

    def _relist(self) -> None:
        self.retabulate()
        self._mark_listed()
        self.redraw()
        self._show_buttons()

    def _mark_listed(self) -> None:
        shown, selected = self.analysis.value, self.session.selected_row
        if shown is None:
            return
        self._listed = shown.ranked(self.ranking.value, selected)
        if (index := shown.design.index_of(selected)) is not None:
            self.table.updateGeometries()  # or the row ends up behind the scroll bar
            flags = QItemSelectionModel.SelectionFlag
            place = self.table.model().index(self._listed.tolist().index(index), 0)
            self.table.selectionModel().setCurrentIndex(place, flags.ClearAndSelect | flags.Rows)

    def _selected_rows(self) -> set[int]:
        """Of the data: those selected in the table, or else the one selected anywhere."""
        fresh, chosen, selected = self.analysis.fresh, self._chosen(), self.session.selected_row
        if fresh is not None and len(chosen):
            return set(fresh.design.rows[chosen].tolist())
        return set() if selected is None else {selected}

    def _show_buttons(self) -> None:
        if self.session.regression is None:
            return
        dataset, fresh = self.session.regression.dataset, self.analysis.fresh
        rows = self._selected_rows() - dataset.excluded
        name = dataset.row_name(min(rows)) if len(rows) == 1 else counted(len(rows), "row")
        short = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, _NAME_PIXELS)
        self.exclude.setText(menu_text(f"Exclude {short if rows else 'selected rows'} and refit"))
        self.exclude.setEnabled(bool(rows))
        bad = 0 if fresh is None else len(fresh.outliers.bad)
        self.exclude_bad.setText("Exclude it" if bad == 1 else f"Exclude all {bad:,}")
        self.exclude_bad.setVisible(bad > 0)
        self.restore.setText(f"Restore {counted(len(dataset.excluded), 'row')}")
        self.restore.setVisible(bool(dataset.excluded))

    def _exclude_selected(self) -> None:
        self._exclude(self._selected_rows())

    def _exclude_bad(self) -> None:
        if (fresh := self.analysis.fresh) is not None:
            self._exclude(set(fresh.design.rows[fresh.outliers.bad].tolist()))

    def _exclude(self, rows: set[int]) -> None:
        self.session.exclude(rows)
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
