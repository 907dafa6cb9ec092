"""A run's result in sentences. The window, the command and every export use these."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ralg_gui.model.convergence import CONVERGED, has_stalled, shortfall, tolerance
from ralg_gui.model.design import Design
from ralg_gui.model.document import objective_symbol
from ralg_gui.model.run import Run
from solvers.cost import fits_in_a_frame
from solvers.functions import ConvexFunction
from solvers.linalg.zero import clean_residuals
from solvers.method import Stop
from solvers.ralg.method import SubgradientMethod
from solvers.statistics.inference import Inference
from solvers.wording import counted, listed, number

_MOST_TERMS_SPELLED_OUT = 6
_LONGEST_NAMES = 60
_MOST_ROWS_NAMED = 6
_FEW_DEGREES = 3  # of freedom; with fewer, a 95 % interval reaches over three standard errors
_SOLVED = (Stop.NO_DESCENT, Stop.SOLVED)
_CENTRING = "Subtract a typical value from a column before taking its powers or products."


class Verdict(NamedTuple):
    optimal: bool
    headline: str
    detail: str

    def __str__(self) -> str:
        return f"{self.headline} {self.detail}"


def verdict(run: Run) -> Verdict:
    result = run.result
    value = f"{objective_symbol(run.document.subject)}\xa0=\xa0{number(result.objective, 8)}"
    equation = fitted_equation(run)
    answer = f"{equation}, with {value}." if equation else f"{value}."
    stall = " The method itself stalled." if has_stalled(run) and result.optimal else ""
    doubts = run.advice or ()
    heading = " ".join([headline(run) + stall, *(each.headline for each in doubts)])
    sentences = [*(each.detail for each in doubts), answer, stop_sentence(run), _solver_advice(run)]
    return Verdict(result.optimal, heading, " ".join(filter(None, sentences)))


def _solver_advice(run: Run) -> str:
    result = run.result
    if run.design is not None and run.fit is not None and run.fit.nearly_dependent:
        return near_dependence(run.design, run.fit.nearly_dependent, run.fit.dropped)
    # Where the minimum is not known, a wide gap may be a stall.
    is_wide = result.stop in CONVERGED and (result.gap or 0.0) > tolerance(run, result.objective)
    if (has_stalled(run) or is_wide) and isinstance(result.method, SubgradientMethod):
        return result.method.stall_advice
    if run.fit is None and result.stop in CONVERGED:
        return "Lower epsx and epsg to come closer."
    if run.fit is None:  # a function has no automatic method
        return result.stop.advice.replace(", or choose the automatic method", "")
    if not result.optimal and result.stop in _SOLVED:
        return f"Rounding error is too large to prove it. {_CENTRING}"
    was_cut_short = result.before_finish is not None and result.stop not in CONVERGED
    return result.stop.advice if was_cut_short or not result.optimal else ""


def tone(run: Run) -> str:
    """The verdict's colour, as in `Finding`. A function and MM have no proof, so converging is enough."""
    if has_stalled(run) or run.advice:
        return "doubt"
    if run.result.optimal:
        return "good"
    has_no_proof = run.result.stop is Stop.SETTLED or (run.fit is None and run.result.stop in CONVERGED)
    return "quiet" if has_no_proof else "doubt"


def headline(run: Run) -> str:
    result, fit = run.result, run.fit
    if fit is not None and not fit.criterion.is_convex:
        if not fit.optimal:
            return "Best found, not proved to be the global minimum."
        return "Global minimum: the fit is exact." if fit.proved else "Global minimum: every node searched."
    if fit is not None and fit.nearly_dependent:
        return "Not proved optimal: some columns are nearly dependent."
    if result.optimal:
        return "Optimal, but not unique." if fit is not None and fit.unique is False else "Optimal."
    if result.gap is not None:
        return f"Stopped within {number(result.gap, 2)} of optimal."
    if isinstance(function := run.document.subject, ConvexFunction):
        return f"Stopped {number(max(result.objective - function.minimum, 0), 2)} above the known minimum."
    return "Not proved optimal."


def proof_answer(proved: bool, optimal: bool) -> str:
    """For a table that asks "Proved optimal"."""
    if proved:
        return "yes"
    return "every node searched" if optimal else "no"


def near_dependence(design: Design, columns: Sequence[int], dropped: Sequence[int]) -> str:
    opening = "Dropped, since the" if set(columns) <= set(dropped) else "The"
    return (
        f"{opening} other columns give it almost exactly: {_column_names(design, columns)}. "
        f"A fit that uses the small difference may be better. {_CENTRING}"
    )


def _column_names(design: Design, columns: Sequence[int]) -> str:
    return listed([f"“{design.regressors[column].name}”" for column in columns])


