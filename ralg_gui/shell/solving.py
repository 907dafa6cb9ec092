"""The commands that run a method and replay it."""

from collections.abc import Callable

from ralg_gui.panels.log_page import LogPage
from ralg_gui.state.tasks import TASKS
from ralg_gui.ui.form import first_fault
from ralg_gui.ui.icons import set_icon
from ralg_gui.ui.main_window import MainWindow


def install(window: MainWindow) -> None:
    _install_run(window)
    _install_replay(window)
    for action in window.sidebar.data.predictors.actions():
        window.commands.place("edit/model", action, when=window.has_data)
    for action in window.sidebar.runs.list.actions():
        window.commands.add("run/runs", action.text(), action.trigger, when=lambda: window.state.runs.current)
    window.add_page("view/pages", "Log", lambda: LogPage(window.state), pinned=True, needs_data=False)
    window.commands.add(
        "view/look",
        "Frame the minimum",
        window.solve.surface.frame.click,
        key="Ctrl+0",
        when=window.has_subject,
    )


def _install_run(window: MainWindow) -> None:
    runner, add = window.state.runner, window.commands.add

    def checked(begin: Callable[[], None]) -> Callable[[], None]:
        """A field that shows a refused value must not be run with its old one."""
        return lambda: runner.decline(fault) if (fault := first_fault(window.sidebar)) else begin()

    run = add(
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
    for text, slot, icon, key, tip, when in (
        ("Pause", runner.pause, "pause", "F6", "Pause the run", lambda: runner.live and not runner.paused),
        ("Step", checked(runner.step), "debug-step-over", "F10", "Take one step", window.has_subject),
        (
            "Stop",
            TASKS.stop_labelled,
            "stop",
            "Shift+F5",
            "Stop, and keep the best point",
            lambda: TASKS.labelled,
        ),
    ):
        add("run/run", text, slot, icon=icon, key=key, tip=tip, tool="run", when=when)


def _install_replay(window: MainWindow) -> None:
    timeline = window.state.timeline
    for text, move, key in (
        ("Replay", timeline.toggle, "F7"),
        ("One step back", timeline.back, "F8"),
        ("One step on", timeline.forward, "F9"),
        ("To the start", timeline.rewind, "Shift+F8"),
        ("To the end", timeline.to_end, "Shift+F9"),
    ):
        window.commands.add("run/replay", text, move, key=key, when=lambda: timeline.playback.current)
