"""Many points as an image, binned afresh for the visible range. A lone outlier stays visible."""

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor

from ralg_gui.state.tasks import LatestTaskRunner
from solvers.arrays import Floats
from solvers.driver import Driver
from solvers.picture import Points
lazy from ralg_gui.ui.canvas.items import DrawingContext

CELL_PIXELS = 2.5
_BLOCK = 200_000


class DensityItem(pg.ImageItem):
    def __init__(self) -> None:
        super().__init__(axisOrder="row-major")
        self._binning = LatestTaskRunner(self)
        self._shown: tuple[Points, DrawingContext] | None = None
        self._asked: object = None

    def draw(self, mark: Points, context: DrawingContext) -> None:
        self._shown = mark, context

    def rebin(self, at_once: bool = False) -> None:
        """Follow the view; in the background, unless the picture is about to be exported."""
        if self._shown is None or (view := self.getViewBox()) is None:
            return
        (mark, context), area = self._shown, view.viewRect()
        shape = max(int(view.height() / CELL_PIXELS), 1), max(int(view.width() / CELL_PIXELS), 1)
        asked = id(mark.x), id(mark.y), mark.colour, context, area, shape
        if asked == self._asked and not at_once:
            return
        self._asked, self._kept_alive = asked, mark  # so that those ids cannot be given out again
        colour = context.theme.colour(mark.colour)

        def work(driver: Driver) -> NDArray[np.uint8]:
            return _shaded(_counts(*context.place(mark), area, shape, driver), colour)

        def show(image: NDArray[np.uint8]) -> None:
            self.setImage(image, levels=None, autoLevels=False)
            self.setRect(area)

        if at_once:
            show(work(Driver()))
        else:
            self._binning.follow(work, show)


def _counts(x: Floats, y: Floats, area: QRectF, shape: tuple[int, int], driver: Driver) -> Floats:
    rows, columns = shape
    counts = np.zeros(rows * columns)
    for start in range(0, len(x), _BLOCK):
        driver.check()
        across = (x[start : start + _BLOCK] - area.x()) * (columns / area.width())
        up = (y[start : start + _BLOCK] - area.y()) * (rows / area.height())
        inside = (across >= 0) & (across < columns) & (up >= 0) & (up < rows)
        counts += np.bincount(
            up[inside].astype(int) * columns + across[inside].astype(int), minlength=counts.size
        )
    return counts.reshape(shape)


def _shaded(counts: Floats, colour: QColor) -> NDArray[np.uint8]:
    image = np.empty((*counts.shape, 4), np.uint8)
    image[..., :3] = colour.red(), colour.green(), colour.blue()
    # Opacity grows with the log of the count. It starts at 110 of 255, so that a single point shows.
    depth = np.log1p(counts) / np.log1p(max(counts.max(), 1))
    image[..., 3] = np.where(counts > 0, 110 + 145 * depth, 0)
    return image
