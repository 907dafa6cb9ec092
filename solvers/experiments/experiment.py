"""What every experiment declares, and the plain values in which it reports."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import ClassVar, Literal

from solvers.driver import Cancelled, Driver
from solvers.parameters import Settings

Cell = str | int | float | None  # None is an empty cell

STOPPED_NOTE = "The experiment was stopped early, so these findings are incomplete."


@dataclass(frozen=True)
class Table:
    title: str
    header: tuple[str, ...]
    rows: tuple[tuple[Cell, ...], ...]


@dataclass(frozen=True)
class Series:
    """Series of one name in a chart share a colour. A dashed one is a law or a published figure."""

    name: str
    x: tuple[float, ...]
    y: tuple[float, ...]
    style: Literal["line", "points", "dashed"] = "line"


@dataclass(frozen=True)
class Chart:
    title: str
    x_label: str
    y_label: str
    series: tuple[Series, ...]
    log_x: bool = False
    log_y: bool = False


@dataclass(frozen=True)
class Findings:
    tables: tuple[Table, ...] = ()
    charts: tuple[Chart, ...] = ()
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Experiment(Settings, ABC):
    """An experiment with its parameters, as a frozen value."""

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
