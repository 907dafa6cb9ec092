"""Getting data in: files, recent files and examples."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QFileDialog

from ralg_gui.jobs.workers import Lane
from ralg_gui.model.dataset import Dataset
from ralg_gui.model.design import Regression
from ralg_gui.model.document import Document
from ralg_gui.model.examples import Example, examples
from ralg_gui.model.spec import default_spec
from ralg_gui.panels.text import menu_text
from ralg_gui.shell.workbench import Workbench
from ralg_gui.tables.reading import SUFFIXES, read_table
from solvers.driver import Driver

MOST_RECENT = 8


class Opening(QObject):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._bench, commands = bench, bench.commands
        self._loading = Lane(self, "Reading")
        bench.fileRequested.connect(self.open_file)
        key = QKeySequence.StandardKey.Open
        bench.welcome.offer(
            commands.add("File/open", "&Open…", self.ask, icon="folder-open-outline", key=key, tool="file")
        )
        self._recent = commands.add_menu("File/open", "Open &recent", when=self._recent_files)
        self._recent.aboutToShow.connect(self._list_recent)
        menu = commands.add_menu("File/open", "&Examples", icon="book-open-outline", tool="file")
        for example in examples().values():
            commands.add(menu, example.title, partial(self.open_example, example), tip=example.about)
            bench.welcome.offer_example(example.title, example.about, partial(self.open_example, example))

    def ask(self) -> None:
        patterns = " ".join(f"*{suffix}" for suffix in SUFFIXES)
        folder = next((str(Path(name).parent) for name in self._recent_files()), "")
        name, _ = QFileDialog.getOpenFileName(
            self._bench, "Open", folder, f"Tables ({patterns});;All files (*)"
        )
        if name:
            self.open_file(Path(name))

    def open_file(self, path: Path) -> None:
        def read(driver: Driver) -> Regression:
            dataset = Dataset.of(path, read_table(path, driver=driver))
            return Regression(dataset, default_spec(dataset.table))

        def done(regression: Regression) -> None:
            self._remember(path)
            self._open(regression)

        self._loading.start(read, done)

    def open_example(self, example: Example) -> None:
        self._loading.start(lambda _: example.load(), self._open)

    def _open(self, regression: Regression) -> None:
        self._bench.open_document(Document(regression))

    def _recent_files(self) -> list[str]:
        stored = self._bench.settings.value("recent", [], list)
        return [str(name) for name in stored] if isinstance(stored, list) else []

    def _remember(self, path: Path) -> None:
        names = dict.fromkeys([str(path.resolve()), *self._recent_files()])
        self._bench.settings.setValue("recent", list(names)[:MOST_RECENT])

    def _list_recent(self) -> None:
        self._recent.clear()
        for name in self._recent_files():
            self._recent.addAction(menu_text(name), partial(self._bench.fileRequested.emit, Path(name)))


def install(bench: Workbench) -> None:
    Opening(bench)
