"""A form built from the declared parameters of any `Settings` value."""

import inspect
from collections.abc import Collection
from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from ralg_gui.ui.controls import Choice, column, form_layout
from ralg_gui.ui.number_field import NumberField
from ralg_gui.ui.text import Notice, tooltip
from solvers.inputs import Refusal
from solvers.parameters import Parameter, Settings

Field = NumberField | Choice | QCheckBox


class SettingsForm[Value: Settings](QWidget):
    """`value` is always valid. What cannot be accepted stays in its field, with the reason beneath."""

    changed = Signal(object, object)  # the new value, and the slider's gesture or None

    def __init__(self, value: Value, *, sliders: Collection[str] = ()) -> None:
        super().__init__()
        self.value = value
        self.fields: dict[str, Field] = {}
        self.notice = Notice()
        self._only: Collection[str] | None = None
        self.rows = form_layout()
        own = inspect.get_annotations(type(value))  # they matter more than inherited ones
        for name, declared in sorted(value.parameters().items(), key=lambda item: item[0] not in own):
            field = self.fields[name] = self._field(declared, name in sliders)
            field.setObjectName(name)
            field.setToolTip(_help(declared, getattr(type(value), name)))
            if isinstance(field, QCheckBox):
                self.rows.addRow(field)
            else:
                self.rows.addRow(declared.label, field)
        self.setLayout(column(self.rows, self.notice))
        self._display()

    @property
    def fault(self) -> str | None:
        return self.notice.text() or None

    def show_value(self, value: Value, only: Collection[str] | None = None) -> None:
        """Show another value of the same type; with `only`, just those of its fields."""
        if (value, only) != (self.value, self._only):
            self.value, self._only = value, only
            self.notice.say(None)
            self._display()

    def _field(self, declared: Parameter, with_slider: bool) -> Field:
        if declared.kind is bool:
            box = QCheckBox(declared.label)
            box.clicked.connect(lambda: self._accept(None))
            return box
        if declared.choices is not None:
            none = [] if declared.none_means is None else [(None, declared.none_means)]
            choice = Choice(options=[*none, *declared.choices.items()])
            choice.chosen.connect(lambda: self._accept(None))
            return choice
        number = NumberField(declared, with_slider)
        number.edited.connect(self._accept)
        return number

    def _display(self) -> None:
        for name, declared in self.value.parameters().items():
            field, value = self.fields[name], getattr(self.value, name)
            if isinstance(field, QCheckBox):
                field.setChecked(value)
            else:
                field.show_value(value)
            applies = declared.applies is None or declared.applies(self.value)
            self.rows.setRowVisible(field, applies and (self._only is None or name in self._only))

    def _accept(self, gesture: object) -> None:
        try:
            typed = {
                name: _read(field) for name, field in self.fields.items() if self.rows.isRowVisible(field)
            }
            value = replace(self.value, **typed)
        except Refusal as error:
            self.notice.say(str(error))
            return
        self.notice.say(None)
        if value != self.value:
            self.value = value
            self._display()
            self.changed.emit(value, gesture)


def first_fault(within: QWidget) -> str | None:
    """Accept what is being typed, which a shortcut does not do; then find a form that refuses it."""
    for field in within.findChildren(NumberField):
        field.finish_typing()
    forms = within.findChildren(SettingsForm)
    return next((form.fault for form in forms if form.fault and form.isVisibleTo(within)), None)


def _read(field: Field) -> object:
    return field.isChecked() if isinstance(field, QCheckBox) else field.value


def _help(declared: Parameter, default: object) -> str:
    if default is None:
        usual = str(declared.none_means)
    elif declared.choices is not None:
        usual = declared.choices[str(default)]
    else:
        usual = ("on" if default else "off") if declared.kind is bool else f"{default:g}"
    limits = f"{declared.allowed.capitalize()}. " if declared.kind in (int, float) else ""
    return tooltip(declared.help, f"{limits}Default: {usual}.")
