"""The views from inside the methods, and the lessons."""

from ralg_gui.shell.workbench import Workbench


def install(bench: Workbench) -> None:
    pass
