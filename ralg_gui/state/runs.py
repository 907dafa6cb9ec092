"""The finished runs of a session."""

import itertools
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal

from ralg_gui.model.document import Document
from ralg_gui.model.run import Run
from ralg_gui.model.run_titles import Titled, run_titles
from solvers.method import Method

MOST_TICKED = 8  # unnamed runs that are ticked (`shown`) at once; older ones stay, unticked


class Runs(QObject):
    """A run leaves only when it is removed, or when a repeat of it gives all that it gave."""

    changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.next_number = 1
        self._runs: dict[int, Run] = {}
        self._current: int | None = None
        self._valued: set[int] = set()  # the numbers of runs that were slow, or have been saved
        self._repeats: dict[int, int] = {}  # the number of the repeat that took each run's place
        self._named: list[tuple[int, str | None]] = []  # the numbers and names that the titles were made for

    def __iter__(self) -> Iterator[Run]:
        """Oldest first."""
        return iter(list(self._runs.values()))

    @property
    def current(self) -> Run | None:
        """The run whose result is on show."""
        return None if self._current is None else self._runs[self._current]

    def get(self, number: int) -> Run | None:
        """That run, or the repeat that took its place."""
        while number in self._repeats:
            number = self._repeats[number]
        return self._runs.get(number)

    def is_work(self, run: Run) -> bool:
        """Whether the user would miss it: it has a name, took a while, or has been saved."""
        return run.name is not None or run.number in self._valued or bool(run.slow_inferences)

    def note_saved(self) -> None:
        self._valued |= self._runs.keys()

    def colour_for(self, document: Document) -> int:
        """The colour of a run of this document: that of the run which it repeats, or a new one."""
        return _free_colour(self, self._twins(document))

    def title_for(self, document: Document, method: Method) -> str:
        """The name that a run of this document will have."""
        twins = self._twins(document)
        return run_titles([*(_titled(run) for run in self if run not in twins), Titled(document, method)])[-1]

    def add(self, run: Run, *, slow: bool = False) -> None:
        replaced = [twin for twin in self._twins(run.document) if _supersedes(run, twin)]
        for twin in replaced:
            slow |= twin.number in self._valued
            if not twin.was_stopped:  # the same result, so its statistics still hold
                document = replace(run.document, inference=twin.document.inference)
                others = {**run.slow_inferences, **twin.other_inferences}
                ranges = run.ranges if twin.ranges is None else twin.ranges
                run = replace(twin, document=document, design=run.design, result=run.result)
                run = replace(run, other_inferences=others, ranges=ranges, shown=True)
        run = replace(run, number=self._new_number(), colour=_free_colour(self, replaced))
        self._repeats |= {twin.number: run.number for twin in replaced}
        self._valued |= {run.number} if slow else set()
        rest = [each for each in self if each not in replaced]
        # All but the newest MOST_TICKED − 1 are unticked, which leaves a place for the new run.
        older = [each for each in rest if each.shown and each.name is None][: 1 - MOST_TICKED]
        self._show(
            [*(replace(each, shown=False) if each in older else each for each in rest), run], run.number
        )

    def reset(self, runs: Sequence[Run] = (), current: int = -1) -> None:
        """Hold these saved runs alone, with the one at position `current` on show."""
        numbered = [replace(run, number=self._new_number()) for run in runs]
        self._valued = {run.number for run in numbered}
        self._show(numbered, numbered[current].number if numbered else None)

    def update(self, number: int, **changes: Any) -> None:
        """Change fields of a run, if it is still here."""
        self.revise(number, lambda run: replace(run, **changes))

    def revise(self, number: int, change: Callable[[Run], Run]) -> None:
        if (run := self.get(number)) is not None:
            self._show([change(run) if each is run else each for each in self], self._current)

    def untick_all(self) -> None:
        self._show([replace(run, shown=False) if run.shown else run for run in self], self._current)

    def remove(self, numbers: Collection[int]) -> list[Run]:
        """Remove the runs with these numbers, and return them for `put_back`."""
        going = set(map(self.get, numbers))
        removed, rest = ([run for run in self if (run in going) is goes] for goes in (True, False))
        newest = rest[-1].number if rest else None
        self._show(rest, newest if self.current in going else self._current)
        return removed

    def put_back(self, runs: Sequence[Run]) -> None:
        """In their old places, with the last of them on show."""
        held = list(self)
        for run in runs:
            is_taken = any(other.colour == run.colour for other in held)
            held.append(replace(run, colour=_free_colour(held)) if is_taken else run)
        self._show(sorted(held, key=lambda run: run.number), runs[-1].number if runs else self._current)

    def choose(self, number: int) -> None:
        if number != self._current:
            self._show(list(self), number)

    def _twins(self, document: Document) -> list[Run]:
        # A document's twins are the unnamed runs that running it would repeat.
        return [run for run in self if run.name is None and run.document.runs_like(document)]

    def _new_number(self) -> int:
        self.next_number += 1
        return self.next_number - 1

    def _show(self, runs: Sequence[Run], current: int | None) -> None:
        if (named := [(run.number, run.name) for run in runs]) != self._named:
            titles = zip(runs, run_titles([_titled(run) for run in runs]), strict=True)
            runs = [run if run.label == title else replace(run, label=title) for run, title in titles]
        self._runs, self._current, self._named = {run.number: run for run in runs}, current, named
        self.changed.emit()


def _titled(run: Run) -> Titled:
    return Titled(run.document, run.result.method, run.name)


def _supersedes(run: Run, twin: Run) -> bool:
    # A stopped twin gives way to a run that finished or got as far; a finished one only to the same point.
    if twin.was_stopped:
        return not run.was_stopped or run.result.iterations >= twin.result.iterations
    return not run.was_stopped and np.array_equal(run.result.point, twin.result.point)


def _free_colour(runs: Iterable[Run], leaving: Sequence[Run] = ()) -> int:
    if leaving:
        return leaving[0].colour
    taken = {run.colour for run in runs}
    return next(colour for colour in itertools.count() if colour not in taken)
