"""What every method declares, and what it hands back."""

from abc import ABC, abstractmethod
from bisect import bisect_left
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from solvers.arrays import Floats, Ints, Signs
from solvers.criterion import Criterion
from solvers.driver import Driver
from solvers.parameters import Settings
from solvers.problem import Problem
from solvers.stopping import Stop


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

    def resolved(self, problem: Problem) -> "Method":
        """The method that will really run; only `auto` answers with another."""
        return self

    @property
    def protocol_interval(self) -> int:
        """Iterations between lines of the protocol."""
        return 1

    @abstractmethod
    def solve(self, problem: Problem, x0: Floats | None, driver: Driver) -> Outcome:
        """Minimise in `driver.chunks()`, writing steps to `driver.recorder` if there is one.

        When the chunks end early, return the best point so far with `Stop.USER`.
        """
