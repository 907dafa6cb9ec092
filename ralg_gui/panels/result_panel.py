"""The answer in a sentence, and the coefficients."""

from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLabel, QPushButton, QSizePolicy, QWidget

from ralg_gui.jobs.desk import Desk
from ralg_gui.jobs.workers import WORKERS
from ralg_gui.model.coefficients import coefficient_grid, statistics_sentence
from ralg_gui.model.document import objective_symbol
from ralg_gui.model.run import Run
from ralg_gui.model.verdict import basis_sentence, remarks, tone, verdict
from ralg_gui.panels.controls import column, configured, restyle, row
from ralg_gui.panels.grid_view import GridView
from ralg_gui.panels.text import Notice
from solvers.wording import number

_LEAST_ROWS = 4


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
        self._label.setText(f"<b>{'✔ ' * (tone == 'good')}{escape(headline)}</b> {escape(detail)}")
        restyle(self, tone=tone)


class ResultPanel(QWidget):
    """The coefficients. Its `banner` is for the window to place, since that stays in view on every page."""

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self._tabled: Run | None = None
        self.banner, self.table, self.notes = Banner(), GridView(), Notice("muted")
        self.table.setMinimumHeight(48)
        self.table.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.ranges = configured(
            QPushButton("Show ranges"), toolTip="Each coefficient's range over all optimal fits."
        )
        self.errors = configured(
            QPushButton("Standard errors"), toolTip="They take a while for this model and size."
        )
        self.banner.extras.addWidget(self.ranges)
        self.banner.extras.addWidget(self.errors)
        layout = column(self.table, self.notes)
        layout.setStretchFactor(self.table, 1)
        self.setLayout(layout)

        self.ranges.clicked.connect(desk.appraiser.compute_ranges)
        self.errors.clicked.connect(desk.appraiser.compute_errors)
        for signal in (
            desk.runs.changed,
            desk.runner.changed,
            desk.runner.progressed,
            desk.session.documentChanged,
        ):
            signal.connect(self._show)
        WORKERS.changed.connect(self._show_buttons)

    def _show(self) -> None:
        desk, run = self._desk, self._desk.runs.current
        if desk.runner.refusal is not None:
            self.banner.say("bad", "Cannot run.", desk.runner.refusal)
        elif desk.runner.live is not None:
            self.banner.say("quiet", "Paused." if desk.runner.paused else "Running…", self._progress())
        elif run is None:
            self.banner.say("quiet", "Ready.", "Press Run (F5), or Step (F10) to take one step at a time.")
        elif not desk.is_fresh(run):
            self.banner.say(
                "doubt", "Out of date.", "The data or the model have changed since this run. Run again."
            )
        else:
            _, headline, detail = verdict(run)
            if not run.document.runs_like(desk.session.document):
                detail += " The solver's settings have changed since."
            self.banner.say(tone(run), headline, detail)
        self._show_table(run)
        self._show_buttons()

    def _progress(self) -> str:
        live = self._desk.runner.live
        if live is None or len(trace := live.recorder.trace) == 0:
            return ""
        symbol = objective_symbol(live.document.subject)
        return (
            f"Iteration {trace.iteration[-1]:,}; the least {symbol} so far is {number(trace.record[-1], 10)}."
        )

    def _show_table(self, run: Run | None) -> None:
        current = run is not None and self._desk.is_fresh(run) and self._desk.runner.live is None
        self.table.setEnabled(current)
        self.notes.setEnabled(current)
        if run is not self._tabled:
            self._tabled = run
            self.table.show_grid(None if run is None else coefficient_grid(run))
            self.table.make_room_for(_LEAST_ROWS)
            sentences = [] if run is None else [*remarks(run), basis_sentence(run), statistics_sentence(run)]
            self.notes.say(" ".join(filter(None, sentences)))

    def _show_buttons(self) -> None:
        run = self._desk.fresh_run if self._desk.runner.live is None else None
        self.ranges.setVisible(
            run is not None and run.fit is not None and run.fit.unique is False and run.ranges is None
        )
        self.errors.setVisible(run is not None and self._desk.appraiser.lacks_errors)
