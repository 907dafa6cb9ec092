"""The small table under the map: a race's standings, or else the coefficients when they are few."""

from PySide6.QtCore import QModelIndex
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from ralg_gui.model.coefficients import coefficient_grid
from ralg_gui.model.convergence import standings, standings_grid, standings_sentence
from ralg_gui.model.run import Run
from ralg_gui.state.app_state import AppState
from ralg_gui.ui.controls import column
from ralg_gui.ui.grid_view import GridView
from ralg_gui.ui.text import Notice
from ralg_gui.ui.theme import CURRENT_THEME

FEW_COEFFICIENTS = 4
_MOST_PLACES = 5  # that show without scrolling


class SummaryPanel(QWidget):
    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state, self._wants_coefficients = state, True
        self._shown: object = None
        self._placed: list[Run] = []  # the run in each row of the standings
        self.caption, self.table = Notice("muted"), GridView()
        self.setLayout(column(self.caption, self.table, spacing=2))
        self.table.clicked.connect(self._choose)
        for signal in (state.runs.changed, state.runner.changed, state.session.documentChanged):
            signal.connect(self._show)
        CURRENT_THEME.changed.connect(self._show)
        self.hide()

    def want_coefficients(self, wanted: bool) -> None:
        self._wants_coefficients = wanted
        self._show()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_to_rows()

    def _choose(self, index: QModelIndex) -> None:
        if self._placed:
            self._state.runs.choose(self._placed[index.row()].number)

    def _show(self) -> None:
        state, run = self._state, self._state.runs.current
        racers = state.runner.racers if state.fresh_run else []
        has_few = run is not None and self._wants_coefficients and len(run.names) <= FEW_COEFFICIENTS
        self.setVisible(bool(racers) or has_few)
        self.setEnabled(state.runner.live is None)
        shown = racers or run, state.fresh_run is None, CURRENT_THEME.theme
        if shown == self._shown or self.isHidden() or run is None:
            return
        self._shown, self._placed = shown, []
        if racers:
            found = standings(racers)
            self._placed = [each.run for each in found.places]
            self.caption.say(standings_sentence(found))
            self.table.show_grid(standings_grid(found))
        else:
            self.caption.say(None if state.fresh_run else f"An earlier model: {run.title}")
            self.table.show_grid(coefficient_grid(run, brief=True))
        self._fit_to_rows()

    def _fit_to_rows(self) -> None:
        self.table.setFixedHeight(self.table.height_for(min(len(self.table.grid), _MOST_PLACES)))
