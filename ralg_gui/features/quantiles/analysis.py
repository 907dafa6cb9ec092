"""Several quantiles of one model: the request, the combined table and what it says."""

import itertools
import math
import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np

from ralg_gui.model.design import Design
from ralg_gui.model.document import PageOptions
from ralg_gui.model.request import Finding, Request, design_key
from ralg_gui.model.verdict import near_dependence
from ralg_gui.tables.editing import typed_number
from solvers.cost import are_quick
from solvers.criterion import POWER_LOSS, Criterion
from solvers.driver import Driver
from solvers.grid import Grid, Probability, cell_text
from solvers.inputs import Refusal
from solvers.statistics.centiles import GROWTH_TAUS
from solvers.statistics.inference import InferenceOptions
from solvers.statistics.quantiles import MAX_QUANTILES, QuantileFits, fit_quantiles
from solvers.wording import counted, listed, number

_LAD = {"p": 1.0, "tau": 0.5, **POWER_LOSS}
_FRACTION = r"(0?[.,]\d+)"
_RANGE = re.compile(rf"{_FRACTION} to {_FRACTION} by {_FRACTION}")
_SLOPE_TEST = "Equal slopes, p"
_FITS_FOR_ERRORS = 2  # the sandwich fits a quantile on either side
USUAL_TAUS = ("0.1 0.25 0.5 0.75 0.9", "0.25 0.5 0.75", "0.05 to 0.95 by 0.05", "0.01 to 0.99 by 0.01")
GROWTH_CHART = " ".join(map(number, GROWTH_TAUS))


@dataclass(frozen=True)
class QuantileOptions(PageOptions):
    id = "quantiles"

    taus: str = USUAL_TAUS[0]  # as typed
    held: tuple[tuple[str, str], ...] = ()  # a predictor's name, and the text at which the curves hold it


@dataclass(frozen=True, eq=False)
class QuantileResult:
    design: Design
    options: InferenceOptions
    fits: QuantileFits

    @property
    def level(self) -> str:
        return f"{number(100 * self.fits.inferences[0].level)} %"

    @property
    def caveat(self) -> str:
        """What every picture of it must say."""
        return "" if self.fits.optimal.all() else "not proved optimal"

    @property
    def method(self) -> str:
        """Of the standard errors. The automatic choice can differ between quantiles."""
        return ", ".join(dict.fromkeys(each.method for each in self.fits.inferences))


def parse_taus(text: str) -> tuple[float, ...]:
    """A list, or a range with its step. Either decimal mark will do."""
    text = " ".join(text.lower().split())
    if match := _RANGE.fullmatch(text):
        first, last, step = map(_fraction, match.groups())
        count = math.floor((last - first) / step + 1e-9) + 1
        taus = [round(first + k * step, 12) for k in range(min(count, MAX_QUANTILES + 1))]
    else:
        # A comma parts two numbers, unless it follows a lone zero.
        taus = [
            _fraction(word) for word in re.split(r"[ ;,]", re.sub(r"(?<![\d.])0,(?=\d)", "0.", text)) if word
        ]
    if not 1 <= len(taus) <= MAX_QUANTILES:
        raise Refusal(
            f"Give from 1 to {MAX_QUANTILES} quantiles, such as {USUAL_TAUS[0]} or {USUAL_TAUS[2]}."
        )
    return tuple(sorted(set(taus)))


def _fraction(word: str) -> float:
    if not re.fullmatch(_FRACTION, word) or not 0 < (value := typed_number(word)) < 1:
        raise Refusal(f"“{word}” is not a number strictly between 0 and 1, such as 0.25.")
    return value


def quantiles_request(
    design: Design, taus: tuple[float, ...], options: InferenceOptions
) -> Request[QuantileResult]:
    criterion = design.spec.criterion

    def work(driver: Driver) -> QuantileResult:
        return QuantileResult(design, options, fit_quantiles(design.problem, taus, options, driver))

    resampled = options.method == "boot" and criterion.lam == 0
    fits = len(taus) * (1 + _FITS_FOR_ERRORS + resampled * options.replicates)
    quick = are_quick(fits, design.problem, curved=criterion.lam > 0 and criterion.q > 1)
    return Request((design_key(design, **_LAD), taus, options), work, quick, kept_as="quantiles")


