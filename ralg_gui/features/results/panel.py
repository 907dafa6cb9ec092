"""The answer in a sentence, and the coefficients."""

from PySide6.QtWidgets import QSizePolicy, QWidget

from ralg_gui.model.coefficients import coefficient_grid, statistics_sentence
from ralg_gui.model.document import objective_symbol
from ralg_gui.model.run import Run
from ralg_gui.model.verdict import basis_sentence, remarks, tone, verdict
from ralg_gui.state.app_state import AppState
from ralg_gui.state.tasks import TASKS
from ralg_gui.ui.analysis_page import Banner
from ralg_gui.ui.controls import column, push_button
from ralg_gui.ui.dialogs import OptionsDialog
from ralg_gui.ui.grid_view import GridView
from ralg_gui.ui.main_window import MainWindow
from ralg_gui.ui.text import Notice
from solvers.wording import number

_LEAST_ROWS = 4


class ResultPanel(QWidget):
    """The coefficients. Its `banner` is placed apart, since that stays in view on every page."""

    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        self._tabled: Run | None = None
        self.banner, self.table, self.notes = Banner(), GridView(), Notice("muted")
        self.table.setMinimumHeight(48)
        self.table.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.ranges = push_button(
            "Show ranges",
            state.inference_updater.compute_ranges,
            toolTip="Each coefficient's range over all optimal fits.",
        )
        self.errors = push_button(
            "Standard errors",
            state.inference_updater.compute_errors,
            toolTip="They take a while for this model and size.",
        )
        self.banner.extras.addWidget(self.ranges)
        self.banner.extras.addWidget(self.errors)
        self.setLayout(column(self.table, self.notes, grows=self.table))

        for signal in (
            state.runs.changed,
            state.runner.changed,
            state.runner.progressed,
            state.session.documentChanged,
        ):
            signal.connect(self._show)
        TASKS.changed.connect(self._show_buttons)

    def _show(self) -> None:
        state, run = self._state, self._state.runs.current
        if state.runner.refusal is not None:
            self.banner.say("bad", "Cannot run.", state.runner.refusal)
        elif state.runner.live is not None:
            self.banner.say("quiet", "Paused." if state.runner.paused else "Running…", self._progress())
        elif run is None:
            self.banner.say("quiet", "Ready.", "Press Run (F5), or Step (F10) to take one step at a time.")
        elif not state.is_fresh(run):
            self.banner.say(
                "doubt", "Out of date.", "The data or the model have changed since this run. Run again."
            )
        else:
            _, headline, detail = verdict(run)
            if not run.document.runs_like(state.session.document):
                detail += " The solver's settings have changed since."
            self.banner.say(tone(run), headline, detail)
        self._show_table(run)
        self._show_buttons()

    def _progress(self) -> str:
        live = self._state.runner.live
        if live is None or len(trace := live.recorder.trace) == 0:
            return ""
        symbol = objective_symbol(live.document.subject)
        return (
            f"Iteration {trace.iteration[-1]:,}; the least {symbol} so far is {number(trace.record[-1], 10)}."
        )

    def _show_table(self, run: Run | None) -> None:
        current = run is not None and self._state.is_fresh(run) and self._state.runner.live is None
        self.table.setEnabled(current)
        self.notes.setEnabled(current)
        if run is not self._tabled:
            self._tabled = run
            self.table.show_grid(None if run is None else coefficient_grid(run))
            self.table.make_room_for(_LEAST_ROWS)
            sentences = [] if run is None else [*remarks(run), basis_sentence(run), statistics_sentence(run)]
            self.notes.say(" ".join(filter(None, sentences)))

    def _show_buttons(self) -> None:
        run = self._state.fresh_run if self._state.runner.live is None else None
        self.ranges.setVisible(
            run is not None and run.fit is not None and run.fit.unique is False and run.ranges is None
        )
        self.errors.setVisible(run is not None and self._state.inference_updater.lacks_errors)


def install(window: MainWindow) -> None:
    session, panel = window.state.session, ResultPanel(window.state)

    def place() -> None:
        """Other pages than Solve need the room."""
        panel.setVisible(
            window.commands["show-coefficients"].isChecked() and window.pages.current_id == "solve"
        )

    def ask_errors() -> None:
        OptionsDialog(
            window,
            "Standard errors",
            session.document.inference,
            lambda options: session.edit("Change the standard errors", inference=options),
        ).open()

    window.under_pages.addWidget(panel.banner)
    window.views.addWidget(panel)
    window.views.setStretchFactor(1, 2)
    window.views.setSizes([11_000, 2_000])
    window.add_switch("show-coefficients", "Coefficients", lambda _: place())
    window.pages.currentChanged.connect(place)
    window.commands.add(
        "standard-errors", "analyse/fit", "Standard errors…", ask_errors, when=window.has_data
    )
