"""A run's tables that no page shows: the data with the fit, and the trace."""

from collections.abc import Collection
from typing import Any

import numpy as np

from ralg_gui.model.coefficients import run_notes
from ralg_gui.model.data_grid import LazyCells, column_cells
from ralg_gui.model.design import Design
from ralg_gui.model.document import objective_symbol
from ralg_gui.model.run import Run, with_advice, with_comparison, with_inference
from solvers.arrays import Ints
from solvers.driver import Driver
from solvers.grid import Grid
from solvers.statistics.inference import InferenceOptions
from solvers.trace import StepKind, Trace


def with_statistics(run: Run, options: InferenceOptions, driver: Driver) -> Run:
    """The run with the statistics that the window computes unasked. The window may not have them yet."""
    if run.design is None or run.was_stopped:
        return run
    driver.report("Computing statistics")
    run = with_advice(with_comparison(run, driver), driver)
    if (run.inference is None or run.document.inference != options) and run.has_at_hand(options):
        return with_inference(run, options, driver)
    return run


def fitted_grid(run: Run) -> Grid:
    """Every row and column of the data, with the fit, or else the reason why the row is left out."""
    design = run.design
    assert design is not None
    table, row_mask, response = design.dataset.table, design.row_mask, design.spec.response.name
    rows, fitted = np.arange(len(table)), design.problem.fitted(run.result.point)
    added: dict[str, Any] = {
        f"Fitted {response}": design.in_table_order(fitted),
        "Residual": design.in_table_order(design.problem.y - fitted),
    }
    if len(row_mask.left_out):
        added["Left out because"] = LazyCells(
            rows,
            lambda some: ["" if row_mask.usable[row] else row_mask.reason(row) for row in some.tolist()],
        )
    columns = {
        _unused("Row", table.names): table.row_numbers,
        **{column.name: column_cells(column, rows) for column in table.columns},
        **{_unused(name, table.names): cells for name, cells in added.items()},
    }
    return Grid("Data with fit", list(columns), list(columns.values()), run_notes(run))


def trace_grid(run: Run) -> Grid:
    trace, symbol = run.result.trace, objective_symbol(run.document.subject)
    assert trace is not None
    columns: dict[str, Any] = {
        "Kind": LazyCells(trace.kind, lambda kinds: [StepKind(kind).name.lower() for kind in kinds]),
        "Iteration": trace.iteration,
        "Evaluations": trace.evaluations,
        "Seconds": trace.seconds,
        symbol: trace.f,
        f"Least {symbol} so far": trace.record,
    }
    if "h" in trace:
        columns["Step size h"] = trace["h"]
    if "basis" in trace and (design := run.design) is not None:
        columns["Passes through"] = LazyCells(
            np.arange(len(trace)), lambda some: [_named(design, basis) for basis in trace["basis"][some]]
        )
    for name, values in zip(run.names, trace.point.T, strict=True):
        columns[_unused(name, columns)] = values
    return Grid("Trace", list(columns), list(columns.values()), [*run_notes(run), *_thinning_notes(trace)])


def _named(design: Design, basis: Ints) -> str:
    return ", ".join(design.row_name(index) for index in sorted(basis.tolist()) if index >= 0)


def _unused(name: str, taken: Collection[str]) -> str:
    while name in taken:
        name += "′"
    return name


def _thinning_notes(trace: Trace) -> list[str]:
    thinned = (np.diff(trace.iteration) > 1).any()
    return ["The trace is thinned: it does not hold every iteration."] if thinned else []
