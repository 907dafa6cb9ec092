"""The key to an image's colours."""

import numpy as np
import pyqtgraph as pg

from ralg_gui.plots.axes import Scale, TickedAxis
from ralg_gui.plots.items import value_span
from ralg_gui.plots.look import Look
from ralg_gui.plots.picture import Axis, Image


class ColourBar:
    """A strip and its axis, for the canvas to lay out."""

    def __init__(self) -> None:
        self._shown: object = None
        self.axis = TickedAxis("right")
        self.strip = pg.ViewBox(enableMouse=False, enableMenu=False, defaultPadding=0)
        self._colours = pg.ImageItem(np.linspace(0, 1, 256)[None, :], levels=(0, 1))
        self.strip.addItem(self._colours)

    def describe(self, image: Image | None, look: Look) -> None:
        if (image, look) == self._shown:
            return
        self._shown = image, look
        self.strip.setVisible(image is not None)
        self.axis.setVisible(image is not None)
        self.strip.setFixedWidth(0 if image is None else 12 * look.scale)
        if image is None:
            self.axis.setWidth(0)
            return
        axis, span = Axis(image.quantity), value_span(image)
        scale = Scale.fitting(axis, span)
        self._colours.setLookupTable(look.surface_colours)
        self.axis.configure(axis, scale, look)
        self.axis.setRange(*scale.to_view(span))
        self.axis.fit_to_ticks()
