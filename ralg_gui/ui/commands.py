"""Each command is one QAction with an id, a place in a menu and perhaps one on the toolbar."""

import re
from collections.abc import Callable, Iterator

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QToolButton

from ralg_gui.ui.controls import configured
from ralg_gui.ui.icons import set_icon

# Each menu's title and sections. A place is "menu/section". Empty sections take no room.
MENUS = {
    "file": ("&File", ("open", "save", "export", "quit")),
    "edit": ("&Edit", ("history", "copy", "data", "model")),
    "run": ("&Run", ("run", "replay", "runs", "race")),
    "analyse": ("&Analyse", ("fit", "series", "experiments")),
    "view": ("&View", ("pages", "inside", "parts", "look")),
    "lessons": ("&Lessons", ("bundled", "own")),
    "help": ("&Help", ("manual",)),
}
TOOLBAR = ("file", "run", "out")

Key = str | QKeySequence.StandardKey


class Commands(QObject):
    def __init__(self, window: QMainWindow) -> None:
        super().__init__(window)
        self._window = window
        self._conditions: dict[QAction, Callable[[], object]] = {}
        self._actions: dict[str, QAction] = {}
        # For each place, its menu and the separator that ends its section. Entries go in before that.
        self._places: dict[str, tuple[QMenu, QAction]] = {}
        for name, (title, sections) in MENUS.items():
            menu = window.menuBar().addMenu(title)
            menu.setToolTipsVisible(True)
            self._places |= {f"{name}/{section}": (menu, menu.addSeparator()) for section in sections}
        self.toolbar = configured(
            window.addToolBar("Toolbar"), objectName="toolbar", movable=False, iconSize=QSize(18, 18)
        )
        self.toolbar.toggleViewAction().setVisible(False)
        self.toolbar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self._tool_ends = {section: self.toolbar.addSeparator() for section in TOOLBAR}
        self._tool_ends[TOOLBAR[-1]].setVisible(False)

    def __getitem__(self, id: str) -> QAction:
        return self._actions[id]

    def __iter__(self) -> Iterator[QAction]:
        return iter(self._actions.values())

    def add(
        self,
        id: str,
        place: str | QMenu,
        text: str,
        run: Callable[[], object],
        *,
        icon: str | None = None,
        key: Key | None = None,
        tip: str | None = None,
        tool: str | None = None,
        when: Callable[[], object] | None = None,
        checked: bool | None = None,
    ) -> QAction:
        """`checked` makes it a switch. `tool` is a section of the toolbar. `when` says if it can be used."""
        action = QAction(text, self._window, checkable=checked is not None)
        action.setChecked(bool(checked))
        action.triggered.connect(lambda: run())
        if key is not None:
            action.setShortcut(QKeySequence(key))
        if tip is not None:
            action.setToolTip(f"{tip} ({action.shortcut().toString()})" if key else tip)
        self.register(id, place, action, icon=icon, tool=tool, when=when)
        return action

    def add_menu(
        self,
        id: str,
        place: str,
        text: str,
        *,
        icon: str | None = None,
        tool: str | None = None,
        when: Callable[[], object] | None = None,
    ) -> QMenu:
        menu = QMenu(text, self._window, toolTipsVisible=True)
        self.register(id, place, menu.menuAction(), icon=icon, tool=tool, when=when)
        if tool is not None:
            self.button(menu.menuAction()).setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        return menu

    def add_menu_to_toolbar(self, place: str, icon: str) -> None:
        """The whole menu that has this place, with whatever is added to it later."""
        original, _ = self._places[place]
        menu = QMenu(original.title().replace("&", ""), self._window, toolTipsVisible=True)
        menu.aboutToShow.connect(lambda: menu.addActions(original.actions()))  # Qt adds none twice
        set_icon(menu.menuAction(), icon)
        self.toolbar.addAction(menu.menuAction())
        self.button(menu.menuAction()).setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)

    def button(self, action: QAction) -> QToolButton:
        button = self.toolbar.widgetForAction(action)
        assert isinstance(button, QToolButton)
        return button

    def update(self) -> None:
        # The window calls this whenever its state changes.
        for action, condition in self._conditions.items():
            action.setEnabled(bool(condition()))

    def register(
        self,
        id: str,
        place: str | QMenu,
        action: QAction,
        *,
        icon: str | None = None,
        tool: str | None = None,
        when: Callable[[], object] | None = None,
    ) -> None:
        """Add an action that already exists."""
        assert self._actions.get(id, action) is action, f"two commands have the id {id}"
        self._actions[id] = action
        action.setIconText(action.text().replace("&", "").rstrip("… "))
        if not action.shortcut().isEmpty():
            self._window.addAction(action)  # so that it works with the menu bar hidden
        menu, section_end = (place, None) if isinstance(place, QMenu) else self._places[place]
        if section_end is None:
            menu.addAction(action)
        else:
            menu.insertAction(section_end, action)
        _underline_a_letter(action)
        if icon is not None:
            set_icon(action, icon)
        if tool is not None:
            self.toolbar.insertAction(self._tool_ends[tool], action)
        if when is not None:
            self._conditions[action] = when
            action.setEnabled(bool(when()))


def _underline_a_letter(action: QAction) -> None:
    """One that its menus have not used yet: a word's first, if one is free."""
    menus = [each for each in action.associatedObjects() if isinstance(each, QMenu)]
    others = " ".join(other.text() for menu in menus for other in menu.actions() if other is not action)
    text, taken = action.text().replace("&", ""), re.findall(r"&(\w)", others.lower())
    letters = [*re.finditer(r"\b[A-Za-z]", text), *re.finditer(r"[A-Za-z]", text)]
    free = next((letter.start() for letter in letters if letter[0].lower() not in taken), None)
    action.setText(text if free is None else f"{text[:free]}&{text[free:]}")
