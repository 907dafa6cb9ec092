"""Arrows, which must look the same however the axes are scaled."""

import numpy as np

from solvers.arrays import Floats
from solvers.picture import Area, Colour, Line, Mark

_HEAD = np.array([[0, 0], [-11, 4], [-11, -4]])  # pixels along and across the shaft


def arrow(
    start: Floats, end: Floats, pixel: Floats, colour: Colour, label: str | None = None, width: float = 1.8
) -> list[Mark]:
    """`pixel` is the width and height of one pixel, in the plot's coordinates."""
    shaft = (end - start) / pixel
    length = float(np.hypot(*shaft))
    if not length > 0:
        return []
    along = shaft / length
    head = end + min(1.0, length / 15) * (_HEAD @ [along, [-along[1], along[0]]]) * pixel
    neck = head[1:].mean(axis=0)
    return [
        Line([start[0], neck[0]], [start[1], neck[1]], width, colour=colour, label=label, framed=False),
        Area(head[:, 0], head[:, 1], colour=colour, framed=False),
    ]


def of_length(direction: Floats, pixels: float, pixel: Floats) -> Floats:
    """The direction, made this many pixels long; NaN if it is zero."""
    length = np.hypot(*(direction / pixel))
    return direction * (pixels / length) if length > 0 else np.full(2, np.nan)
