"""One moment of a run's playback: the reference fits, the traces and the step reached. Pictures show this."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ralg_gui.model.design import Design
from ralg_gui.model.reference_fits import ReferenceFits
from ralg_gui.model.run import Run, setting
from solvers.arrays import Floats, Ints
from solvers.method import Method
from solvers.result import Fit, Result
from solvers.trace import Trace


@dataclass(frozen=True, eq=False)
class Track:
    """A run's trace, shown up to `row`."""

    title: str
    colour: int
    trace: Trace
    method: Method
    result: Result | None = None  # None while it runs
    row: int = 0

    @property
    def at_end(self) -> bool:
        return self.row == len(self.trace) - 1

    @property
    def point(self) -> Floats:
        """Where the method stands. A finished run ends on its answer, the best point it saw."""
        return self.result.point if self.at_end and self.result is not None else self.trace.point[self.row]

    @property
    def basis(self) -> Ints:
        """The rows of the problem that meet at that point."""
        if self.at_end and isinstance(self.result, Fit) and self.result.basis:
            return np.array(self.result.basis)
        rows = self.trace["basis"][self.row] if "basis" in self.trace else np.empty(0, np.int64)
        return rows[rows >= 0]


@dataclass(frozen=True, eq=False)
class PlaybackFrame:
    reference: ReferenceFits | None = None
    tracks: tuple[Track, ...] = ()  # all on the reference's problem; the current one is last
    current: Track | None = None
    selected_row: int | None = None  # a row of the table

    @classmethod
    def of(
        cls,
        reference: ReferenceFits | None,
        tracks: Sequence[Track],
        last_leads: bool = True,
        cursor: int | None = None,
        selected_row: int | None = None,
    ) -> "PlaybackFrame":
        """Put the last track at `cursor` and the others at the same iteration; None is everyone's end."""
        placed = [replace(track, row=len(track.trace) - 1) for track in _told_apart(tracks)]
        if placed and last_leads and cursor is not None:
            *others, leader = placed
            row = min(cursor, leader.row)
            iteration = leader.trace.iteration[row]
            placed = [*(_at_iteration(track, iteration) for track in others), replace(leader, row=row)]
        return cls(reference, tuple(placed), placed[-1] if placed and last_leads else None, selected_row)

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
        return (
            self.best.point
            if self.best is not None
            else None
            if self.reference is None
            else self.reference.centre
        )

    @property
    def best(self) -> Result | None:
        """The first proved optimum, or else the lowest point known."""
        optimum = None if self.reference is None else self.reference.optimum
        results = [
            result for result in (optimum, *(track.result for track in self.tracks)) if result is not None
        ]
        return min(results, key=lambda result: -np.inf if result.optimal else result.objective, default=None)


def _told_apart(tracks: Sequence[Track]) -> Sequence[Track]:
    """Runs of one method are named by the settings in which they differ."""
    if len(tracks) < 2 or any(type(each.method) is not type(tracks[0].method) for each in tracks):
        return tracks
    names = tracks[0].method.parameters()
    varied = [name for name in names if len({getattr(each.method, name) for each in tracks}) > 1]
    return [
        replace(each, title=setting(each.method, varied[0]))
        if len(varied) == 1 and each.title.startswith(each.method.title)
        else each
        for each in tracks
    ]


def _at_iteration(track: Track, iteration: int) -> Track:
    return replace(
        track, row=max(int(np.searchsorted(track.trace.iteration, iteration, side="right")) - 1, 0)
    )


def final_frame(run: Run) -> PlaybackFrame:
    """The run alone, at its end."""
    subject, result, problem = run.document.subject, run.result, None
    assert subject is not None
    if run.design is not None and run.fit is not None:
        problem = replace(run.design.problem, criterion=run.fit.criterion)
    tracks = [Track(run.title, run.colour, result.trace, result.method, result)] if result.trace else []
    return PlaybackFrame.of(ReferenceFits(subject, run.design, problem, run.least_squares, result), tracks)
