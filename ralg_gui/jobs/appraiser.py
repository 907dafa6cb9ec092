"""Works out the statistics of the run on show, in the background, once its coefficients are on screen."""

from dataclasses import replace
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject

from ralg_gui.jobs.runs import Runs
from ralg_gui.jobs.session import Session
from ralg_gui.jobs.workers import Lane
from ralg_gui.model.run import Run, with_comparison, with_inference, with_ranges
from solvers.driver import Driver
from solvers.result import Result
from solvers.statistics.inference import Inference, InferenceOptions, is_quick


class Appraiser(QObject):
    def __init__(self, session: Session, runs: Runs) -> None:
        super().__init__(session)
        self._session, self._runs = session, runs
        self._tried: tuple[int, InferenceOptions] | None = None
        self._slow: WeakKeyDictionary[Result, dict[InferenceOptions, Inference]] = WeakKeyDictionary()
        self._statistics = Lane(self, "Computing statistics")
        self._ranges = Lane(self, "Finding the coefficients' ranges")
        runs.changed.connect(self._follow)
        session.documentChanged.connect(self._follow)

    @property
    def lacks_errors(self) -> bool:
        """Whether the run on show has no standard errors of the chosen kind, and none are on their way."""
        run = self._runs.current
        return run is not None and self._needs_inference(run) and not self._statistics.busy

    def compute_errors(self) -> None:
        """Compute standard errors that are too slow to be computed unasked."""
        if self._runs.current is not None:
            self._appraise(self._runs.current, infer=True)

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
        if run is None:
            self._statistics.cancel()
            self._ranges.cancel()
        elif run.design is not None and not run.was_stopped and self._tried != (run.number, options):
            self._tried = run.number, options
            if self._needs_inference(run) and (earlier := self._slow.get(run.result, {}).get(options)):
                self._statistics.cancel()
                self._set_inference(run, options, earlier)
                return
            infer = self._needs_inference(run) and is_quick(run.design.problem, options)
            if infer or run.least_squares is None:
                self._appraise(run, infer)

    def _remember_slow(self, run: Run) -> None:
        """Before other options replace its errors, so that undoing those options brings them back."""
        if run.slow_inference is not None:
            self._slow.setdefault(run.result, {})[run.document.inference] = run.slow_inference

    def _set_inference(self, run: Run, options: InferenceOptions, inference: Inference) -> None:
        self._remember_slow(run)
        self._runs.update(run.number, document=replace(run.document, inference=options), inference=inference)

    def _appraise(self, run: Run, infer: bool) -> None:
        options = self._session.document.inference

        def work(driver: Driver) -> Run:
            compared = with_comparison(run, driver)
            return with_inference(compared, options, driver) if infer else compared

        def done(found: Run) -> None:
            self._remember_slow(run)
            fields = ("document", "least_squares", "goodness", "inference")
            self._runs.update(run.number, **{name: getattr(found, name) for name in fields})

        self._statistics.start(work, done)
