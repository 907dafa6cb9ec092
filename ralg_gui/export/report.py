"""What a report says, and its HTML. The wording and the style are in assets/report/."""

import base64
import datetime
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import jinja2
import numpy as np

from ralg_gui.export.cells import is_text
from ralg_gui.model.coefficients import coefficient_grid, model_sentence, statistics_sentence
from ralg_gui.model.design import Design
from ralg_gui.model.document import objective_symbol
from ralg_gui.model.run import Run
from ralg_gui.model.verdict import basis_sentence, proof_answer, remarks, stop_sentence, verdict
from ralg_gui.resources import ASSETS
from ralg_gui.tables.table import Kind
from solvers.driver import Driver
from solvers.functions import ConvexFunction
from solvers.grid import Cell, Grid, cell_text
from solvers.parameters import Settings
from solvers.wording import counted, number

MOST_ROWS = 200  # of any table
LARGEST_RESIDUALS = 10

Facts = list[tuple[str, str]]


def report_title(run: Run) -> str:
    subject = run.document.subject
    if isinstance(subject, ConvexFunction):
        return f"Minimum of {subject.title}"
    assert subject is not None
    return f"{subject.spec.criterion.name} fit of {subject.spec.response.name}"


def report_html(
    run: Run, driver: Driver, plots: Sequence[tuple[str, bytes]] = (), *, paged: bool = False
) -> str:
    """Each plot is a title and an SVG file. `paged` styles it for Qt's layout, which knows little CSS."""
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(ASSETS / "report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(
        cell=cell_text, counted=counted, base64=lambda data: base64.b64encode(data).decode()
    )
    templates.tests["text_column"] = is_text
    return templates.get_template("report.html").render(
        paged=paged,
        most_rows=MOST_ROWS,
        title=report_title(run),
        date=datetime.date.today().isoformat(),
        verdict=verdict(run),
        objective=model_sentence(run) or getattr(run.document.subject, "formula", ""),
        coefficients=replace(coefficient_grid(run), notes=_coefficient_notes(run)),
        proof=_proof(run),
        proof_sentence=_proof_sentence(run),
        settings=_settings(run),
        stop=stop_sentence(run),
        data=None if run.design is None else _data(run, run.design, driver),
        plots=plots,
    )


def _coefficient_notes(run: Run) -> list[str]:
    lacking = "Standard errors were not computed." if run.fit is not None and run.inference is None else ""
    return list(filter(None, [*remarks(run), basis_sentence(run), statistics_sentence(run), lacking]))


def _proof(run: Run) -> Facts:
    result = run.result
    return [
        (f"Objective {objective_symbol(run.document.subject)}", number(result.objective, 15)),
        ("Proved lower bound", "none" if result.lower_bound is None else number(result.lower_bound, 15)),
        ("Gap", "unknown" if result.gap is None else number(result.gap, 3)),
        ("Proved optimal", proof_answer(result.proved, result.optimal)),
    ]


def _proof_sentence(run: Run) -> str:
    result = run.result
    if result.lower_bound is None:
        return (
            "The minimum is at a node, and the search visited or ruled out every one. No bound confirms it."
            if result.optimal
            else "There is no lower bound, so another point may have a lower objective."
        )
    if result.optimal:
        return "No point can go below the bound, and this one meets it to 9 digits or to rounding error."
    return "No point can go below the bound. Another may be better than this one, by the gap at most."


def _settings(run: Run) -> Facts:
    result, asked, start = run.result, run.document.method, run.document.start
    chosen = "" if type(asked) is type(result.method) else ", chosen automatically"
    facts = [("Method", result.method.title + chosen), *_parameters(result.method)]
    if start is not None and len(start) == len(result.point):
        facts.append(("Starting point", ", ".join(map(number, start))))
    if run.fit is not None and run.fit.criterion.rho_scale is not None:
        facts.append(("Scale s", number(run.fit.criterion.rho_scale)))
    return [*facts, ("Work", f"{counted(result.evaluations, 'evaluation')} in {number(result.seconds, 2)} s")]


def _parameters(settings: Settings) -> Facts:
    facts = []
    for name, declared in settings.parameters().items():
        value = getattr(settings, name)
        if declared.applies is None or declared.applies(settings):
            words: dict[Any, Any] = {None: declared.none_means, **(declared.choices or {})}
            shown = (
                ("yes" if value else "no") if declared.kind is bool else words.get(value, cell_text(value))
            )
            facts.append((declared.label, shown))
    return facts


def _data(run: Run, design: Design, driver: Driver) -> dict[str, Any]:
    dataset, left_out = design.dataset, design.row_mask.left_out
    reasons = [
        (f"Row {dataset.table.row_numbers[row]}", design.row_mask.reason(row))
        for row in left_out[:MOST_ROWS].tolist()
    ]
    return {
        "dataset": dataset,
        "used": design.problem.n,
        "left_out_count": len(left_out),
        "left_out": reasons,
        "variables": _variables(design, driver),
        "categories": [(factor.name, levels) for factor, levels in design.levels.items()],
        "residuals": _largest_residuals(run, design),
    }


def _variables(design: Design, driver: Driver) -> Grid:
    """The columns of numbers that the model uses, over the rows that it uses."""
    rows: list[list[Cell]] = []
    for column in (design.dataset.table[name] for name in design.spec.variables):
        driver.check()
        values = column.values[design.rows]
        values = values[~np.isnan(values)]  # a column that enters only by its lags may have gaps here
        if column.kind is Kind.NUMBER and values.size:
            rows.append([column.name, values.min(), np.median(values), values.mean(), values.max()])
    return Grid.of_rows("Variables", ["Column", "Least", "Median", "Mean", "Greatest"], rows)


def _largest_residuals(run: Run, design: Design) -> Grid:
    y, fitted = design.problem.y, design.problem.fitted(run.result.point)
    largest = np.argsort(-np.abs(y - fitted), kind="stable")[:LARGEST_RESIDUALS]
    names = [design.row_name(index) for index in largest.tolist()]
    columns: list[Any] = [names, y[largest], fitted[largest], (y - fitted)[largest]]
    return Grid("Largest residuals", ["Row", design.spec.response.name, "Fitted", "Residual"], columns)
