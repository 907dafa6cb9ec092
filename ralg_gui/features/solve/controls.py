"""The sidebar's model, solver and runs, and the commands that run a method and replay it."""

from collections.abc import Callable

from ralg_gui.features.solve.autoplay import Autoplay
from ralg_gui.features.solve.hovering import HoverLink
from ralg_gui.features.solve.log_page import LogPage
from ralg_gui.features.solve.model_panel import ModelPanel
from ralg_gui.features.solve.page import SolvePage
from ralg_gui.features.solve.point_editor import PointEditor
from ralg_gui.features.solve.race import install_races
from ralg_gui.features.solve.run_limit import RunLimit
from ralg_gui.features.solve.runs_panel import RunsPanel
from ralg_gui.features.solve.solver_panel import SolverPanel
from ralg_gui.state.tasks import TASKS
from ralg_gui.ui.form import first_fault
from ralg_gui.ui.icons import set_icon
from ralg_gui.ui.main_window import MainWindow


def install(window: MainWindow) -> None:
    state, commands, page = window.state, window.commands, window.pages.findChild(SolvePage)
    assert page is not None, "the Solve page is installed first"
    runs, surface = RunsPanel(state), page.surface
    for panel in (ModelPanel(state.session), SolverPanel(state.session), runs):
        window.sidebar.panels.addWidget(panel, stretch=int(panel is runs))
    _install_run(window)
    _install_replay(window)
    for action in runs.list.actions():
        commands.add(
            action.objectName(), "run/runs", action.text(), action.trigger, when=lambda: state.runs.current
        )
    window.add_page("log", "view/pages", "Log", lambda: LogPage(state), pinned=True, needs_data=False)
    commands.add(
        "frame-minimum",
        "view/look",
        "Frame the minimum",
        surface.frame.click,
        key="Ctrl+0",
        when=window.has_subject,
    )
    commands.add(
        "follow-path", "view/look", "Follow the path", surface.follow.toggle, when=window.has_subject
    )
    commands.register("edit-points", "edit/data", PointEditor(state, page.fit, surface.canvas))
    window.add_switch("show-coefficients", "Coefficients", page.summary.want_coefficients)
    window.add_switch("show-surface", "Objective surface", page.left.setVisible)
    window.add_switch("show-convergence", "Convergence", page.convergence.setVisible)
    window.add_switch("show-fit", "Data and fit", page.want_fit)
    install_races(window, surface.canvas)
    HoverLink(state, surface.canvas, page.fit)
    RunLimit(window)
    Autoplay(window, surface.canvas)


def _install_run(window: MainWindow) -> None:
    runner, add = window.state.runner, window.commands.add

    def checked(begin: Callable[[], None]) -> Callable[[], None]:
        """A field that shows a refused value must not be run with its old one."""
        return lambda: runner.decline(fault) if (fault := first_fault(window.sidebar)) else begin()

    run = add(
        "run",
        "run/run",
        "Run",
        checked(runner.run),
        key="F5",
        tip="Run, or go on",
        tool="run",
        when=window.has_subject,
    )
    set_icon(run, "play", "white")
    run.setIconVisibleInMenu(False)
    window.commands.button(run).setObjectName("primary")
    for id, text, slot, icon, key, tip, when in (
        (
            "pause",
            "Pause",
            runner.pause,
            "pause",
            "F6",
            "Pause the run",
            lambda: runner.live and not runner.paused,
        ),
        (
            "step",
            "One iteration",
            checked(runner.step),
            "debug-step-over",
            "F10",
            "Run one iteration, and pause",
            window.has_subject,
        ),
        (
            "stop",
            "Stop",
            TASKS.stop_labelled,
            "stop",
            "Shift+F5",
            "Stop, and keep the best point",
            lambda: TASKS.labelled,
        ),
    ):
        add(id, "run/run", text, slot, icon=icon, key=key, tip=tip, tool="run", when=when)


def _install_replay(window: MainWindow) -> None:
    timeline = window.state.timeline
    for id, text, move, key in (
        ("replay", "Replay", timeline.toggle, "F7"),
        ("previous-iteration", "Previous iteration", timeline.back, "F8"),
        ("next-iteration", "Next iteration", timeline.forward, "F9"),
        ("to-start", "To the start", timeline.rewind, "Shift+F8"),
        ("to-end", "To the end", timeline.to_end, "Shift+F9"),
    ):
        window.commands.add(id, "run/replay", text, move, key=key, when=lambda: timeline.playback.current)
