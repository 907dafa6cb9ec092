"""Several quantiles of one model: the request, the combined table and what it says."""

import itertools
import math
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ralg_gui.model.design import Design
from ralg_gui.model.document import PageOptions
from ralg_gui.model.request import Finding, Request, design_key
from ralg_gui.model.sampling import sampling_of
from ralg_gui.model.verdict import near_dependence
from ralg_gui.tables.editing import typed_number
from solvers.arrays import Floats
from solvers.cost import are_quick, are_quick_refits
from solvers.criterion import POWER_LOSS, Criterion
from solvers.driver import Driver
from solvers.grid import Grid, Probability, cell_text
from solvers.inputs import Refusal
from solvers.statistics.centiles import GROWTH_TAUS
from solvers.statistics.equal_slopes import SlopeTest
from solvers.statistics.inference import InferenceOptions
from solvers.statistics.quantiles import MAX_QUANTILES, QuantileFits, fit_quantiles
from solvers.wording import counted, in_sentence, listed, number

_LAD = {"p": 1.0, "tau": 0.5, **POWER_LOSS}
_FRACTION = r"(0?[.,]\d+)"
_RANGE = re.compile(rf"{_FRACTION} to {_FRACTION} by {_FRACTION}")
_SLOPE_TEST = "Equal slopes, p"
_FITS_FOR_ERRORS = 2  # nid fits a quantile on either side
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

    @cached_property
    def estimates(self) -> Floats:
        """The points, with NaN for each coefficient that is not identified."""
        estimates = self.fits.points.copy()
        estimates[:, list(self.design.unidentified(self.fits.dropped))] = np.nan
        return estimates

    @property
    def least_squares(self) -> Floats | None:
        """Likewise."""
        point = self.fits.least_squares
        return None if point is None else np.where(np.isnan(self.estimates[0]), np.nan, point)

    @property
    def level(self) -> str:
        return f"{number(100 * self.fits.inferences[0].level)} %"

    @property
    def caveat(self) -> str:
        """What every picture of it must say."""
        return "" if self.fits.optimal.all() else "not proved optimal"

    @property
    def method(self) -> str:
        """Of the standard errors."""
        return self.fits.inferences[0].method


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
        fits = fit_quantiles(
            design.problem, taus, options, driver, sampling=sampling_of(design), terms=design.named_terms
        )
        return QuantileResult(design, options, fits)

    problem = design.problem.with_criterion(**_LAD)
    resampled = criterion.lam == 0 and options.method_for(problem, quantiles=len(taus)) == "boot"
    curved = criterion.lam > 0 and criterion.q > 1
    quick = are_quick(len(taus) * (1 + _FITS_FOR_ERRORS), problem, curved) and (
        not resampled or are_quick_refits(len(taus) * options.replicates, problem)
    )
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
    tables = [found.estimates if name == "points" else getattr(fits, name) for name in statistics.values()]
    body = np.stack(tables, axis=2).reshape(len(fits.taus), -1)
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
            f"Least squares ({fits.least_squares_inference.method})"
            if len(statistics) > 1
            else "Least squares",
            points=found.least_squares,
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
    fits = found.fits
    doubts = [*_fit_doubts(found), *error_doubts(fits, range(len(fits.taus))), *_crossing_notes(found)]
    headline, detail = _equal_slopes_words(found)
    return Finding("doubt" if doubts else "quiet", headline, " ".join([detail, *doubts]))


def quantile_notes(found: QuantileResult) -> list[str]:
    fits, squares = found.fits, found.fits.least_squares_inference
    every = range(len(fits.taus))
    return [
        *fit_notes(found),
        *error_descriptions(fits, every),
        *([f"For least squares: {squares.description}."] if squares and squares.se is not None else []),
        " ".join(_equal_slopes_words(found)),
        *error_doubts(fits, every),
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


def error_descriptions(fits: QuantileFits, chosen: Sequence[int]) -> list[str]:
    inferences = (fits.inferences[k] for k in chosen)
    return list(dict.fromkeys(f"{each.description}." for each in inferences if each.se is not None))


def slope_test_words(found: QuantileResult, test: SlopeTest, between: str, at: str = "") -> tuple[str, str]:
    """A headline that says whether the slopes differ `between` some quantiles, and the test's figures."""
    if test.p_value is None or test.statistic is None or test.degrees is None:
        return "No test of equal slopes.", test.reason or ""
    differ = test.p_value < 1 - found.fits.inferences[0].level
    p_value = f"p = {cell_text(Probability(test.p_value))}".replace("= <", "<")
    return (
        f"{'The' if differ else 'No evidence that the'} slopes differ between {between}.",
        f"Wald test ({test.method}){at}: F{test.degrees} = {number(test.statistic, 4)}, {p_value}.",
    )


def _equal_slopes_words(found: QuantileResult) -> tuple[str, str]:
    test = found.fits.slope_test
    assert test is not None
    at = f" at τ = {listed(list(map(number, test.taus)), 5)}" if len(test.taus) < len(found.fits.taus) else ""
    return slope_test_words(found, test, "quantiles", at)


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
    if arbitrary := [
        name for name, value in zip(design.names, found.estimates[0], strict=True) if np.isnan(value)
    ]:
        doubts.append(f"Not identified, so without estimates: {listed(arbitrary)}.")
    if fits.nearly_dependent:
        doubts.append(near_dependence(design, fits.nearly_dependent, fits.dropped))
    return doubts


def error_doubts(fits: QuantileFits, chosen: Sequence[int]) -> list[str]:
    """Which of these quantiles have no errors, which lack some, and which have doubtful ones.

    Each kind gets its first quantile's reason alone, or many quantiles would fill the page.
    """
    troubled = defaultdict(list)
    for k in chosen:
        each = fits.inferences[k]
        lack = "all" if each.se is None else "some"
        for kind, sentence in ((lack, each.reason), ("doubtful", " ".join(each.cautions))):
            if sentence:
                troubled[kind].append((number(fits.taus[k]), sentence))
    return [
        f"At τ = {listed([tau for tau, _ in cases], 5)}, {in_sentence(cases[0][1])}"
        for cases in troubled.values()
    ]


def _crossing_notes(found: QuantileResult) -> list[str]:
    crossings = found.fits.crossings
    if not crossings:
        return []
    worst = max(crossings, key=lambda crossing: crossing.rows)
    verb = "does" if len(crossings) == 2 else "do"
    others = f", as {verb} {counted(len(crossings) - 1, 'other pair')}" if len(crossings) > 1 else ""
    return [
        f"The lines of τ = {number(worst.lower_tau)} and {number(worst.upper_tau)} cross{others}: "
        f"they are in the wrong order at {counted(worst.rows, 'row')}, "
        f"most at {found.design.row_name(worst.worst_row)}. Curves and centiles shows them in order."
    ]
