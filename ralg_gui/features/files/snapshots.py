"""Between a window and a `Project`, and what counts as the user's work."""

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
        pages.current_id,
        plots.cut,
        plots.clock,
        plots.distance,
        position,
        pages.extra_tabs,
        dict(state.session.choices),
        plots.follow,
    )
    return Project(state.session.document, runs, -1 if current is None else runs.index(current), view)


def restore(window: MainWindow, project: Project) -> None:
    state, view = window.state, project.view
    state.session.open(project.document)
    state.runs.reset(project.runs, project.current)
    state.session.viewRestored.emit(PlotView(view.cut, None, view.clock, view.distance, view.follow))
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
    """Without what is worked out unasked, and without its tick."""

    result: Result
    name: str | None
    slow_inferences: Mapping[InferenceOptions, Inference]
    has_ranges: bool
    is_work: bool


class WorkState(NamedTuple):
    """What earns the title its star. For a project that has a file, a change of any of it is unsaved work."""

    document: Document
    runs: list[RunState]
    tabs: tuple[str, ...]

    @classmethod
    def of(cls, state: AppState, tabs: tuple[str, ...]) -> "WorkState":
        runs = [
            RunState(
                run.result, run.name, run.slow_inferences, run.ranges is not None, state.runs.is_work(run)
            )
            for run in state.runs
        ]
        return cls(state.session.document, runs, tabs)

    @property
    def lasting_part(self) -> object:
        """Without what a click gets back: tabs, and quick runs that have no name."""
        return self.document, self._kept_runs

    @property
    def own_part(self) -> object:
        """What a lesson does not invite: other data, notes, slow results and kept runs."""
        document = self.document
        return (
            document.title,
            document.notes,
            document.results,
            self._kept_runs,
        )

    @property
    def _kept_runs(self) -> list[RunState]:
        return [run for run in self.runs if run.is_work]
