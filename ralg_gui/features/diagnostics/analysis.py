"""A run's residuals and leverages, ready to be drawn and listed."""

import math
from dataclasses import dataclass

import numpy as np

from ralg_gui.model.coefficients import model_sentence
from ralg_gui.model.design import Design
from ralg_gui.model.request import Finding, Request, run_key
from ralg_gui.model.run import Run
from ralg_gui.model.verdict import headline
from solvers.arrays import Floats, Ints
from solvers.driver import Driver
from solvers.grid import Grid
from solvers.statistics.diagnostics import Diagnostics, diagnose
from solvers.wording import counted, number

RANKINGS = {"residuals": "Largest residuals", "leverages": "Largest leverage"}
_FENCE = 8  # interquartile ranges; a histogram that reached further would be a single bar
_MOST_BARS = 80


@dataclass(frozen=True, eq=False)
class Histogram:
    edges: Floats
    counts: Ints
    beyond: int  # rows too far out to be shown


@dataclass(frozen=True, eq=False)
class Diagnosis:
    run: Run
    design: Design
    found: Diagnostics
    histogram: Histogram
    normal_places: Floats  # where each row stands across the Q-Q plot
    high_leverage_rows: int

    def ranked(self, ranking: str, selected_row: int | None) -> Ints:
        """The rows of the problem to list: the largest, and after them the selected one."""
        found, index = self.found, self.design.index_of(selected_row)
        largest = found.largest_residuals if ranking == "residuals" else found.largest_leverages
        return largest if index is None or index in largest else np.append(largest, index)


def diagnosis_request(run: Run) -> Request[Diagnosis]:
    design, fit = run.design, run.fit
    assert design is not None and fit is not None

    def work(driver: Driver) -> Diagnosis:
        found = diagnose(design.problem, fit, driver)
        places = np.interp(found.residuals, found.qq.residuals, found.qq.positions)
        places[found.qq.rows] = found.qq.positions  # tied residuals each have a place of their own
        bars = histogram(found.residuals[design.problem.weights > 0])
        return Diagnosis(run, design, found, bars, places, int(np.sum(found.leverages > found.high_leverage)))

    return Request(run_key(run), work)  # at any size, it takes no longer than the fit did


def histogram(residuals: Floats) -> Histogram:
    """Bars as wide as Freedman and Diaconis advise."""
    low, high = np.quantile(residuals, [0.25, 0.75])
    reach = _FENCE * (high - low) or math.inf
    shown = residuals[(residuals >= low - reach) & (residuals <= high + reach)]
    wanted = np.ptp(shown) * len(shown) ** (1 / 3) / (2 * (high - low)) if high > low else math.inf
    counts, edges = np.histogram(shown, math.ceil(np.clip(wanted, 5, _MOST_BARS)))
    return Histogram(edges, counts, len(residuals) - len(shown))


def outlier_grid(diagnosis: Diagnosis, ranking: str, selected_row: int | None) -> Grid:
    design, found, rows = diagnosis.design, diagnosis.found, diagnosis.ranked(ranking, selected_row)
    names = [design.row_name(index) for index in rows.tolist()]
    return Grid(
        RANKINGS[ranking],
        [design.dataset.label or "Row", "Residual", "Leverage", design.spec.response.name, "Fitted"],
        [names, *(each[rows] for each in (found.residuals, found.leverages, design.problem.y, found.fitted))],
        [
            f"{model_sentence(diagnosis.run)} {headline(diagnosis.run)}",
            f"Leverage above {number(found.high_leverage, 3)}, twice its mean, counts as high.",
            *([] if design.problem.weights.all() else ["Rows of zero weight are plotted, but not ranked."]),
        ],
    )


def diagnosis_finding(diagnosis: Diagnosis) -> Finding:
    design, found, proved = diagnosis.design, diagnosis.found, diagnosis.run.result.optimal
    worst, furthest = int(found.largest_residuals[0]), int(found.largest_leverages[0])
    first = f"Largest residual: {design.row_name(worst)}, {number(found.residuals[worst], 4)}."
    if found.residuals[worst] == 0:
        first = "The fit passes through every row."
    leverage = "No row has high leverage."
    if count := diagnosis.high_leverage_rows:
        rows = f"{counted(count, 'row')}, most in {design.row_name(furthest)}"
        leverage = f"High leverage, which can pull even a robust fit: {rows}."
    if proved:
        return Finding("quiet", first, leverage)
    return Finding("doubt", first, f"{leverage} The fit: {headline(diagnosis.run).lower()}")
