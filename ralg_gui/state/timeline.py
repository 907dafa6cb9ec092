"""The traces on show, and the one cursor that every plot follows."""

import time

import numpy as np
from PySide6.QtCore import QObject, Signal

from ralg_gui.model.document import same_problem
from ralg_gui.model.playback import PlaybackFrame, Track, paced_rows
from ralg_gui.state.runner import Runner
from ralg_gui.state.runs import Runs
from ralg_gui.state.session import Session
from ralg_gui.state.tasks import FRAME_MILLISECONDS, new_timer

_LONGEST_TICK = 0.1  # seconds; after a longer stall, playing goes on from where it was
_ROWS_A_SECOND = 3  # at which a run begins to play itself


class Timeline(QObject):
    """The cursor is a row of the playback's `timeline_track`. While playing, it also passes between rows."""

    changed = Signal()  # `playback` is new

    def __init__(self, session: Session, runs: Runs, runner: Runner) -> None:
        super().__init__(session)
        self.playback = self.at_end = PlaybackFrame()
        self.speed = 4.0  # rows a second
        self.explored = False  # whether the user has ever left the end of a run
        self._session, self._runs, self._runner = session, runs, runner
        self._cursor: float | None = None  # None stays at the end, also while the trace grows
        self._owner: object = None  # the run that the cursor is in
        self._length: float | None = None  # in seconds, if the run is playing itself
        self._played = self._last_tick = 0.0
        self._player = new_timer(self, FRAME_MILLISECONDS, self._play_on)
        for signal in (
            session.referenceChanged,
            session.selectionChanged,
            runs.changed,
            runner.changed,
            runner.progressed,
        ):
            signal.connect(self._gather_tracks)

    @property
    def playing(self) -> bool:
        """Whether the user's replay is going on."""
        return self._player.isActive() and not self.autoplaying

    @property
    def autoplaying(self) -> bool:
        return self._length is not None

    @property
    def position(self) -> int:
        return 0 if self.playback.timeline_track is None else self.playback.timeline_track.row

    @property
    def last(self) -> int:
        return 0 if self.playback.timeline_track is None else len(self.playback.timeline_track.trace) - 1

    def seek(self, row: int) -> None:
        self._halt()
        self._move(row)

    def rewind(self) -> None:
        self.seek(0)

    def back(self) -> None:
        self.seek(self.position - 1)

    def forward(self) -> None:
        self.seek(self.position + 1)

    def to_end(self) -> None:
        self.seek(self.last)

    def play(self) -> None:
        self._begin_playing(None, 0 if self.position == self.last or self.autoplaying else self.position)

    def autoplay(self, seconds: float) -> None:
        """Play the whole run in this time, slowly at first. Outside a race, the other runs stay whole."""
        self._begin_playing(seconds, 0)

    def toggle(self) -> None:
        """Play, or pause if playing."""
        if self.playing:
            self.seek(self.position)
        else:
            self.play()

    def _begin_playing(self, length: float | None, row: int) -> None:
        self._length, self._played, self._last_tick = length, 0.0, time.perf_counter()
        self._player.start()
        self._move(row)

    def _halt(self) -> None:
        self._player.stop()
        self._length = None

    def _play_on(self) -> None:
        before, self._last_tick = self._last_tick, time.perf_counter()
        seconds = min(self._last_tick - before, _LONGEST_TICK)
        self._played += seconds
        if self._length is None:
            self._move((self._cursor or 0) + self.speed * seconds)
        else:
            share, singly = np.array(self._played / self._length), round(_ROWS_A_SECOND * self._length)
            self._move(float(paced_rows(share, self.last, singly)))

    def _move(self, position: float) -> None:
        self._cursor = None if position >= self.last else max(position, 0)
        self._show()

    def _gather_tracks(self) -> None:
        reference, live, chosen = self._session.reference, self._runner.live, self._runs.current
        owner = live or (chosen and chosen.number)
        if owner != self._owner:
            self._owner, self._cursor = owner, None
        subject = None if reference is None else reference.subject
        tracks = [
            Track.of(run)
            for run in sorted(self._runs, key=lambda run: run is chosen)
            if run.result.trace
            and (run.shown or run is chosen)
            and same_problem(run.document.subject, subject)
            if live is None or run.colour != live.colour  # the live run is about to replace that one
        ]
        has_current = bool(tracks) and chosen is not None and tracks[-1].result is chosen.result
        if live is not None:
            trace = live.recorder.trace
            if has_current := len(trace) > 0 and same_problem(live.document.subject, subject):
                tracks.append(Track(live.title, live.colour, trace, live.method, None, len(trace) - 1))
        racers = {run.colour for run in self._runner.racers}
        racing = [at for at, track in enumerate(tracks) if track.colour in racers]
        # The timeline follows the racer with the most iterations or, outside a race, the last track.
        longest = max(racing[::-1], key=lambda at: tracks[at].trace.iteration[-1], default=-1)
        self.at_end = PlaybackFrame(
            reference, tuple(tracks), has_current, self._session.selected_row, longest
        )
        self._show()

    def _show(self) -> None:
        if self._cursor is None or self.at_end.timeline_track is None:
            self._cursor = None
            self._halt()
        self.explored |= (self._cursor is not None and not self.autoplaying) or self._runner.paused
        self.playback = self.at_end.at(self._cursor, alone=self.autoplaying and not self._runner.racers)
        self.changed.emit()
