"""A field for a declared number. It reads the same under every locale, which Qt's own do not."""

import math
import re
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QLineEdit, QSlider, QWidget

from ralg_gui.tables.editing import typed_number
from ralg_gui.ui.controls import configured, row
from solvers.inputs import Refusal
from solvers.parameters import Parameter

_GROUPED = re.compile(r"-?[1-9]\d{0,2}(,\d{3})+")
_SLIDER_STEPS = 100
_SLIDER_DECADES = (-2, 3)  # for a number with no upper limit


def parse_number(text: str, declared: Parameter) -> float | int | None:
    """Raises Refusal with the allowed range. Either decimal mark will do."""
    text = "".join(text.split())
    if not text and declared.none_means is not None:
        return None
    try:
        value = typed_number(
            text.replace(",", "") if declared.kind is int and _GROUPED.fullmatch(text) else text
        )
    except Refusal as doubt:
        raise Refusal(f"{declared.label}: {doubt}") from None
    if math.isnan(value):
        raise Refusal(f"{declared.label} must be {declared.allowed}.")
    return declared.checked(declared.label, int(value) if value.is_integer() and abs(value) < 1e15 else value)


class NumberField(QWidget):
    edited = Signal(object)  # with the slider's gesture, or None for a typed value

    def __init__(self, declared: Parameter, with_slider: bool = False) -> None:
        super().__init__()
        self._declared = declared
        # A gesture is a token for one drag of the slider. Edits with the same token undo as one.
        self._gesture: object = None
        self._written: tuple[str, float | None] = "", None
        self.line = configured(
            QLineEdit(placeholderText=declared.none_means or ""), accessibleName=declared.label
        )
        self.line.editingFinished.connect(self.finish_typing)
        self.setFocusProxy(self.line)
        self.slider = configured(
            _Slider(Qt.Orientation.Horizontal),
            minimum=0,
            maximum=_SLIDER_STEPS,
            accessibleName=declared.label,
        )
        self.slider.sliderPressed.connect(self._begin_gesture)
        self.slider.valueChanged.connect(self._slide)
        self.setLayout(row(self.line, self.slider))
        if with_slider:
            self.line.setMaximumWidth(self.fontMetrics().horizontalAdvance("0.000000"))
        else:
            self.slider.hide()

    @property
    def value(self) -> Any:
        """What was shown keeps all its digits until it is typed over."""
        text, exact = self._written
        return exact if self.line.text() == text else parse_number(self.line.text(), self._declared)

    def show_value(self, value: float | None) -> None:
        self._write(value)
        if value is not None and not self.slider.isHidden() and not self.slider.isSliderDown():
            self.slider.blockSignals(True)
            self.slider.setValue(min(range(_SLIDER_STEPS + 1), key=lambda step: abs(self._at(step) - value)))
            self.slider.blockSignals(False)

    def _write(self, value: float | None) -> None:
        digits = 10 if self.slider.isHidden() else 5
        self._written = "" if value is None else f"{value:.{digits}g}", value
        self.line.setText(self._written[0])
        self.line.setCursorPosition(0)

    def _at(self, step: int) -> float:
        declared = self._declared
        if math.isinf(declared.high):
            low, high = _SLIDER_DECADES
            return float(f"{10 ** (low + (high - low) * step / _SLIDER_STEPS):.2g}")
        step = min(max(step, 1), _SLIDER_STEPS - 1) if declared.exclusive else step
        return round(declared.low + (declared.high - declared.low) * step / _SLIDER_STEPS, 6)

    def _begin_gesture(self) -> None:
        self._gesture = object()

    def _slide(self, step: int) -> None:
        self._write(self._at(step))
        # A move without a drag, as by a key, gets a new token, so it is undone on its own.
        self.edited.emit(self._gesture if self.slider.isSliderDown() else object())

    def finish_typing(self) -> None:
        if self.line.isModified():
            self.line.setModified(False)
            self.edited.emit(None)


class _Slider(QSlider):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling past a control must not change the model
