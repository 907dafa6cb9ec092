"""The one widget that draws pictures."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, Qt, Signal
from PySide6.QtGui import QBrush, QContextMenuEvent, QMouseEvent, QPainter, QShowEvent
from PySide6.QtWidgets import QLayout

from ralg_gui.state.tasks import new_timer
from ralg_gui.ui.canvas.items import DrawingContext
from ralg_gui.ui.canvas.panels import PanelGrid
from ralg_gui.ui.canvas.plot_area import PlotArea
from ralg_gui.ui.controls import STRETCH, column
from ralg_gui.ui.theme import CURRENT_THEME, Theme
from solvers.geometry.plane import Box
from solvers.picture import ColourRole, Mark, Picture

Drag = Callable[[float, float, bool], None]  # told where the pointer is, and whether it has let go
PICK_RADIUS = 9.0


class Canvas(pg.GraphicsView):
    """Shows what `source` returns. Call `refresh` when that may have changed: it redraws once, if visible.

    Drag pans and the wheel zooms; a double click shows the whole picture again. Panels stand still.
    """

    clicked = Signal(float, float)
    panelClicked = Signal(int)  # with its position among the picture's panels
    hovered = Signal(float, float)
    left = Signal()
    viewChanged = Signal()

    def __init__(self, source: Callable[[], Picture] = Picture, theme: Theme | None = None) -> None:
        super().__init__()
        self.picture = Picture()
        self.layers: list[Callable[[], Sequence[Mark]]] = []  # more marks, drawn on top
        # Given where a drag starts, it may take the drag over.
        self.grabber: Callable[[float, float], Drag | None] | None = None
        self.following = True  # whether the view follows the picture, or stays where the user put it
        self._source, self._own_theme = source, theme
        self._stale = True
        self._redraw = new_timer(self, 0, self.draw, once=True)
        self._lay_out()
        self.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
        # Repaint the whole view, or an axis that moves leaves traces of its labels.
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)
        self.setMinimumSize(180, 130)
        self.setAcceptDrops(False)
        CURRENT_THEME.changed.connect(self.refresh)

    def _lay_out(self) -> None:
        self._view = _CanvasViewBox(self)
        self._area, self._panels = PlotArea(self._view), PanelGrid()
        self._panels.hide()
        self._panels.clicked.connect(self.panelClicked)
        self.addItem(self._panels)
        self._area.geometryChanged.connect(self._fit_panels)
        self.setCentralItem(self._area)
        self._view.sigRangeChanged.connect(self._announce_view)
        self._view.sigResized.connect(self._announce_view)
        self._view.sigRangeChangedManually.connect(self.hold_view)

    def _fit_panels(self) -> None:
        self._panels.setGeometry(self.range)

    def _announce_view(self) -> None:
        self.viewChanged.emit()

    @property
    def _context(self) -> DrawingContext:
        return self._area.context

    @property
    def theme(self) -> Theme:
        return self._own_theme or replace(CURRENT_THEME.theme, pixel_ratio=self.devicePixelRatioF())

    def refresh(self) -> None:
        self._stale = True
        if self.isVisible():
            self._redraw.start()

    def put_in_footer(self, controls: QLayout) -> None:
        """Lay these over the ends of the line that names the x axis, where they take almost no room."""
        self._area.setContentsMargins(4, 6, 12, 9)
        self.setLayout(column(STRETCH, controls, margin=2))

    def draw(self) -> None:
        self._stale = False
        picture = self._source()
        if picture.marks:
            picture = replace(
                picture, marks=[*picture.marks, *(mark for layer in self.layers for mark in layer())]
            )
        before, self.picture, theme = self.picture, picture, self.theme
        if any(
            a.label != b.label or a.log != b.log for a, b in ((before.x, picture.x), (before.y, picture.y))
        ):
            self.following = True
        if self.backgroundBrush() != QBrush(theme.colour(ColourRole.PAPER)):
            self.setBackground(theme.colour(ColourRole.PAPER))
        self.setAccessibleName(picture.title)
        self._area.setVisible(not picture.panels)
        self._panels.setVisible(bool(picture.panels))
        if picture.panels:
            self.following = True
            self._panels.draw(picture, theme)
        else:
            self._area.draw(picture, theme, frame=self.following)
            self.viewChanged.emit()
        # Left to pyqtgraph, the view's matrix would cost one more repaint.
        self.scene().prepareForPaint()

    def draw_completely(self) -> None:
        """Draw now, with nothing left to the background: for exports."""
        for _ in range(2):  # a picture may depend on the size that the first drawing leaves it
            self.draw()
        for area in self._panels.areas if self.picture.panels else [self._area]:
            area.rebin(at_once=True)

    def hold_view(self) -> None:
        self.following = False

    def reset_view(self) -> None:
        self.following = True
        self._area.caption.forget_height()
        self.refresh()

    @property
    def visible_box(self) -> Box:
        (left, right), (bottom, top) = self._view.viewRange()
        x, y = self._context.x, self._context.y
        return Box(x.to_data(left), x.to_data(right), y.to_data(bottom), y.to_data(top))

    @property
    def plot_size(self) -> tuple[int, int]:
        """Of the area inside the axes, in pixels."""
        return max(round(self._view.width()), 2), max(round(self._view.height()), 2)

    def data_at(self, scene_position: QPointF) -> tuple[float, float]:
        place = self._view.mapSceneToView(scene_position)
        return self._context.x.to_data(place.x()), self._context.y.to_data(place.y())

    def panel_at(self, index: int) -> QRect:
        """The pixels that a panel covers."""
        return self.mapFromScene(self._panels.areas[index].sceneBoundingRect()).boundingRect()

    def pixel_at(self, x: float, y: float) -> QPoint:
        place = QPointF(self._context.x.to_view(x)[0], self._context.y.to_view(y)[0])
        return self.mapFromScene(self._view.mapViewToScene(place))

    def nearest(self, xs: ArrayLike, ys: ArrayLike, x: float, y: float) -> int | None:
        """Which of the points is under the pointer at (x, y), if any."""
        per_x, per_y = self._view.viewPixelSize()
        radius = PICK_RADIUS * self.theme.scale
        across = self._context.x.to_view(xs) - self._context.x.to_view(x)
        near = np.flatnonzero(np.abs(across) <= radius * per_x)
        up = self._context.y.to_view(np.asarray(ys)[near]) - self._context.y.to_view(y)
        distances = np.nan_to_num(np.hypot(across[near] / per_x, up / per_y), nan=np.inf)
        return int(near[distances.argmin()]) if near.size and distances.min() <= radius else None

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self._stale:
            self._redraw.start()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        position = self.mapToScene(event.position().toPoint())
        if event.buttons() != Qt.MouseButton.NoButton:
            return
        if self._view.sceneBoundingRect().contains(position):
            self.hovered.emit(*self.data_at(position))
        else:
            self.left.emit()

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self.left.emit()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        event.ignore()  # the window offers one menu for all plots


class _CanvasViewBox(pg.ViewBox):
    def __init__(self, canvas: Canvas) -> None:
        super().__init__(enableMenu=False)
        self._canvas = canvas
        self._drag: Drag | None = None

    def mouseClickEvent(self, event: Any) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            event.accept()
            if event.double():
                self._canvas.reset_view()
            else:
                self._canvas.clicked.emit(*self._canvas.data_at(event.scenePos()))

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        canvas = self._canvas
        if event.isStart():
            grabs = axis is None and event.button() == Qt.MouseButton.LeftButton
            self._drag = (
                canvas.grabber(*canvas.data_at(event.buttonDownScenePos()))
                if grabs and canvas.grabber
                else None
            )
        if self._drag is None:
            super().mouseDragEvent(event, axis)
        else:
            event.accept()
            self._drag(*canvas.data_at(event.scenePos()), event.isFinish())
