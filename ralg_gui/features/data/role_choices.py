"""The drop-downs for a model's weights, Time and Group."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from ralg_gui.model.spec import Spec
from ralg_gui.model.terms import with_group, with_weights
from ralg_gui.model.time_index import can_be_time
from ralg_gui.tables.table import Kind, Table
from ralg_gui.ui.controls import Choice

_ROW_ORDER = 0  # among the Time's choices, where all else is a name or None


class RoleChoices(QObject):
    chosen = Signal(str, object)  # what the edit is called, and the function that makes it of a spec

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.weights = self._choice(
            "Change the weights",
            "The column that multiplies each row's loss, so that a heavier row pulls the fit more.",
            with_weights,
        )
        self.weights_are = self._choice(
            "Change what the weights are",
            "Relative: only their ratios matter, as in a survey. Counts: a row stands for so many identical "
            "observations, so larger counts give smaller standard errors. The estimates are the same.",
            lambda spec, are_counts: replace(spec, weights_are_counts=are_counts),
        )
        self.weights_are.offer([(False, "relative"), (True, "counts")])
        self.time = self._choice(
            "Change the Time",
            "The column that orders the rows. Standard errors then allow for serial dependence, and lags, "
            "forecasts, windows and ordered folds follow it.",
            _with_time,
        )
        self.group = self._choice(
            "Change the Group",
            "The column that says which rows belong together: one patient's visits, one school's pupils, one "
            "firm's years. Standard errors are then clustered by it, and no lag or window spans two.",
            with_group,
        )

    def show_roles(self, table: Table, spec: Spec) -> None:
        numbers = [each.name for each in table.columns if each.kind is Kind.NUMBER]
        times = [each.name for each in table.columns if can_be_time(each) and each.name != spec.group]
        groups = [name for name in table.names if name != spec.time]
        _offer(self.weights, numbers, spec.weights)
        response = spec.response.column
        _offer(self.group, (name for name in groups if name != response or name == spec.group), spec.group)
        times = [name for name in times if name != response or name == spec.time]
        self.time.offer([(None, "None"), *((name, name) for name in times), (_ROW_ORDER, "The rows' order")])
        self.time.show_value(_ROW_ORDER if spec.rows_are_series else spec.time)
        self.weights_are.show_value(spec.weights_are_counts)

    def _choice(self, description: str, help: str, edit: Callable[..., Spec]) -> Choice:
        return Choice(
            help, chosen=lambda value: self.chosen.emit(description, lambda spec: edit(spec, value))
        )


def _with_time(spec: Spec, choice: str | int | None) -> Spec:
    return replace(
        spec, time=choice if isinstance(choice, str) else None, rows_are_series=choice == _ROW_ORDER
    )


def _offer(choice: Choice, names: Iterable[str], chosen: str | None) -> None:
    choice.offer([(None, "None"), *((name, name) for name in names)])
    choice.show_value(chosen)
