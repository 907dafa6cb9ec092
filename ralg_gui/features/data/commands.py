"""Installs the sidebar's Data panel, the Data page, and the commands that edit or generate data."""

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QToolButton

from ralg_gui.features.data.page import DataPage
from ralg_gui.features.data.panel import DataPanel
from ralg_gui.features.data.terms_dialog import TermsDialog
from ralg_gui.model.document import Document
from ralg_gui.model.examples import generate
from ralg_gui.state.tasks import LatestTaskRunner
from ralg_gui.ui.controls import configured, push_button
from ralg_gui.ui.dialogs import OptionsDialog
from ralg_gui.ui.icons import set_icon
from ralg_gui.ui.import_dialog import notes_text
from ralg_gui.ui.main_window import MainWindow
from ralg_gui.ui.text import tooltip
from solvers.samples import Recipe
from solvers.wording import counted

_TERMS_TIP = "Logarithms, powers, splines, interactions, lags, base levels, weights, Time and Group"


def install(window: MainWindow) -> None:
    session, commands, keys = window.state.session, window.commands, QKeySequence.StandardKey
    for id, action, key in (
        ("undo", session.history.createUndoAction(window, "&Undo"), keys.Undo),
        ("redo", session.history.createRedoAction(window, "&Redo"), keys.Redo),
    ):
        action.setShortcuts(key)
        commands.register(id, "edit/history", action, icon=id)
    window.add_page(
        "data", "view/pages", "Data", lambda: DataPage(session, commands["import-options"]), pinned=True
    )
    window.welcome.offer(
        commands.add(
            "generate-data",
            "file/open",
            "Generate data…",
            DataGenerator(window).ask,
            icon="dice-multiple-outline",
        )
    )
    window.sidebar.panels.addWidget(panel := DataPanel(session))
    window.sidebar.roomChanged.connect(panel.predictors.take_room)
    session.documentChanged.connect(window.sidebar.measure_soon)
    _install_rows(window)
    _install_notes(window, panel)
    _install_terms(window, panel)


def _install_terms(window: MainWindow, panel: DataPanel) -> None:
    commands, session = window.commands, window.state.session
    terms = commands.add(
        "terms",
        "edit/model",
        "Terms…",
        lambda: TermsDialog(window, session).open(),
        key="Ctrl+T",
        tip=_TERMS_TIP,
        when=window.has_data,
    )
    button = push_button("Terms…", terms.trigger, objectName="terms", toolTip=terms.toolTip())
    panel.extras.addWidget(button)
    for id, action in (
        ("retype", panel.predictors.retype),
        ("spline", panel.predictors.spline),
        ("tick-all", panel.tick_all),
        ("tick-none", panel.tick_none),
    ):
        commands.register(id, "edit/model", action, when=window.has_data)


def _install_rows(window: MainWindow) -> None:
    session, add = window.state.session, window.commands.add

    def selected() -> set[int]:
        """One row on a plot; any number on the Data page."""
        page = window.findChild(DataPage)
        rows = page.selected_rows if page is not None and page.isVisible() else set()
        return rows if rows or session.selected_row is None else {session.selected_row}

    def excluded() -> frozenset[int]:
        return frozenset() if session.regression is None else session.regression.dataset.excluded

    def has_row() -> bool:
        return window.has_data() and session.selected_row is not None

    add(
        "exclude-rows",
        "edit/data",
        "Exclude selected rows",
        lambda: session.exclude(selected()),
        key="Ctrl+K",
        when=has_row,
    )
    add(
        "restore-rows",
        "edit/data",
        "Restore selected rows",
        lambda: session.restore(selected()),
        key="Ctrl+Shift+K",
        when=lambda: has_row() and excluded(),
    )
    add(
        "restore-all-rows",
        "edit/data",
        "Restore all rows",
        lambda: session.edit_dataset("Restore all rows", excluded=frozenset()),
        when=excluded,
    )


def _install_notes(window: MainWindow, panel: DataPanel) -> None:
    """What the reader skipped or could not read shows beside the data's name, and leads to the details."""
    session = window.state.session
    button = configured(QToolButton(autoRaise=True), objectName="notes")
    button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    set_icon(button, "information-outline")
    button.clicked.connect(lambda: window.pages.open("data"))
    panel.extras.addWidget(button)

    def show() -> None:
        notes = () if session.regression is None else session.regression.dataset.notes
        button.setText(counted(len(notes), "note"))
        button.setToolTip(tooltip(*notes_text(notes).splitlines()[:10]))
        button.setVisible(bool(notes))

    session.documentChanged.connect(show)


class DataGenerator(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self._recipe = window, Recipe()
        self._drawing = LatestTaskRunner(self, "Generating")

    def ask(self) -> None:
        OptionsDialog(self._window, "Generate data", self._recipe, self._generate, "Generate").open()

    def _generate(self, recipe: Recipe) -> None:
        self._recipe = recipe
        self._drawing.start(lambda _: Document(generate(recipe)), self._window.open_document)
