"""Copy and Save for any table or plot: in its own menu, in the menu bar, and on Ctrl+C.

A page marks a result as out of date by disabling its widget, and such a one is not exported.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QPoint, Qt
from PySide6.QtGui import QGuiApplication, QImage, QKeySequence
from PySide6.QtWidgets import QLabel, QMenu, QPlainTextEdit, QTextEdit, QWidget

from ralg_gui.export.cells import guarded
from ralg_gui.features.exporting.dialog import FileFormat
from ralg_gui.features.exporting.exporter import Exporter
from ralg_gui.features.exporting.figure import as_seen, caveat, figure_of
from ralg_gui.features.exporting.figure_files import image_of, save_figure
from ralg_gui.features.exporting.targets import (
    Test,
    editable_cell,
    grid_of,
    is_plot,
    is_table,
    lineage,
    meant,
    selected_grid,
)
from ralg_gui.ui.canvas.widget import Canvas
from ralg_gui.ui.main_window import MainWindow
from solvers.driver import Driver
from solvers.grid import Grid
from solvers.picture import Picture
from solvers.wording import counted
lazy from ralg_gui.export.tables import copied_table

PLOT_FORMATS = (FileFormat("PNG image", ".png"), FileFormat("SVG drawing", ".svg"), FileFormat("PDF", ".pdf"))
OUT_OF_DATE = "This result is out of date, so it is not exported. Run it again, or let the run end."

Act = Callable[[Any], object]


class ViewExports(QObject):
    def __init__(self, window: MainWindow, exporter: Exporter, export_menu: QMenu) -> None:
        super().__init__(window)
        self._window, self._exporter = window, exporter
        self._commands: list[tuple[str, Test, str | QMenu, str, Act]] = [
            ("copy-table", is_table, "edit/copy", "Copy table", self._copy_table),
            (
                "copy-rounded",
                is_table,
                "edit/copy",
                "Copy table, rounded as shown",
                partial(self._copy_table, as_shown=True),
            ),
            ("save-table", is_table, export_menu, "Save table as…", self._save_table),
            ("copy-plot", is_plot, "edit/copy", "Copy plot", self._copy_plot),
            ("save-plot", is_plot, export_menu, "Save plot as…", self._save_plot),
        ]
        add = partial(window.commands.add, when=window.has_subject)
        add("copy", "edit/copy", "Copy", self._copy, key=QKeySequence.StandardKey.Copy)
        for id, test, place, text, act in self._commands:
            add(id, place, text, partial(self._act_on_meant, test, act))
        window.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        window.customContextMenuRequested.connect(self._offer_menu)

    def _offer_menu(self, place: QPoint) -> None:
        widget = next((each for each in lineage(self._window.childAt(place)) if _is_view(each)), None)
        if widget is None:
            return
        menu = QMenu(self._window)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addActions(widget.actions())
        menu.addSeparator()
        if selected_grid(widget) is not None:
            menu.addAction("Copy selection", partial(self._act, self._copy_selection, widget))
        for _, test, _, text, act in self._commands:
            if test(widget):
                menu.addAction(text, partial(self._act, act, widget))
        menu.popup(self._window.mapToGlobal(place))

    def _copy(self) -> None:
        """Selected text, a cell of the data, the plot that has the focus, or else a table."""
        focused = self._window.focusWidget()
        if isinstance(focused, QPlainTextEdit | QTextEdit) and focused.textCursor().hasSelection():
            focused.copy()
        elif isinstance(focused, QLabel) and focused.hasSelectedText():
            QGuiApplication.clipboard().setText(focused.selectedText())
        elif (cell := editable_cell(focused)) is not None:
            QGuiApplication.clipboard().setText(guarded(cell))
        elif (plot := meant(is_plot, focused)) is not None:
            self._act(self._copy_plot, plot)
        else:
            self._act_on_meant(is_table, self._copy_selection)

    def _act_on_meant(self, test: Test, act: Act) -> None:
        window = self._window
        self._act(act, meant(test, window.focusWidget(), window.pages))

    def _act(self, act: Act, widget: QWidget | None) -> None:
        if widget is None or _is_empty(widget):
            self._window.refuse("There is nothing of that kind to export on this page yet.")
        elif not widget.isEnabled():
            self._window.refuse(OUT_OF_DATE)
        else:
            act(widget)

    def _copy_table(self, table: QWidget, as_shown: bool = False) -> None:
        self._copy_grid(grid_of(table), as_shown)

    def _copy_selection(self, table: QWidget) -> None:
        self._copy_grid(selected_grid(table) or grid_of(table), as_shown=False)

    def _copy_grid(self, grid: Grid, as_shown: bool) -> None:
        def make(driver: Driver) -> tuple[str, str]:
            return copied_table(grid, driver, as_shown=as_shown)

        self._exporter.copy(f"{counted(len(grid), 'row')} of “{grid.title}”", make)

    def _save_table(self, table: QWidget) -> None:
        grid = grid_of(table)
        self._exporter.save_table(grid.title, lambda _: grid)

    def _picture(self, canvas: Canvas) -> Picture:
        canvas.left.emit()  # what the pointer lights up is no part of the plot
        canvas.draw()
        if any(each.property("ownFits") for each in lineage(canvas)):
            return as_seen(canvas)
        return as_seen(canvas).with_notes(caveat(self._window.state.timeline.playback))

    def _copy_plot(self, canvas: Canvas) -> None:
        picture = self._picture(canvas)

        def make(driver: Driver) -> QImage:
            return image_of(figure_of(picture, driver), driver)

        self._exporter.copy(f"“{picture.title}”", make)

    def _save_plot(self, canvas: Canvas) -> None:
        picture = self._picture(canvas)

        def write(path: Path, _: FileFormat, driver: Driver) -> None:
            save_figure(figure_of(picture, driver), path, driver)

        self._exporter.save(picture.title.lower() or "plot", PLOT_FORMATS, write)


def _is_view(widget: QWidget) -> bool:
    return is_table(widget) or is_plot(widget)


def _is_empty(widget: QWidget) -> bool:
    return widget.picture.is_empty if isinstance(widget, Canvas) else not grid_of(widget)
