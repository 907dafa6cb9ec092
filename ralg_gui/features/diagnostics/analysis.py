"""A run's residuals, leverages and outliers, ready to be drawn and listed."""

import math
from dataclasses import dataclass, field

import numpy as np

from ralg_gui.model.coefficients import model_sentence
from ralg_gui.model.design import Design
from ralg_gui.model.request import Finding, Request, run_key
from ralg_gui.model.run import Run
from ralg_gui.model.verdict import headline
from solvers.arrays import Floats, Ints
from solvers.driver import Driver
from solvers.grid import Grid
from solvers.inputs import Refusal
from solvers.method import Stop
from solvers.problem import Problem
from solvers.result import Fit
from solvers.statistics.bending import bending_rows
from solvers.statistics.diagnostics import LISTED_ROWS, Diagnostics, diagnose
from solvers.statistics.outlier_map import RESIDUAL_CUTOFF, OutlierMap, RowKind, map_outliers
from solvers.statistics.robust_distances import find_bulk
from solvers.wording import counted, number

RANKINGS = {"outliers": "Outliers", "residuals": "Largest residuals", "leverages": "Largest leverage"}
KIND_NAMES = {  # the most troubling first
    RowKind.BAD_LEVERAGE: "bad leverage",
    RowKind.VERTICAL_OUTLIER: "vertical outlier",
    RowKind.GOOD_LEVERAGE: "good leverage",
    RowKind.REGULAR: "regular",
}
_MOST_LISTED = 200
_FENCE = 8  # interquartile ranges; a histogram that reached further would be a single bar
_MOST_BARS = 80


@dataclass(frozen=True, eq=False)
class Histogram:
    edges: Floats
    counts: Ints
    beyond: int  # rows too far out to be shown


@dataclass(frozen=True, eq=False)
class Outliers:
    """The outlier map with what the page says of it, or the reason why there is none."""

    map: OutlierMap | None = None
    reason: str = ""
    listed: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    bad: Ints = field(default_factory=lambda: np.empty(0, np.int64))  # the furthest from the trend first
    have_bent_fit: bool = False


@dataclass(frozen=True, eq=False)
class Diagnosis:
    run: Run
    design: Design
    found: Diagnostics
    histogram: Histogram
    normal_places: Floats  # where each row stands across the Q-Q plot
    outliers: Outliers

    @property
    def is_finished(self) -> bool:
        """Whether the fit is what its model defines. The MM-estimator is that without any proof."""
        return self.run.result.optimal or self.run.result.stop in (Stop.SETTLED, Stop.EXACT_MAJORITY)

    def ranked(self, ranking: str, selected_row: int | None) -> Ints:
        """The rows of the problem to list: the largest, and after them the selected one."""
        found, index = self.found, self.design.index_of(selected_row)
        largest = found.largest_leverages if ranking == "leverages" else found.largest_residuals
        if ranking == "outliers" and self.outliers.map is not None:
            largest = self.outliers.listed
        return largest if index is None or index in largest else np.append(largest, index)


def diagnosis_request(run: Run) -> Request[Diagnosis]:
    design, fit = run.design, run.fit
    assert design is not None and fit is not None

    def work(driver: Driver) -> Diagnosis:
        found = diagnose(design.problem, fit, driver)
        places = np.interp(found.residuals, found.qq.residuals, found.qq.positions)
        places[found.qq.rows] = found.qq.positions  # tied residuals each have a place of their own
        bars = histogram(found.residuals[design.problem.weights > 0])
        return Diagnosis(run, design, found, bars, places, find_outliers(design.problem, fit, driver))

    return Request(run_key(run), work)  # a few passes over the data, and searches of bounded samples