def quantile_grid(found: QuantileResult, intervals: bool) -> Grid:
    """A column per quantile. Under each estimate stands its error, and with `intervals` the rest."""
    design, fits = found.design, found.fits
    # The rows under each term: a label, and the attribute of `fits` that fills the row.
    statistics = {"estimate": "points"}
    if np.isfinite(fits.se).any():
        statistics[f"std. error ({found.method})"] = "se"
        if intervals:
            statistics |= {f"{found.level} from": "low", f"{found.level} to": "high", "p-value": "p_values"}
    # A column of the table for each τ: all the first term's statistics, then the next term's.
    body = np.stack([getattr(fits, name) for name in statistics.values()], axis=2).reshape(len(fits.taus), -1)
    header = ["Term", "Statistic", *(f"τ = {number(tau)}" for tau in fits.taus)]
    columns: list[Any] = [np.repeat(design.names, len(statistics)), [*statistics] * len(design.names), *body]

    # One more column in that order. `known` has a value per term, under those attributes' names.
    def add_column(title: str, **known: object) -> None:
        blank = np.full(design.problem.m, np.nan)
        parts = [blank if known.get(name) is None else known[name] for name in statistics.values()]
        header.append(title)
        columns.append(np.array(parts).T.ravel())

    if fits.least_squares_inference is not None:
        add_column(
            "Least squares (hc3)" if len(statistics) > 1 else "Least squares",
            points=fits.least_squares,
            **vars(fits.least_squares_inference),
        )
    if fits.slope_test is not None and fits.slope_test.p_values is not None:
        add_column(_SLOPE_TEST, points=fits.slope_test.p_values)
    assert fits.goodness is not None
    # One more cell under each column: two labels, a pseudo-R¹ for each τ, and NaN for the rest.
    last_row = itertools.chain(["Pseudo-R¹", ""], fits.goodness, itertools.repeat(np.nan))
    columns = [
        np.append(column, last).astype(object) for column, last in zip(columns, last_row, strict=False)
    ]
    for title, cells in zip(header[2:], columns[2:], strict=True):
        for row in np.flatnonzero((columns[1] == "p-value") | (title == _SLOPE_TEST)):
            cells[row] = Probability(cells[row])
    return Grid("Quantiles", header, columns, quantile_notes(found))


def quantile_finding(found: QuantileResult) -> Finding:
    doubts = [*_fit_doubts(found), *_error_doubts(found.fits), *_crossing_notes(found)]
    return Finding(
        "doubt" if doubts else "quiet", _test_headline(found), " ".join([_test_detail(found), *doubts])
    )


def quantile_notes(found: QuantileResult) -> list[str]:
    return [
        *fit_notes(found),
        *_method_notes(found.fits),
        f"{_test_headline(found)} {_test_detail(found)}",
        *_error_doubts(found.fits),
        *_crossing_notes(found),
        *found.design.notes,
    ]


def fit_notes(found: QuantileResult) -> list[str]:
    """What was fitted, and whether it is proved: for any table of it."""
    design = found.design
    weights = "" if design.spec.weights is None else f", weighted by “{design.spec.weights}”"
    return [
        f"Quantiles of “{design.spec.response.name}” on {counted(design.problem.n, 'row')}{weights}.",
        *(["Every fit is proved optimal."] if found.fits.optimal.all() else []),
        *_fit_doubts(found),
    ]


def _method_notes(fits: QuantileFits) -> list[str]:
    notes = list(dict.fromkeys(f"{each.description}." for each in fits.inferences if each.se is not None))
    squares = fits.least_squares_inference
    if squares is not None and squares.se is not None:
        notes.append(f"For least squares: {squares.description}.")
    return notes


def _test_headline(found: QuantileResult) -> str:
    test = found.fits.slope_test
    if test is None or test.p_value is None:
        return "No test of equal slopes."
    differ = test.p_value < 1 - found.fits.inferences[0].level
    return "The slopes differ between quantiles." if differ else "No evidence that the slopes differ."


def _test_detail(found: QuantileResult) -> str:
    test = found.fits.slope_test
    assert test is not None
    if test.p_value is None or test.statistic is None or test.degrees is None:
        return test.reason or ""
    p_value = f"p = {cell_text(Probability(test.p_value))}".replace("= <", "<")
    some = (
        f" at τ = {listed(list(map(number, test.taus)), 5)}" if len(test.taus) < len(found.fits.taus) else ""
    )
    return f"Wald test ({test.method}){some}: F{test.degrees} = {number(test.statistic, 4)}, {p_value}."


def _fit_doubts(found: QuantileResult) -> list[str]:
    design, fits = found.design, found.fits
    criterion, doubts = design.spec.criterion, []
    if not fits.optimal.all():
        doubts.append(f"Not proved optimal at τ = {listed(list(map(number, fits.taus[~fits.optimal])))}.")
    if criterion.lam > 0:
        name = Criterion(lam=criterion.lam, q=criterion.q).name
        doubts.append(f"Each quantile has the penalty of {name}.")
    if redundant := [design.regressors[j].name for j in fits.dropped if j not in fits.nearly_dependent]:
        doubts.append(f"Dropped as redundant: {listed(redundant)}.")
    if fits.nearly_dependent:
        doubts.append(near_dependence(design, fits.nearly_dependent, fits.dropped))
    return doubts


def _error_doubts(fits: QuantileFits) -> list[str]:
    """The quantiles that have no errors, and those whose errors are doubtful, each with its first reason."""
    troubled = defaultdict(list)
    for tau, each in zip(fits.taus, fits.inferences, strict=True):
        if each.reason is not None:
            troubled[each.se is None].append((number(tau), each.reason[0].lower() + each.reason[1:]))
    return [f"At τ = {listed([tau for tau, _ in cases], 5)}, {cases[0][1]}" for cases in troubled.values()]


def _crossing_notes(found: QuantileResult) -> list[str]:
    crossings = found.fits.crossings
    if not crossings:
        return []
    worst = max(crossings, key=lambda crossing: crossing.rows)
    others = f", as do {counted(len(crossings) - 1, 'other pair')}" if len(crossings) > 1 else ""
    return [
        f"The lines of τ = {number(worst.lower_tau)} and {number(worst.upper_tau)} cross{others}: "
        f"they are in the wrong order at {counted(worst.rows, 'row')}, "
        f"most at {found.design.row_name(worst.worst_row)}. Curves and centiles shows them in order."
    ]
