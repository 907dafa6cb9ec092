"""A plot as a plain value. Each plot is a function that returns a `Picture`; a `Canvas` draws it.

All text is plain text and all coordinates are the data's own. Sizes are pixels at the normal type size.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np
from numpy.typing import ArrayLike

from solvers.arrays import Floats
from solvers.geometry.plane import Box

Span = tuple[float, float]
PADDING = 0.06


class ColourRole(Enum):
    """A colour by its role; the theme decides what it looks like."""

    TEXT = auto()
    MUTED = auto()
    PAPER = auto()
    DATA = auto()
    CONTOUR = auto()
    NODAL_LINE = auto()
    SELECTED = auto()


Colour = ColourRole | int  # a number picks from the colours of runs and series

_RUN_SYMBOLS = ("o", "t1", "s", "t", "x", "t2", "+", "t3", "p")


def run_symbol(colour: int) -> str:
    """The shape that goes with a run's colour. Shapes outnumber colours by one, so pairs seldom repeat."""
    return _RUN_SYMBOLS[colour % len(_RUN_SYMBOLS)]


@dataclass(frozen=True, eq=False, kw_only=True)
class Mark:
    id: str = ""  # for code and tests to find it by, whatever its label says
    colour: Colour = ColourRole.TEXT
    alpha: float = 1.0
    label: str | None = None  # its entry in the legend
    framed: bool = True  # whether the view must make room for it


@dataclass(frozen=True, eq=False)
class Plotted(Mark):
    x: ArrayLike
    y: ArrayLike


@dataclass(frozen=True, eq=False)
class Line(Plotted):
    """NaN breaks the line. With `pairs`, each two points are a segment of their own."""

    width: float = 2.0
    dashed: bool = False
    pairs: bool = False


@dataclass(frozen=True, eq=False)
class Points(Plotted):
    """Any number of them: past a few thousand they are drawn as a density image."""

    size: float = 7.0
    symbol: str = "o"  # as pyqtgraph names them: o, s, d, p, x, +, star, and the triangles t, t1, t2, t3
    fill: Colour | None = ColourRole.PAPER  # for a ring
    ring: bool = False


@dataclass(frozen=True, eq=False)
class Area(Plotted):
    """A filled polygon: a band, a histogram or an arrowhead."""


@dataclass(frozen=True, eq=False)
class Text(Plotted):
    """Beside one point. The anchor is the corner of the text that touches it: (0, 0) is top left."""

    text: str
    anchor: tuple[float, float] = (0.0, 1.0)
    boxed: bool = False  # on a patch of paper, to stand out from a busy background


@dataclass(frozen=True, eq=False)
class Rule(Mark):
    """A line right across the plot, at a given x or y."""

    x: float | None = None
    y: float | None = None
    dashed: bool = True


@dataclass(frozen=True, eq=False)
class Image(Mark):
    """Values as colours, with a colour bar. The box runs through the centres of the outer cells."""

    values: Floats  # bottom row first
    box: Box
    quantity: str  # the colour bar's title


@dataclass(frozen=True)
class Axis:
    label: str = ""
    span: Span | None = None  # None fits the marks
    log: bool = False
    whole: bool = False  # ticks at whole numbers only
    dates: bool = False  # values are days since 1970
    ticks: Sequence[tuple[float, str]] | None = None
    zero: float | None = None  # on a log axis, the small value that stands for zero


@dataclass(frozen=True, eq=False)
class Picture:
    title: str = ""
    x: Axis = Axis()
    y: Axis = Axis()
    marks: Sequence[Mark] = ()  # later ones lie on top
    note: str = ""  # follows the legend; with no marks, it is all that is shown
    grid: bool = False
    equal_scales: bool = False
    bare: bool = False  # without axes
    subtitle: str = ""  # follows the title
    # Small multiples, drawn in place of marks. Each has its own title and y; they share x and one legend.
    panels: Sequence[Picture] = ()

    @property
    def is_empty(self) -> bool:
        return not (self.marks or self.panels)

    def with_notes(self, *notes: str) -> Picture:
        return replace(self, note="; ".join(filter(None, [self.note, *notes])))

    def within(self, across: Span, up: Span) -> Picture:
        return replace(self, x=replace(self.x, span=across), y=replace(self.y, span=up))


def segments(ends: Floats) -> tuple[Floats, Floats]:
    """x and y for a `Line` with `pairs`, from a k × 2 × 2 array of ends."""
    return ends[..., 0].ravel(), ends[..., 1].ravel()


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
    # A range that is one value, to rounding error, is widened by half a decade, a tenth of it, or 1.
    margin = PADDING * (high - low) if high - low > 1e-13 * size else 0.5 if axis.log else (size / 10 or 1.0)
    low, high = low - margin, high + margin
    return (10.0 ** max(low, -300), 10.0 ** min(high, 300)) if axis.log else (low, high)
