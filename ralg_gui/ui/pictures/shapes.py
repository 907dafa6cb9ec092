"""Marks and axes that several pictures share."""

from collections.abc import Sequence

import numpy as np

from ralg_gui.tables.table import Column, Kind
from solvers.arrays import Floats, Ints
from solvers.picture import Area, Axis, Colour, Line, Mark

_BINS = 700  # to which a long curve is cut down
_HEAD = np.array([[0, 0], [-11, 4], [-11, -4]])  # pixels along and across the shaft


def band(
    id: str, x: Floats, low: Floats, high: Floats, colour: Colour, label: str, alpha: float = 0.2
) -> list[Mark]:
    """Filled between two curves. Where they are unknown it has a gap, and a lone place gets a whisker."""
    known = np.flatnonzero(np.isfinite(low + high))
    return [
        Area(
            np.r_[x[run], x[run][::-1]],
            np.r_[low[run], high[run][::-1]],
            colour=colour,
            alpha=alpha,
            label=label,
            id=id,
        )
        if len(run) > 1
        else whiskers(id, x[run], low[run], high[run], colour, label)
        for run in np.split(known, 1 + np.flatnonzero(np.diff(known) > 1))
        if len(run)
    ]


def whiskers(id: str, x: Floats, low: Floats, high: Floats, colour: Colour, label: str | None = None) -> Line:
    ends = np.column_stack([low, high]).ravel()
    return Line(x.repeat(2), ends, 1.2, pairs=True, colour=colour, alpha=0.6, label=label, id=id)


def bundle(id: str, x: Floats, curves: Floats, colour: Colour, label: str | None = None) -> Line:
    """Many thin curves as one mark; a row of `curves` for each."""
    broken = np.column_stack([curves, np.full(len(curves), np.nan)]).ravel()
    return Line(
        np.tile(np.append(x, np.nan), len(curves)), broken, 1.0, colour=colour, alpha=0.5, label=label, id=id
    )


def named_ticks(names: Sequence[str], letters: int) -> list[tuple[float, str]]:
    """Ticks at 0, 1, 2 and so on, with names cut to this length. They keep their ends, which often differ."""
    return [
        (k, name if len(name) <= letters else f"{name[: letters - 3]}…{name[-2:]}")
        for k, name in enumerate(names)
    ]


def outline_of(values: Floats) -> Ints:
    """The positions that keep a curve's outline: both ends, and the least and greatest value of each bin."""
    width = len(values) // _BINS
    if width < 2:
        return np.arange(len(values))
    count = len(values) // width
    bins, starts = values[: count * width].reshape(count, width), np.arange(count) * width
    ends = [0, *range(count * width, len(values)), len(values) - 1]
    return np.unique(np.concatenate([starts + bins.argmin(axis=1), starts + bins.argmax(axis=1), ends]))


def time_axis(column: Column, label: str = "") -> Axis:
    is_date = column.kind is Kind.DATE
    return Axis(label or column.name, dates=is_date, whole=not is_date and column.is_whole)


def arrow(
    id: str,
    start: Floats,
    end: Floats,
    pixel: Floats,
    colour: Colour,
    label: str | None = None,
    width: float = 1.8,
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
        Line(
            [start[0], neck[0]], [start[1], neck[1]], width, colour=colour, label=label, framed=False, id=id
        ),
        Area(head[:, 0], head[:, 1], colour=colour, framed=False, id=f"{id}-head"),
    ]


def of_length(direction: Floats, pixels: float, pixel: Floats) -> Floats:
    """The direction, made this many pixels long; NaN if it is zero."""
    length = np.hypot(*(direction / pixel))
    return direction * (pixels / length) if length > 0 else np.full(2, np.nan)
