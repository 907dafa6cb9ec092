"""Between a window and a `Project`."""

from PySide6.QtCore import Qt

from ralg_gui.jobs.desk import Desk
from ralg_gui.model.project import Project, View
from ralg_gui.plots.convergence import CLOCKS
from ralg_gui.shell.workbench import Workbench


def project_of(bench: Workbench) -> Project:
    """The window's work as it is now. It is immutable, so it can be written in the background."""
    desk, solve = bench.desk, bench.solve
    runs, current, timeline = tuple(desk.runs), desk.runs.current, desk.timeline
    is_scrubbed = desk.runner.live is None and timeline.position < timeline.last
    view = View(
        bench.pages.current_title,
        solve.surface.canvas.cut,
        solve.convergence.view.clock,
        solve.convergence.view.distance,
        timeline.position if is_scrubbed else None,
        bench.pages.extra_tabs,
        dict(desk.session.choices),
    )
    return Project(desk.session.document, runs, -1 if current is None else runs.index(current), view)


def restore(bench: Workbench, project: Project) -> None:
    desk, solve, view = bench.desk, bench.solve, project.view
    desk.session.open(project.document)
    desk.runs.reset(project.runs, project.current)
    solve.surface.canvas.set_cut(view.cut)
    solve.convergence.clock.show_value(view.clock if view.clock in CLOCKS else View.clock)
    solve.convergence.distance.setChecked(view.distance)
    desk.session.choices.update(view.choices)
    for title in filter(bench.pages.offers, view.tabs):
        bench.pages.show_tab(title)
    if bench.pages.offers(view.page):
        bench.pages.open(view.page)
    if view.position is not None:
        _seek_once_staged(desk, view.position)


def _seek_once_staged(desk: Desk, position: int) -> None:
    """The timeline has no steps until the scene is built, which is done in the background."""
    run = desk.runs.current

    def seek() -> None:
        now = desk.runs.current
        if run is not None and now is not None and now.number == run.number:
            desk.timeline.seek(position)

    desk.session.sceneChanged.connect(seek, Qt.ConnectionType.SingleShotConnection)
