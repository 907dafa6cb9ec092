"""Choose who races."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QWidget

from ralg_gui.model.run import method_title
from ralg_gui.ui.controls import column
from ralg_gui.ui.dialogs import Dialog
from ralg_gui.ui.text import PlainLabel, tooltip
from solvers.method import Method

FAVOURITES = ("nodal", "r-algorithm", "subgradient")
HINT = "All set out from one point. Click the surface first to choose it."


class RaceDialog(Dialog):
    def __init__(self, parent: QWidget, methods: Sequence[Method]) -> None:
        super().__init__(parent, "Race", "Race")
        self._methods = methods
        self.list = QListWidget()
        self.setLayout(column(self.list, PlainLabel(HINT, "muted"), self.buttons, margin=10))
        self.list.itemChanged.connect(lambda: self.confirm.setEnabled(bool(self.ticked)))
        self.list.addItems([method_title(method) for method in methods])
        for index, method in enumerate(methods):
            item = self.list.item(index)
            item.setToolTip(tooltip(method.summary))
            item.setCheckState(
                Qt.CheckState.Checked if method.name in FAVOURITES else Qt.CheckState.Unchecked
            )
        self.resize(380, 300)

    @property
    def ticked(self) -> list[Method]:
        states = (self.list.item(index).checkState() for index in range(self.list.count()))
        return [
            method
            for method, state in zip(self._methods, states, strict=True)
            if state == Qt.CheckState.Checked
        ]
