"""Touching the plots: hovering, choosing a start and dragging the data."""

from ralg_gui.shell.workbench import Workbench


def install(bench: Workbench) -> None:
    pass
