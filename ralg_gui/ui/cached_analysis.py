"""A result that follows the document: by itself if that is quick, and otherwise when asked."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import cast

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtWidgets import QWidget

from ralg_gui.model.design import Design
from ralg_gui.model.document import SlowResult
from ralg_gui.model.request import Finding, Request
from ralg_gui.model.run import Run
from ralg_gui.state.app_state import AppState
from ralg_gui.state.tasks import LatestTaskRunner
from solvers.driver import Cancelled, Driver
from solvers.inputs import Refusal

# A finding in place of a request says why there is nothing to compute.
type Asked[Value] = Request[Value] | Finding
WAITING = Finding("quiet", "Preparing…")


class CachedAnalysis[Value](QObject):
    """Calls `ask` after every change while the page is on show. `label` is its `LatestTaskRunner`'s.

    A value that had to be asked for goes into the document, so that it is saved and can be undone.
    """

    changed = Signal()
    progressed = Signal()

    def __init__(
        self, page: QWidget, state: AppState, ask: Callable[[], Asked[Value]], label: str | None = None
    ) -> None:
        super().__init__(page)
        self.value: Value | None = None  # the latest, which may be out of date
        self.asked: Asked[Value] = WAITING
        self._page, self._session, self._ask = page, state.session, ask
        self._stored: SlowResult | None = None  # the document's result that `value` is, if it is one
        self._answered: object = None  # the key of `value`
        self._complete = False
        # The key of the request that was last started, so that stopped or refused work does not restart.
        self._tried: object = None
        self._refusal: str | None = None
        # The last `driver.partial` that was shown, so that `_tick` shows each only once.
        self._partial: object = None
        self.runner = LatestTaskRunner(self, label)
        self.runner.ticked.connect(self._tick)
        self.runner.busyChanged.connect(self.changed)
        page.installEventFilter(self)
        state.session.opened.connect(self._forget)
        for signal in (state.session.documentChanged, state.session.referenceChanged, state.runs.changed):
            signal.connect(self.follow)

    @property
    def fresh(self) -> Value | None:
        """The value, if it answers what is asked now."""
        return self.value if self._complete and self._is_asked(self._answered) else None

    @property
    def is_partial(self) -> bool:
        """Whether the value is a part of the answer, from work that is still going or was stopped."""
        return not self._complete and self._is_asked(self._answered)

    @property
    def refusal(self) -> str | None:
        return self._refusal if self._is_asked(self._tried) else None

    def _is_asked(self, key: object) -> bool:
        return isinstance(self.asked, Request) and self.asked.key == key

    def follow(self) -> None:
        """Ask again. Work for an old question is dropped, and a hidden page starts none."""
        if not self._page.isVisible() and not self.runner.busy:
            return
        self.asked = asked = self._ask()
        # While the design is rebuilt, the question may yet turn out to be the same.
        if asked is not WAITING and not self._is_asked(self._tried):
            self._tried = None
            if self.runner.busy and not self._complete and self._stored is None:
                self._keep(None, None)  # the first parts of an answer that is no longer wanted
            self.runner.cancel()
            if isinstance(asked, Request) and asked.quick and self.fresh is None and self._page.isVisible():
                self.compute()
        if (
            isinstance(asked, Request)
            and asked.kept_as
            and not (asked.quick or self.runner.busy or self.refusal)
        ):
            self._show_stored(self._session.document.results.get(asked.kept_as))
        self.changed.emit()

    def compute(self) -> None:
        request = self.asked
        if isinstance(request, Request):
            self._tried, self._refusal = request.key, None
            self.runner.start(partial(_work, request), partial(self._take, request), self._refuse)

    def stop(self) -> None:
        """End the work. What it has done so far is kept, if it comes in parts."""
        driver = self.runner.driver
        if isinstance(self.asked, Request) and self.asked.so_far and driver and driver.partial is not None:
            self.runner.stop()
        else:
            self.runner.cancel()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show:
            self.follow()
        return False

    def _take(self, request: Request[Value], value: Value) -> None:
        self._keep(value, request.key)
        if request.kept_as and not request.quick:
            self._stored = SlowResult(request.key, value)
            self._session.keep_result(request.kept_as, self._stored)

    def _show_stored(self, stored: SlowResult | None) -> None:
        if stored is not self._stored:
            self._keep(None if stored is None else cast(Value, stored.value), stored and stored.key)
            self._stored = stored

    def _keep(self, value: Value | None, key: object, complete: bool = True) -> None:
        self.value, self._answered, self._stored = value, key, None
        # Stopped work can deliver a part as its result. Such a value says so in `is_complete`.
        self._complete = complete and getattr(value, "is_complete", True)
        self.changed.emit()

    def _refuse(self, error: Refusal) -> None:
        self._refusal = str(error)
        self._keep(None, None)

    def _tick(self) -> None:
        request, driver = self.asked, self.runner.driver
        if isinstance(request, Request) and request.so_far is not None and driver is not None:
            part = driver.partial
            if part is not None and part is not self._partial:
                self._partial = part
                self._keep(request.so_far(part), request.key, complete=False)
        self.progressed.emit()

    def _forget(self) -> None:
        self.runner.cancel()
        self.asked, self._tried, self._partial = WAITING, None, None
        self._keep(None, None)


def _work[Value](request: Request[Value], driver: Driver) -> Value:
    """Stopped work gives the part that it has done, if there is one."""
    try:
        value = request.work(driver)
        driver.check()
    except Cancelled:
        if request.so_far is None or driver.partial is None:
            raise
        return request.so_far(driver.partial)
    return value


def of_design[Value](state: AppState, ask: Callable[[Design], Asked[Value]]) -> Asked[Value]:
    """Ask about the model as it is now, once it has a design."""
    session = state.session
    if session.design is not None:
        return ask(session.design)
    return WAITING if session.fault is None else Finding("bad", "Cannot compute.", session.fault)


def of_run[Value](state: AppState, ask: Callable[[Run], Asked[Value]]) -> Asked[Value]:
    """Ask about the run on show or, if that is out of date, about the optimum that the Solve page marks."""
    session = state.session

    def with_fit(design: Design) -> Asked[Value]:
        assert session.reference is not None
        if state.fresh_run is not None:
            return ask(replace(state.fresh_run, design=design))  # whose rows have their newest labels
        if session.reference.optimum is not None:
            return ask(Run(session.document, design, session.reference.optimum))
        return (
            WAITING
            if design.spec.criterion.rho is None
            else Finding("quiet", "Press Run (F5) to fit the model.")
        )

    return of_design(state, with_fit)
