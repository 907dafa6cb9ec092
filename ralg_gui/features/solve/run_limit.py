"""No run is dropped unasked. When they are very many or very large, the window offers to drop the old."""

from PySide6.QtCore import QObject

from ralg_gui.model.run import Run
from ralg_gui.state.runs import MOST_TICKED
from ralg_gui.ui.dialogs import confirm
from ralg_gui.ui.main_window import MainWindow
from solvers.wording import counted

MOST_RUNS = 200
MOST_BYTES = 2 * 10**9


class RunLimit(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self._state = window, window.state
        self._patience = 1  # doubles with each question, so that Cancel is not asked again at once
        self._state.runner.changed.connect(self._check)
        self._state.session.opened.connect(self._reset)

    def _check(self) -> None:
        runs = self._state.runs
        old = [run for run in runs if run.name is None and run is not runs.current][: 1 - MOST_TICKED]
        if self._state.runner.live is not None or not old:
            return
        size = _bytes(list(runs)) - _bytes([run for run in runs if run not in old])
        if len(old) < self._patience * MOST_RUNS and size < self._patience * MOST_BYTES:
            return
        self._patience *= 2

        def remove() -> None:
            runs.remove({run.number for run in old})
            self._reset()

        question = (
            f"Memory is taken up by {counted(len(old), 'older run')} with no name ({size / 1e6:,.0f} MB). "
            "Remove them? This cannot be undone."
        )
        confirm(self._window, question, remove)

    def _reset(self) -> None:
        self._patience = 1


def _bytes(runs: list[Run]) -> int:
    """Of the design matrices, which runs may share, and the traces."""
    matrices = [run.design.problem.X for run in runs if run.design is not None]
    columns = [each for run in runs if run.result.trace for each in run.result.trace.columns.values()]
    return sum({id(array): array.nbytes for array in [*matrices, *columns]}.values())
