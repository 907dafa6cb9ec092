"""The state of one window, handed to every feature."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QObject

from ralg_gui.model.contours import PlotView
from ralg_gui.model.document import Document
from ralg_gui.model.run import Run
from ralg_gui.state.inference_updater import InferenceUpdater
from ralg_gui.state.refitter import Refitter
from ralg_gui.state.runner import Runner
from ralg_gui.state.runs import Runs
from ralg_gui.state.session import Session
from ralg_gui.state.timeline import Timeline
from solvers.wording import counted


class AppState:
    def __init__(self, parent: QObject) -> None:
        self.session = Session(parent)
        self.runs = Runs(parent)
        self.runner = Runner(self.session, self.runs)
        self.inference_updater = InferenceUpdater(self.session, self.runs)
        self.refitter = Refitter(self.session, self.runs, self.runner)
        self.timeline = Timeline(self.session, self.runs, self.runner)
        self.plot_view: Callable[[], PlotView] = PlotView  # the Solve page answers this
        self.session.documentChanged.connect(self._show_fresh_run)

    def is_fresh(self, run: Run) -> bool:
        """Whether a run was fitted to the data and the model as they are now."""
        return self.session.has_problem_of(run.document.subject)

    def go_back_to(self, run: Run) -> None:
        """Show a run, with the data and settings that it had."""
        self.session.edit("Go back to a run", **_settings(run.document))
        self.runs.choose(run.number)

    def has_settings_of(self, run: Run) -> bool:
        """Whether going back to it would change nothing in the document."""
        return _settings(run.document) == _settings(self.session.document)

    def remove_runs(self, runs: Sequence[Run]) -> None:
        """As a step that can be undone."""
        numbers, removed = {run.number for run in runs}, list[Run]()

        def remove() -> None:
            removed[:] = self.runs.remove(numbers)

        self.session.perform(
            f"Remove {counted(len(runs), 'run')}", remove, lambda: self.runs.put_back(removed)
        )

    def name_run(self, run: Run, name: str | None) -> None:
        """As a step that can be undone."""
        rename, before = partial(self.runs.update, run.number), run.name
        if name != before:
            self.session.perform("Name a run", partial(rename, name=name), partial(rename, name=before))
        else:
            self.runs.changed.emit()  # so that an emptied field shows the run's title again

    @property
    def fresh_run(self) -> Run | None:
        """The run on show, unless it is of other data or another model."""
        run = self.runs.current
        return run if run is not None and self.is_fresh(run) else None

    def _show_fresh_run(self) -> None:
        """After an undo, an earlier run may be the answer again."""
        if self.fresh_run is None and (fresh := [run for run in self.runs if self.is_fresh(run)]):
            self.runs.choose(fresh[-1].number)


def _settings(document: Document) -> dict[str, object]:
    return {"subject": document.subject, "method": document.method, "start": document.start}
