"""The range of each axis that shows a whole picture."""

import numpy as np

from ralg_gui.plots.picture import Axis, Image, Mark, Picture, Plotted, Rule, Span
from solvers.arrays import Floats

PADDING = 0.06


def spans_of(picture: Picture) -> tuple[Span, Span]:
    framed = [mark for mark in picture.marks if mark.framed]
    return (
        picture.x.span or span_of(picture.x, [_extent(mark, 0) for mark in framed]),
        picture.y.span or span_of(picture.y, [_extent(mark, 1) for mark in framed]),
    )


def _extent(mark: Mark, side: int) -> Floats:
    match mark:
        case Plotted() | Rule():
            values = mark.y if side else mark.x
            return np.asarray([] if values is None else values, float).ravel()
        case Image():
            return np.array(mark.box[2:] if side else mark.box[:2])
    return np.empty(0)


def span_of(axis: Axis, extents: list[Floats]) -> Span:
    if axis.log:
        extents = [np.log10(values[values > 0]) for values in extents]
    ends = np.array(
        [reduce(values) for values in extents if values.size for reduce in (np.fmin.reduce, np.fmax.reduce)]
    )
    ends = ends[np.isfinite(ends)]
    low, high = (float(ends.min()), float(ends.max())) if ends.size else (0.0, 1.0)
    size = max(abs(low), abs(high))
    margin = PADDING * (high - low) if high - low > 1e-13 * size else 0.5 if axis.log else (size / 10 or 1.0)
    low, high = low - margin, high + margin
    return (10.0 ** max(low, -300), 10.0 ** min(high, 300)) if axis.log else (low, high)
