"""The runs so far: choose one, show or hide its path, name it or remove it."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QGroupBox, QListWidget, QListWidgetItem, QSizePolicy

from ralg_gui.model.run import Run
from ralg_gui.model.verdict import verdict
from ralg_gui.state.app_state import AppState
from ralg_gui.ui.canvas.legend import swatch
from ralg_gui.ui.controls import column, configured, widget_action
from ralg_gui.ui.text import tooltip
from ralg_gui.ui.theme import CURRENT_THEME, Theme
from solvers.picture import ColourRole
from solvers.wording import listed

_NUMBER = Qt.ItemDataRole.UserRole
_LEAST_HEIGHT = 44
_SHOWN_RUNS = 5  # without scrolling, at least


class RunsPanel(QGroupBox):
    def __init__(self, state: AppState) -> None:
        super().__init__("Runs")
        self._state = state
        self._described: dict[int, tuple[Run, bool, Theme]] = {}  # what each row of the list shows
        self.list = configured(QListWidget(), accessibleName="Runs", wordWrap=True, iconSize=QSize(13, 13))
        self.list.setMinimumHeight(_LEAST_HEIGHT)
        self.list.setResizeMode(QListWidget.ResizeMode.Adjust)  # a name wraps, and is never cut off
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.setLayout(column(self.list, margin=8))
        self._action("name-run", "Name and keep this run", self._rename, "F2")
        self._action("go-back-to-run", "Go back to this run's data and settings", state.go_back_to, "")
        self._action("remove-run", "Remove this run", lambda run: state.remove_runs([run]), "Del")
        self._action("remove-other-runs", "Remove the other unnamed runs", self._remove_others, "")

        self.list.currentItemChanged.connect(self._choose)
        self.list.itemChanged.connect(self._edit)
        typed = self.list.itemDelegate().closeEditor
        for signal in (state.runs.changed, state.session.documentChanged, CURRENT_THEME.changed, typed):
            signal.connect(self._show)

    def _action(self, id: str, text: str, slot: Callable[[Run], object], key: str) -> None:
        runs = self._state.runs
        action = widget_action(self.list, text, lambda: runs.current and slot(runs.current), key)
        self.list.addAction(configured(action, objectName=id))

    def _show(self) -> None:
        if self.list.state() == QListWidget.State.EditingState:  # rows must not move under a name being typed
            return
        runs, current = list(self._state.runs)[::-1], self._state.runs.current
        described = {
            index: (run, self._state.is_fresh(run), CURRENT_THEME.theme) for index, run in enumerate(runs)
        }
        self.list.blockSignals(True)
        while self.list.count() > len(runs):
            self.list.takeItem(len(runs))
        self.list.addItems([""] * (len(runs) - self.list.count()))
        for index, run in enumerate(runs):
            if described[index] != self._described.get(index):  # a long list must not slow a drag
                self._describe(self.list.item(index), run)
            if run is current:
                self.list.setCurrentRow(index)
        self.list.blockSignals(False)
        self._described = described
        heights = map(self.list.sizeHintForRow, range(min(len(runs), _SHOWN_RUNS)))
        self.list.setMinimumHeight(max(sum(heights) + 6, _LEAST_HEIGHT))
        for action in self.list.actions():
            action.setEnabled(current is not None)

    def _describe(self, item: QListWidgetItem, run: Run) -> None:
        fresh = self._state.is_fresh(run)
        model = ""
        if run.fit is not None and run.design is not None:
            terms = listed([term.name for term in run.design.spec.terms]) or "a constant"
            model = f"{run.fit.criterion.name} on {terms}"
        item.setText(run.title)
        item.setData(_NUMBER, run.number)
        item.setIcon(swatch(run.colour))
        item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
        item.setCheckState(Qt.CheckState.Checked if run.shown else Qt.CheckState.Unchecked)
        item.setForeground(CURRENT_THEME.theme.colour(ColourRole.TEXT if fresh else ColourRole.MUTED))
        item.setToolTip(tooltip(model, str(verdict(run)), "" if fresh else "An earlier model."))

    def _choose(self, item: QListWidgetItem | None) -> None:
        if item is not None and (run := self._state.runs.get(item.data(_NUMBER))) is not None:
            self._state.runs.choose(run.number)

    def _edit(self, item: QListWidgetItem) -> None:
        listed_as, *_ = self._described.pop(self.list.row(item))
        run, shown = self._state.runs.get(listed_as.number), item.checkState() == Qt.CheckState.Checked
        if run is not None and shown != listed_as.shown:
            self._state.runs.update(run.number, shown=shown)
        elif run is not None:
            self._state.name_run(run, item.text().strip() or None)

    def _rename(self, _: Run) -> None:
        self.list.editItem(self.list.currentItem())

    def _remove_others(self, kept: Run) -> None:
        if others := [run for run in self._state.runs if run.name is None and run is not kept]:
            self._state.remove_runs(others)
