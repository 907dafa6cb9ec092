"""Projects: all of the user's work in one `.ralg` file. docs/projects.md describes the format."""

from pathlib import Path

from ralg_gui.model.project.contents import Project, View
from solvers.driver import Driver
lazy from ralg_gui.model.project.packing import pack
lazy from ralg_gui.model.project.unpacking import unpack

__all__ = ["SUFFIX", "Project", "View", "is_project", "read_project", "write_project"]

SUFFIX = ".ralg"


def is_project(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def read_project(path: Path, driver: Driver | None = None) -> Project:
    """Raises Refusal if the file is missing, damaged, past the limits or from a newer version."""
    return unpack(path, driver or Driver())


def write_project(project: Project, path: Path, driver: Driver | None = None) -> None:
    """Replace the file, or else raise Refusal or `Cancelled` and leave it as it was."""
    pack(project, path, driver or Driver())
