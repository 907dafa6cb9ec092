"""The main window's frame. Each feature installs its commands and pages into it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings, Qt, Signal
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QWidget

from ralg_gui.jobs.desk import Desk
from ralg_gui.jobs.workers import WORKERS
from ralg_gui.model.document import Document
from ralg_gui.panels.activity import Activity
from ralg_gui.panels.controls import column, splitter
from ralg_gui.panels.messages import show_refusal
from ralg_gui.panels.pages import Pages
from ralg_gui.panels.result_panel import ResultPanel
from ralg_gui.panels.sidebar import Sidebar
from ralg_gui.panels.solve_page import SolvePage
from ralg_gui.panels.welcome import Welcome
from ralg_gui.shell.commands import Commands

Action = Callable[[], object]


class Workbench(QMainWindow):
    fileRequested = Signal(Path)  # by a drop, the command line or the list of recent files
    closing = Signal()

    def __init__(self, settings: QSettings) -> None:
        super().__init__()
        self.settings = settings
        self.desk = desk = Desk(self)
        self.commands = Commands(self)
        # Whatever would discard the document goes through this, which may first ask to save it.
        self.before_leaving: Callable[[Action], object] = lambda leave: leave()
        # Closing first goes through this, for work that outlives the document.
        self.before_closing: Callable[[Action], object] = lambda close: close()
        self._may_close = False

        self.welcome, self.sidebar, self.pages = Welcome(), Sidebar(desk), Pages()
        self.solve, self.result = SolvePage(desk), ResultPanel(desk)
        self.add_page("View/pages", "Solve", lambda: self.solve, pinned=True, needs_data=False)
        above = QWidget()
        above.setLayout(shown := column(self.pages, self.result.banner))
        shown.setStretchFactor(self.pages, 1)
        views = splitter("views", Qt.Orientation.Vertical, (above, 11), (self.result, 2))
        self._wants_coefficients = True
        self.above_pages = column(views)
        self.above_pages.setStretchFactor(views, 1)
        self.above_pages.setContentsMargins(2, 6, 6, 0)
        right = QWidget()
        right.setLayout(self.above_pages)
        work = splitter("work", Qt.Orientation.Horizontal, (self.sidebar, 0), (right, 1))
        self._screens = QStackedWidget()
        self._screens.addWidget(self.welcome)
        self._screens.addWidget(work)
        self.setCentralWidget(self._screens)
        self.activity = Activity()
        self.statusBar().addPermanentWidget(self.activity)
        self.statusBar().setSizeGripEnabled(False)
        self.setAcceptDrops(True)

        session = desk.session
        changes = session.documentChanged, session.sceneChanged, session.selectionChanged
        for signal in (*changes, desk.runs.changed, desk.runner.changed, WORKERS.changed):
            signal.connect(self.commands.update)
        session.opened.connect(self._follow_opening)
        desk.runner.changed.connect(lambda: self.show_document() if desk.runner.live else None)
        self.pages.closeRequested.connect(self._close_tab)
        self.pages.opened.connect(self.show_document)
        self.pages.currentChanged.connect(self._place_coefficients)
        WORKERS.refused.connect(self.refuse)
        self._follow_opening()

    def has_subject(self) -> bool:
        return self.desk.session.document.subject is not None

    def has_data(self) -> bool:
        return self.desk.session.regression is not None

    def add_page(
        self,
        place: str,
        title: str,
        build: Callable[[], QWidget],
        *,
        pinned: bool = False,
        needs_data: bool = True,
        key: str | None = None,
    ) -> QAction:
        """A page, and the command that brings it to the front."""
        self.pages.add(title, build, pinned=pinned, needs_data=needs_data)
        key = f"Ctrl+{self.pages.count()}" if pinned else key
        when = self.has_data if needs_data else self.has_subject
        return self.commands.add(place, title, lambda: self.pages.open(title), key=key, when=when)

    def open_document(self, document: Document) -> None:
        """Replace the document, once the old one is safe."""
        self.before_leaving(lambda: self.desk.session.open(document))

    def refuse(self, reason: str) -> None:
        show_refusal(self, reason)

    def tell(self, news: str, seconds: int = 6) -> None:
        self.statusBar().showMessage(news, 1000 * seconds)

    def show_screen(self, screen: QWidget) -> None:
        """Give the whole window to something that needs no document."""
        self._screens.setCurrentIndex(
            self._screens.addWidget(screen) if screen.parent() is None else self._screens.indexOf(screen)
        )

    def show_document(self) -> None:
        self._screens.setCurrentIndex(int(self.has_subject()))

    def want_coefficients(self, wanted: bool) -> None:
        self._wants_coefficients = wanted
        self._place_coefficients()

    def _close_tab(self, title: str) -> None:
        close, reopen = partial(self.pages.show_tab, title, False), partial(self.pages.open, title)
        self.desk.session.perform(f"Close {title}", close, reopen)

    def _place_coefficients(self) -> None:
        """Other pages than Solve need the room."""
        self.result.setVisible(self._wants_coefficients and self.pages.currentIndex() == 0)

    def _follow_opening(self) -> None:
        self.show_document()
        self.statusBar().clearMessage()
        self.pages.reset(self.has_data())

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        local = next(url for url in event.mimeData().urls() if url.isLocalFile())
        event.acceptProposedAction()
        self.fileRequested.emit(Path(local.toLocalFile()))

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._may_close:
            self.before_closing(partial(self.before_leaving, self._allow_close))
        event.setAccepted(self._may_close)
        if self._may_close:
            self.closing.emit()
            WORKERS.abandon_all(0)

    def _allow_close(self) -> None:
        self._may_close = True
        self.close()  # does nothing if the answer came at once, inside closeEvent
