"""The r-algorithm and plain subgradient descent, as methods with their parameters."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, ClassVar

from solvers.arrays import Floats
from solvers.criterion import Criterion
from solvers.driver import Cancelled, Driver
from solvers.inputs import Refusal
from solvers.method import Method, Outcome
from solvers.parameters import parameter
from solvers.problem import Problem
from solvers.ralg import regression
from solvers.ralg.initialisation import as_given, scaled
from solvers.ralg.recurrence import ADAPTIVE, DIMINISHING, EXACT, RalgState, StepRules
from solvers.ralg.running import run_recurrence

MOST_COEFFICIENTS = 10_000  # the m × m dilation matrix B then takes 800 MB


@dataclass(frozen=True, kw_only=True)
class SubgradientMethod(Method):
    """A method that needs only f and a subgradient, and so minimises any convex function."""

    h0: float = parameter(
        1.0, "First step h0", "Best near the distance from the start to the minimum.", low=0, exclusive=True
    )
    epsg: float = parameter(
        1e-12, "Subgradient epsg", "Stop when the subgradient is shorter than this.", low=0
    )
    epsx: float = parameter(1e-6, "Move epsx", "Stop when an iteration moves less than this.", low=0)
    maxitn: int = parameter(
        10_000, "Iterations maxitn", "Stop after this many iterations.", low=1, high=10**9
    )
    intp: int = parameter(
        10, "Protocol every intp", "Iterations between lines of the protocol; 0 for none.", low=0, high=10**9
    )
    scaling: bool = parameter(
        True,
        "Scale the problem",
        "Work on centred, uncorrelated columns, and judge the tolerances by the problem's own sizes, "
        "so that its units do not matter.",
    )

    @property
    @abstractmethod
    def rules(self) -> StepRules:
        """The parameters, as the kernels take them."""

    @property
    def protocol_interval(self) -> int:
        return self.intp

    @property
    def stall_advice(self) -> str:
        """What to change if it stops as though it had converged, but short of the minimum."""
        return "Lower epsx and epsg." if self.scaling else "Tick “Scale the problem”, or lower epsx and epsg."

    def refusal(self, criterion: Criterion) -> str | None:
        if criterion.is_convex:
            return None
        return f"{self.title} needs a convex objective, and this model's is not. Choose the automatic method."

    def check_size(self, n: int, m: int) -> None:
        if m > MOST_COEFFICIENTS:
            raise Refusal(
                f"{self.title} keeps an m × m matrix, and takes up to {MOST_COEFFICIENTS:,} coefficients, "
                f"not {m:,}. Use fewer, or for a regression choose the automatic method."
            )

    def solve(self, problem: Problem, x0: Floats | None, driver: Driver) -> Outcome:
        """For a regression. Other functions go through `function.minimize_function`."""
        try:
            start = scaled(problem, x0, driver) if self.scaling else as_given(problem, x0)
        except Cancelled:
            return Outcome.unstarted(problem, x0)
        state = RalgState.at(start.point, start.B)
        advance = partial(regression.advance, start.objective, state, self.rules)
        return replace(run_recurrence(state, advance, start.user, driver), dropped=start.dropped)


@dataclass(frozen=True, kw_only=True)
class RAlgorithm(SubgradientMethod):
    """Shor's r(α)-algorithm, after Stetsyuk's programs ralgb5a and ralmpr (Stetsyuk and Khomiak, 2024)."""

    name: ClassVar[str] = "r-algorithm"
    title: ClassVar[str] = "Shor's r-algorithm"
    summary: ClassVar[str] = (
        "Subgradient descent in a space that is stretched along the difference of successive subgradients."
    )

    alpha: float = parameter(
        2.0, "Dilation α", "How much each iteration stretches the space; 2 to 4 works well.", low=1, high=100
    )
    q1: float = parameter(
        1.0,
        "Step factor q1",
        "Multiplies the step size when an iteration needed only one step: "
        "1 for a non-smooth function, 0.8 to 0.95 for a smooth one.",
        low=0.1,
        high=1,
    )
    step_rule: str = parameter(
        "adaptive",
        "Step rule",
        "Adaptive steps stop just past the minimum along the line; the exact search goes back to it.",
        choices={"adaptive": "adaptive", "exact": "exact line search"},
    )
    finish: bool = parameter(
        True, "Finish exactly", "At the end, move from the record point to the exact minimum, and prove it."
    )

    @classmethod
    def published(cls, **changes: Any) -> RAlgorithm:
        """The settings of Stetsyuk and Khomiak (2024), with neither scaling nor finish."""
        return replace(cls(epsg=1e-16, intp=500, scaling=False, finish=False), **changes)

    @property
    def rules(self) -> StepRules:
        step_rule = ADAPTIVE if self.step_rule == "adaptive" else EXACT
        return StepRules(step_rule, self.alpha, self.h0, self.q1, self.epsg, self.epsx, self.maxitn)

    @property
    def wants_finish(self) -> bool:
        return self.finish

    @property
    def stall_advice(self) -> str:
        if self.q1 < 1:
            return "Raise q1 to 1: below that, the step can shrink to nothing before the minimum."
        if self.step_rule != "adaptive":
            return "Choose the adaptive step rule."
        return super().stall_advice if 2 <= self.alpha <= 4 else "Choose an α from 2 to 4."


@dataclass(frozen=True, kw_only=True)
class Subgradient(SubgradientMethod):
    """x ← x − h·g/‖g‖ with h = h0/√k at iteration k."""

    name: ClassVar[str] = "subgradient"
    title: ClassVar[str] = "Subgradient descent"
    summary: ClassVar[str] = (
        "Ever shorter steps against the subgradient; it zigzags where the r-algorithm does not."
    )

    @property
    def rules(self) -> StepRules:
        return StepRules(DIMINISHING, 1.0, self.h0, 1.0, self.epsg, self.epsx, self.maxitn)