def stop_sentence(run: Run) -> str:
    """How the method ended and, if the finish went on from there, how far it had come by itself."""
    result, left = run.result, shortfall(run)
    code = "" if result.stop.exit_code is None else f" (exit code {result.stop.exit_code})"
    verb, place, rest = "stalled" if has_stalled(run) else "stopped", "", ""
    if result.before_finish is not None and left:
        place, rest = f" {number(left, 2)} above the minimum", " The finish did the rest."
    return (
        f"{result.method.title} {verb}{place} after {counted(result.iterations, 'iteration')}"
        f"{':' if verb == 'stalled' else ' because'} {result.stop.reason}{code}.{rest}"
    )


def fitted_equation(run: Run) -> str | None:
    """Without the terms that are zero; None if it is still too long to read, or has arbitrary values."""
    if run.design is None or run.result.point[list(run.unidentified)].any():
        return None
    factors = ([""] if run.design.spec.intercept else []) + [
        f" · {each.name}" for each in run.design.regressors
    ]
    terms = [(value, name) for value, name in zip(run.result.point, factors, strict=True) if value != 0]
    if len(terms) > _MOST_TERMS_SPELLED_OUT or sum(len(name) for _, name in terms) > _LONGEST_NAMES:
        return None
    (first, factor), *others = terms or [(0.0, "")]
    rest = "".join(f" {'−' if value < 0 else '+'} {number(abs(value))}{name}" for value, name in others)
    return f"{run.design.spec.response.name} = {number(first)}{factor}{rest}"


def remarks(run: Run) -> list[str]:
    """What a reader of the coefficients must also know."""
    design, fit = run.design, run.fit
    if design is None or fit is None:
        function = run.document.subject
        assert isinstance(function, ConvexFunction)
        return [f"The known minimum is {number(function.minimum, 12)}."]
    notes = list(design.notes)
    if redundant := [column for column in fit.dropped if column not in fit.nearly_dependent]:
        names = _column_names(design, redundant)
        notes.append(f"Dropped as redundant, since the other columns already give it: {names}.")
    if entangled := [
        term.name for term, columns in design.term_columns.items() if _is_entangled(run, columns)
    ]:
        notes.append(
            f"Not identified: some effects of {listed([f'“{name}”' for name in entangled])} "
            "cannot be told apart, as the columns of one give those of another. Leave one of these terms out."
        )
    if fit.unique is False:
        notes.append(_ambiguity(run))
    if len(design.row_mask.left_out):
        rows = design.row_mask.left_out
        reason = f"row {design.dataset.table.row_numbers[rows[0]]}: {design.row_mask.reason(int(rows[0]))}"
        notes.append(f"{counted(len(rows), 'row')} left out ({'first, ' if len(rows) > 1 else ''}{reason}).")
    if run.inference is not None:
        notes += filter(
            None, [run.inference.reason, *run.inference.cautions, _on_wide_intervals(run, run.inference)]
        )
    return notes


def _on_wide_intervals(run: Run, inference: Inference) -> str | None:
    if inference.se is None or inference.freedom is None:
        return None
    wide = np.flatnonzero((inference.freedom < _FEW_DEGREES) & (inference.se > 0)).tolist()
    if not wide:
        return None
    return (
        f"Wide intervals for {listed([f'“{run.names[j]}”' for j in wide])}: very few rows, groups or "
        f"stretches of time show the spread, which leaves under {_FEW_DEGREES} degrees of freedom."
    )


def _is_entangled(run: Run, columns: Sequence[int]) -> bool:
    """Whether a term has an arbitrary coefficient that was not simply dropped."""
    assert run.fit is not None
    kept = {j for j in columns if j - run.fit.has_intercept not in run.fit.dropped}
    return not kept.isdisjoint(run.unidentified)


def _ambiguity(run: Run) -> str:
    if run.ranges is None:
        return "Other coefficients fit exactly as well."
    low, high = run.ranges.T
    loose = ~np.isclose(low, high, rtol=1e-9, atol=0, equal_nan=True)
    names = [name for name, differs in zip(run.names, loose, strict=True) if differs]
    return f"The optimal fits differ in {listed(names) or 'effects that are not identified'}."


def basis_sentence(run: Run) -> str | None:
    design, fit = run.design, run.fit
    if design is None or fit is None:
        return None
    problem = design.problem
    rows = [design.row_name(index) for index in sorted(fit.basis) if index < problem.n]
    if not rows:
        return None
    if len(rows) > 1 and design.dataset.label is None:
        rows = [f"rows {rows[0].removeprefix('row ')}", *(name.removeprefix("row ") for name in rows[1:])]
    ties = np.sum(clean_residuals(problem, fit.point) == 0) - len(rows) if fits_in_a_frame(problem, 2) else 0
    more = max(len(rows) - _MOST_ROWS_NAMED, 0) + max(int(ties), 0)
    named = [*rows[:_MOST_ROWS_NAMED], f"{more:,} more"] if more else rows
    return f"The fit passes through {listed(named, len(named))}."
