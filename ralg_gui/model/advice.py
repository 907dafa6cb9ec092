"""What puts a run's conclusions in doubt though its fit is right, each with the edit that allows for it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ralg_gui.model.design import Design
from ralg_gui.model.panel_data import identifies_rows, is_entity, possible_times
from ralg_gui.model.sampling import sampling_of
from ralg_gui.model.spec import Spec
from ralg_gui.model.terms import with_group
from ralg_gui.model.time_index import group_codes
from ralg_gui.tables.table import Column, Kind
from solvers.arrays import Floats, Ints
from solvers.criterion import Criterion
from solvers.driver import Driver
from solvers.linalg.zero import clean_residuals
from solvers.result import Fit
from solvers.statistics import dependence
from solvers.statistics.bending import bending_rows
from solvers.statistics.sampling import Sampling
from solvers.wording import counted, number

_MOST_CANDIDATES = 20  # columns that are tried as the Group
_TOO_SHORT = "But the intervals may be too short."


@dataclass(frozen=True)
class Advice:
    headline: str
    detail: str
    remedy: str  # what the button says
    spec: Spec  # the model with the remedy
    option: str  # the same for the command


def advise(design: Design, fit: Fit, driver: Driver) -> tuple[Advice, ...]:
    """Only the most serious, as its remedy changes the rest. A bent fit's residuals mean little."""
    if len(rows := bending_rows(design.problem, fit, driver)):
        return (_on_bending(design, rows),)
    if fit.criterion.lam > 0:  # which has no intervals to be wrong
        return ()
    used, sampling = design.problem.weights > 0, sampling_of(design).for_problem(design.problem)
    residuals = clean_residuals(design.problem, fit.point)[used]
    values = dependence.bounded(residuals)
    advice = _on_clusters(design, design.rows[used], values, sampling, driver)
    # In a table that is sorted by its response, the residuals rise with it whatever the rows are.
    if advice is None and sampling.units is None and not _is_sorted(design.problem.y):
        advice = _on_streaks(design, values)
    return () if advice is None else (advice,)


def _on_bending(design: Design, rows: Ints) -> Advice:
    return Advice(
        f"But the fit is bent by {counted(len(rows), 'row')} with unusual predictors.",
        f"It is drawn towards {design.rows_in_words(rows)}, away from the trend of the rest.",
        "Use the MM-estimator",
        replace(design.spec, criterion=Criterion(loss="mm", standardize=design.spec.criterion.standardize)),
        "--loss mm",
    )


def _on_clusters(
    design: Design, rows: Ints, values: Floats, sampling: Sampling, driver: Driver
) -> Advice | None:
    effects = {}
    for column in list(_possible_groups(design))[:_MOST_CANDIDATES]:
        driver.check()
        groups = np.unique(group_codes(column)[rows], return_inverse=True, equal_nan=False)[1]
        # Residuals that follow a number, as they may follow age or another series, show a missing predictor.
        may_measure = column.kind is Kind.NUMBER and not is_entity(column)
        if may_measure and (sampling.is_serial or dependence.follow_a_trend(values, groups)):
            continue
        if effect := dependence.ignored_effect(values, groups, sampling):
            effects[column.name] = effect
    if not effects:
        return None
    name = max(effects, key=lambda each: effects[each])
    instead = f" more than by “{sampling.name}”" if sampling.is_clustered else ""
    return Advice(
        _TOO_SHORT,
        f"The residuals cluster by “{name}”{instead}, and the standard errors do not allow for that.",
        "Cluster the errors",
        with_group(design.spec, name),
        f"--group “{name}”",
    )


def _possible_groups(design: Design) -> Iterator[Column]:
    table, spec = design.dataset.table, design.spec
    others = (each for each in table.columns if not (each.name in spec.columns or each.hidden))
    return (each for each in others if each.levels or (each.kind is Kind.NUMBER and each.is_whole))


def _on_streaks(design: Design, values: Floats) -> Advice | None:
    if (correlation := dependence.streak_correlation(values)) is None:
        return None
    spec, table = design.spec, design.dataset.table
    times = (each for each in possible_times(table) if each.name not in (spec.response.column, spec.group))
    time = next(
        (each.name for each in times if _is_sorted(each.values[design.rows]) and identifies_rows(each, None)),
        None,
    )
    return Advice(
        _TOO_SHORT,
        f"The residuals run in streaks (neighbours correlate at {number(correlation, 2)}), "
        "as in a series, or along a curve that the model lacks.",
        "Allow for streaks",
        replace(spec, time=time, rows_are_series=time is None),
        "--time rows" if time is None else f"--time “{time}”",
    )


def _is_sorted(values: Floats) -> bool:
    steps = np.diff(values)
    return bool((steps >= 0).all() or (steps <= 0).all())
