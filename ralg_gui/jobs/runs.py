"""The finished runs of a session."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from ralg_gui.model.document import Document
from ralg_gui.model.run import Run

MOST_UNNAMED = 8


class Runs(QObject):
    """Named runs are kept. Of the others the newest few are, and a repeated run replaces its twin."""

    changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._runs: dict[int, Run] = {}
        self._current: int | None = None
        self._numbers = itertools.count(1)

    def __iter__(self) -> Iterator[Run]:
        """Oldest first."""
        return iter(list(self._runs.values()))

    @property
    def current(self) -> Run | None:
        """The run whose result is on show."""
        return None if self._current is None else self._runs[self._current]

    def get(self, number: int) -> Run | None:
        return self._runs.get(number)

    def colour_for(self, document: Document) -> int:
        """The colour that a run of this document will have."""
        taken = {run.colour for run in self._survivors(document)}
        return next(colour for colour in itertools.count() if colour not in taken)

    def add(self, run: Run) -> None:
        numbered = replace(run, number=next(self._numbers), colour=self.colour_for(run.document))
        self._show([*self._survivors(run.document), numbered], numbered.number)

    def reset(self, runs: Sequence[Run] = (), current: int = -1) -> None:
        """Hold these runs alone, with the one at position `current` on show."""
        numbered = [replace(run, number=next(self._numbers)) for run in runs]
        self._show(numbered, numbered[current].number if numbered else None)

    def update(self, number: int, **changes: Any) -> None:
        """Change fields of a run, if it is still here."""
        if number in self._runs:
            self._runs[number] = replace(self._runs[number], **changes)
            self.changed.emit()

    def remove(self, number: int) -> None:
        rest = [run for run in self if run.number != number]
        newest = rest[-1].number if rest else None
        self._show(rest, newest if self._current == number else self._current)

    def choose(self, number: int) -> None:
        if number != self._current:
            self._show(list(self), number)

    def _survivors(self, document: Document) -> list[Run]:
        unnamed = [run for run in self if run.name is None and not run.document.runs_like(document)]
        return [run for run in self if run.name is not None or run in unnamed[1 - MOST_UNNAMED :]]

    def _show(self, runs: Sequence[Run], current: int | None) -> None:
        self._runs, self._current = {run.number: run for run in runs}, current
        self.changed.emit()
