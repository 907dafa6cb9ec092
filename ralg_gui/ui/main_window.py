"""The main window's frame. Each feature installs its commands, pages and sidebar panels into it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QSettings, Qt, Signal
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QFrame, QMainWindow, QScrollArea, QStackedWidget, QWidget

from ralg_gui.model.document import Document
from ralg_gui.state.app_state import AppState
from ralg_gui.state.tasks import TASKS, new_timer
from ralg_gui.ui.activity import Activity
from ralg_gui.ui.commands import Commands
from ralg_gui.ui.controls import column, holding, splitter
from ralg_gui.ui.dialogs import show_refusal
from ralg_gui.ui.pages import Pages
from ralg_gui.ui.welcome import Welcome

Action = Callable[[], object]

NOT_PRESENTED = ("toolbar", "sidebar", "coefficients")  # the parts that a presentation hides


class Sidebar(QScrollArea):
    """Data, model, solver and runs, in the order that they are used."""

    roomChanged = Signal(int)  # the pixels of height that the panels leave empty; negative if they lack some

    def __init__(self) -> None:
        super().__init__()
        self._measuring = new_timer(self, 0, self._measure, once=True)
        self.panels = column(margin=6)
        self.setWidget(holding(self.panels))
        self.setWidgetResizable(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setMinimumWidth(284)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Resize):
            self.measure_soon()
        return super().viewportEvent(event)

    def measure_soon(self) -> None:
        self._measuring.start()

    def _measure(self) -> None:
        self.roomChanged.emit(
            self.viewport().height() - self.panels.totalHeightForWidth(self.viewport().width())
        )


class MainWindow(QMainWindow):
    fileRequested = Signal(Path)  # by a drop, the command line or the list of recent files
    closing = Signal()
    exerciseChanged = Signal(bool)  # whether the document is a bundled lesson's, and so is no work to save

    def __init__(self, settings: QSettings) -> None:
        super().__init__()
        self.settings = settings
        self.state = state = AppState(self)
        self.commands = Commands(self)
        # Whatever would discard the document goes through this, which may first ask to save it.
        self.before_leaving: Callable[[Action], object] = lambda leave: leave()
        # Closing first goes through this, for work that outlives the document.
        self.before_closing: Callable[[Action], object] = lambda close: close()
        self._may_close = False

        self.welcome, self.sidebar, self.pages = Welcome(), Sidebar(), Pages()
        self.around_pages = column(self.pages, grows=self.pages)  # for what stays in view on every page
        self.around_pages.setContentsMargins(2, 6, 6, 0)
        self._screens, self.activity = QStackedWidget(), Activity()
        self.statusBar().addPermanentWidget(self.activity)
        self.statusBar().setSizeGripEnabled(False)
        self.setAcceptDrops(True)
        self.add_switch("show-toolbar", "Toolbar", self.commands.toolbar.setVisible)
        self.add_switch("show-sidebar", "Sidebar", self.sidebar.setVisible, "Ctrl+B")

        session = state.session
        changes = session.documentChanged, session.referenceChanged, session.selectionChanged
        for signal in (*changes, state.runs.changed, state.runner.changed, TASKS.changed):
            signal.connect(self.commands.update)
        session.opened.connect(self._follow_opening)
        state.runner.changed.connect(lambda: self.show_document() if state.runner.live else None)
        self.pages.closeRequested.connect(self._close_tab)
        self.pages.opened.connect(self.show_document)
        TASKS.refused.connect(self.refuse)

    def assemble(self) -> None:
        """Put the parts in place once the features have filled them, so that Tab visits them in order."""
        work = splitter("work", Qt.Orientation.Horizontal, (self.sidebar, 0), (holding(self.around_pages), 1))
        self._screens.addWidget(self.welcome)
        self._screens.addWidget(work)
        self.setCentralWidget(self._screens)
        self._follow_opening()

    def has_subject(self) -> bool:
        return self.state.session.document.subject is not None

    def has_data(self) -> bool:
        return self.state.session.regression is not None

    def add_page(
        self,
        id: str,
        place: str,
        title: str,
        build: Callable[[], QWidget],
        *,
        pinned: bool = False,
        needs_data: bool = True,
        key: str | None = None,
    ) -> QAction:
        """A page, and the command that brings it to the front."""
        self.pages.add(id, title, build, pinned=pinned, needs_data=needs_data)
        key = f"Ctrl+{self.pages.count()}" if pinned else key
        when = self.has_data if needs_data else self.has_subject
        return self.commands.add(f"{id}-page", place, title, lambda: self.pages.open(id), key=key, when=when)

    def open_document(self, document: Document) -> None:
        """Replace the document, once the old one is safe."""
        self.before_leaving(lambda: self.state.session.open(document))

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

    def add_switch(self, id: str, text: str, show: Callable[[bool], object], key: str | None = None) -> None:
        """An entry of the View menu that shows or hides a part of the window."""
        self.commands.add(id, "view/parts", text, self.update, key=key, checked=True).toggled.connect(show)

    def _close_tab(self, id: str, title: str) -> None:
        close, reopen = partial(self.pages.show_tab, id, False), partial(self.pages.open, id)
        self.state.session.perform(f"Close {title}", close, reopen)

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
            TASKS.abandon_all(0)

    def _allow_close(self) -> None:
        self._may_close = True
        self.close()  # does nothing if the answer came at once, inside closeEvent
