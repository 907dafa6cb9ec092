"""The objective's values, contours and nodal lines over one view of a plane, built in the background."""

from dataclasses import dataclass, field, replace

import contourpy
import numpy as np

from ralg_gui.model.playback import PlaybackFrame, Track
from ralg_gui.model.reference_fits import ReferenceFits
from solvers.arrays import Floats, Ints
from solvers.driver import Driver
from solvers.functions import ConvexFunction
from solvers.geometry.framing import frame, valley_size, zoomed
from solvers.geometry.plane import Box, Plane, predictor_means
from solvers.geometry.section import Section
from solvers.geometry.surface import Surface, function_surface, regression_surface
from solvers.losses.concave import ConcaveLoss
from solvers.problem import Problem
from solvers.result import Fit

MOST_LINES = 40
CONTOURS = 11
_FRAMED_ROWS = 500  # of a trace, at most, that the frame is made to hold
_SHORT_PATH = 0.3  # of the way from the minimum to the frame; the frame closes in on a shorter one
_CLOSEST = 1e-9  # of the frame, when following: a closer view would show only rounding error
_MOVES_IN_VIEW = 2  # of those already made, when following
_MOST_FLOOR_ROWS = 5_000  # of the data; on more, finding the corners of a flat minimum takes too long
_OFF_CENTRE = 0.9  # interquartile ranges from zero; a predictor further off makes the valley thin


@dataclass(frozen=True)
class Cut:
    """Which two coordinates to vary."""

    across: int = 0
    up: int | None = None  # None leaves both to the model
    centred: bool | None = None  # None centres if the valley would be a thin diagonal

    def pair(self, reference: ReferenceFits) -> tuple[int, int]:
        """The coordinates across and up. A choice made for a larger model gives way to the usual one."""
        if self.up is not None and max(self.across, self.up) < len(reference.names):
            return self.across, self.up
        up = 1 if reference.design is None else max(reference.design.main_slope, 1)
        return 0, up

    def for_track(self, track: Track | None) -> Cut:
        """A method that works in the raw coordinates is shown in them, unless the user has chosen."""
        return replace(self, centred=False) if self.centred is None and track and track.is_raw else self


@dataclass(frozen=True)
class PlotView:
    """What the user has chosen for the Solve page's plots."""

    cut: Cut = field(default_factory=Cut)
    box: Box | None = None  # of the surface; None frames the minimum and the paths
    clock: str = "iteration"  # the column of the trace that runs across the convergence plot
    distance: bool = True  # whether that plot shows f − f* on a log scale, or else f itself
    follow: bool = False  # whether the map closes in on the minimum as the path does
    # A lesson may fix what the two plots frame, so that their axes stand still from slide to slide.
    map_frame: Box | None = None
    data_frame: Box | None = None


@dataclass(frozen=True, eq=False)
class ObjectiveSlice:
    """The objective on one plane: all that does not depend on the view."""

    reference: ReferenceFits
    plane: Plane
    section: Section | None  # None for a function
    centre: Floats  # the point that the view is framed around, in the plane's two coordinates
    labels: tuple[str, str]
    note: str = ""  # how the plane lies among more than two coefficients
    centred: bool = False

    @property
    def is_curve(self) -> bool:
        """With only one coefficient there is no plane, and the objective is drawn as a curve."""
        return not self.plane.axes[1].any()

    def on(self, plane: Plane, labels: tuple[str, str]) -> ObjectiveSlice:
        """The same objective on another plane, around its origin."""
        problem = self.reference.problem
        section = None if problem is None else Section.of(problem, plane)
        return ObjectiveSlice(self.reference, plane, section, np.zeros(2), labels)


@dataclass(frozen=True, eq=False)
class ContourData:
    sliced: ObjectiveSlice
    frame: Box  # the view that shows the minimum and the paths
    surface: Surface
    contours: Floats  # k × 2, with a row of NaN between pieces
    rows: Ints  # of the problem, whose lines are drawn
    lines: Floats  # len(rows) × 2 × 2
    crossing: int  # how many lines cross the view
    creases: Floats  # k × 2 × 2: the lines on which a lasso's coefficient is zero
    floor: Floats  # k × 2: the corners of a minimum that is not one point


