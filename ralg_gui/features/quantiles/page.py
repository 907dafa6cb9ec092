"""Several quantiles in one run: their coefficients, their curves, and a test of any two."""

import math
from collections.abc import Callable

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QWidget

from ralg_gui.features.quantiles.analysis import (
    GROWTH_CHART,
    USUAL_TAUS,
    QuantileOptions,
    QuantileResult,
    parse_taus,
    quantile_finding,
    quantile_grid,
    quantiles_request,
)
from ralg_gui.features.quantiles.curves_view import CurvesView
from ralg_gui.features.quantiles.pair_view import PairView
from ralg_gui.features.quantiles.pictures import panels_picture, tau_picture
from ralg_gui.features.quantiles.report import report_figure
from ralg_gui.model.request import Finding, Request
from ralg_gui.state.app_state import AppState
from ralg_gui.ui.analysis_page import AnalysisPage
from ralg_gui.ui.cached_analysis import Asked, of_design
from ralg_gui.ui.controls import STRETCH, Choice, configured, holding, push_button, row, splitter
from ralg_gui.ui.main_window import MainWindow
from ralg_gui.ui.report_pictures import Draw, offer_to_report
from ralg_gui.ui.text import PlainLabel
from ralg_gui.ui.view_tabs import ViewTabs
from solvers.inputs import Refusal
from solvers.picture import Picture

_MOST_PANELS = 18  # that can be read at once on a small screen


