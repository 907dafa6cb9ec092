"""What the analysis pages share: the answer in a banner, Compute and Stop, and views that follow a study."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, Generic

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QLayout, QProgressBar, QPushButton, QWidget

from ralg_gui.jobs.desk import Desk
from ralg_gui.model.analysis.request import Finding, Request, Value
from ralg_gui.model.design import Design
from ralg_gui.model.grid import Grid
from ralg_gui.panels.analysis.study import WAITING, Asked, Study
from ralg_gui.panels.controls import Choice, column, configured
from ralg_gui.panels.grid_view import GridView
from ralg_gui.panels.result_panel import Banner
from ralg_gui.plots.canvas import Canvas
from ralg_gui.plots.picture import Picture

_PATIENCE_MILLISECONDS = 200  # quicker work ends unseen, so that typing and dragging do not flicker
_STALE = Finding("doubt", "Out of date.", "The data, the model or the options have changed.")


class StudyPage(QWidget, Generic[Value]):
    """A page says what to compute in `ask`, and what came out in `finding` and `present`."""

    def __init__(self, desk: Desk, label: str, verb: str = "Compute") -> None:
        super().__init__()
        self.setProperty("ownFits", True)  # exports must not speak of the run on show
        self.desk, self.session = desk, desk.session
        self.study = Study(self, desk, self.ask, label)
        self.banner, self.start, self.stop = Banner(), QPushButton(verb), QPushButton("Stop")
        self.progress = configured(QProgressBar(), textVisible=False, maximumWidth=140, maximumHeight=10)
        for control in (self.progress, self.stop, self.start):
            self.banner.extras.addWidget(control)
            control.hide()
        self._label = label
        self._canvases: list[Canvas] = []
        self._tables: list[tuple[GridView, Callable[[Value], Grid]]] = []
        self._remembered: dict[str, tuple[Choice | QCheckBox, str | bool]] = {}  # each with its first state
        self._presented: Value | None = None
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MILLISECONDS)

        self._patience.timeout.connect(self._show_state)
        self.start.clicked.connect(self.compute)
        self.stop.clicked.connect(self.halt)
        self.study.changed.connect(self.follow_study)
        self.study.progressed.connect(self.show_progress)

    def ask(self) -> Asked[Value]:
        raise NotImplementedError

    def finding(self, value: Value) -> Finding:
        raise NotImplementedError

    def present(self, value: Value) -> None:
        """Bring the page's own controls in line with a new value, before its views are drawn."""

    def doubt(self, value: Value) -> str:
        """What every picture of this value must say."""
        return ""

    @property
    def working(self) -> Study[Any]:
        """The study that Compute and Stop act on."""
        return self.study

    def lay_out(self, controls: QLayout, results: QWidget, body: QWidget | None = None) -> None:
        """`results` is disabled while it is out of date. It may be only a part of the page's `body`."""
        self._results, body = results, body or results
        layout = column(controls, self.banner, body, margin=4)
        layout.setStretchFactor(body, 1)
        self.setLayout(layout)

    def new_canvas(self, draw: Callable[[Value], Picture]) -> Canvas:
        def source() -> Picture:
            if (value := self.study.value) is None:
                return Picture()
            picture = draw(value)
            stale = "" if self._results.isEnabled() else "OUT OF DATE"
            return replace(picture, note="; ".join(filter(None, [picture.note, self.doubt(value), stale])))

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
        value = self.study.value
        for table, tabulate in self._tables:
            table.show_grid(None if value is None else tabulate(value))

    def follow_study(self) -> None:
        study, working = self.study, self.working
        if study.value is not self._presented:
            self._presented = study.value
            self.retabulate()
            if study.value is not None:
                self.present(study.value)
            for canvas in self._canvases:
                canvas.reset_view()
        soon = working.asked is WAITING or (working.lane.busy and getattr(working.asked, "quick", False))
        if not soon or study.value is None:
            self._patience.stop()
            self._show_state()
        elif not self._patience.isActive():
            self._patience.start()

    def show_progress(self) -> None:
        if (driver := self.working.lane.driver) is not None:
            fraction = driver.progress.fraction
            self.progress.setRange(0, 0 if fraction is None else 1000)
            self.progress.setValue(round(1000 * (fraction or 0)))

    def _show_state(self) -> None:
        study, working = self.study, self.working
        busy = working.lane.busy
        self.banner.say(*self._state())
        self.progress.setVisible(busy)
        self.stop.setVisible(busy)
        self.start.setVisible(
            isinstance(working.asked, Request) and not (busy or working.refusal) and working.fresh is None
        )
        valid = study.value is None or study.fresh is not None or study.is_partial
        if valid != self._results.isEnabled():
            self._results.setEnabled(valid)
            self.redraw()

    def _state(self) -> Finding:
        study, working = self.study, self.working
        if study.fresh is not None:
            return self.finding(study.fresh)
        if isinstance(working.asked, Finding):
            return working.asked
        if working.lane.busy:
            return Finding("quiet", f"{self._label}…")
        if working.refusal is not None:
            return Finding("bad", "Cannot compute.", working.refusal)
        if study.is_partial:
            return Finding("doubt", "Stopped.", "This is the part that was done.")
        waiting = Finding("quiet", "Not computed yet.", f"Press {self.start.text()}; it may take a while.")
        return waiting if study.value is None else _STALE


def _control_state(control: Choice | QCheckBox) -> str | bool:
    return control.currentText() if isinstance(control, Choice) else control.isChecked()
