"""What every method declares, and what it hands back."""

from abc import ABC, abstractmethod
from bisect import bisect_left
from dataclasses import dataclass
from enum import Enum
from typing import ClassVar, NamedTuple

import numpy as np

from solvers.arrays import Floats, Ints, Signs
from solvers.criterion import Criterion
from solvers.driver import Driver
from solvers.parameters import Settings
from solvers.problem import Problem
from solvers.trace import StepKind


class Stop(Enum):
    """Why a run ended: a clause to follow "It stopped because", advice, and the r-algorithm's exit code."""

    NO_DESCENT = ("no nodal line descends from this node", "", None)
    SOLVED = ("the optimality conditions hold", "", None)
    SMALL_GRADIENT = ("the subgradient fell below epsg", "Lower epsg, or choose the automatic method.", 2)
    SMALL_STEP = ("an iteration moved less than epsx", "Lower epsx, or choose the automatic method.", 3)
    ITERATION_LIMIT = (
        "it reached the iteration limit",
        "Raise the limit, or choose the automatic method.",
        4,
    )
    LONG_DESCENT = (
        "it took over 500 steps in one direction",
        "Raise h0, and check that the function has a minimum.",
        5,
    )
    BREAKDOWN = ("rounding error left no direction to follow", "Choose the automatic method.", None)
    NO_PROJECTION = ("the projected gradient vanished", "Let the method release bounds.", None)
    SEARCHED = ("the search was complete", "", None)
    SETTLED = ("the fit had settled", "", None)
    UNSETTLED = (
        "it reached its iteration limit before the fit settled",
        "Try a larger scale, or fewer terms.",
        None,
    )
    EXACT_MAJORITY = (
        "over half of the rows lie exactly on the fit, so it ignores all others",
        "If the response has many equal values, choose a quantile or least squares.",
        None,
    )
    WORK_BUDGET = ("its work budget was spent", "Raise the budget to search further.", None)
    USER = ("you stopped it", "Run it again to the end.", None)

    def __init__(self, reason: str, advice: str, exit_code: int | None) -> None:
        self.reason, self.advice, self.exit_code = reason, advice, exit_code


class Node(NamedTuple):
    """Where a nodal descent ended. Rows are the n of the data, then n + j for coefficient j's penalty."""

    point: Floats
    basis: Ints  # the rows that meet here, sorted
    sides: Signs  # the sign of each row's residual, which also settles ties; 0 in the basis
    dropped: tuple[int, ...]

    def data_basis(self, n: int) -> Ints:
        return self.basis[: bisect_left(self.basis.tolist(), n)]


@dataclass(frozen=True, eq=False)
class Outcome:
    """A method's best point, with hints that the proof checks against the data and never trusts."""

    point: Floats
    stop: Stop
    iterations: int
    evaluations: int
    basis: Ints | None = None  # the data rows that meet at the point, if it is a node
    dual: Floats | None = None  # a multiplier for each data row
    dropped: tuple[int, ...] = ()  # redundant columns of X, held at zero
    exhaustive: bool = False  # a search's own word that it left no node unvisited, which is no proof
    node: Node | None = None  # the optimal node, which saves the proof a descent of its own
    objective: float | None = None  # of the point; saves a stopped run a pass over the data
    scale: float | None = None  # of the loss, if the method found it along with the point

    @classmethod
    def unstarted(cls, problem: Problem, x0: Floats | None) -> Outcome:
        """The outcome of a run that was stopped before its first step."""
        return Outcome(np.zeros(problem.m) if x0 is None else x0, Stop.USER, 0, 0)


@dataclass(frozen=True)
class Method(Settings, ABC):
    """A method with its parameters, as a frozen value."""

    name: ClassVar[str]  # for `solvers.fit` and the command
    title: ClassVar[str]  # for the window
    summary: ClassVar[str]  # one sentence, for a tooltip

    @abstractmethod
    def refusal(self, criterion: Criterion) -> str | None:
        """Why this method cannot minimise the criterion, with the way out; None if it can."""

    def check_size(self, n: int, m: int) -> None:
        """Raise Refusal, before anything is allocated, if the problem is past this method's limits."""

    def resolved(self, problem: Problem) -> Method:
        """The method that will really run; only `auto` answers with another."""
        return self

    @property
    def protocol_interval(self) -> int:
        """Iterations between lines of the protocol."""
        return 1

    @property
    def wants_finish(self) -> bool:
        """Whether `solvers.solve` should go on from this method's record point to the exact minimum."""
        return False

    @abstractmethod
    def solve(self, problem: Problem, x0: Floats | None, driver: Driver) -> Outcome:
        """Minimise in `driver.chunks()`, writing steps to `driver.recorder` if there is one.

        When the chunks end early, return the best point so far with `Stop.USER`.
        """


def record_finish(problem: Problem, outcome: Outcome, driver: Driver) -> None:
    """Add to the trace the move from a method's last iterate to the exact minimum."""
    record_point(driver, StepKind.FINISH, problem, outcome.point, outcome.iterations, outcome.evaluations)


def record_point(
    driver: Driver, kind: StepKind, problem: Problem, point: Floats, iteration: int, evaluations: int
) -> None:
    if driver.recorder is not None:
        driver.recorder.add_one(
            kind, iteration=iteration, evaluations=evaluations, point=point, f=problem.objective(point)
        )
