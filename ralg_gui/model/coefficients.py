"""A run's coefficients as a table."""

from collections.abc import Sequence
from typing import Any

from ralg_gui.model.run import Run
from ralg_gui.model.verdict import remarks, verdict
from solvers.grid import Grid, Probability
from solvers.wording import counted, number


def coefficient_grid(run: Run, brief: bool = False) -> Grid:
    """A `brief` one has only the estimates and their errors."""
    columns: dict[str, Any] = {"Term": run.names, "Estimate": run.result.point}
    if not brief and run.design is not None and (truth := run.design.dataset.truth):
        columns["True value"] = [truth.get(name) for name in run.names]
    if not brief and run.ranges is not None:
        columns["Least optimal"], columns["Greatest optimal"] = run.ranges.T
    inference = run.inference
    if inference is not None and inference.se is not None and inference.p_values is not None:
        level = f"{number(100 * inference.level)} %"
        columns["Std. error" if brief else f"Std. error ({inference.method})"] = inference.se
        columns[f"{level} from"], columns[f"{level} to"] = inference.low, inference.high
        columns["p-value"] = list(map(Probability, inference.p_values))
    is_robust = run.fit is not None and not run.fit.criterion.is_least_squares
    if not brief and is_robust and run.least_squares is not None:
        columns["Least squares"] = run.least_squares.point
    return Grid("Coefficients", list(columns), list(columns.values()), run_notes(run))


def run_notes(run: Run) -> Sequence[str]:
    """What must travel with any export of a run."""
    return [str(verdict(run)), *filter(None, [model_sentence(run), statistics_sentence(run)]), *remarks(run)]


def model_sentence(run: Run) -> str | None:
    if run.design is None or run.fit is None:
        return None
    criterion, spec = run.fit.criterion, run.design.spec
    key = "; ".join(filter(None, [criterion.key, spec.weights and f"wᵢ is “{spec.weights}”"]))
    return (
        f"{criterion.name} of “{spec.response.name}” on {counted(run.design.problem.n, 'row')}: "
        f"{criterion.formula(spec.weights is not None)}{f' ({key})' if key else ''}."
    )


def statistics_sentence(run: Run) -> str | None:
    if run.fit is None or run.least_squares is None:
        return None
    criterion = run.fit.criterion
    name = "Share of the loss explained"
    if criterion.loss_function.is_piecewise_linear:
        name = "Pseudo-R¹"
    elif criterion.loss_function.is_least_squares:
        name = "R²"
    sentences = [f"{name} is undefined." if run.goodness is None else f"{name} = {number(run.goodness, 4)}."]
    if run.inference is not None and run.inference.se is not None:
        sentences.append(f"{run.inference.description}.")
    return " ".join(sentences)
