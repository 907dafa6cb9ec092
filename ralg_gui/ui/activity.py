"""The status bar's account of background work."""

from PySide6.QtWidgets import QWidget

from ralg_gui.state.compile_time import is_compiling
from ralg_gui.state.tasks import TASKS, new_timer
from ralg_gui.ui.controls import ProgressBar, icon_button, row
from ralg_gui.ui.text import PlainLabel

COMPILING = "Compiling the solvers for this machine; this happens only once…"
_POLL_MILLISECONDS = 120  # quicker work ends unseen, so the bar does not flicker


class Activity(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.message = PlainLabel(wrap=False)
        self.bar = ProgressBar()
        self.cancel = icon_button("close-circle-outline", "Stop (Shift+F5)", TASKS.stop_labelled)
        self.setLayout(row(self.message, self.bar, self.cancel))
        self._poll = new_timer(self, _POLL_MILLISECONDS, self._show)
        TASKS.launched.connect(self._watch)
        self.hide()

    def _watch(self) -> None:
        if not self._poll.isActive():
            self._poll.start()

    def _show(self) -> None:
        task = next((task for task in reversed(TASKS.labelled) if not task.driver.paused), None)
        message, fraction = ("", None) if task is None else task.driver.progress
        if is_compiling():
            message, fraction = COMPILING, None
        elif task is not None:
            message = f"{message or task.label}…"
        self.message.setText(message)
        self.bar.show_fraction(fraction)
        self.cancel.setVisible(task is not None)
        self.setVisible(bool(message))
        if not TASKS.running:
            self._poll.stop()
