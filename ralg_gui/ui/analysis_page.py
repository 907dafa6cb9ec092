"""What the analysis pages share: the answer in a banner, Compute and Stop, and views that follow it."""

from collections.abc import Callable
from html import escape
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QFrame,
    QLabel,
    QLayout,
    QSizePolicy,
    QWidget,
)

from ralg_gui.model.design import Design
from ralg_gui.model.request import Finding, Request
from ralg_gui.state.app_state import AppState
from ralg_gui.state.tasks import new_timer
from ralg_gui.ui.cached_analysis import WAITING, Asked, CachedAnalysis
from ralg_gui.ui.canvas.widget import Canvas
from ralg_gui.ui.controls import Choice, ProgressBar, column, configured, push_button, restyle, row
from ralg_gui.ui.grid_view import GridView
from solvers.grid import Grid
from solvers.picture import Picture

_PATIENCE_MILLISECONDS = 200  # quicker work ends unseen, so that typing and dragging do not flicker
_STALE = Finding("doubt", "Out of date.", "The data, the model or the options have changed.")


class Banner(QFrame):
    """`tone` is "quiet", "good", "doubt" or "bad"; the theme colours it."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.text = ""
        self._label = configured(QLabel(), wordWrap=True, textFormat=Qt.TextFormat.RichText, minimumWidth=40)
        self._label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._label.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.extras = row(self._label, margin=6)
        self.setLayout(self.extras)

    def say(self, tone: str, headline: str, detail: str = "") -> None:
        self.text = f"{headline} {detail}".strip()
        self._label.setText(f"<b>{'✔ ' if tone == 'good' else ''}{escape(headline)}</b> {escape(detail)}")
        restyle(self, tone=tone)


class AnalysisPage[Value](QWidget):
    """A page says what to compute in `ask`, and what came out in `finding` and `present`.

    It must call `lay_out`. `ask` answers with a `Request`, a `Finding` that says why there is none, or
    WAITING. The analysis's `value` is its latest result, and `fresh` is that result unless it is out of date.
    """

    def __init__(self, state: AppState, label: str, verb: str = "Compute") -> None:
        super().__init__()
        self.setProperty("ownFits", True)  # exports must not speak of the run on show
        self.state, self.session = state, state.session
        self.analysis = CachedAnalysis(self, state, self.ask, label)
        self.banner, self.start, self.stop = (
            Banner(),
            push_button(verb, self.compute),
            push_button("Stop", self.halt),
        )
        self.progress = ProgressBar()
        for control in (self.progress, self.stop, self.start):
            self.banner.extras.addWidget(control)
            control.hide()
        self._label = label
        self._canvases: list[Canvas] = []
        self._tables: list[tuple[GridView, Callable[[Value], Grid]]] = []
        self._remembered: dict[str, tuple[Choice | QCheckBox, str | bool]] = {}  # each with its first state
        self._presented: Value | None = None
        self._patience = new_timer(self, _PATIENCE_MILLISECONDS, self._show_state, once=True)

        self.analysis.changed.connect(self.follow_analysis)
        self.analysis.progressed.connect(self.show_progress)

    def ask(self) -> Asked[Value]:
        raise NotImplementedError

    def finding(self, value: Value) -> Finding:
        raise NotImplementedError

    def present(self, value: Value) -> None:
        """Bring the page's own controls in line with a new value, before its views are drawn."""

    def caveat(self, value: Value) -> str:
        """What every picture of this value must say."""
        return ""

    @property
    def working(self) -> CachedAnalysis[Any]:
        """The analysis that Compute and Stop act on: another one, if a page must compute that first."""
        return self.analysis

    def lay_out(self, controls: QLayout, results: QWidget, body: QWidget | None = None) -> None:
        """`results` is disabled while it is out of date. It may be only a part of the page's `body`."""
        self._results, body = results, body or results
        self.setLayout(column(controls, self.banner, body, margin=4, grows=body))

    def new_canvas(self, draw: Callable[[Value], Picture]) -> Canvas:
        def source() -> Picture:
            if (value := self.analysis.value) is None:
                return Picture()
            stale = "" if self._results.isEnabled() else "OUT OF DATE"
            return draw(value).with_notes(self.caveat(value), stale)

        self._canvases.append(Canvas(source))
        return self._canvases[-1]

    def new_table(self, tabulate: Callable[[Value], Grid]) -> GridView:
        table = GridView()
        table.setSelectionBehavior(GridView.SelectionBehavior.SelectRows)
        self._tables.append((table, tabulate))
        return table

    def remember(self, name: str, control: Choice | QCheckBox) -> None:
        """Save this control of what is shown with the project. It changes no result, so it is no edit."""
        self._remembered[name] = control, _control_state(control)
        changed = control.chosen if isinstance(control, Choice) else control.clicked
        changed.connect(lambda: self.session.choices.update({name: _control_state(control)}))

    def recall(self) -> None:
        """Set those controls as the user left them. A choice that is no longer offered stays as it is."""
        for name, (control, usual) in self._remembered.items():
            state = self.session.choices.get(name, usual)
            if isinstance(control, QCheckBox):
                control.setChecked(bool(state))
            elif (index := control.findText(str(state))) >= 0:
                control.setCurrentIndex(index)

    def showEvent(self, event: QShowEvent) -> None:
        self.recall()

    def compute(self) -> None:
        self.working.compute()

    def halt(self) -> None:
        self.working.stop()

    def select(self, design: Design, index: int | None) -> None:
        """Select a row of the problem in every view."""
        self.session.select(None if index is None else int(design.rows[index]))

    def redraw(self) -> None:
        for canvas in self._canvases:
            canvas.refresh()

    def retabulate(self) -> None:
        value = self.analysis.value
        for table, tabulate in self._tables:
            table.show_grid(None if value is None else tabulate(value))

    def follow_analysis(self) -> None:
        analysis, working = self.analysis, self.working
        if analysis.value is not self._presented:
            self._presented = analysis.value
            self.retabulate()
            if analysis.value is not None:
                self.present(analysis.value)
            for canvas in self._canvases:
                canvas.reset_view()
        is_quick = isinstance(working.asked, Request) and working.asked.quick
        is_imminent = working.asked is WAITING or (working.runner.busy and is_quick)
        if not is_imminent or analysis.value is None:
            self._patience.stop()
            self._show_state()
        elif not self._patience.isActive():
            self._patience.start()

    def show_progress(self) -> None:
        if (driver := self.working.runner.driver) is not None:
            self.progress.show_fraction(driver.progress.fraction)

    def _show_state(self) -> None:
        analysis, working = self.analysis, self.working
        busy = working.runner.busy
        self.banner.say(*self._banner_finding())
        self.progress.setVisible(busy)
        self.stop.setVisible(busy)
        self.start.setVisible(
            isinstance(working.asked, Request) and not (busy or working.refusal) and working.fresh is None
        )
        valid = analysis.value is None or analysis.fresh is not None or analysis.is_partial
        if valid != self._results.isEnabled():
            self._results.setEnabled(valid)
            self.redraw()

    def _banner_finding(self) -> Finding:
        analysis, working = self.analysis, self.working
        if analysis.fresh is not None:
            return self.finding(analysis.fresh)
        if isinstance(working.asked, Finding):
            return working.asked
        if working.runner.busy:
            return Finding("quiet", f"{self._label}…")
        if working.refusal is not None:
            return Finding("bad", "Cannot compute.", working.refusal)
        if analysis.is_partial:
            return Finding("doubt", "Stopped.", "This is the part that was done.")
        waiting = Finding("quiet", "Not computed yet.", f"Press {self.start.text()}; it may take a while.")
        return waiting if analysis.value is None else _STALE


def _control_state(control: Choice | QCheckBox) -> str | bool:
    return control.currentText() if isinstance(control, Choice) else control.isChecked()
