"""A surface seen from the side, drawn without OpenGL: an orthographic view, with hidden parts removed."""

import math
from dataclasses import dataclass

import numpy as np

from solvers.arrays import Floats
from solvers.compiling import kernel
from solvers.geometry.plane import Box
from solvers.geometry.surface import Surface

HEIGHT = 1.3  # of the surface, where its floor runs from −1 to 1
REACH = math.sqrt(2)  # of the floor's corners from its middle
_DEPTH_TOLERANCE = 0.08  # a place is hidden only if it is this far behind its pixel, as pixels are coarse


@dataclass(frozen=True, eq=False)
class SurfaceProjection:
    surface: Surface
    azimuth: float  # radians
    elevation: float
    heights: Floats  # the surface's values, scaled from 0 to HEIGHT
    screen: Box
    values: Floats  # of the objective at each pixel; NaN beside the surface
    depths: Floats  # how far back, along the floor, the surface is at each pixel

    @classmethod
    def of(cls, surface: Surface, azimuth: float, elevation: float, pixels: int) -> SurfaceProjection:
        low, span = surface.values.min(), np.ptp(surface.values) or 1.0
        heights = (surface.values - low) * (HEIGHT / span)
        floor = REACH * math.sin(elevation)
        screen = Box(-REACH, REACH, -floor, floor + HEIGHT * math.cos(elevation))
        seen, depths = np.full((2, pixels, pixels), np.nan)
        _paint(seen, depths, heights, azimuth, elevation, screen.bottom, screen.top)
        return cls(surface, azimuth, elevation, heights, screen, low + seen * (span / HEIGHT), depths)

    def floor(self, s: Floats, t: Floats) -> Floats:
        """Where points of the floor, which runs from −1 to 1, are on the screen: k × 2."""
        return self._project(s, t, np.zeros_like(s))[:, :2]

    def drape(self, places: Floats, *, hide: bool = True) -> Floats:
        """Where places (k × 2) on the surface are on the screen; NaN for those outside it or hidden."""
        box = self.surface.box
        s, t = np.ascontiguousarray(((places - box.centre) / box.half_size).T)
        seen = self._project(s, t, _heights_at(self.heights, s, t))
        if hide:
            cells = (seen[:, :2] - self.screen.centre) / self.screen.half_size
            shares = np.nan_to_num((cells + 1) / 2).clip(0, 1)
            column, row = (shares * (len(self.depths) - 1)).round().astype(int).T
            seen[self.depths[row, column] < seen[:, 2] - _DEPTH_TOLERANCE] = np.nan
        return seen[:, :2]

    def _project(self, s: Floats, t: Floats, height: Floats) -> Floats:
        across = s * math.cos(self.azimuth) + t * math.sin(self.azimuth)
        depth = t * math.cos(self.azimuth) - s * math.sin(self.azimuth)
        up = depth * math.sin(self.elevation) + height * math.cos(self.elevation)
        return np.column_stack([across, up, depth])


@kernel(inline=True)
def _height_at(heights: Floats, s: float, t: float) -> float:
    """The height at (s, t), interpolated bilinearly on a grid from −1 to 1; NaN outside it."""
    if not (abs(s) <= 1.000001 and abs(t) <= 1.000001):
        return math.nan
    rows, columns = heights.shape
    x, y = (s + 1.0) / 2.0 * (columns - 1), (t + 1.0) / 2.0 * (rows - 1)
    j, i = min(int(x), columns - 2), min(int(y), rows - 2)
    near = heights[i, j] + (x - j) * (heights[i, j + 1] - heights[i, j])
    far = heights[i + 1, j] + (x - j) * (heights[i + 1, j + 1] - heights[i + 1, j])
    return near + (y - i) * (far - near)


@kernel
def _heights_at(heights: Floats, s: Floats, t: Floats) -> Floats:
    found = np.empty(s.size)
    for k in range(s.size):
        found[k] = _height_at(heights, s[k], t[k])
    return found


@kernel
def _paint(
    seen: Floats, depths: Floats, heights: Floats, azimuth: float, elevation: float, bottom: float, top: float
) -> None:
    """Walk each column of pixels from far to near, so that a nearer part paints over what it hides."""
    pixels = len(seen)
    cos, sin = math.cos(azimuth), math.sin(azimuth)
    for column in range(pixels):
        across = REACH * (2.0 * column / (pixels - 1) - 1.0)
        last_row = -1
        for step in range(2 * pixels):
            depth = REACH * (1.0 - step / pixels)
            height = _height_at(heights, across * cos - depth * sin, across * sin + depth * cos)
            if math.isnan(height):
                continue
            up = depth * math.sin(elevation) + height * math.cos(elevation)
            row = min(max(round((up - bottom) / (top - bottom) * (pixels - 1)), 0), pixels - 1)
            last_row = row if last_row < 0 else last_row
            for painted in range(min(row, last_row), max(row, last_row) + 1):
                seen[painted, column], depths[painted, column] = height, depth
            last_row = row
