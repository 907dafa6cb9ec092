"""The traces on show, and the one cursor that every plot follows."""

from PySide6.QtCore import QObject, Signal

from ralg_gui.model.document import same_problem
from ralg_gui.model.playback import PlaybackFrame, Track
from ralg_gui.model.run import method_title
from ralg_gui.state.runner import Runner
from ralg_gui.state.runs import Runs
from ralg_gui.state.session import Session
from ralg_gui.state.tasks import FRAME_MILLISECONDS, new_timer


class Timeline(QObject):
    changed = Signal()  # `playback` is new

    def __init__(self, session: Session, runs: Runs, runner: Runner) -> None:
        super().__init__(session)
        self.playback = PlaybackFrame()
        self.speed = 4.0  # steps a second
        self.explored = False  # whether the user has ever left the end of a run
        self._session, self._runs, self._runner = session, runs, runner
        self._cursor: int | None = None  # None stays at the end, also while the trace grows
        self._owner: object = None  # the run that the cursor is in
        self._fraction = 0.0  # the part of a step that playing has earned so far
        self._player = new_timer(self, FRAME_MILLISECONDS, self._play_on)
        for signal in (
            session.referenceChanged,
            session.selectionChanged,
            runs.changed,
            runner.changed,
            runner.progressed,
        ):
            signal.connect(self._update)

    @property
    def playing(self) -> bool:
        return self._player.isActive()

    @property
    def position(self) -> int:
        return 0 if self.playback.current is None else self.playback.current.row

    @property
    def last(self) -> int:
        return 0 if self.playback.current is None else len(self.playback.current.trace) - 1

    def seek(self, row: int) -> None:
        self._player.stop()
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
        self._fraction = 0.0
        self._player.start()
        self._move(0 if self.position == self.last else self.position)

    def toggle(self) -> None:
        """Play, or pause if playing."""
        if self.playing:
            self.seek(self.position)
        else:
            self.play()

    def _play_on(self) -> None:
        steps, self._fraction = divmod(self._fraction + self.speed * FRAME_MILLISECONDS / 1000, 1)
        if steps:
            self._move(self.position + int(steps))

    def _move(self, row: int) -> None:
        self._cursor = None if row >= self.last else max(row, 0)
        self._update()

    def _update(self) -> None:
        reference, live, chosen = self._session.reference, self._runner.live, self._runs.current
        owner = live or (chosen and chosen.number)
        if owner != self._owner:
            self._owner, self._cursor = owner, None
        self.explored |= self._cursor is not None or self._runner.paused
        if self._cursor is None:
            self._player.stop()

        subject = None if reference is None else reference.subject
        tracks = [
            Track(run.title, run.colour, run.result.trace, run.result.method, run.result)
            for run in sorted(self._runs, key=lambda run: run is chosen)
            if run.result.trace
            and (run.shown or run is chosen)
            and same_problem(run.document.subject, subject)
            if live is None or run.colour != live.colour  # the live run is about to replace that one
        ]
        leads = bool(tracks) and chosen is not None and tracks[-1].result is chosen.result
        if live is not None:
            method, trace = live.document.method, live.recorder.trace
            leads = len(trace) > 0 and same_problem(live.document.subject, subject)
            if leads and reference is not None and reference.design is not None:
                method = method.resolved(reference.design.problem)
            if leads:
                tracks.append(Track(method_title(method), live.colour, trace, method))
        self.playback = PlaybackFrame.of(reference, tracks, leads, self._cursor, self._session.selected_row)
        self.changed.emit()
