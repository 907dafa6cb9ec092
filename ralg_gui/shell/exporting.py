"""Getting results out."""

from ralg_gui.shell.workbench import Workbench


def install(bench: Workbench) -> None:
    pass