def find_outliers(problem: Problem, fit: Fit, driver: Driver) -> Outliers:
    try:
        found = map_outliers(problem, fit, find_bulk(problem, driver), driver)
    except Refusal as refusal:
        return Outliers(reason=str(refusal))
    by_size = np.argsort(-np.abs(found.residuals), kind="stable")
    by_size = by_size[found.is_used[by_size]]
    bad, vertical, *others = (by_size[found.kinds[by_size] == kind] for kind in KIND_NAMES)
    count = np.clip(len(bad) + len(vertical), LISTED_ROWS, _MOST_LISTED)
    have_bent_fit = len(bad) > 0 and len(bending_rows(problem, fit, driver)) > 0
    return Outliers(found, "", np.concatenate([bad, vertical, *others])[:count], bad, have_bent_fit)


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
    outliers, response = diagnosis.outliers.map, (design.spec.response.name, design.problem.y)
    if ranking == "outliers" and outliers is not None:
        figures = [("Robust residual", outliers.residuals), ("Distance", outliers.distances), response]
        key = (
            f"A row is off the trend if its residual from the MM fit is over {RESIDUAL_CUTOFF} scales, and a "
            f"leverage point if its robust distance is over {number(outliers.distance_cutoff, 3)}."
        )
    else:
        figures = [("Residual", found.residuals), ("Leverage", found.leverages), response]
        figures.append(("Fitted", found.fitted))
        key = f"Leverage above {number(found.high_leverage, 3)}, twice its mean, counts as high."
    words = [(design.dataset.label or "Row", [design.row_name(index) for index in rows.tolist()])]
    if outliers is not None:
        words.append(("Kind", [KIND_NAMES[kind] for kind in outliers.kinds[rows].tolist()]))
    header, columns = zip(*words, *((name, values[rows]) for name, values in figures), strict=True)
    return Grid(
        RANKINGS["residuals" if ranking == "outliers" and outliers is None else ranking],
        header,
        columns,
        [
            f"{model_sentence(diagnosis.run)} {headline(diagnosis.run)}",
            key,
            *([] if design.problem.weights.all() else ["Rows of zero weight are plotted, but not ranked."]),
        ],
    )


def diagnosis_finding(diagnosis: Diagnosis) -> Finding:
    has_bad_rows = len(diagnosis.outliers.bad) > 0
    finding = _bad_rows_finding(diagnosis) if has_bad_rows else _residual_finding(diagnosis)
    if diagnosis.is_finished:
        return finding
    return Finding("doubt", finding.headline, f"{finding.detail} The fit: {headline(diagnosis.run).lower()}")


def _bad_rows_finding(diagnosis: Diagnosis) -> Finding:
    outliers, design = diagnosis.outliers, diagnosis.design

    first = f"{counted(len(outliers.bad), 'bad leverage point')}: {design.rows_in_words(outliers.bad)}."
    meaning = "Such a row has unusual predictors and lies off the trend of the rest."
    if outliers.have_bent_fit:
        remedy = "This fit is bent by that: exclude what is wrong, or choose the MM-estimator as the model."
        return Finding("doubt", first, f"{meaning} {remedy}")
    if design.spec.criterion.is_mm:
        return Finding("quiet", first, f"{meaning} The MM-estimator resists it.")
    if design.spec.criterion.lam > 0:  # which `bending_rows` cannot judge
        return Finding("quiet", first, f"{meaning} It can pull even a robust fit.")
    return Finding("quiet", first, f"{meaning} The other rows show no clear sign that this fit is bent.")


def _residual_finding(diagnosis: Diagnosis) -> Finding:
    design, found = diagnosis.design, diagnosis.found
    worst, furthest = int(found.largest_residuals[0]), int(found.largest_leverages[0])
    first = f"Largest residual: {design.row_name(worst)}, {number(found.residuals[worst], 4)}."
    if found.residuals[worst] == 0:
        first = "The fit passes through every row."
    if diagnosis.outliers.map is not None:
        return Finding("quiet", first, "No row with unusual predictors lies off the trend of the rest.")
    if count := int(np.sum(found.leverages > found.high_leverage)):
        rows = f"{counted(count, 'row')}, most in {design.row_name(furthest)}"
        return Finding("quiet", first, f"High leverage, which can pull even a robust fit: {rows}.")
    return Finding("quiet", first, "No row has high leverage.")