def slice_objective(reference: ReferenceFits, through: Floats, cut: Cut) -> ObjectiveSlice:
    problem, names = reference.problem, list(reference.names)
    if problem is not None:
        first_slope = int(problem.intercept)
        names[first_slope:] = [f"slope of {name}" for name in names[first_slope:]]
    across, up = cut.pair(reference) if len(names) > 1 else (0, None)
    centred = problem is not None and (_is_off_centre(problem) if cut.centred is None else cut.centred)
    means = predictor_means(problem) if problem is not None and centred else None
    if means is not None:
        names = [
            f"fit at mean {reference.names[1]}" if len(names) == 2 else "fit at the predictors' means",
            *names[1:],
        ]
    plane = Plane.slice(through, across, up, means)
    return ObjectiveSlice(
        reference,
        plane,
        None if problem is None else Section.of(problem, plane),
        plane.project(through),
        (names[across], "" if up is None else names[up]),
        "others held at the best point" if len(names) > 2 else "",
        centred=means is not None,
    )


def frame_of(sliced: ObjectiveSlice, points: Floats) -> Box:
    places = sliced.plane.project(points)
    if sliced.section is None:
        # A test function has no residuals to measure its valley by, so the farthest point sets it.
        reach = np.full(2, max(float(np.abs(places - sliced.centre).max(initial=0.0)), 0.5) / 2)
    else:
        reach = valley_size(sliced.section.data, sliced.centre)
    return frame(sliced.centre, reach, places)


def build_contours(sliced: ObjectiveSlice, box: Box, size: tuple[int, int], driver: Driver) -> ContourData:
    section, subject = sliced.section, sliced.reference.subject
    width, height = size[0], 1 if sliced.is_curve else size[1]

    rows, lines, crossing = np.empty(0, np.int64), np.empty((0, 2, 2)), 0
    creases, floor = lines, np.empty((0, 2))
    if section is None:
        assert isinstance(subject, ConvexFunction)
        surface = function_surface(subject, sliced.plane, box, width, height, driver)
    else:
        surface = regression_surface(section, box, width, height, driver)
        has_kinks = section.data.loss.is_piecewise_linear or isinstance(section.data.loss, ConcaveLoss)
        if has_kinks:
            rows, crossing = section.data.crossing(box, MOST_LINES)
            lines = section.segments(rows, box)
        if section.penalty.loss.is_piecewise_linear:
            creases = section.penalty.take(section.penalty.crossing(box, MOST_LINES)[0]).segments(box)
        optimum = sliced.reference.optimum
        is_flat = isinstance(optimum, Fit) and optimum.unique is False and not sliced.is_curve
        all_lines_drawn = crossing == len(rows)
        if is_flat and optimum and all_lines_drawn and len(section.data.offsets) <= _MOST_FLOOR_ROWS:
            floor = section.flat_floor(np.concatenate([lines, creases]), box, optimum.objective)
    return ContourData(sliced, box, surface, contours_of(surface), rows, lines, crossing, creases, floor)


class ContourBuilder:
    """Builds one view after another, and uses again what it can of the last. For one task at a time."""

    def __init__(self) -> None:
        self._slice_key: object = None  # what decided the slice of `_last`
        self._last: ContourData | None = None

    def make(
        self, playback: PlaybackFrame, view: PlotView, size: tuple[int, int], driver: Driver
    ) -> ContourData:
        """In the view's box or, if it has none, in the frame that holds the minimum and the paths."""
        assert playback.reference is not None and playback.centre is not None
        cut = view.cut.for_track(playback.current)
        slice_key = playback.reference, tuple(playback.centre), cut
        last = self._last if slice_key == self._slice_key else None
        sliced = slice_objective(playback.reference, playback.centre, cut) if last is None else last.sliced
        framed = view.map_frame or _frame_of_paths(sliced, playback)
        if view.follow and playback.timeline_track is not None and playback.timeline_track.result is not None:
            framed = _following(sliced, framed, playback.timeline_track)
        box = view.box or framed
        # Keep the last surface unless the slice or the box changed, or it is too coarse for this width.
        if last is None or last.surface.box != box or size[0] > 1.2 * len(last.surface.xs):
            last = build_contours(sliced, box, size, driver)
        self._slice_key, self._last = slice_key, replace(last, frame=framed)
        return self._last


