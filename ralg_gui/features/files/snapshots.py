"""Takes a `Project` from the window and puts one back. `WorkState` tells whether there is unsaved work."""

from collections.abc import Mapping
from typing import NamedTuple

from PySide6.QtCore import Qt

from ralg_gui.model.contours import PlotView
from ralg_gui.model.document import Document
from ralg_gui.model.project import Project, View
from ralg_gui.state.app_state import AppState
from ralg_gui.ui.main_window import MainWindow
from solvers.result import Result
from solvers.statistics.inference import Inference, InferenceOptions


def project_of(window: MainWindow) -> Project:
    """The window's work as it is now. It is immutable, so it can be written in the background."""
    state, pages, plots = window.state, window.pages, window.state.plot_view()
    runs, current, timeline = tuple(state.runs), state.runs.current, state.timeline
    is_replaying = (
        state.runner.live is None and timeline.position < timeline.last and not timeline.autoplaying
    )
    position = timeline.position if is_replaying else None
    view = View(
        page=pages.current_id,
        cut=plots.cut,
        clock=plots.clock,
        distance=plots.distance,
        position=position,
        tabs=pages.extra_tabs,
        choices=dict(state.session.choices),
        follow=plots.follow,
    )
    return Project(state.session.document, runs, -1 if current is None else runs.index(current), view)


def restore(window: MainWindow, project: Project) -> None:
    state, view = window.state, project.view
    state.session.open(project.document)
    state.runs.reset(project.runs, project.current)
    plots = PlotView(cut=view.cut, clock=view.clock, distance=view.distance, follow=view.follow)
    state.session.viewRestored.emit(plots)
    state.session.choices.update(view.choices)
    for page in filter(window.pages.offers, view.tabs):
        window.pages.show_tab(page)
    if window.pages.offers(view.page):
        window.pages.open(view.page)
    if view.position is not None:
        _seek_when_ready(state, view.position)


def _seek_when_ready(state: AppState, position: int) -> None:
    """The timeline has no rows until the design is built, which is done in the background."""
    run = state.runs.current

    def seek() -> None:
        now = state.runs.current
        if run is not None and now is not None and now.number == run.number:
            state.timeline.seek(position)

    state.session.referenceChanged.connect(seek, Qt.ConnectionType.SingleShotConnection)


class RunState(NamedTuple):
    """The parts of a run whose change is unsaved work: not its check box, nor its automatic statistics."""

    result: Result
    name: str | None
    slow_inferences: Mapping[InferenceOptions, Inference]  # those that the user had to ask for
    has_ranges: bool  # whether the coefficients' ranges over all optimal fits have been found
    is_kept: bool  # it has a name, took a while, or has been saved


class WorkState(NamedTuple):
    """The user's work at one moment. It is unsaved if it differs from that of the last save or opening.

    With a project file the whole is compared, and otherwise one of the two parts below.
    """

    document: Document
    runs: list[RunState]
    tabs: tuple[str, ...]

    @classmethod
    def of(cls, state: AppState, tabs: tuple[str, ...]) -> WorkState:
        runs = [
            RunState(
                run.result, run.name, run.slow_inferences, run.ranges is not None, state.runs.is_work(run)
            )
            for run in state.runs
        ]
        return cls(state.session.document, runs, tabs)

    @property
    def part_without_file(self) -> object:
        """Compared while there is no file. It leaves out what a click gets back: tabs and quick runs."""
        return self.document, self._kept_runs

    @property
    def part_in_lesson(self) -> object:
        """Compared while a bundled lesson is open, where changing the data or the method is only play."""
        document = self.document
        dataset_name = document.title
        return dataset_name, document.notes, document.results, self._kept_runs

    @property
    def _kept_runs(self) -> list[RunState]:
        return [run for run in self.runs if run.is_kept]
