"""An experiment, run in the background and shown as it goes. It needs no document."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QWidget

from ralg_gui.state.tasks import SLOW_SECONDS, LatestTaskRunner
from ralg_gui.ui.canvas.widget import Canvas
from ralg_gui.ui.controls import STRETCH, Choice, column, holding, push_button, row, splitter
from ralg_gui.ui.dialogs import confirm
from ralg_gui.ui.form import SettingsForm, first_fault
from ralg_gui.ui.grid_view import GridView
from ralg_gui.ui.main_window import Action, MainWindow
from ralg_gui.ui.text import Notice, PlainLabel
from solvers.experiments import EXPERIMENTS
from solvers.experiments.experiment import Experiment, Findings
from solvers.picture import Picture
from solvers.wording import listed


class ExperimentScreen(QWidget):
    finished = Signal()  # the user wants the document back

    def __init__(self, experiment: Experiment) -> None:
        super().__init__()
        self.setProperty("ownFits", True)
        self.findings = Findings()
        self._running = LatestTaskRunner(self, experiment.title)
        self.form, self.fault, self.notes = SettingsForm(experiment), Notice(), Notice("muted")
        self.run, self.back = push_button("Run again", self.start), push_button("Back", self.finished)
        self.charts, self.tables = (
            Choice("The chart to show.").fit_to_options(),
            Choice("The table to show.", chosen=self._show_table).fit_to_options(),
        )
        self.canvas, self.table = Canvas(self._picture), GridView()
        heading = PlainLabel(experiment.title, "strong"), PlainLabel(experiment.summary)
        side = holding(
            column(*heading, self.form, self.fault, row(self.run, self.back), self.notes, STRETCH, margin=6)
        )
        side.setMinimumWidth(290)
        self._charted = holding(column(row(self.charts, STRETCH), self.canvas))
        tabled = holding(column(row(self.tables, STRETCH), self.table))
        shown = splitter("", Qt.Orientation.Vertical, (self._charted, 3), (tabled, 2))
        self.setLayout(column(splitter("", Qt.Orientation.Horizontal, (side, 0), (shown, 1)), margin=6))

        self.charts.chosen.connect(self.canvas.reset_view)
        self._running.ticked.connect(self._show_partial)
        self._show(self.findings)

    @property
    def has_slow_findings(self) -> bool:
        return not self._running.busy and self._running.seconds > SLOW_SECONDS

    def start(self) -> None:
        if first_fault(self) is None:
            self.fault.say(None)
            self._show(Findings())
            self._running.start(self.form.value.run, self._show, lambda error: self.fault.say(str(error)))

    def hideEvent(self, event: QHideEvent) -> None:
        """Left running, it would spoil the timings of the next one. A minimised window may go on."""
        if not event.spontaneous():
            self._running.stop()

    def _show_partial(self) -> None:
        partial = self._running.driver and self._running.driver.partial
        if isinstance(partial, Findings) and partial is not self.findings:
            self._show(partial)

    def _show(self, findings: Findings) -> None:
        self.findings = findings
        for choice, parts in ((self.charts, findings.charts), (self.tables, findings.tables)):
            chosen = choice.value or 0
            choice.offer(enumerate(part.title for part in parts))
            choice.show_value(min(chosen, len(parts) - 1))
            choice.setVisible(bool(parts))
        self._charted.setVisible(bool(findings.charts))
        self.notes.say("\n\n".join(findings.notes))
        self.canvas.refresh()
        self._show_table()

    def _picture(self) -> Picture:
        return self.findings.charts[self.charts.value] if self.findings.charts else Picture()

    def _show_table(self) -> None:
        table = self.findings.tables[self.tables.value] if self.findings.tables else None
        self.table.show_grid(None if table is None else replace(table, notes=self.findings.notes))


def install(window: MainWindow) -> None:
    commands, screens = window.commands, dict[type[Experiment], ExperimentScreen]()

    def conduct(kind: type[Experiment]) -> None:
        """An experiment that has run keeps its findings until it is run again."""
        if kind not in screens:
            screens[kind] = ExperimentScreen(kind())
            screens[kind].finished.connect(window.show_document)
            screens[kind].start()
        window.show_screen(screens[kind])

    def before_closing(close: Action) -> None:
        if titles := [f"“{kind.title}”" for kind, screen in screens.items() if screen.has_slow_findings]:
            question = f"No project keeps the findings of {listed(titles)}. Close anyway?"
            confirm(window, question, close)
        else:
            close()

    window.before_closing = before_closing
    experiments = commands.add_menu("experiments", "analyse/experiments", "Experiments", icon="flask-outline")
    for kind in EXPERIMENTS:
        commands.add(
            f"experiment-{kind.name}", experiments, kind.title, partial(conduct, kind), tip=kind.summary
        )
