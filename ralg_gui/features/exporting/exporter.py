"""The way out for every export: to a file or to the clipboard, in the background."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QMimeData, QObject
from PySide6.QtGui import QGuiApplication, QImage

from ralg_gui.features.exporting.dialog import FileFormat, ask_where
from ralg_gui.resources import ASSETS
from ralg_gui.state.tasks import LatestTaskRunner
from ralg_gui.ui.main_window import MainWindow
from solvers.driver import Cancelled, Driver
from solvers.grid import Grid
lazy from ralg_gui.export.tables import save_table

TABLE_FORMATS = (
    FileFormat("CSV", ".csv"),
    FileFormat("Excel workbook", ".xlsx"),
    FileFormat("LaTeX", ".tex"),
    FileFormat("LaTeX, rounded as shown", ".tex", as_shown=True),
    FileFormat("Markdown", ".md"),
    FileFormat("Markdown, rounded as shown", ".md", as_shown=True),
)
_FOLDER = "export/folder"
_LONGEST_NAME = 80


class Exporter(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window

    def save(
        self, what: str, formats: Sequence[FileFormat], write: Callable[[Path, FileFormat, Driver], object]
    ) -> None:
        """Ask where, and then `write` there."""
        window = self._window

        def begin(path: Path, chosen: FileFormat) -> None:
            if path.exists() and any(each.exists() and path.samefile(each) for each in self._sources()):
                window.refuse(
                    f"“{path.name}” is the data's own file, which is never written. Choose another name."
                )
                return
            window.settings.setValue(_FOLDER, str(path.parent))
            self._start(
                "Saving", lambda driver: write(path, chosen, driver), lambda _: window.tell(f"Saved {path}.")
            )

        name = f"{Path(window.state.session.document.title).stem} {what}".lower()
        name = "-".join(re.findall(r"\w+", name))[:_LONGEST_NAME]
        ask_where(window, f"Save {what}", self._folder() / name, formats, begin)

    def save_table(self, title: str, make: Callable[[Driver], Grid]) -> None:
        def write(path: Path, chosen: FileFormat, driver: Driver) -> None:
            save_table(make(driver), path, driver, as_shown=chosen.as_shown)

        self.save(title.lower() or "table", TABLE_FORMATS, write)

    def copy(self, what: str, make: Callable[[Driver], str | tuple[str, str] | QImage]) -> None:
        """`make` gives text, or text with its HTML, or an image."""

        def done(made: str | tuple[str, str] | QImage) -> None:
            data = QMimeData()
            if isinstance(made, QImage):
                data.setImageData(made)
            elif isinstance(made, str):
                data.setText(made)
            else:
                data.setText(made[0])
                data.setHtml(made[1])
            QGuiApplication.clipboard().setMimeData(data)
            self._window.tell(f"Copied {what}.")

        self._start("Copying", make, done)

    def _start[Value](
        self, label: str, work: Callable[[Driver], Value], done: Callable[[Value], object]
    ) -> None:
        """Each export has a runner of its own, since a newer one must not replace it."""

        def attempt(driver: Driver) -> Callable[[], object]:
            try:
                value = work(driver)
            except Cancelled:
                return lambda: self._window.tell("Stopped. Nothing was exported.")
            return lambda: done(value)

        runner = LatestTaskRunner(self, label)
        runner.busyChanged.connect(lambda busy: None if busy else runner.deleteLater())
        runner.start(attempt, lambda finish: finish())

    def _sources(self) -> list[Path]:
        """The files that the open data, and those of earlier runs, were read from."""
        state = self._window.state
        regressions = [state.session.regression, *(run.document.regression for run in state.runs)]
        return [Path(each.dataset.source) for each in regressions if each and each.dataset.source]

    def _folder(self) -> Path:
        """Where the last export went, or else where the user's own data lie."""
        remembered = str(self._window.settings.value(_FOLDER, ""))
        folders = ([Path(remembered)] if remembered else []) + [each.parent for each in self._sources()]
        usable = (each for each in folders if each.is_dir() and not each.is_relative_to(ASSETS))
        return next(usable, Path.home())