class QuantilesPage(AnalysisPage[QuantileResult]):
    def __init__(self, state: AppState, ask_errors: Callable[[], object]) -> None:
        super().__init__(state, "Fitting quantiles")
        self.taus = configured(
            QComboBox(), editable=True, accessibleName="Quantiles", minimumContentsLength=24
        )
        self.taus.setToolTip("A list, or a range with its step.")
        self.taus.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.taus.setCompleter(None)  # type: ignore[arg-type]  # or "0.1" and Enter would give the whole list
        self.taus.addItems(USUAL_TAUS)
        self.growth = push_button(
            "Growth chart",
            self._chart_growth,
            toolTip="Fit the centiles 3, 10, 25, 50, 75, 90 and 97, and show their curves and their table.",
        )
        self.options = push_button("Standard errors…", lambda: ask_errors())
        # Its value is a range of coefficients to draw as panels, or the position of one to draw large.
        self.term = configured(
            Choice("The coefficients to plot. A click on a panel shows it large.", chosen=self._replot),
            minimumContentsLength=18,
        )
        self.all_terms = push_button("Back to all", self._show_panels, visible=False)
        self.intervals = configured(
            QCheckBox("Intervals"), toolTip="Add intervals and p-values to the table."
        )
        self.plot = self.new_canvas(self._picture)
        self.table = self.new_table(lambda found: quantile_grid(found, self.intervals.isChecked()))
        self.curves, self.pair = CurvesView(self), PairView(self)
        self._lay_out()

        line = self.taus.lineEdit()
        assert line is not None
        line.editingFinished.connect(self._take_taus)
        self.taus.activated.connect(self._take_taus)
        self.remember("quantiles/term", self.term)
        self.remember("quantiles/intervals", self.intervals)
        self.session.documentChanged.connect(self._show_taus)
        self.plot.panelClicked.connect(lambda index: self._plot(self.term.value[index]))
        self.table.activated.connect(self._plot_row)
        self.table.selectionModel().currentRowChanged.connect(self._follow_row)
        self.intervals.toggled.connect(self.retabulate)
        self._shown_taus: str | None = None
        self._show_taus()

    def _lay_out(self) -> None:
        coefficients = splitter("quantiles", Qt.Orientation.Vertical, (self.plot, 3), (self.table, 1))
        controls = holding(row(self.all_terms, PlainLabel("Plot", wrap=False), self.term, self.intervals))
        views: dict[str, tuple[str, QWidget]] = {
            "coefficients": ("Coefficients", coefficients),
            "curves": ("Curves and centiles", self.curves),
            "pair": ("Two quantiles", self.pair),
        }
        self.views = ViewTabs(self.session, "quantiles/view", views)
        self.views.put_in_corner([controls, self.curves.controls, self.pair.controls])
        label = PlainLabel("Quantiles τ", wrap=False)
        self.lay_out(row(label, self.taus, self.growth, STRETCH, self.options), self.views)

    def ask(self) -> Asked[QuantileResult]:
        return _ask(self.state)

    def finding(self, value: QuantileResult) -> Finding:
        return quantile_finding(value)

    def caveat(self, value: QuantileResult) -> str:
        return value.caveat

    def present(self, value: QuantileResult) -> None:
        names = value.design.names
        self.term.offer([*_panel_sets(len(names)), *enumerate(names)])
        self.term.setCurrentIndex(0)
        self.recall()
        self._replot()
        self.curves.present(value)
        self.pair.present(value)

    def _take_taus(self) -> None:
        self.session.edit_options("Change the quantiles", QuantileOptions, taus=self.taus.currentText())

    def _show_taus(self) -> None:
        """Only when they change, or other edits would wipe what is being typed."""
        if (taus := self.session.document.options_of(QuantileOptions).taus) != self._shown_taus:
            self._shown_taus = taus
            self.taus.setEditText(taus)

    def _chart_growth(self) -> None:
        self.taus.setEditText(GROWTH_CHART)
        self._take_taus()
        self.views.setCurrentWidget(self.curves)
        if self.analysis.fresh is None and not self.analysis.runner.busy:
            self.compute()

    def _picture(self, found: QuantileResult) -> Picture:
        shown = self.term.value
        return panels_picture(found, shown) if isinstance(shown, range) else tau_picture(found, shown)

    def _plot(self, shown: range | int) -> None:
        self.term.show_value(shown)
        self.term.chosen.emit(shown)

    def _replot(self) -> None:
        self.all_terms.setVisible(isinstance(self.term.value, int))
        self.plot.reset_view()

    def _show_panels(self) -> None:
        """Those among which the large coefficient stands."""
        if (found := self.analysis.value) is not None:
            self._plot(
                next(each for each, _ in _panel_sets(found.design.problem.m) if self.term.value in each)
            )

    def _plot_row(self, place: QModelIndex) -> None:
        found, terms = self.analysis.value, self.table.grid.columns[0]
        if found is not None and 0 <= place.row() < len(terms) - 1:  # the last row is no term
            self._plot(found.design.names.index(str(terms[place.row()])))

    def _follow_row(self, place: QModelIndex) -> None:
        if place.isValid() and isinstance(self.term.value, int):
            self._plot_row(place)


def _ask(state: AppState) -> Asked[QuantileResult]:
    document = state.session.document
    try:
        taus = parse_taus(document.options_of(QuantileOptions).taus)
    except Refusal as error:
        return Finding("bad", "Check the quantiles.", str(error))
    return of_design(state, lambda design: quantiles_request(design, taus, document.inference))


def _panel_sets(count: int) -> list[tuple[range, str]]:
    """So many coefficients in the fewest sets, each with its title."""
    if count <= _MOST_PANELS:
        return [(range(count), "All coefficients")]
    size = math.ceil(count / math.ceil(count / _MOST_PANELS))
    sets = [range(count)[first : first + size] for first in range(0, count, size)]
    return [(each, f"Coefficients {each.start + 1:,} to {each.stop:,}") for each in sets]


def install(window: MainWindow) -> None:
    def for_report() -> Draw | None:
        asked, results = _ask(window.state), window.state.session.document.results
        if "quantiles" in window.pages.extra_tabs and isinstance(asked, Request):
            return report_figure(asked, results.get("quantiles"))
        return None

    offer_to_report(window, for_report)
    window.add_page(
        "quantiles",
        "analyse/fit",
        "Quantiles",
        lambda: QuantilesPage(window.state, window.commands["standard-errors"].trigger),
    )
