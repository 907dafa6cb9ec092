"""The rest of the two talks: functions, generated data, series, windows and experiments."""

from ralg_gui.shell.workbench import Workbench


def install(bench: Workbench) -> None:
    pass
