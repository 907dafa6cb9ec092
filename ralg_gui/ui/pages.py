"""The tabs. A page is built when it is first shown, and the rarer ones get a tab only when asked for."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLayout, QTabBar, QTabWidget, QWidget

from ralg_gui.ui.controls import column, holding, icon_button


@dataclass
class _Page:
    build: Callable[[], QWidget]
    layout: QLayout  # of its tab
    pinned: bool
    needs_data: bool
    wanted: bool
    widget: QWidget | None = None


class Pages(QTabWidget):
    opened = Signal()
    resetting = Signal()
    tabsChanged = Signal()
    closeRequested = Signal(str, str)  # by a tab's button, with its page's id and title

    def __init__(self) -> None:
        super().__init__()
        self._pages: dict[str, _Page] = {}
        self._has_data = True
        self.currentChanged.connect(self._build_current)

    @property
    def current_id(self) -> str:
        return list(self._pages)[self.currentIndex()]

    @property
    def extra_tabs(self) -> tuple[str, ...]:
        """The ids of the tabs that are not pinned."""
        return tuple(id for id, page in self._pages.items() if page.wanted and not page.pinned)

    def add(
        self,
        id: str,
        title: str,
        build: Callable[[], QWidget],
        *,
        pinned: bool = False,
        needs_data: bool = True,
    ) -> None:
        """A pinned page always has its tab. `needs_data` hides it while a function is minimised."""
        layout = column()
        self._pages[id] = _Page(build, layout, pinned, needs_data, wanted=pinned)
        index = self.addTab(holding(layout), title)
        if not pinned:
            close = icon_button("close", f"Close {title}", lambda: self.closeRequested.emit(id, title))
            close.setFixedSize(16, 16)
            self.tabBar().setTabButton(index, QTabBar.ButtonPosition.RightSide, close)
        self._show_tabs()

    def offers(self, id: str) -> bool:
        return id in self._pages and (self._has_data or not self._pages[id].needs_data)

    def open(self, id: str) -> QWidget:
        """Bring a page to the front, and return it."""
        page = self._pages[id]
        self.show_tab(id)
        self.setCurrentIndex(list(self._pages).index(id))
        self.opened.emit()
        return self._built(page)

    def reset(self, has_data: bool) -> None:
        """For a new document: the pinned tabs alone, with the first in front."""
        self.resetting.emit()
        self._has_data = has_data
        for page in self._pages.values():
            page.wanted = page.pinned
        self.setCurrentIndex(0)
        self._show_tabs()

    def show_tab(self, id: str, wanted: bool = True) -> None:
        """Give a page its tab without building it, or take the tab away."""
        self._pages[id].wanted = wanted or self._pages[id].pinned
        self._show_tabs()
        self.tabsChanged.emit()

    def _show_tabs(self) -> None:
        for index, (id, page) in enumerate(self._pages.items()):
            visible = page.wanted and self.offers(id)
            if not visible and index == self.currentIndex():
                self.setCurrentIndex(0)
            if visible != self.isTabVisible(index):
                self.setTabVisible(index, visible)
            if (close := self.tabBar().tabButton(index, QTabBar.ButtonPosition.RightSide)) is not None:
                close.setVisible(visible)

    def _build_current(self) -> None:
        self._built(self._pages[self.current_id])

    def _built(self, page: _Page) -> QWidget:
        if page.widget is None:
            page.widget = page.build()
            page.layout.addWidget(page.widget)
        return page.widget
