"""Getting data in: files, projects, the clipboard and examples."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication, QMessageBox

from ralg_gui.features.files.saving import file_stamp, recent_files, recent_folder, remember, show_project
from ralg_gui.model.dataset import Dataset
from ralg_gui.model.design import Regression
from ralg_gui.model.document import Document
from ralg_gui.model.examples import Example, examples
from ralg_gui.model.project import SUFFIX, Project, is_project, read_project
from ralg_gui.model.replacing import (
    Source,
    choices_so_far,
    read_dataset,
    standing_options,
    with_new_data,
    with_new_reading,
)
from ralg_gui.model.spec import default_spec
from ralg_gui.state.tasks import LatestTaskRunner
from ralg_gui.tables.errors import AmbiguousFile
from ralg_gui.tables.options import ImportOptions, Pasted
from ralg_gui.tables.reading import AUTOMATIC
from ralg_gui.ui.dialogs import message_box
from ralg_gui.ui.import_dialog import ImportDialog, choose_table
from ralg_gui.ui.main_window import MainWindow
from ralg_gui.ui.text import menu_text
from solvers.driver import Driver
from solvers.inputs import Refusal
from solvers.wording import counted

_EDITS_ARE_LOST = "Importing reads the file again, without your edits of its cells. Undo brings them back."


@dataclass(frozen=True)
class _ReadRequest:
    """A table to read, and what to do with it."""

    source: Source
    use: Callable[[Source, Any], object]  # takes what `prepare` gives; either may raise Refusal
    options: ImportOptions = AUTOMATIC
    precedent: ImportOptions | None = None
    warning: str | None = None
    prepare: Callable[[Dataset], object] = lambda dataset: dataset  # runs in the background


def _first_model(dataset: Dataset) -> Regression:
    return Regression(dataset, default_spec(dataset.table))


class FileOpener(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self._session = window, window.state.session
        self._loading = LatestTaskRunner(self, "Reading")
        self._pasted: Pasted | None = None  # the open data's text, if they have no file
        window.fileRequested.connect(self.open_file)
        self._session.opened.connect(self._forget)
        self._install_commands()

    def _install_commands(self) -> None:
        window, keys = self._window, QKeySequence.StandardKey
        commands, add = window.commands, window.commands.add
        window.welcome.offer(
            add(
                "open", "file/open", "Open…", self.ask, icon="folder-open-outline", key=keys.Open, tool="file"
            )
        )
        self._recent = commands.add_menu(
            "open-recent", "file/open", "Open recent", when=partial(recent_files, window.settings)
        )
        self._recent.aboutToShow.connect(self._list_recent)
        menu = commands.add_menu("examples", "file/open", "Examples", icon="book-open-outline", tool="file")
        for name, example in examples().items():
            add(
                f"example-{name}", menu, example.title, partial(self.open_example, example), tip=example.about
            )
            window.welcome.offer_example(example.title, example.about, partial(self.open_example, example))
        tip = "Open the cells that you copied in a spreadsheet"
        paste = commands.add(
            "paste-data", "edit/copy", "Paste data", self.paste, icon="content-paste", key=keys.Paste, tip=tip
        )
        window.welcome.offer(paste)
        add(
            "import-options",
            "file/open",
            "Import options…",
            self.ask_options,
            icon="table-cog",
            tip="Choose how the file is read",
        )
        tip = "Put another file under the same model"
        add(
            "replace-data",
            "file/open",
            "Replace data…",
            self.ask_replacement,
            icon="table-refresh",
            tip=tip,
            when=window.has_data,
        )

    def ask(self) -> None:
        if path := self._choose_file("Open", "Tables and projects", SUFFIX):
            self.open_file(path)

    def open_file(self, path: Path) -> None:
        if not is_project(path):
            self._read(self._opening(path))
            return

        stamp = file_stamp(path)

        def show(project: Project) -> None:
            if file_stamp(path) == stamp:
                show_project(self._window, project, path)
            else:  # it has been written since it was read, most likely by the answer Save
                self.open_file(path)

        def done(project: Project) -> None:
            remember(self._window.settings, path)
            self._window.before_leaving(partial(show, project))

        self._loading.start(partial(read_project, path), done)

    def open_example(self, example: Example) -> None:
        self._loading.start(lambda _: Document(example.load()), self._window.open_document)

    def paste(self) -> None:
        copied = QApplication.clipboard().mimeData()
        files = [url.toLocalFile() for url in copied.urls() if url.isLocalFile()] if copied else []
        if files:
            self.open_file(Path(files[0]))
        elif (text := QApplication.clipboard().text()).strip():
            self._read(self._opening(Pasted(text)))
        else:
            self._window.refuse("There is nothing to paste. Copy the cells in your spreadsheet first.")

    def ask_options(self) -> None:
        """For the open data if they were read from somewhere, and otherwise for a file to be chosen."""
        dataset = None if self._session.regression is None else self._session.regression.dataset
        source = Path(dataset.source) if dataset is not None and dataset.source else self._pasted
        if dataset is None or source is None:
            if path := self._choose_file("Import", "Tables"):
                self._show_options(self._opening(path))
        elif isinstance(source, Path) and not source.exists():
            self._window.refuse(
                f"The data came from {source}, which is not there now. Use Replace data to find it."
            )
        else:
            warning = _EDITS_ARE_LOST if dataset.edited else None
            reread = partial(self._substitute, "Change the import options", with_new_reading)
            self._show_options(
                _ReadRequest(source, reread, choices_so_far(dataset), dataset.options, warning)
            )

    def ask_replacement(self) -> None:
        path = self._choose_file("Replace data", "Tables")
        if path and self._session.regression is not None:
            old = self._session.regression.dataset
            use = partial(self._substitute, "Replace data", with_new_data)
            self._read(_ReadRequest(path, use, standing_options(old), old.options))

    def _choose_file(self, title: str, kind: str, *suffixes: str) -> Path | None:
        return choose_table(self._window, title, recent_folder(self._window.settings), kind, *suffixes)

    def _read(self, reading: _ReadRequest) -> None:
        def read(driver: Driver) -> object:
            return reading.prepare(read_dataset(reading.source, reading.options, driver, reading.precedent))

        def done(prepared: object) -> None:
            try:
                reading.use(reading.source, prepared)
            except Refusal as error:
                self._refuse(reading, error)
            else:
                if isinstance(reading.source, Path):
                    remember(self._window.settings, reading.source)

        self._loading.start(read, done, partial(self._refuse, reading))

    def _refuse(self, reading: _ReadRequest, error: Refusal) -> None:
        if isinstance(error, AmbiguousFile):
            self._show_options(reading, error)
            return
        box = message_box(self._window, QMessageBox.Icon.Warning, "ralg-gui", str(error))
        box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Close))
        if not isinstance(error.__cause__, OSError):
            options = box.addButton("Import options…", QMessageBox.ButtonRole.ActionRole)
            options.clicked.connect(lambda: self._show_options(reading, error))
        box.open()

    def _show_options(self, reading: _ReadRequest, fault: Refusal | None = None) -> None:
        dialog = ImportDialog(
            self._window, reading.source, reading.options, reading.precedent, fault, reading.warning
        )
        dialog.accepted.connect(lambda: self._read(replace(reading, options=dialog.options)))
        dialog.open()

    def _opening(self, source: Source) -> _ReadRequest:
        return _ReadRequest(source, self._open_data, prepare=_first_model)

    def _open_data(self, source: Source, first_model: Regression) -> None:
        document, dataset = Document(first_model), first_model.dataset

        def leave() -> None:
            self._session.open(document)
            self._pasted = source if isinstance(source, Pasted) else None
            self._window.tell(next(iter(dataset.notes), ""))

        self._window.before_leaving(leave)

    def _substitute(
        self,
        description: str,
        combine: Callable[[Regression, Dataset], Regression],
        _: Source,
        dataset: Dataset,
    ) -> None:
        old = self._session.regression
        if old is None:
            return
        new = combine(old, dataset)
        self._session.select(None)
        self._session.edit(
            description, subject=new, start=self._session.document.start if new.spec == old.spec else None
        )
        news = [f"Read {counted(len(dataset.table), 'row')}."]
        if old.dataset.excluded and not new.dataset.excluded:
            news.append("These may be other rows, so none is excluded now.")
        if new.spec != old.spec:
            news.append("The model has changed to suit the columns.")
        self._window.tell(" ".join(news))

    def _forget(self) -> None:
        self._pasted = None
        self._loading.cancel()

    def _list_recent(self) -> None:
        self._recent.clear()
        for path in recent_files(self._window.settings):
            self._recent.addAction(menu_text(str(path)), partial(self._window.fileRequested.emit, path))


def install(window: MainWindow) -> None:
    FileOpener(window)
