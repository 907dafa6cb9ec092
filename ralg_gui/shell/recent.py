"""The files that were opened or saved last."""

from pathlib import Path

from PySide6.QtCore import QSettings

MOST_RECENT = 8


def recent_files(settings: QSettings) -> list[Path]:
    stored = settings.value("recent", [], list)
    return [Path(str(name)) for name in stored] if isinstance(stored, list) else []


def recent_folder(settings: QSettings) -> Path:
    return next((path.parent for path in recent_files(settings)), Path())


def remember(settings: QSettings, path: Path) -> None:
    paths = dict.fromkeys([path.resolve(), *recent_files(settings)])
    settings.setValue("recent", [str(each) for each in paths][:MOST_RECENT])
