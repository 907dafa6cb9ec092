"""Asks where to save an export, and in which format."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QWidget

from ralg_gui.ui.dialogs import show_refusal


class FileFormat(NamedTuple):
    name: str
    suffix: str  # empty for a folder
    as_shown: bool = False  # whether numbers are rounded as in the window

    @property
    def filter(self) -> str:
        return f"{self.name} (*{self.suffix})"


def ask_where(
    parent: QWidget,
    title: str,
    start: Path,
    formats: Sequence[FileFormat],
    save: Callable[[Path, FileFormat], object],
) -> None:
    """`start` has no suffix. One that the user types wins over the format chosen in the list."""
    by_filter = {each.filter: each for each in formats}
    dialog = QFileDialog(parent, title, str(start.parent))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters(list(by_filter))
    dialog.setDefaultSuffix(formats[0].suffix)
    dialog.selectFile(start.name + formats[0].suffix)
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(by_filter[chosen].suffix))

    def accept(name: str) -> None:
        path, chosen = Path(name), by_filter[dialog.selectedNameFilter()]
        named = next((each for each in (chosen, *formats) if each.suffix == path.suffix.lower()), None)
        completed = path.with_name(path.name + chosen.suffix)
        if named is not None:
            save(path, named)
        elif chosen.suffix and completed.exists():  # the dialog has not asked about replacing this one
            show_refusal(parent, f"“{completed.name}” already exists. To replace it, type its whole name.")
        else:
            save(completed, chosen)

    dialog.fileSelected.connect(accept)
    dialog.open()