def _frame_of_paths(sliced: ObjectiveSlice, playback: PlaybackFrame) -> Box:
    """The valley and the paths. A subgradient method may start so near that its path would be a dot."""
    points = _framed_points(playback)
    framed = frame_of(sliced, points)
    if playback.tracks and all(track.result and track.has_step_size for track in playback.tracks):
        radius = float(_distances(sliced, framed, points).max())
        if 0 < radius < _SHORT_PATH:
            return zoomed(framed, sliced.centre, max(1.5 * radius, 0.01))  # with a margin of a half
    return framed


def _following(sliced: ObjectiveSlice, framed: Box, track: Track) -> Box:
    """A view about the minimum that holds the latest moves, and all that are to come.

    Between two rows it zooms from the one's view to the next one's. At both ends of the path it stands still.
    """
    last_move = len(track.trace) - 2
    oldest_row = max(min(track.row, last_move) - _MOVES_IN_VIEW, 0)
    distances = 1.3 * _distances(sliced, framed, track.trace.point[oldest_row:])  # with a margin
    radius, next_radius = distances.max(initial=_CLOSEST), distances[1:].max(initial=_CLOSEST)
    if _MOVES_IN_VIEW <= track.row <= last_move:
        radius *= (next_radius / radius) ** track.share
    return zoomed(framed, sliced.centre, radius)


def _distances(sliced: ObjectiveSlice, box: Box, points: Floats) -> Floats:
    """From the minimum, in half-sizes of the box."""
    return np.abs((sliced.plane.project(points) - sliced.centre) / box.half_size).max(axis=1)


def _framed_points(playback: PlaybackFrame) -> Floats:
    """The points that the view should hold: the paths, and least squares or the usual start."""
    assert playback.reference is not None
    reference = playback.reference
    other = (
        getattr(reference.subject, "start", None)
        if reference.least_squares is None
        else reference.least_squares.point
    )
    # A run in progress gives only its start, so that its growing path does not move the view.
    paths = [track.trace.point[: _FRAMED_ROWS if track.result else 1] for track in playback.tracks]
    return np.vstack([np.empty((0, len(reference.names))), *paths, *([] if other is None else [other])])


def contours_of(surface: Surface) -> Floats:
    """A power above 1 crowds the levels towards the minimum, where the path ends."""
    low, high = surface.values.min(), surface.values.max()
    if len(surface.ys) < 2 or not low < high:
        return np.empty((0, 2))
    levels = low + (high - low) * np.linspace(0, 1, CONTOURS + 2)[1:-1] ** 1.8
    generator = contourpy.contour_generator(
        surface.xs, surface.ys, surface.values, line_type="ChunkCombinedNan"
    )
    lines = generator.multi_lines(levels)
    pieces = [np.asarray(chunk) for level in lines for chunk in level[0] if chunk is not None]
    return np.concatenate([np.empty((0, 2)), *(_thinned(piece) for piece in pieces)])


def _thinned(points: Floats) -> Floats:
    """Every third point, and the ends of each curve: they lie a pixel or two apart, and are slow to draw."""
    points = np.vstack([points, [np.nan, np.nan]])
    is_gap = np.isnan(points[:, 0])
    return points[(np.arange(len(points)) % 3 == 0) | is_gap | np.roll(is_gap, 1) | np.roll(is_gap, -1)]


def _is_off_centre(problem: Problem) -> bool:
    low, middle, high = np.quantile(problem.X[:: 1 + problem.n // 2_000], [0.25, 0.5, 0.75], axis=0)
    return bool((np.abs(middle) > _OFF_CENTRE * (high - low)).any())
