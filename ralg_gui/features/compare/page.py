"""Runs side by side."""

import textwrap

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtWidgets import QCheckBox, QLineEdit

from ralg_gui.features.compare.analysis import (
    RunComparison,
    comparison_finding,
    comparison_grid,
    comparison_request,
    error_notes,
    estimate,
    term_in_row,
)
from ralg_gui.model.request import Finding
from ralg_gui.state.app_state import AppState
from ralg_gui.ui.analysis_page import AnalysisPage
from ralg_gui.ui.cached_analysis import Asked
from ralg_gui.ui.controls import STRETCH, Choice, column, configured, holding, push_button, row, splitter
from ralg_gui.ui.main_window import MainWindow
from ralg_gui.ui.text import Notice
from solvers.picture import Axis, ColourRole, Line, Mark, Picture, Points, Rule, run_symbol

_LETTERS = 20


class ComparePage(AnalysisPage[RunComparison]):
    def __init__(self, state: AppState) -> None:
        super().__init__(state, "Comparing runs")
        self.run = configured(Choice("The run to name.", chosen=state.runs.choose), minimumContentsLength=18)
        self.name = configured(
            QLineEdit(placeholderText="A name for it"), accessibleName="Name", maximumWidth=220
        )
        self.keep = push_button(
            "Keep", self._keep, toolTip="A named run stays ticked, and counts as unsaved work."
        )
        self.errors = configured(QCheckBox("Standard errors"), checked=True)
        self.table = self.new_table(lambda found: comparison_grid(found, self.errors.isChecked()))
        self.notes = Notice("muted")
        self.plot = self.new_canvas(self._picture)
        self.plot.setToolTip("Select a coefficient's row in the table to plot it.")
        tabled = holding(column(self.table, self.notes))
        self.lay_out(
            row(self.run, self.name, self.keep, STRETCH, self.errors),
            splitter("compare", Qt.Orientation.Horizontal, (tabled, 3), (self.plot, 2)),
        )

        self.remember("compare/errors", self.errors)
        self.name.returnPressed.connect(self._keep)
        self.errors.toggled.connect(self.retabulate)
        self.table.selectionModel().currentRowChanged.connect(self._plot_row)
        state.runs.changed.connect(self._show_runs)
        self._show_runs()

    def ask(self) -> Asked[RunComparison]:
        return comparison_request(list(self.state.runs))

    def finding(self, value: RunComparison) -> Finding:
        return comparison_finding(value)

    def caveat(self, value: RunComparison) -> str:
        return "" if all(each.run.result.optimal for each in value.compared) else "not all proved optimal"

    def retabulate(self) -> None:
        super().retabulate()
        shown = self.analysis.value if self.errors.isChecked() else None
        self.notes.say(None if shown is None else " ".join(error_notes(shown)))

    def _show_runs(self) -> None:
        runs, current, before = list(self.state.runs), self.state.runs.current, self.run.value
        self.run.offer((each.number, each.title) for each in runs)
        self.run.show_value(None if current is None else current.number)
        if not self.name.isModified() or before != self.run.value:
            self.name.setText("" if current is None else current.name or "")
        for control in (self.run, self.name, self.keep):
            control.setEnabled(current is not None)

    def _keep(self) -> None:
        self.name.setModified(False)
        if (run := self.state.runs.get(self.run.value)) is not None:
            self.state.name_run(run, self.name.text().strip() or self.run.currentText())

    def _plot_row(self, current: QModelIndex) -> None:
        if self.analysis.value is not None and current.isValid():
            if term := term_in_row(self.analysis.value, self.errors.isChecked(), current.row()):
                self.session.choices["compare/term"] = term
            self.plot.reset_view()

    def _picture(self, comparison: RunComparison) -> Picture:
        terms, term = comparison.terms, str(self.session.choices.get("compare/term", ""))
        return term_picture(comparison, term if term in terms else terms[:2][-1])


def term_picture(comparison: RunComparison, term: str) -> Picture:
    """One coefficient in every run, with its interval."""
    compared = comparison.compared[::-1]  # the first run stands on top
    marks: list[Mark] = [Rule(x=0.0, colour=ColourRole.MUTED, framed=False, id="zero")]
    for height, each in enumerate(compared):
        ends = [estimate(each, term, edge) for edge in ("low", "high")]
        marks.append(Line(ends, [height, height], colour=each.run.colour, id=f"interval-{each.run.colour}"))
        marks.append(
            Points(
                [estimate(each, term, "point")],
                [height],
                10,
                run_symbol(each.run.colour),
                colour=each.run.colour,
                id=f"estimate-{each.run.colour}",
            )
        )
    inferences = [each.run.inference for each in compared]
    levels = sorted(
        {f"{100 * each.level:g} %" for each in inferences if each is not None and each.se is not None}
    )
    names = [(float(height), textwrap.fill(each.title, _LETTERS)) for height, each in enumerate(compared)]
    up = Axis(span=(-0.6, len(compared) - 0.4), ticks=names)
    return Picture(
        term, Axis("coefficient"), up, marks, f"with {' and '.join(levels)} intervals" if levels else ""
    )


def install(window: MainWindow) -> None:
    window.add_page("compare", "analyse/fit", "Compare", lambda: ComparePage(window.state), pinned=True)
