"""A run's coefficients as a table."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ralg_gui.model.run import Run
from ralg_gui.model.verdict import remarks, verdict
from solvers.arrays import Floats
from solvers.grid import Cell, Grid, Probability, cell_text
from solvers.statistics.inference import Inference
from solvers.statistics.wald import JointTest
from solvers.wording import counted, number

NOT_IDENTIFIED = "not identified"


def coefficient_grid(run: Run, brief: bool = False) -> Grid:
    """A `brief` one has only the estimates and their errors."""
    columns: dict[str, Any] = {"Term": run.names, "Estimate": _estimates(run)}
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
        if not brief and (joint := _joint_p_values(run, inference)):
            columns["Joint p-value"] = [joint.get(j) for j in range(len(run.names))]
    is_robust = run.fit is not None and not run.fit.criterion.is_least_squares
    if not brief and is_robust and run.least_squares is not None:
        columns["Least squares"] = np.where(np.isnan(run.estimates), np.nan, run.least_squares.point)
    return Grid("Coefficients", list(columns), list(columns.values()), run_notes(run))


def _estimates(run: Run) -> Floats | list[Cell]:
    if not run.unidentified:
        return run.result.point
    return [NOT_IDENTIFIED if math.isnan(value) else value for value in run.estimates.tolist()]


def _joint_p_values(run: Run, inference: Inference) -> dict[int, Probability]:
    """Each tested term's, under its first coefficient."""
    assert run.design is not None
    tests = ((columns, inference.tests.get(term.name)) for term, columns in run.design.term_columns.items())
    return {
        columns[0]: Probability(test.p_value) for columns, test in tests if test and test.p_value is not None
    }


def joint_test_sentences(run: Run) -> list[str]:
    tests = {} if run.inference is None else run.inference.tests
    return [f"Joint test of “{name}”: {f_test_in_words(test)}." for name, test in tests.items()]


def f_test_in_words(test: JointTest) -> str:
    if test.statistic is None or test.denominator_df is None or test.p_value is None:
        return f"there is none, as {test.reason}"
    p_value = cell_text(Probability(test.p_value))
    degrees = f"{test.df}, {number(test.denominator_df, 3)}"
    return f"F({degrees}) = {number(test.statistic, 4)}, p {'' if p_value[0] == '<' else '= '}{p_value}"


def run_notes(run: Run) -> Sequence[str]:
    """What must travel with any export of a run."""
    return [
        str(verdict(run)),
        *filter(None, [model_sentence(run), statistics_sentence(run)]),
        *joint_test_sentences(run),
        *remarks(run),
    ]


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
