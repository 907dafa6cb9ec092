"""Several quantiles in one run."""

from collections.abc import Callable

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtWidgets import QCheckBox, QComboBox

from ralg_gui.features.quantiles.analysis import (
    USUAL_TAUS,
    QuantileOptions,
    QuantileResult,
    parse_taus,
    quantile_finding,
    quantile_grid,
    quantiles_request,
)
from ralg_gui.features.quantiles.fan import Fan, fan_along
from ralg_gui.features.quantiles.pictures import fan_picture, tau_picture
from ralg_gui.model.request import Finding, Request
from ralg_gui.state.app_state import AppState
from ralg_gui.ui.analysis_page import AnalysisPage
from ralg_gui.ui.cached_analysis import WAITING, Asked, CachedAnalysis, of_design
from ralg_gui.ui.controls import STRETCH, Choice, configured, push_button, row, splitter
from ralg_gui.ui.main_window import MainWindow
from ralg_gui.ui.text import PlainLabel
from solvers.inputs import Refusal
from solvers.picture import Picture


class QuantilesPage(AnalysisPage[QuantileResult]):
    def __init__(self, state: AppState, ask_errors: Callable[[], object]) -> None:
        super().__init__(state, "Fitting quantiles")
        self.taus = configured(
            QComboBox(), editable=True, accessibleName="Quantiles", minimumContentsLength=18
        )
        self.taus.setToolTip("A list, or a range with its step.")
        self.taus.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.taus.setCompleter(None)  # type: ignore[arg-type]  # or "0.1" and Enter would give the whole list
        self.taus.addItems(USUAL_TAUS)
        self.term = configured(
            Choice("The coefficient to plot.", chosen=self._plot_term), minimumContentsLength=14
        )
        self.intervals = configured(
            QCheckBox("Intervals"), toolTip="Add intervals and p-values to the table."
        )
        self.options = push_button("Standard errors…", lambda: ask_errors())
        self._fan: CachedAnalysis[Fan] = CachedAnalysis(self, state, self._ask_fan)
        self.fan = self.new_canvas(self._fan_picture)
        self.plot = self.new_canvas(lambda found: tau_picture(found, self.term.currentIndex()))
        self.table = self.new_table(lambda found: quantile_grid(found, self.intervals.isChecked()))
        plots = splitter("quantile-plots", Qt.Orientation.Horizontal, (self.fan, 1), (self.plot, 1))
        labels = PlainLabel("Quantiles τ", wrap=False), PlainLabel("  Plot", wrap=False)
        self.lay_out(
            row(labels[0], self.taus, labels[1], self.term, STRETCH, self.intervals, self.options),
            splitter("quantiles", Qt.Orientation.Vertical, (plots, 2), (self.table, 1)),
        )

        line = self.taus.lineEdit()
        assert line is not None
        line.editingFinished.connect(self._take_taus)
        self.taus.activated.connect(self._take_taus)
        self.remember("quantiles/term", self.term)
        self.remember("quantiles/intervals", self.intervals)
        self.session.documentChanged.connect(self._show_taus)
        self.table.selectionModel().currentRowChanged.connect(self._plot_row)
        self.intervals.toggled.connect(self.retabulate)
        self._fan.changed.connect(self.fan.refresh)
        self.fan.clicked.connect(self._select)
        self.session.selectionChanged.connect(self.fan.refresh)
        self._shown_taus: str | None = None
        self._show_taus()

    def ask(self) -> Asked[QuantileResult]:
        try:
            taus = parse_taus(self.session.document.options_of(QuantileOptions).taus)
        except Refusal as error:
            return Finding("bad", "Check the quantiles.", str(error))
        options = self.session.document.inference
        return of_design(self.state, lambda design: quantiles_request(design, taus, options))

    def finding(self, value: QuantileResult) -> Finding:
        return quantile_finding(value)

    def caveat(self, value: QuantileResult) -> str:
        return "" if value.fits.optimal.all() else "not proved optimal"

    def present(self, value: QuantileResult) -> None:
        names = value.design.names
        self.term.offer((name, name) for name in names)
        self.term.show_value(names[value.design.main_slope])
        self.recall()
        self._fan.follow()

    def _take_taus(self) -> None:
        self.session.edit_options("Change the quantiles", QuantileOptions, taus=self.taus.currentText())

    def _show_taus(self) -> None:
        """Only when they change, or other edits would wipe what is being typed."""
        if (taus := self.session.document.options_of(QuantileOptions).taus) != self._shown_taus:
            self._shown_taus = taus
            self.taus.setEditText(taus)

    def _plot_term(self) -> None:
        self._fan.follow()
        self.plot.reset_view()

    def _plot_row(self, current: QModelIndex) -> None:
        if current.isValid() and current.row() < len(self.table.grid) - 1:  # the last row is no term
            self.term.show_value(self.table.grid.columns[0][current.row()])
            self.term.chosen.emit(self.term.value)

    def _ask_fan(self) -> Asked[Fan]:
        found = self.analysis.value
        if found is None:
            return WAITING
        coefficient = self.term.currentIndex()
        return Request((found, coefficient), lambda _: fan_along(found, coefficient))

    def _fan_picture(self, _: QuantileResult) -> Picture:
        fan = self._fan.value
        return Picture() if fan is None else fan_picture(fan, self.session.selected_row)

    def _select(self, x: float, y: float) -> None:
        if (fan := self._fan.value) is not None:
            self.select(fan.found.design, self.fan.nearest(fan.x, fan.y, x, y))


def install(window: MainWindow) -> None:
    window.add_page(
        "quantiles",
        "analyse/fit",
        "Quantiles",
        lambda: QuantilesPage(window.state, window.commands["standard-errors"].trigger),
    )
