"""The answer in a sentence, under every page."""

from collections.abc import Callable

from ralg_gui.model.design import Regression
from ralg_gui.model.document import objective_symbol
from ralg_gui.model.run import Run
from ralg_gui.model.verdict import fitted_equation, remarks, tone, verdict
from ralg_gui.state.app_state import AppState
from ralg_gui.state.tasks import TASKS
from ralg_gui.ui.analysis_page import Banner
from ralg_gui.ui.controls import push_button
from solvers.auto import Auto
from solvers.wording import counted, number


class VerdictBanner(Banner):
    def __init__(self, state: AppState, open_results: Callable[[], object]) -> None:
        super().__init__()
        self._state, self._open_results, self._offers_results = state, open_results, True
        self.back = push_button(
            "Go back to it", self._go_back, toolTip="Bring back this run's data, model and solver."
        )
        self.ranges = push_button(
            "Show ranges", self._show_ranges, toolTip="Each coefficient's range over all optimal fits."
        )
        self.errors = push_button(
            "Standard errors",
            state.inference_updater.compute_errors,
            toolTip="They take a while for this model and size.",
        )
        self.results = push_button(
            "", open_results, toolTip="The whole table of coefficients, their intervals and the notes."
        )
        self.remedy = push_button("", self._remedy, toolTip="Change the model and run again. Undo goes back.")
        for button in (self.back, self.remedy, self.ranges, self.errors, self.results):
            self.extras.addWidget(button)
        runner = state.runner
        for signal in (state.runs.changed, runner.changed, runner.progressed, state.session.documentChanged):
            signal.connect(self._show)
        TASKS.changed.connect(self._show_buttons)

    def offer_results(self, offered: bool) -> None:
        self._offers_results = offered
        self._show_buttons()

    def _go_back(self) -> None:
        if self._state.runs.current is not None:
            self._state.go_back_to(self._state.runs.current)

    def _remedy(self) -> None:
        run, session = self._state.fresh_run, self._state.session
        if run is not None and run.advice and session.regression is not None:
            advice = run.advice[0]
            method, dataset = session.document.method, session.regression.dataset
            method = Auto() if method.refusal(advice.spec.criterion) else method
            session.edit(advice.remedy, subject=Regression(dataset, advice.spec), method=method)
            self._state.runner.run()

    def _show_ranges(self) -> None:
        self._state.inference_updater.compute_ranges()
        self._open_results()

    def _show(self) -> None:
        state, run = self._state, self._state.runs.current
        if state.runner.refusal is not None:
            self.say("bad", "Cannot run.", state.runner.refusal)
        elif state.runner.live is not None:
            self.say("quiet", "Paused." if state.runner.paused else "Running…", self._progress())
        elif run is None:
            self.say("quiet", "Ready.", "Press Run (F5), or go one iteration at a time (F10).")
        elif not state.is_fresh(run):
            answer = " ".join(
                filter(None, [verdict(run).headline, (equation := fitted_equation(run)) and f"{equation}."])
            )
            again = "Run (F5) fits the data and the model as they are now."
            self.say("quiet", f"An earlier model: {run.title}.", f"{answer} {again}")
        else:
            _, headline, detail = verdict(run)
            if not run.document.runs_like(state.session.document) and not state.runner.racers:
                detail += " The solver's settings have changed since."
            self.say(tone(run), headline, detail)
        if run is not None and state.runner.live is None:
            self.results.setText(_results_text(run))
        self._show_buttons()

    def _progress(self) -> str:
        live = self._state.runner.live
        if live is None or len(trace := live.recorder.trace) == 0:
            return ""
        symbol = objective_symbol(live.document.subject)
        return (
            f"Iteration {trace.iteration[-1]:,}; the least {symbol} so far is {number(trace.record[-1], 10)}."
        )

    def _show_buttons(self) -> None:
        state = self._state
        run = state.runs.current if state.runner.live is None else None
        self.back.setVisible(run is not None and not state.is_fresh(run))
        advice = run.advice if run is not None and state.is_fresh(run) else None
        self.remedy.setVisible(bool(advice))
        self.remedy.setText(advice[0].remedy if advice else "")
        self.ranges.setVisible(
            run is not None and run.fit is not None and run.fit.unique is False and run.ranges is None
        )
        self.errors.setVisible(run is not None and state.inference_updater.lacks_errors)
        self.results.setVisible(run is not None and self._offers_results)


def _results_text(run: Run) -> str:
    """A reader of the verdict alone must learn that there is more to know."""
    notes = remarks(run) if run.fit is not None else []
    return f"Results, with {counted(len(notes), 'note')}" if notes else "Results"
