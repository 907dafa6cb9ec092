"""One picture in a scene: its caption, its axes and its marks."""

from dataclasses import replace
from typing import Any

import pyqtgraph as pg

from ralg_gui.ui.canvas.axes import AxisScale, TickedAxis
from ralg_gui.ui.canvas.density import DensityItem
from ralg_gui.ui.canvas.items import DrawingContext, item_class
from ralg_gui.ui.canvas.legend import Caption, ColourBar
from ralg_gui.ui.theme import Theme
from solvers.picture import Image, Mark, Picture, spans_of


class PlotArea(pg.GraphicsLayout):
    def __init__(self, view: pg.ViewBox) -> None:
        """`view` holds the marks, and decides what the pointer does there."""
        super().__init__()
        self.view, self.caption, self._bar = view, Caption(), ColourBar()
        self.context = DrawingContext(Theme(), AxisScale(), AxisScale())
        self._items: list[Any] = []
        self._drawn: list[tuple[Mark, DrawingContext] | None] = []
        self._x_axis, self._y_axis = TickedAxis("bottom"), TickedAxis("left")
        self._x_axis.linkToView(view)
        self._y_axis.linkToView(view)
        view.disableAutoRange()
        self.setContentsMargins(4, 6, 12, 4)
        self.setSpacing(0)
        self.addItem(self.caption, 0, 0, colspan=5)
        for place, item in ((0, self._y_axis), (1, view), (3, self._bar.strip), (4, self._bar.axis)):
            self.addItem(item, 1, place)
        self.addItem(self._x_axis, 2, 1)
        self.layout.setRowSpacing(0, 6)
        self.layout.setColumnStretchFactor(1, 100)
        view.sigRangeChanged.connect(self._follow_view)
        view.sigResized.connect(self._follow_view)

    def draw(self, picture: Picture, theme: Theme, frame: bool = True) -> None:
        """With `frame`, the view moves to fit the picture."""
        self.context = replace(self.context, theme=theme)
        if frame:
            self._frame(picture)
        self._decorate(picture)
        self._draw_marks(picture)
        self._follow_view()
        # Left to Qt, the layout would cost one more repaint.
        for _ in range(2):  # the axes' sizes depend on their ticks, and the ticks on the sizes
            self.layout.activate()

    def rebin(self, at_once: bool) -> None:
        for item in self._items:
            if isinstance(item, DensityItem) and item.isVisible():
                item.rebin(at_once)

    def _frame(self, picture: Picture) -> None:
        across, up = spans_of(picture)
        x, y = (
            AxisScale.fitting(picture.x, across),
            AxisScale.fitting(picture.y, across if picture.equal_scales else up),
        )
        self.context = replace(self.context, x=x, y=y)
        self.view.setAspectLocked(picture.equal_scales)
        self.view.setRange(xRange=x.to_view(across), yRange=y.to_view(up), padding=0)

    def _decorate(self, picture: Picture) -> None:
        theme = self.context.theme
        image = next((mark for mark in picture.marks if isinstance(mark, Image)), None)
        self.caption.describe(picture, theme)
        self._bar.describe(image, theme)
        self.layout.setColumnFixedWidth(2, 0 if image is None else 10)
        for item, axis, scale in (
            (self._x_axis, picture.x, self.context.x),
            (self._y_axis, picture.y, self.context.y),
        ):
            item.configure(axis, scale, theme)
            item.setOpacity(1.0 if picture.marks and not picture.bare else 0.0)
        if picture.grid != bool(self._y_axis.grid):
            self._y_axis.setGrid(40 if picture.grid else False)

    def _draw_marks(self, picture: Picture) -> None:
        for index, mark in enumerate(picture.marks):
            kind = item_class(mark)
            # Reuse an item of this kind if one is free, and redraw it only if its mark or context changed.
            spare = next((k for k in range(index, len(self._items)) if type(self._items[k]) is kind), None)
            if spare is None:
                item, drawn = kind(), None
                self.view.addItem(item, ignoreBounds=True)
            else:
                item, drawn = self._items.pop(spare), self._drawn.pop(spare)
            self._items.insert(index, item)
            self._drawn.insert(index, (mark, self.context))
            item.setZValue(index)
            item.setVisible(True)
            if drawn != (mark, self.context):
                item.draw(mark, self.context)
        for item in self._items[len(picture.marks) :]:
            item.setVisible(False)

    def _follow_view(self) -> None:
        self._y_axis.fit_to_ticks()
        self.rebin(at_once=False)
