"""Works out the statistics of the run on show, in the background, once its coefficients are on screen."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject

from ralg_gui.model.run import Run, with_advice, with_comparison, with_inference, with_ranges
from ralg_gui.state.runs import Runs
from ralg_gui.state.session import Session
from ralg_gui.state.tasks import LatestTaskRunner
from solvers.driver import Driver
from solvers.statistics.inference import InferenceOptions


class InferenceUpdater(QObject):
    def __init__(self, session: Session, runs: Runs) -> None:
        super().__init__(session)
        self._session, self._runs = session, runs
        # The run's number and the options last seen, so that stopped or failed work is not begun again.
        self._tried: tuple[int, InferenceOptions] | None = None
        self._asked: InferenceOptions | None = None  # of the slow errors that the user last asked for
        self._statistics = LatestTaskRunner(self, "Computing statistics")
        # The slow errors have a runner of their own, which goes on while other runs are looked at.
        self._errors = LatestTaskRunner(self, "Computing standard errors")
        self._advice = LatestTaskRunner(self, "Examining the residuals")
        self._ranges = LatestTaskRunner(self, "Finding the coefficients' ranges")
        runs.changed.connect(self._follow)
        session.documentChanged.connect(self._follow)

    @property
    def lacks_errors(self) -> bool:
        """Whether the run on show has no standard errors of the chosen kind, and none are on their way."""
        run, is_busy = self._runs.current, self._statistics.busy or self._errors.busy
        return run is not None and self._needs_inference(run) and not is_busy

    def compute_errors(self) -> None:
        """Compute standard errors that are too slow to be computed unasked."""
        if self._runs.current is not None:
            self._asked = self._session.document.inference
            self._compute(self._errors, self._runs.current, infer=True)

    def compute_ranges(self) -> None:
        run = self._runs.current
        if run is not None:
            self._ranges.start(
                lambda driver: with_ranges(run, driver),
                lambda found: self._runs.update(run.number, ranges=found.ranges),
            )

    def _needs_inference(self, run: Run) -> bool:
        stale = run.inference is None or run.document.inference != self._session.document.inference
        return stale and run.fit is not None and not run.was_stopped

    def _follow(self) -> None:
        run, options = self._runs.current, self._session.document.inference
        if run is None or options != self._asked:
            self._errors.cancel()
        if run is None:
            self._tried = None
            self._statistics.cancel()
            self._advice.cancel()
            self._ranges.cancel()
        elif run.design is not None and not run.was_stopped and self._tried != (run.number, options):
            self._tried = run.number, options
            infer = self._needs_inference(run) and run.has_at_hand(options)
            if infer or run.least_squares is None:
                self._compute(self._statistics, run, infer)
            else:
                self._statistics.cancel()
            if run.advice is None:
                self._advice.start(
                    partial(with_advice, run),
                    lambda found: self._runs.update(run.number, advice=found.advice),
                )

    def _compute(self, runner: LatestTaskRunner, run: Run, infer: bool) -> None:
        options = self._session.document.inference

        def work(driver: Driver) -> Run:
            compared = with_comparison(run, driver)
            return with_inference(compared, options, driver) if infer else compared

        def merged(found: Run, now: Run) -> Run:
            now = replace(now, least_squares=found.least_squares, goodness=found.goodness)
            return now.with_errors(options, found.inference) if infer and found.inference else now

        runner.start(work, lambda found: self._runs.revise(run.number, partial(merged, found)))
