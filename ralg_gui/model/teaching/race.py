"""Several methods or settings from one start."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ralg_gui.model.document import Document
from ralg_gui.model.run import Run
from solvers.auto import Auto
from solvers.method import Method
from solvers.methods import FUNCTION_METHODS, METHODS
from solvers.ralg.method import RAlgorithm, Subgradient
from solvers.wording import counted, number

SWEEPS = {"alpha": (1.5, 2.0, 3.0, 4.0), "h0": (0.01, 0.1, 1.0, 10.0), "q1": (0.8, 0.9, 0.95, 1.0)}
_PATIENCE = 200  # iterations of subgradient descent, which would otherwise fill the plot alone


def entrants(document: Document) -> list[Method]:
    """Every method that can take the document's problem; the chosen one with its settings."""
    regression = document.regression
    kinds = (
        FUNCTION_METHODS if regression is None else [kind for kind in METHODS.values() if kind is not Auto]
    )
    methods = [document.method if type(document.method) is kind else _usual(kind) for kind in kinds]
    return [each for each in methods if regression is None or each.refusal(regression.spec.criterion) is None]


def sweep(document: Document, parameter: str) -> Sequence[Method]:
    """The r-algorithm, as it is set up, over the usual range of one parameter."""
    base = document.method if isinstance(document.method, RAlgorithm) else RAlgorithm()
    changes: list[dict[str, Any]] = [{parameter: value} for value in SWEEPS[parameter]]
    return [replace(base, **change) for change in changes]


def ranked(runs: Sequence[Run]) -> list[Run]:
    """Those that reach the optimum, by their iterations; then the rest, by how low they came."""
    return sorted(
        runs, key=lambda run: (0, run.result.iterations) if run.result.optimal else (1, run.result.objective)
    )


def standings(runs: Sequence[Run]) -> str:
    """One method's runs go by their settings alone."""
    one_method = len({type(run.result.method) for run in runs}) == 1

    def place(run: Run) -> str:
        result = run.result
        title = run.title.partition(", ")[2] or "Its usual settings" if one_method else run.title
        end = "optimal" if result.optimal else f"at {number(result.objective)}"
        return f"{title}: {end} after {counted(result.iterations, 'iteration')}."

    return "  ".join(f"{rank}. {place(run)}" for rank, run in enumerate(runs, 1))


def _usual(kind: type[Method]) -> Method:
    return Subgradient(maxitn=_PATIENCE) if kind is Subgradient else kind()
