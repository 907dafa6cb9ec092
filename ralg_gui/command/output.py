"""A run as text or JSON."""

import json
import math
from typing import Any

import numpy as np

from ralg_gui.model.coefficients import coefficient_grid, run_notes
from ralg_gui.model.narration import PROTOCOL_HEADER, protocol_lines
from ralg_gui.model.run import Run
from solvers.arrays import Floats
from solvers.grid import cell_text
from solvers.result import Fit

_MOST_ROWS_LISTED = 1_000


def as_text(run: Run) -> str:
    grid = coefficient_grid(run)
    columns = [[name, *map(cell_text, cells)] for name, cells in zip(grid.header, grid.columns, strict=True)]
    widths = [max(map(len, column)) for column in columns]
    table = [
        "  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:], strict=True)]).replace("−", "-")
        for name, *cells in zip(*columns, strict=True)
    ]
    verdict, *notes = _notes(run)
    protocol = (
        [] if run.result.trace is None else [PROTOCOL_HEADER, *protocol_lines(run.result.trace.protocol), ""]
    )
    return "\n".join([*protocol, verdict, "", *table, "", *notes])


def as_json(run: Run) -> str:
    design, fit, inference = run.design, run.fit, run.inference
    assert design is not None and fit is not None
    left_out = design.row_mask.left_out
    fields: dict[str, Any] = {
        "response": design.spec.response.name,
        "time": design.spec.time,
        "group": design.spec.group,
        "terms": run.names,
        "coef": _numbers(_with_dropped_as_zero(run, fit)),
        "se": inference and _numbers(inference.se),
        "se_method": inference.method if inference and inference.se is not None else None,
        "low": inference and _numbers(inference.low),
        "high": inference and _numbers(inference.high),
        "p_values": inference and _numbers(inference.p_values),
        "tests": [
            {"term": term, "df": test.df, "p_value": test.p_value}
            for term, test in (inference.tests if inference else {}).items()
            if test.p_value is not None
        ],
        "ranges": None if run.ranges is None else [_numbers(ends) for ends in run.ranges],
        "objective": fit.objective,
        "lower_bound": fit.lower_bound,
        "optimal": fit.optimal,
        "unique": fit.unique,
        "pseudo_r1": run.goodness,
        "method": fit.method.name,
        "iterations": fit.iterations,
        "evaluations": fit.evaluations,
        "dropped": [design.regressors[column].name for column in fit.dropped],
        "nearly_dependent": [design.regressors[column].name for column in fit.nearly_dependent],
        "unidentified": [run.names[j] for j in run.unidentified],
        "rows_used": design.problem.n,
        "rows_left_out": len(left_out),
        "left_out": [
            {"row": int(design.dataset.table.row_numbers[row]), "reason": design.row_mask.reason(int(row))}
            for row in left_out[:_MOST_ROWS_LISTED]
        ],
        "notes": _notes(run),
    }
    return json.dumps(fields, indent=2)


def _with_dropped_as_zero(run: Run, fit: Fit) -> Floats:
    """A dropped column is out of the model, so 0 is its true part in it."""
    return np.where(fit.point == 0, 0.0, run.estimates)


def _notes(run: Run) -> list[str]:
    assert run.design is not None
    skipped = (
        ["The standard errors would take a while; ask for them with --se."] if run.inference is None else []
    )
    remedies = [f"{each.remedy} with {each.option}." for each in run.advice or ()]
    return list(dict.fromkeys([*run_notes(run), *remedies, *skipped, *run.design.dataset.notes]))


def _numbers(values: Floats | None) -> list[float | None] | None:
    """JSON has no NaN or infinity."""
    return None if values is None else [value if math.isfinite(value) else None for value in values.tolist()]
