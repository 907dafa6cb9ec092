"""How near the minimum a method came by itself, without the finish, and with how much work."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ralg_gui.model.run import Run
from ralg_gui.model.run_titles import factored
from solvers.functions import ConvexFunction
from solvers.grid import Cell, Grid
from solvers.linalg.sampling import SAMPLE_ROWS, scattered_rows, typical
from solvers.method import Stop
from solvers.proof.certificate import MANY_COEFFICIENTS
from solvers.trace import StepKind
from solvers.wording import number

CONVERGED = (Stop.SMALL_STEP, Stop.SMALL_GRADIENT)
_SHARE_OF_MINIMUM = 1e-6
_SHARE_OF_RANGE = 1e-7  # for a minimum at or near 0


def tolerance(run: Run, minimum: float) -> float:
    """How near the minimum counts as reaching it: a power of ten that suits the run's problem."""
    if run.design is None or run.fit is None:
        function = run.document.subject
        assert isinstance(function, ConvexFunction)
        usual = function(function.start)[0] - minimum
    else:  # the loss of a flat fit, estimated from a sample
        problem = run.design.problem
        rows = scattered_rows(problem.n, SAMPLE_ROWS)
        y, loss = problem.y[rows], run.fit.criterion.loss_function
        usual = loss.total(y - typical(y) * problem.intercept, problem.weights[rows]) * problem.n / len(rows)
    size = max(_SHARE_OF_MINIMUM * abs(minimum), _SHARE_OF_RANGE * usual) or _SHARE_OF_MINIMUM
    return 10.0 ** math.ceil(math.log10(min(size, 1e300)))


def shortfall(run: Run) -> float | None:
    """How far above the minimum the method itself ended; None if the minimum is not known."""
    minimum, result = _known_minimum(run), run.result
    own = result.objective if result.before_finish is None else result.before_finish
    return None if minimum is None else max(own - minimum, 0.0)


def has_stalled(run: Run) -> bool:
    """Whether the method stopped as though it had converged, but short of the minimum."""
    minimum = _known_minimum(run)
    return (
        run.result.stop in CONVERGED
        and minimum is not None
        and (shortfall(run) or 0.0) > tolerance(run, minimum)
    )


def _known_minimum(run: Run) -> float | None:
    """The bound of a small linear programme is its minimum. Any other bound may lie far below."""
    if isinstance(function := run.document.subject, ConvexFunction):
        return function.minimum
    if run.result.optimal:
        return run.result.objective
    is_linear = run.fit is not None and run.fit.criterion.is_piecewise_linear
    is_tight = is_linear and len(run.result.point) < MANY_COEFFICIENTS and run.result.lower_bound
    return run.result.lower_bound if is_tight else None


class Standing(NamedTuple):
    """A run's work until it came within the tolerance; None if it never did."""

    run: Run
    evaluations: int | None
    iterations: int | None
    seconds: float | None
    shortfall: float  # at its end


class Standings(NamedTuple):
    places: list[Standing]  # the winner first
    tolerance: float
    is_minimum: bool  # whether they are measured from the minimum, or only from the best value found


def standings(runs: Sequence[Run]) -> Standings:
    """Runs on one problem, by their evaluations and then their iterations. Times would rank by noise."""
    known = [minimum for run in runs if (minimum := _known_minimum(run)) is not None]
    minimum = max(known, default=min(run.result.objective for run in runs))
    within = tolerance(runs[0], minimum)

    def standing(run: Run) -> Standing:
        trace = run.result.trace
        assert trace is not None
        excess = trace.record[trace.kind != StepKind.FINISH] - minimum
        left = max(float(excess[-1]), 0.0)
        if left > within:
            return Standing(run, None, None, None, left)
        row = int(np.argmax(excess <= within))
        return Standing(run, int(trace.evaluations[row]), int(trace.iteration[row]), trace.seconds[row], left)

    def rank(each: Standing) -> tuple[float, float]:
        return (
            (math.inf, each.shortfall)
            if each.evaluations is None
            else (each.evaluations, each.iterations or 0)
        )

    return Standings(
        sorted((standing(run) for run in runs if run.result.trace), key=rank), within, bool(known)
    )


def standings_sentence(found: Standings) -> str:
    target = "the minimum" if found.is_minimum else "the best value found"
    return f"Work to come within {number(found.tolerance)} of {target}, before any exact finish."


def standings_grid(found: Standings) -> Grid:
    rows: list[list[Cell]] = []
    shared, names = factored([each.run.title for each in found.places])
    for place, (_, evaluations, iterations, seconds, left) in enumerate(found.places, 1):
        work: list[Cell] = ["never", None, None]
        if evaluations is not None and seconds is not None:
            work = [evaluations, iterations, float(f"{seconds:.2g}")]
        rows.append(
            [f"{'–' if evaluations is None else place}  {names[place - 1]}", *work, float(f"{left:.2g}")]
        )
    notes = [standings_sentence(found), "The least evaluations win. Each is about one pass over the data."]
    return Grid.of_rows(
        "Race", [shared or "Run", "Evaluations", "Iterations", "Seconds", "Final distance"], rows, notes
    )
