"""The drop-downs for a model's Time and Group."""

from PySide6.QtCore import QObject, Signal

from ralg_gui.model.spec import Spec
from ralg_gui.model.time_index import can_be_time
from ralg_gui.tables.table import Table
from ralg_gui.ui.controls import Choice


class RoleChoices(QObject):
    chosen = Signal(str, object)  # "time" or "group", and a column's name or None

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.time = Choice(
            "The column that orders the rows. Lags, forecasts, windows and ordered folds follow it.",
            chosen=lambda name: self.chosen.emit("time", name),
        )
        self.group = Choice(
            "The column that tells one series from another. No lag or window spans two.",
            chosen=lambda name: self.chosen.emit("group", name),
        )

    def show_roles(self, table: Table, spec: Spec) -> None:
        times = [each.name for each in table.columns if can_be_time(each)]
        for choice, names, own, other in (
            (self.time, times, spec.time, spec.group),
            (self.group, table.names, spec.group, spec.time),
        ):
            choice.offer(
                [
                    (None, "None"),
                    *(
                        (name, name)
                        for name in names
                        if name != other and (name != spec.response.column or name == own)
                    ),
                ]
            )
            choice.show_value(own)
