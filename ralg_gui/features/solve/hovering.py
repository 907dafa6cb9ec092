"""Points and lines are one thing: what the pointer touches in one plot lights up in the other."""

import numpy as np
from PySide6.QtCore import QObject

from ralg_gui.features.solve.surface_panel import SurfaceCanvas
from ralg_gui.model.contours import ContourData
from ralg_gui.model.design import Design
from ralg_gui.state.app_state import AppState
from ralg_gui.ui.canvas.widget import PICK_RADIUS, Canvas
from ralg_gui.ui.pictures.data_fit import (
    curve_of,
    data_places,
    selection_marks,
    shows_fit_among_data,
)
from ralg_gui.ui.pictures.surface import row_lines
from solvers.arrays import Floats
from solvers.picture import ColourRole, Line, Mark, Points

_MOST_HOVERED_ROWS = 100_000


class HoverLink(QObject):
    def __init__(self, state: AppState, surface: SurfaceCanvas, fit: Canvas) -> None:
        super().__init__(surface)
        self._state, self._surface, self._fit = state, surface, fit
        self._row: int | None = None  # of the problem
        self._point: Floats | None = None  # the coefficients under the pointer
        self._start: object = None
        surface.layers.append(self._surface_marks)
        fit.layers.append(self._fit_marks)
        surface.hovered.connect(self._over_surface)
        surface.clicked.connect(self._start_at)
        fit.hovered.connect(self._over_data)
        for signal in (surface.left, fit.left, state.session.referenceChanged):
            signal.connect(self._clear)
        state.session.documentChanged.connect(self._follow_start)

    @property
    def _contour_data(self) -> ContourData | None:
        """Unless they are of an earlier problem."""
        contour_data = self._surface.contour_data
        return (
            contour_data
            if contour_data is not None and contour_data.sliced.reference is self._state.session.reference
            else None
        )

    def _follow_start(self) -> None:
        if self._start != self._state.session.document.start:
            self._start = self._state.session.document.start
            self._surface.refresh()

    def _over_surface(self, x: float, y: float) -> None:
        if (contour_data := self._contour_data) is not None:
            place = np.array([x, y])
            self._point_at(self._line_near(contour_data, place), contour_data.sliced.plane.point_at(place))

    def _line_near(self, contour_data: ContourData, place: Floats) -> int | None:
        if not len(contour_data.rows):
            return None
        ends = (contour_data.lines - place) / (
            2 * self._surface.visible_box.half_size / self._surface.plot_size
        )
        (x0, y0), (x1, y1) = ends[:, 0].T, ends[:, 1].T
        distances = np.abs(x0 * y1 - x1 * y0) / np.hypot(x1 - x0, y1 - y0)
        return int(contour_data.rows[distances.argmin()]) if distances.min() <= PICK_RADIUS / 2 else None

    def _over_data(self, x: float, y: float) -> None:
        places = data_places(self._state.timeline.playback)
        if places is not None and len(places[0]) <= _MOST_HOVERED_ROWS:
            self._point_at(self._fit.nearest(*places, x, y), None)

    def _clear(self) -> None:
        self._point_at(None, None)

    def _point_at(self, row: int | None, point: Floats | None) -> None:
        if row != self._row:
            self._surface.refresh()
        if row != self._row or point is not self._point:
            self._fit.refresh()
        self._row, self._point = row, point

    def _start_at(self, x: float, y: float) -> None:
        if (contour_data := self._contour_data) is not None:
            start = contour_data.sliced.plane.point_at(np.array([x, y]))
            self._state.session.choose_start(contour_data.sliced.reference, start)

    def _surface_marks(self) -> list[Mark]:
        contour_data, start = self._contour_data, self._state.session.document.start
        marks: list[Mark] = []
        if contour_data is None:
            return marks
        if start is not None and len(start) == len(contour_data.sliced.plane.origin):
            x, y = contour_data.sliced.plane.project(np.array(start))
            if contour_data.sliced.is_curve:
                y = np.interp(x, contour_data.surface.xs, contour_data.surface.values[0])
            marks.append(Points(x, y, 14, "s", fill=None, ring=True, id="start", label="start", framed=False))
        if self._row is not None and not contour_data.sliced.is_curve:
            marks.append(row_lines(contour_data, np.array([self._row]), ColourRole.SELECTED, "hovered"))
        return marks

    def _fit_marks(self) -> list[Mark]:
        playback = self._state.timeline.playback
        design, places = playback.design, data_places(playback)
        if design is None or places is None:
            return []
        marks = [] if self._row is None else selection_marks(design, int(design.rows[self._row]), *places)
        return [*marks, *self._pointed_line(design)]

    def _pointed_line(self, design: Design) -> list[Mark]:
        if self._point is None or not shows_fit_among_data(design):
            return []
        ends = np.array(self._fit.visible_box[:2])
        return [
            Line(
                *curve_of(design, self._point, ends),
                width=1.6,
                colour=ColourRole.SELECTED,
                framed=False,
                id="hovered",
            )
        ]
