"""Between a window and a `Project`."""

from PySide6.QtCore import Qt

from ralg_gui.model.project import Project, View
from ralg_gui.state.app_state import AppState
from ralg_gui.ui.main_window import MainWindow
from ralg_gui.ui.pictures.convergence import CLOCKS


def project_of(window: MainWindow) -> Project:
    """The window's work as it is now. It is immutable, so it can be written in the background."""
    state, solve = window.state, window.solve
    runs, current, timeline = tuple(state.runs), state.runs.current, state.timeline
    is_scrubbed = state.runner.live is None and timeline.position < timeline.last
    view = View(
        window.pages.current_title,
        solve.surface.canvas.cut,
        solve.convergence.view.clock,
        solve.convergence.view.distance,
        timeline.position if is_scrubbed else None,
        window.pages.extra_tabs,
        dict(state.session.choices),
    )
    return Project(state.session.document, runs, -1 if current is None else runs.index(current), view)


def restore(window: MainWindow, project: Project) -> None:
    state, solve, view = window.state, window.solve, project.view
    state.session.open(project.document)
    state.runs.reset(project.runs, project.current)
    solve.surface.canvas.set_cut(view.cut)
    solve.convergence.clock.show_value(view.clock if view.clock in CLOCKS else View.clock)
    solve.convergence.distance.setChecked(view.distance)
    state.session.choices.update(view.choices)
    for title in filter(window.pages.offers, view.tabs):
        window.pages.show_tab(title)
    if window.pages.offers(view.page):
        window.pages.open(view.page)
    if view.position is not None:
        _seek_when_ready(state, view.position)


def _seek_when_ready(state: AppState, position: int) -> None:
    """The timeline has no steps until the scene is built, which is done in the background."""
    run = state.runs.current

    def seek() -> None:
        now = state.runs.current
        if run is not None and now is not None and now.number == run.number:
            state.timeline.seek(position)

    state.session.referenceChanged.connect(seek, Qt.ConnectionType.SingleShotConnection)
