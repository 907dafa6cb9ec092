"""The iteration protocol of the run on show."""

from PySide6.QtGui import QFontDatabase, QShowEvent
from PySide6.QtWidgets import QPlainTextEdit

from ralg_gui.model.coefficients import run_notes
from ralg_gui.model.narration import PROTOCOL_HEADER, protocol_lines
from ralg_gui.state.app_state import AppState
from solvers.method import Method
from solvers.trace import ProtocolLine
from solvers.wording import counted, number

_LIVE_LINES = 200  # while a run goes on, only its latest lines are shown


class LogPage(QPlainTextEdit):
    def __init__(self, state: AppState) -> None:
        super().__init__(readOnly=True, placeholderText="The protocol of a run appears here.")
        self._state = state
        self._shown: object = None
        self.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        for signal in (state.runs.changed, state.runner.changed, state.runner.progressed):
            signal.connect(self._show)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._show()

    def _show(self) -> None:
        live, run = self._state.runner.live, self._state.runs.current
        source = run if live is None else live.recorder.trace.protocol[-1:]
        if not self.isVisible() or source == self._shown:
            return
        self._shown = source
        if live is not None:
            self._write(live.document.method, live.recorder.trace.protocol[-_LIVE_LINES:], [])
        elif run is not None:
            result = run.result
            bound = "none" if result.lower_bound is None else repr(result.lower_bound)
            summary = [
                f"{counted(result.evaluations, 'evaluation')} in {number(result.seconds, 3)} s. "
                f"Objective {result.objective!r}; proved lower bound {bound}.",
                *run_notes(run),
            ]
            self._write(result.method, result.trace.protocol if result.trace else (), summary)
        else:
            self.clear()

    def _write(self, method: Method, protocol: tuple[ProtocolLine, ...], summary: list[str]) -> None:
        settings = ", ".join(f"{name} = {value}" for name, value in vars(method).items())
        self.setPlainText(
            "\n".join([method.title, settings, "", PROTOCOL_HEADER, *protocol_lines(protocol), "", *summary])
        )
        self.verticalScrollBar().setValue(self.verticalScrollBar().maximum())
