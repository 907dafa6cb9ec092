"""The terms to tick. A column of whole numbers has a button that makes it a category, and back."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QEvent, QRect, Qt, Signal
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPainter, QPalette
from PySide6.QtWidgets import QListWidget, QStyledItemDelegate, QStyleOptionViewItem, QToolTip

from ralg_gui.model.spec import Factor, Term
from ralg_gui.model.terms import can_spline
from ralg_gui.tables.levels import has_numeric_levels
from ralg_gui.tables.table import Column, Kind, Table
from ralg_gui.ui.grid_view import Index
from ralg_gui.ui.text import tooltip
from solvers.wording import counted

_LEAST_VISIBLE_TERMS = 4.5  # the half shows that there are more
_SAMPLE_ROWS = 1000
_MOST_CODES = 300  # in the sample
_BUTTONS = {Kind.CATEGORY: ("as category", "abc"), Kind.NUMBER: ("as number", "123")}  # in full, and short
_TICK_WIDTH = 32
_HELP = {
    Kind.CATEGORY: "Use as a category: if these numbers are codes, fit an effect for each of them.",
    Kind.NUMBER: "Use as a number: fit one slope.",
}


class PredictorList(QListWidget):
    retyped = Signal(str, object)  # a column's name and its new kind
    splined = Signal(object)  # a factor that is to become a spline

    def __init__(self) -> None:
        super().__init__()
        self.offered: list[Term] = []
        self.table: Table | None = None
        self.setToolTip("Tick the terms that explain the response.")
        self.setUniformItemSizes(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumWidth(60)
        self.setFixedHeight(0)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.setItemDelegate(_Delegate(self))
        self.retype = self.addAction("Use as a category", lambda: self._retype(self.currentRow()))
        self.spline = self.addAction("Use as a spline", self._ask_for_spline)
        self.currentRowChanged.connect(self._name_action)

    @property
    def ticked(self) -> list[Term]:
        return [
            term for k, term in enumerate(self.offered) if self.item(k).checkState() == Qt.CheckState.Checked
        ]

    def show_terms(self, offered: Sequence[Term], used: Sequence[Term]) -> None:
        ticked = set(used)
        self.blockSignals(True)
        if list(offered) != self.offered:
            self.offered = list(offered)
            self.clear()
            self.addItems([""] * len(offered))
        for index, term in enumerate(offered):
            item, column = self.item(index), self._column(index)
            item.setText(term.name + _kind_note(column))
            item.setToolTip(tooltip(item.text(), column.description if column else ""))
            item.setCheckState(Qt.CheckState.Checked if term in ticked else Qt.CheckState.Unchecked)
        self.blockSignals(False)
        self.take_room(0)
        self._name_action()
        self.viewport().update()

    def take_room(self, pixels: int) -> None:
        """Grow by up to so much, until every term shows. If `pixels` is negative, shrink to a few terms."""
        terms, row = max(len(self.offered), 2), max(self.sizeHintForRow(0), 16)
        least, most = (int(rows * row) + 6 for rows in (min(terms, _LEAST_VISIBLE_TERMS), terms))
        self.setFixedHeight(min(max(self.maximumHeight() + pixels, least), most))

    def button(self, row: int) -> tuple[Kind, QRect, str] | None:
        """The kind that a row's button gives, its place and text. Only what looks like codes has one."""
        column = self._column(row)
        if column is None or (kind := _other_kind(column)) is None or not _looks_like_codes(column):
            return None
        place = self.visualItemRect(self.item(row))
        width, (full, short) = self.fontMetrics().horizontalAdvance, _BUTTONS[kind]
        text = full if _TICK_WIDTH + width(self.item(row).text() + full) + 8 <= place.width() else short
        place.setLeft(place.right() - width(text) - 8)
        return kind, place, text

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent | QMouseEvent):
            point = event.pos() if isinstance(event, QHelpEvent) else event.position().toPoint()
            row = self.indexAt(point).row()
            if (button := self.button(row)) and button[1].contains(point):
                if isinstance(event, QHelpEvent):
                    QToolTip.showText(event.globalPos(), _HELP[button[0]], self)
                    return True
                if event.button() == Qt.MouseButton.LeftButton:
                    if event.type() == QEvent.Type.MouseButtonPress:
                        self._retype(row)
                    return True
        return super().viewportEvent(event)

    def _column(self, row: int) -> Column | None:
        """The column, if the row's term is one as it is."""
        if self.table is None or not 0 <= row < len(self.offered):
            return None
        name = self.offered[row].factors[0].column
        return self.table[name] if self.offered[row] == Term.of(name) and name in self.table else None

    def _name_action(self) -> None:
        kind = (column := self._column(self.currentRow())) and _other_kind(column)
        self.retype.setText("Use as a number" if kind is Kind.NUMBER else "Use as a category")
        self.retype.setEnabled(kind is not None)
        self.spline.setEnabled(self._straight_factor() is not None)

    def _straight_factor(self) -> Factor | None:
        """The current term's one factor, if it can become a spline."""
        if self.table is None or not 0 <= self.currentRow() < len(self.offered):
            return None
        factor, *others = self.offered[self.currentRow()].factors
        is_straight = not (others or factor.knots) and factor.column in self.table
        return factor if is_straight and can_spline(self.table, factor) else None

    def _ask_for_spline(self) -> None:
        if (factor := self._straight_factor()) is not None:
            self.splined.emit(factor)

    def _retype(self, row: int) -> None:
        if (column := self._column(row)) and (kind := _other_kind(column)):
            self.retyped.emit(column.name, kind)


class _Delegate(QStyledItemDelegate):
    def __init__(self, view: PredictorList) -> None:
        super().__init__(view)
        self._view = view

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if (button := self._view.button(index.row())) is None:
            super().paint(painter, option, index)
            return
        _, place, text = button
        beside = QStyleOptionViewItem(option)
        beside.rect = option.rect.adjusted(0, 0, -place.width(), 0)
        super().paint(painter, beside, index)
        painter.save()
        painter.setPen(option.palette.color(QPalette.ColorRole.Link))
        painter.drawText(place, Qt.AlignmentFlag.AlignCenter, text)
        painter.restore()


def _other_kind(column: Column) -> Kind | None:
    if column.kind is Kind.NUMBER:
        return Kind.CATEGORY
    return Kind.NUMBER if has_numeric_levels(column) else None


def _looks_like_codes(column: Column) -> bool:
    """Whole numbers that repeat."""
    values = column.values[:_SAMPLE_ROWS]
    values = values[~np.isnan(values)]
    count = len(np.unique(values))
    return column.kind is Kind.CATEGORY or (
        1 < count <= min(len(values) / 2, _MOST_CODES) and not (values % 1).any()
    )


def _kind_note(column: Column | None) -> str:
    if column is None or column.kind is Kind.NUMBER:
        return ""
    return f"  ({counted(len(column.levels), 'level') if column.kind is Kind.CATEGORY else column.kind})"
