"""Small controls and layouts that many panels use."""

from collections.abc import Callable, Iterable
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal, SignalInstance
from PySide6.QtGui import QAction, QKeySequence, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QFormLayout,
    QLayout,
    QProgressBar,
    QPushButton,
    QSplitter,
    QToolButton,
    QWidget,
)

from ralg_gui.ui.icons import set_icon
from ralg_gui.ui.text import tooltip

Slot = Callable[..., object] | SignalInstance


def configured[Widget: QObject](widget: Widget, **properties: object) -> Widget:
    """Set Qt properties by name. Constructors take them too, but their type stubs omit inherited ones."""
    for name, value in properties.items():
        if not widget.setProperty(name, value):
            raise TypeError(f"{type(widget).__name__} cannot take {name}={value!r}")
    return widget


def restyle(widget: QWidget, **properties: object) -> None:
    """Change properties that the style sheet selects by."""
    if any(widget.property(name) != value for name, value in properties.items()):
        for name, value in properties.items():
            widget.setProperty(name, value)
        for each in (widget, *widget.findChildren(QWidget)):
            each.style().unpolish(each)
            each.style().polish(each)
        widget.update()


class Choice(QComboBox):
    """A drop-down of Python values. `chosen` is sent only when the user chooses."""

    chosen = Signal(object)

    def __init__(
        self, help: str = "", options: Iterable[tuple[Any, str]] = (), chosen: Slot | None = None
    ) -> None:
        super().__init__()
        self._options: list[tuple[Any, str]] = []
        self.setToolTip(tooltip(help))
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(8)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.offer(options)
        self.activated.connect(self._announce)
        if chosen is not None:
            self.chosen.connect(chosen)

    @property
    def value(self) -> Any:
        return self._options[self.currentIndex()][0] if self.currentIndex() >= 0 else None

    def offer(self, options: Iterable[tuple[Any, str]]) -> None:
        options = list(options)
        if options != self._options:
            self._options = options
            self.clear()
            self.addItems([text for _, text in options])

    def show_value(self, value: Any) -> None:
        self.setCurrentIndex(
            next((index for index, (each, _) in enumerate(self._options) if each == value), -1)
        )

    def fit_to_options(self) -> Choice:
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        return self

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling past a control must not change the model

    def _announce(self) -> None:
        self.chosen.emit(self.value)


def push_button(text: str, clicked: Slot, **properties: object) -> QPushButton:
    button = configured(QPushButton(text), **properties)
    button.clicked.connect(clicked)
    return button


def check_box(text: str, clicked: Slot, **properties: object) -> QCheckBox:
    """`clicked` is called only when the user ticks or unticks it."""
    box = configured(QCheckBox(text), **properties)
    box.clicked.connect(clicked)
    return box


def icon_button(icon: str, help: str, action: Callable[[], object]) -> QToolButton:
    button = configured(QToolButton(), autoRaise=True, toolTip=tooltip(help), accessibleName=help)
    set_icon(button, icon)
    button.clicked.connect(lambda: action())
    return button


def widget_action(
    widget: QWidget, text: str, run: Callable[[], object], *keys: str | QKeySequence.StandardKey
) -> QAction:
    """An action whose keys work only while the widget has the focus."""
    action = QAction(text, widget, shortcutContext=Qt.ShortcutContext.WidgetShortcut)
    action.setShortcuts([QKeySequence(key) for key in keys])
    action.triggered.connect(lambda: run())
    return action


class ProgressBar(QProgressBar):
    def __init__(self) -> None:
        super().__init__()
        configured(self, textVisible=False, maximumWidth=140, maximumHeight=10)

    def show_fraction(self, fraction: float | None) -> None:
        """None shows only that work is going on."""
        self.setRange(0, 0 if fraction is None else 1000)
        self.setValue(round(1000 * (fraction or 0)))


STRETCH = None


def row(
    *parts: QWidget | QLayout | None, margin: int = 0, spacing: int = 5, grows: QObject | None = None
) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, parts, margin, spacing, grows)


def column(
    *parts: QWidget | QLayout | None, margin: int = 0, spacing: int = 5, grows: QObject | None = None
) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, parts, margin, spacing, grows)


def _box(
    direction: QBoxLayout.Direction,
    parts: Iterable[QWidget | QLayout | None],
    margin: int,
    spacing: int,
    grows: QObject | None,
) -> QBoxLayout:
    """The part that `grows` takes the spare room."""
    box = QBoxLayout(direction)
    box.setContentsMargins(margin, margin, margin, margin)
    box.setSpacing(spacing)
    for part in parts:
        if part is STRETCH:
            box.addStretch(1)
        elif isinstance(part, QLayout):
            box.addLayout(part, int(part is grows))
        else:
            box.addWidget(part, int(part is grows))
    return box


def holding(layout: QLayout) -> QWidget:
    """A plain widget around a layout."""
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def form_layout(*rows: tuple[str, QWidget | QLayout]) -> QFormLayout:
    form = QFormLayout()
    form.setContentsMargins(0, 0, 0, 0)
    form.setVerticalSpacing(5)
    form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for label, field in rows:
        form.addRow(label, field)
    return form


def splitter(name: str, orientation: Qt.Orientation, *parts: tuple[QWidget, int]) -> QSplitter:
    """Each part comes with its share of the room. The window remembers named splitters."""
    made = configured(QSplitter(orientation), objectName=name, childrenCollapsible=False, handleWidth=5)
    for index, (part, share) in enumerate(parts):
        made.addWidget(part)
        made.setStretchFactor(index, share)
    made.setSizes([1000 * share for _, share in parts])
    return made
