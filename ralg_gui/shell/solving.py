"""The commands that run a method and replay it."""

from collections.abc import Callable

from ralg_gui.jobs.workers import WORKERS
from ralg_gui.panels.form import first_fault
from ralg_gui.panels.icons import set_icon
from ralg_gui.panels.log_page import LogPage
from ralg_gui.shell.workbench import Workbench


def install(bench: Workbench) -> None:
    _install_run(bench)
    _install_replay(bench)
    for action in bench.sidebar.data.predictors.actions():
        bench.commands.place("Edit/model", action, when=bench.has_data)
    for action in bench.sidebar.runs.list.actions():
        bench.commands.add("Run/runs", action.text(), action.trigger, when=lambda: bench.desk.runs.current)
    bench.add_page("View/pages", "Log", lambda: LogPage(bench.desk), pinned=True, needs_data=False)
    bench.commands.add(
        "View/look",
        "Frame the minimum",
        bench.solve.surface.frame.click,
        key="Ctrl+0",
        when=bench.has_subject,
    )


def _install_run(bench: Workbench) -> None:
    runner, add = bench.desk.runner, bench.commands.add

    def checked(begin: Callable[[], None]) -> Callable[[], None]:
        """A field that shows a refused value must not be run with its old one."""
        return lambda: runner.decline(fault) if (fault := first_fault(bench.sidebar)) else begin()

    run = add(
        "Run/run",
        "Run",
        checked(runner.run),
        key="F5",
        tip="Run, or go on",
        tool="run",
        when=bench.has_subject,
    )
    set_icon(run, "play", "white")
    run.setIconVisibleInMenu(False)
    bench.commands.button(run).setObjectName("primary")
    for text, slot, icon, key, tip, when in (
        ("Pause", runner.pause, "pause", "F6", "Pause the run", lambda: runner.live and not runner.paused),
        ("Step", checked(runner.step), "debug-step-over", "F10", "Take one step", bench.has_subject),
        (
            "Stop",
            WORKERS.stop_labelled,
            "stop",
            "Shift+F5",
            "Stop, and keep the best point",
            lambda: WORKERS.labelled,
        ),
    ):
        add("Run/run", text, slot, icon=icon, key=key, tip=tip, tool="run", when=when)


def _install_replay(bench: Workbench) -> None:
    timeline = bench.desk.timeline
    for text, move, key in (
        ("Replay", timeline.toggle, "F7"),
        ("One step back", timeline.back, "F8"),
        ("One step on", timeline.forward, "F9"),
        ("To the start", timeline.rewind, "Shift+F8"),
        ("To the end", timeline.to_end, "Shift+F9"),
    ):
        bench.commands.add("Run/replay", text, move, key=key, when=lambda: timeline.stage.current)
