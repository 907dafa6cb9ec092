"""What every experiment declares, and the plain values in which it reports."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import ClassVar

from solvers.driver import Cancelled, Driver
from solvers.grid import Grid
from solvers.parameters import Settings
from solvers.picture import Line, Mark, Picture, Points

STOPPED_NOTE = "The experiment was stopped early, so these findings are incomplete."


@dataclass(frozen=True)
class Findings:
    tables: tuple[Grid, ...] = ()
    charts: tuple[Picture, ...] = ()
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Experiment(Settings, ABC):
    """An experiment with its parameters, as a frozen value."""

    name: ClassVar[str]
    title: ClassVar[str]  # for a menu
    summary: ClassVar[str]  # a sentence or two on what it shows

    @abstractmethod
    def stages(self, driver: Driver) -> Iterator[Findings]:
        """Yield all the findings so far after each piece of work, and `driver.report` progress.

        On Stop, raise `Cancelled` (as `driver.check` does) rather than yield an unfinished piece.
        """

    def run(self, driver: Driver | None = None) -> Findings:
        """Run to the end or to Stop. The findings so far are always in `driver.partial`."""
        driver = driver or Driver()
        findings = Findings()
        with suppress(Cancelled):
            for findings in self.stages(driver):
                driver.partial = findings
            return findings
        return replace(findings, notes=(STOPPED_NOTE, *findings.notes))


def series(
    name: str, x: Sequence[float], y: Sequence[float], colour: int, *, published: bool = False
) -> Mark:
    """One curve of a chart. A published figure, or one to compare with, is dashed."""
    if len(x) == 1:
        return Points(x, y, colour=colour, id=name, label=name)
    return Line(x, y, 1.3 if published else 2.0, published, colour=colour, id=name, label=name)
