"""One moment of a run's playback: the reference fits, the traces and the row reached. Pictures show this."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ralg_gui.model.design import Design
from ralg_gui.model.reference_fits import ReferenceFits
from ralg_gui.model.run import Run
from ralg_gui.model.run_titles import factored
from solvers.arrays import Floats, Ints
from solvers.cost import fits_in_a_frame
from solvers.linalg.zero import clean_residuals
from solvers.method import Method
from solvers.ralg.method import RAlgorithm
from solvers.result import Fit, Result
from solvers.trace import Trace

_MOST_TIES = 200  # more rings would hide the data


@dataclass(frozen=True, eq=False)
class Track:
    """A run's trace, shown up to `row`, and a `share` of the way on to the next."""

    title: str
    colour: int
    trace: Trace
    method: Method
    result: Result | None  # None while it runs
    row: int
    share: float = 0.0

    @classmethod
    def of(cls, run: Run) -> Track:
        """At its end."""
        result = run.result
        assert result.trace is not None
        return cls(run.title, run.colour, result.trace, result.method, result, len(result.trace) - 1)

    def at(self, position: float) -> Track:
        """At a row, or between two."""
        row, share = divmod(min(max(position, 0), len(self.trace) - 1), 1)
        return replace(self, row=int(row), share=share)

    def at_iteration(self, iteration: float) -> Track:
        iterations = self.trace.iteration
        row = max(int(np.searchsorted(iterations, iteration, side="right")) - 1, 0)
        if row == len(iterations) - 1 or iteration <= iterations[row]:
            return self.at(row)
        return self.at(row + (iteration - iterations[row]) / (iterations[row + 1] - iterations[row]))

    @property
    def at_end(self) -> bool:
        return self.row == len(self.trace) - 1

    @property
    def is_raw(self) -> bool:
        """Whether it is an r-algorithm that starts with B = I in the user's own coordinates."""
        return isinstance(self.method, RAlgorithm) and not self.method.scaling

    @property
    def has_step_size(self) -> bool:
        """Whether it is of a subgradient method, whose trace has the step h."""
        return "h" in self.trace

    @property
    def point(self) -> Floats:
        """Where the method stands at `row`. A finished run ends on its answer, the best point it saw."""
        return self.result.point if self.at_end and self.result is not None else self.trace.point[self.row]

    @property
    def moving_point(self) -> Floats:
        """Where it is on its way to the next row."""
        return self.between(self.trace.point) if self.share else self.point

    def between(self, column: Floats) -> Floats:
        """A column's value at this moment."""
        here = column[self.row]
        return here + self.share * (column[self.row + 1] - here) if self.share else here

    @property
    def basis(self) -> Ints:
        """The rows of the problem that meet at `point`."""
        if self.at_end and isinstance(self.result, Fit) and self.result.basis:
            return np.array(self.result.basis)
        rows = self.trace["basis"][self.row] if "basis" in self.trace else np.empty(0, np.int64)
        return rows[rows >= 0]


@dataclass(frozen=True, eq=False)
class PlaybackFrame:
    reference: ReferenceFits | None = None
    tracks: tuple[Track, ...] = ()  # all on the reference's problem
    has_current: bool = False  # whether the last track is the run on show
    selected_row: int | None = None  # a row of the table
    timeline_index: int = -1  # of `timeline_track` among the tracks

    def at(self, position: float | None, alone: bool = False) -> PlaybackFrame:
        """With `timeline_track` at this row and, unless it moves `alone`, the others at its iteration."""
        if position is None or self.timeline_track is None:
            return self
        moved = self.timeline_track.at(position)
        iteration = float(moved.between(moved.trace.iteration))  # type: ignore[arg-type]
        tracks = [track if alone else track.at_iteration(iteration) for track in self.tracks]
        tracks[self.timeline_index] = moved
        return replace(self, tracks=tuple(tracks))

    @property
    def current(self) -> Track | None:
        return self.tracks[-1] if self.has_current else None

    @property
    def timeline_track(self) -> Track | None:
        """The track whose rows the timeline counts: the run on show or, in a race, the longest."""
        return self.tracks[self.timeline_index] if self.has_current else None

    @cached_property
    def legend(self) -> tuple[str, dict[int, str]]:
        """How the tracks' titles all begin, and the rest of each one's, by its colour."""
        shared, rests = factored([track.title for track in self.tracks])
        return shared, {track.colour: rest for track, rest in zip(self.tracks, rests, strict=True)}

    @property
    def design(self) -> Design | None:
        return None if self.reference is None else self.reference.design

    @property
    def has_surface(self) -> bool:
        """False until a point near the minimum is known, and the scale of generalised LAD."""
        reference = self.reference
        return (
            reference is not None
            and self.centre is not None
            and (reference.design is None or reference.problem is not None)
        )

    @property
    def centre(self) -> Floats | None:
        """Where the minimum is, or near it."""
        if self.best is not None:
            return self.best.point
        return None if self.reference is None else self.reference.centre

    @property
    def best(self) -> Result | None:
        """The first proved optimum, or else the lowest point known. Of several optima, the run's own."""
        own = None if self.current is None else self.current.result
        if isinstance(own, Fit) and own.optimal and own.unique is False:
            return own
        optimum = None if self.reference is None else self.reference.optimum
        results = [
            result for result in (optimum, *(track.result for track in self.tracks)) if result is not None
        ]
        return min(results, key=lambda result: -np.inf if result.optimal else result.objective, default=None)

    @property
    def at_node(self) -> Track | None:
        """The track whose node is lit: the current one, or else another that is on its way."""
        walking = (track for track in self.tracks[::-1] if track is self.current or not track.at_end)
        return next((track for track in walking if track.basis.size), None)

    @cached_property
    def node_rows(self) -> Ints:
        """All the rows that meet at that node: its basis, and any that tie with it."""
        track, design = self.at_node, self.design
        if track is None or design is None:
            return np.empty(0, np.int64)
        if not fits_in_a_frame(design.problem, 4):
            return track.basis
        tied = np.flatnonzero(clean_residuals(design.problem, track.point) == 0)
        return np.union1d(track.basis, tied) if len(tied) <= _MOST_TIES else track.basis


def final_frame(run: Run) -> PlaybackFrame:
    """The run alone, at its end."""
    subject, result, problem = run.document.subject, run.result, None
    assert subject is not None
    if run.design is not None and run.fit is not None:
        problem = replace(run.design.problem, criterion=run.fit.criterion)
    tracks = (Track.of(run),) if result.trace else ()
    reference = ReferenceFits(subject, run.design, problem, run.least_squares, result)
    return PlaybackFrame(reference, tracks, bool(tracks))


def paced_rows(shares: Floats, last: int, singly: int) -> Floats:
    """The rows that a film has reached at these shares of its length.

    A path moves most at first. So the film begins as though it had only `singly` rows, and then speeds up.
    """
    singly = min(singly, last)
    return singly * shares + (last - singly) * shares**4
