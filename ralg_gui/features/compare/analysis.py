"""The runs to compare, their table, and what makes a comparison doubtful."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from ralg_gui.features.compare.nesting import NestedTest, against_smaller
from ralg_gui.model.coefficients import NOT_IDENTIFIED, f_test_in_words
from ralg_gui.model.design import Design
from ralg_gui.model.method_titles import method_title
from ralg_gui.model.request import Finding, Request
from ralg_gui.model.run import Run
from ralg_gui.model.verdict import headline, proof_answer
from solvers.driver import Driver
from solvers.grid import Cell, Grid, Probability
from solvers.wording import counted, listed


@dataclass(frozen=True, eq=False)
class ComparedRun:
    run: Run
    design: Design
    title: str
    positions: dict[str, int]  # of each coefficient, by name
    mean_absolute: float  # of the residuals, weighted
    root_mean_square: float
    nested: NestedTest | None


@dataclass(frozen=True, eq=False)
class RunComparison:
    compared: tuple[ComparedRun, ...]
    terms: list[str]  # of all runs together
    cautions: list[str]


def comparison_request(runs: Sequence[Run]) -> Request[RunComparison] | Finding:
    """The ticked runs."""
    chosen = [run for run in runs if run.shown and run.fit]
    if not chosen:
        return Finding(
            "quiet", "Nothing to compare yet.", "Each run that is ticked under Runs gets a column."
        )

    def work(driver: Driver) -> RunComparison:
        compared = tuple(_compared(run, chosen, driver) for run in chosen)
        terms = list(dict.fromkeys(name for each in compared for name in each.positions))
        return RunComparison(compared, terms, _cautions(compared))

    return Request(chosen, work)


def _compared(run: Run, others: Sequence[Run], driver: Driver) -> ComparedRun:
    driver.check()
    assert run.design is not None
    problem = run.design.problem
    sizes = np.abs(problem.residuals(run.result.point))
    absolute, square = (float(np.average(sizes**power, weights=problem.weights)) for power in (1, 2))
    positions = {name: j for j, name in enumerate(run.names)}
    return ComparedRun(
        run,
        run.design,
        run.title,
        positions,
        absolute,
        math.sqrt(square),
        against_smaller(run, others, driver),
    )


_MEASURES: dict[str, Callable[[ComparedRun], Cell]] = {
    "Rows": lambda each: each.design.problem.n,
    "Response": lambda each: each.design.spec.response.name,
    "Model": lambda each: each.design.spec.criterion.name,
    "Method": lambda each: method_title(each.run.result.method),
    "Iterations": lambda each: each.run.result.iterations,
    "Proved optimal": lambda each: proof_answer(each.run.result.proved, each.run.result.optimal),
    "Objective": lambda each: each.run.result.objective,
    "Pseudo-R¹ or R²": lambda each: each.run.goodness,
    "Mean absolute residual": lambda each: each.mean_absolute,
    "Root mean square residual": lambda each: each.root_mean_square,
}
_NESTED: dict[str, Callable[[NestedTest], Cell]] = {
    "Tested against": lambda nested: nested.smaller.title,
    "    added coefficients": lambda nested: nested.test.df,
    "    p-value": lambda nested: None if nested.test.p_value is None else Probability(nested.test.p_value),
}


def comparison_grid(comparison: RunComparison, errors: bool) -> Grid:
    """The measures of fit, and then the coefficients; with `errors`, each above its standard error."""
    compared = comparison.compared
    rows = _summary_rows(comparison)
    for term, statistic in _term_rows(comparison, errors):
        name = term if statistic == "point" else "    std. error"
        rows.append([name, *(_cell(each, term, statistic) for each in compared)])
    notes = [
        *comparison.cautions,
        *nested_sentences(comparison),
        *(error_notes(comparison) if errors else []),
    ]
    return Grid.of_rows("Comparison", ["Run", *(each.title for each in compared)], rows, notes)


def _summary_rows(comparison: RunComparison) -> list[list[Cell]]:
    compared = comparison.compared
    rows: list[list[Cell]] = [[name, *map(measure, compared)] for name, measure in _MEASURES.items()]
    if any(each.nested for each in compared):
        rows += [
            [name, *(each.nested and part(each.nested) for each in compared)]
            for name, part in _NESTED.items()
        ]
    return rows


def _cell(compared: ComparedRun, term: str, statistic: str) -> Cell:
    is_arbitrary = statistic == "point" and compared.positions.get(term) in compared.run.unidentified
    return NOT_IDENTIFIED if is_arbitrary else estimate(compared, term, statistic)


def nested_sentences(comparison: RunComparison) -> list[str]:
    return [
        f"“{each.title}” against “{each.nested.smaller.title}”: {f_test_in_words(each.nested.test)}."
        for each in comparison.compared
        if each.nested
    ]


def term_in_row(comparison: RunComparison, errors: bool, row: int) -> str | None:
    """The term in this row of `comparison_grid`."""
    below = row - len(_summary_rows(comparison))
    return None if below < 0 else _term_rows(comparison, errors)[below][0]


def _term_rows(comparison: RunComparison, errors: bool) -> list[tuple[str, str]]:
    """The term and the statistic of each row below the measures."""
    return list(product(comparison.terms, ("point", "se") if errors else ("point",)))


def estimate(compared: ComparedRun, term: str, statistic: str) -> float:
    """A term's "point", or a field of its inference; NaN if the run has none."""
    run = compared.run
    values = run.estimates if statistic == "point" else getattr(run.inference, statistic, None)
    return (
        math.nan
        if values is None or term not in compared.positions
        else float(values[compared.positions[term]])
    )


