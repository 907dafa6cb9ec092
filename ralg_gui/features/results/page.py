"""The analyst's answer: the whole table of coefficients, a plot of their intervals, and the notes."""

from collections.abc import Callable
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTextBrowser, QWidget

from ralg_gui.features.results.banner import VerdictBanner
from ralg_gui.features.results.pictures import TITLE, has_uneven_units, interval_picture, spreads
from ralg_gui.model.coefficients import (
    coefficient_grid,
    joint_test_sentences,
    model_sentence,
    statistics_sentence,
)
from ralg_gui.model.run import Run
from ralg_gui.model.verdict import basis_sentence, remarks
from ralg_gui.state.app_state import AppState
from ralg_gui.ui.canvas.widget import Canvas
from ralg_gui.ui.controls import STRETCH, check_box, column, configured, push_button, row, splitter
from ralg_gui.ui.dialogs import OptionsDialog
from ralg_gui.ui.grid_view import GridView
from ralg_gui.ui.main_window import MainWindow
from ralg_gui.ui.text import PlainLabel
from solvers.arrays import Floats
from solvers.picture import Picture
from solvers.statistics.post_lasso import is_lasso

_TABLE_SHARE = 0.5  # of the page's height, at most, until the user moves the divider
_NO_RUN = "Press Run (F5) to fit the model."


class ResultsPage(QWidget):
    def __init__(self, state: AppState, open_refit: Callable[[], object]) -> None:
        super().__init__()
        self.setProperty("ownFits", True)  # it shows the run's end, wherever the timeline stands
        self._state = state
        self._run: Run | None = None
        self._spreads: Floats | None = None  # of the run's columns
        self._chosen: bool | None = None  # the user's own choice of the plot's scale
        self.title, self.table = PlainLabel(_NO_RUN, "strong"), GridView()
        self.scaled = check_box(
            "Plot per standard deviation",
            self._choose_scale,
            toolTip="Multiply each slope by its predictor's standard deviation, so that any units compare.",
        )
        self.refit = push_button(
            "Refit without the zeros",
            open_refit,
            toolTip="List what the lasso keeps, and fit that without the penalty.",
            visible=False,
        )
        self.plot = Canvas(self._picture)
        self.notes = configured(QTextBrowser(), accessibleName="Notes", tabChangesFocus=True)
        below = splitter("results-below", Qt.Orientation.Horizontal, (self.plot, 3), (self.notes, 2))
        self._parts = splitter("", Qt.Orientation.Vertical, (self.table, 1), (below, 1))
        heading = row(self.title, STRETCH, self.refit, self.scaled)
        heading.setStretchFactor(self.title, 100)
        self.setLayout(column(heading, self._parts, margin=6, grows=self._parts))
        for signal in (
            self.table.verticalScrollBar().valueChanged,
            self.table.verticalScrollBar().rangeChanged,
        ):
            signal.connect(self.plot.reset_view)
        state.runs.changed.connect(self._show)
        state.runner.changed.connect(self._show)
        state.session.opened.connect(self._forget_choice)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._show()

    def _forget_choice(self) -> None:
        self._chosen = None

    def _choose_scale(self, scaled: bool) -> None:
        self._chosen = scaled
        self.plot.reset_view()

    def _picture(self) -> Picture:
        if self._run is None:
            return Picture(TITLE)
        first, last = self.table.rowAt(0), self.table.rowAt(self.table.viewport().height() - 4)
        terms = range(max(first, 0), len(self._run.names) if last < 0 else last + 1)
        return interval_picture(self._run, terms, self._spreads if self.scaled.isChecked() else None)

    def _show(self) -> None:
        run, before = self._state.runs.current, self._run
        self._parts.setEnabled(self._state.runner.live is None)
        self.scaled.setVisible(run is not None and run.fit is not None)
        fresh = self._state.fresh_run
        self.refit.setVisible(
            fresh is not None and fresh.design is not None and is_lasso(fresh.design.problem)
        )
        if run is before or not self.isVisible():
            return
        self._run = run
        self.table.show_grid(None if run is None else coefficient_grid(run))
        self.title.setText(_NO_RUN if run is None else f"Run: {run.title}")
        self.notes.setHtml("" if run is None else "".join(f"<p>{escape(each)}</p>" for each in _notes(run)))
        if run is not None and (before is None or before.result is not run.result):
            self._spreads = spreads(run)
            self.scaled.setChecked(
                has_uneven_units(run, self._spreads) if self._chosen is None else self._chosen
            )
            height = min(self.table.height_for(len(run.names)), int(_TABLE_SHARE * self.height()))
            self._parts.setSizes([height, self._parts.height() - height - self._parts.handleWidth()])
        self.plot.reset_view()


def _notes(run: Run) -> list[str]:
    return list(
        filter(
            None,
            [
                *joint_test_sentences(run),
                *remarks(run),
                model_sentence(run),
                basis_sentence(run),
                statistics_sentence(run),
            ],
        )
    )


def install(window: MainWindow) -> None:
    state, pages = window.state, window.pages

    def ask_errors() -> None:
        OptionsDialog(
            window,
            "Standard errors",
            state.session.document.inference,
            lambda options: state.session.edit("Change the standard errors", inference=options),
        ).open()

    def open_refit() -> None:
        state.session.choices["penalty/view"] = "refit"
        pages.open("penalty")

    window.add_page(
        "results",
        "view/pages",
        "Results",
        lambda: ResultsPage(state, open_refit),
        pinned=True,
        needs_data=False,
    )
    banner = VerdictBanner(state, lambda: pages.open("results"))
    window.around_pages.addWidget(banner)
    pages.currentChanged.connect(lambda: banner.offer_results(pages.current_id != "results"))
    window.commands.add(
        "standard-errors", "analyse/fit", "Standard errors…", ask_errors, when=window.has_data
    )
