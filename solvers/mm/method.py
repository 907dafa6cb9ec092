"""The MM-estimator as a method (Yohai, 1987), with the constants of R's `lmrob`.

The S-estimate gives a scale and a start that nearly half of the rows cannot spoil. The M-step then descends
the bisquare loss at that scale to the nearest minimum, which wins back the precision that the start lacks.
"""

from contextlib import suppress
from dataclasses import dataclass, replace

from solvers.arrays import Floats
from solvers.criterion import Criterion
from solvers.driver import Cancelled, Driver
from solvers.inputs import Refusal
from solvers.losses.bisquare import TUNING
from solvers.method import Method, Outcome, Stop, record_point
from solvers.mm.reweighting import reweight, write_residuals
from solvers.mm.s_estimate import ScaleSearch
from solvers.parameters import parameter
from solvers.problem import Problem
from solvers.trace import StepKind

MOST_COEFFICIENTS = 300
MOST_ITERATIONS = 1000
TOLERANCE = 1e-10  # for a step of the fitted values, in thresholds


@dataclass(frozen=True)
class MMSearch(Method):
    """With `starts=0`, a given scale and a starting point, only the M-step runs: a quick fit nearby."""

    name = "mm"
    title = "Reweighting (MM)"
    summary = "Searches random starts for the fit of least robust scale, then reweights the rows from there."

    starts: int = parameter(
        500,
        "Random starts",
        "Fits through a few random rows, to search from. More help with many predictors and many outliers.",
        low=0,
        high=100_000,
    )
    seed: int = parameter(0, "Seed", "The same seed gives the same random starts.", low=0, high=2**31 - 1)

    def refusal(self, criterion: Criterion) -> str | None:
        if criterion.is_mm:
            return None
        return "Reweighting is for the MM-estimator. Choose that model, or the automatic method."

    def check_size(self, n: int, m: int) -> None:
        if m > MOST_COEFFICIENTS:
            raise Refusal(
                f"The MM-estimator takes up to {MOST_COEFFICIENTS} coefficients, and this problem has {m:,}. "
                "Remove some terms, or use Huber's loss."
            )

    def solve(self, problem: Problem, x0: Floats | None, driver: Driver) -> Outcome:
        given, search = problem.criterion.rho_scale, None
        with suppress(Cancelled):
            search = ScaleSearch(problem, driver)
            if self.starts == 0 and x0 is not None and given is not None:
                return _m_step(search, search.scaling.from_point(x0), given)
            start = search.run(self.starts, self.seed, x0)
            outcome = _m_step(search, start.coordinates, given or start.scale)
            is_exact = outcome.stop is Stop.SETTLED and given is None and search.is_exact(start)
            return replace(outcome, stop=Stop.EXACT_MAJORITY) if is_exact else outcome
        if search is None or search.best is None:
            return Outcome.unstarted(problem, x0)
        return _outcome(search, search.best.coordinates, given or search.best.scale, Stop.USER, 0)


def _m_step(search: ScaleSearch, start: Floats, scale: float) -> Outcome:
    """Reweight at a fixed scale until the fit settles. These are the iterations that a trace shows."""
    driver, problem = search.driver, search.problem.with_criterion(rho_scale=scale)
    coordinates, iteration = start.copy(), 0

    def record(kind: StepKind) -> None:
        if driver.recorder is not None:
            point = search.scaling.to_point(coordinates)
            record_point(driver, kind, problem, point, iteration, search.evaluations + iteration)

    record(StepKind.START)
    driver.report("Reweighting")
    write_residuals(search.rows, coordinates)
    for iteration, _ in enumerate(driver.chunks(), 1):
        moved = reweight(search.rows, coordinates, TUNING * scale)
        record(StepKind.ITERATION)
        if moved <= TOLERANCE or iteration == MOST_ITERATIONS:
            stop = Stop.SETTLED if moved <= TOLERANCE else Stop.UNSETTLED
            return _outcome(search, coordinates, scale, stop, iteration)
    return _outcome(search, coordinates, scale, Stop.USER, iteration)


def _outcome(search: ScaleSearch, coordinates: Floats, scale: float, stop: Stop, iterations: int) -> Outcome:
    point, dropped = search.scaling.to_point(coordinates), search.scaling.dropped
    return Outcome(point, stop, iterations, search.evaluations + iterations, dropped=dropped, scale=scale)