def comparison_finding(comparison: RunComparison) -> Finding:
    count = len(comparison.compared)
    if comparison.cautions:
        return Finding("doubt", "Compare with care.", " ".join(comparison.cautions))
    if count == 1:
        return Finding("quiet", "One run so far.", "Change the model and run again to add a column.")
    is_proved = all(each.run.result.proved for each in comparison.compared)
    detail = (
        "All are proved optimal." if is_proved else "Each is optimal, by proof or by searching every node."
    )
    detail = " ".join([*nested_sentences(comparison)[-1:], detail])
    return Finding("quiet", f"{counted(count, 'run')} on the same rows and response.", detail)


def error_notes(comparison: RunComparison) -> list[str]:
    """How the standard errors were found, or why there are none; once for the runs that agree."""
    titles = defaultdict(list)
    for each in comparison.compared:
        found = each.run.inference
        words = (
            "No standard errors were computed." if found is None else found.reason or f"{found.description}."
        )
        titles[words].append(each.title)
    return [words if len(titles) == 1 else f"{listed(runs)}: {words}" for words, runs in titles.items()]


def _cautions(compared: Sequence[ComparedRun]) -> list[str]:
    designs, cautions = [each.design for each in compared], []
    first = designs[0]
    if not all(_same_rows(first, other) for other in designs[1:]):
        counts = listed([f"{each.problem.n:,}" for each in designs], 10)
        cautions.append(f"The runs used different rows ({counts} of them), so their fits are not comparable.")
    elif not all(_same_cells(one, other) for k, one in enumerate(designs) for other in designs[:k]):
        cautions.append("The runs used different data: cells changed between them.")
    responses = list(dict.fromkeys(f"“{each.spec.response.name}”" for each in designs))
    if len(responses) > 1:
        cautions.append(f"The runs have different responses, {listed(responses)}, so their units differ.")
    if len({each.spec.weights for each in designs}) > 1:
        cautions.append("The runs weight their rows differently.")
    base_levels = {(factor.name, levels[0]) for each in designs for factor, levels in each.levels.items()}
    for name, count in sorted(Counter(name for name, _ in base_levels).items()):
        if count > 1:
            cautions.append(f"The levels of “{name}” are measured from different bases.")
    return cautions + [
        f"{each.title}: {headline(each.run)}" for each in compared if not each.run.result.optimal
    ]


def _same_rows(one: Design, other: Design) -> bool:
    these, those = (np.sort(each.dataset.table.row_numbers[each.rows]) for each in (one, other))
    return np.array_equal(these, those)


def _same_cells(one: Design, other: Design) -> bool:
    """In the columns that both use."""
    this, that = one.dataset.table, other.dataset.table
    return this is that or all(
        np.array_equal(this[name].values, that[name].values, equal_nan=True)
        for name in set(one.spec.variables) & set(other.spec.variables)
    )
