"""One run of a method on a document, and what is worked out from it afterwards."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

import solvers
from ralg_gui.model.advice import Advice, advise
from ralg_gui.model.design import Design, Regression, build_design
from ralg_gui.model.document import Document
from ralg_gui.model.method_titles import method_title
from ralg_gui.model.reference_fits import coordinate_names, least_squares_fit
from ralg_gui.model.sampling import sampling_of
from solvers.arrays import Floats
from solvers.driver import Driver
from solvers.inputs import Refusal
from solvers.method import Stop
from solvers.result import Fit, Result
from solvers.statistics.inference import Inference, InferenceOptions, goodness, infer, is_quick


@dataclass(frozen=True, eq=False)
class Run:
    document: Document  # as it was when the run began
    design: Design | None  # None for a function
    result: Result
    number: int = 0  # identifies the run in its session
    colour: int = 0
    name: str | None = None  # the user's own; a named run is never replaced or removed automatically
    label: str = ""  # its title among the session's runs, from `run_titles`, which heeds `name`
    shown: bool = True
    least_squares: Fit | None = None
    goodness: float | None = None  # pseudo-R¹, or R² for least squares
    inference: Inference | None = None  # under `document.inference`; None until it is computed
    # Slow results for options other than the present ones, kept in case the user goes back.
    other_inferences: Mapping[InferenceOptions, Inference] = field(default_factory=dict)
    unidentified: tuple[int, ...] = ()  # coefficients whose values are arbitrary
    advice: tuple[Advice, ...] | None = None  # None until it is worked out, which it is again on opening
    ranges: Floats | None = None  # m × 2: each coefficient's range over all optimal fits

    @property
    def fit(self) -> Fit | None:
        return self.result if isinstance(self.result, Fit) else None

    @property
    def names(self) -> list[str]:
        return coordinate_names(self.document.subject, self.design)

    @property
    def estimates(self) -> Floats:
        """The point, with NaN for each coefficient that is not identified."""
        estimates = self.result.point.copy()
        estimates[list(self.unidentified)] = np.nan
        return estimates

    @property
    def title(self) -> str:
        """Its one name, in every list, legend and table."""
        return self.label or self.name or method_title(self.result.method)

    @property
    def was_stopped(self) -> bool:
        return self.result.stop is Stop.USER

    @cached_property
    def slow_inferences(self) -> Mapping[InferenceOptions, Inference]:
        """Its standard errors of the kinds that are only computed when asked for."""
        options = self.document.inference
        if self.design is None or self.inference is None or is_quick(self.design.problem, options, self.fit):
            return self.other_inferences
        return {**self.other_inferences, options: self.inference}

    def has_at_hand(self, options: InferenceOptions) -> bool:
        """Whether these standard errors are known, or quick enough to be computed unasked."""
        return options in self.slow_inferences or bool(
            self.design and is_quick(self.design.problem, options, self.fit)
        )

    def with_errors(self, options: InferenceOptions, inference: Inference) -> Run:
        """With these standard errors. Slow ones that they displace are kept."""
        others = {each: found for each, found in self.slow_inferences.items() if each != options}
        document = replace(self.document, inference=options)
        return replace(self, document=document, inference=inference, other_inferences=others)


def perform(document: Document, driver: Driver, reusable: Design | None = None) -> Run:
    """Run the document's method. Raises Refusal if it cannot be run."""
    subject, method, document = document.subject, document.method, document.without_analyses()
    if subject is None:
        raise Refusal("There is nothing to run yet. Open a file or an example.")
    start = None if document.start is None else np.array(document.start)
    if not isinstance(subject, Regression):
        start = subject.start if start is None else start
        return Run(document, None, solvers.minimize(subject, start, method, driver=driver))
    design = build_design(subject, reusable)
    if start is not None and len(start) != design.problem.m:
        start = None  # it was chosen for a model with other terms
    fit = solvers.solve(design.problem, method, start, driver)
    return Run(document, design, fit, unidentified=design.unidentified(fit.dropped))


def with_comparison(run: Run, driver: Driver) -> Run:
    """Add the least-squares fit and pseudo-R¹."""
    if run.design is None or run.fit is None or run.least_squares is not None:
        return run
    problem = run.design.problem
    explained = goodness(problem, run.fit, driver.inner())
    return replace(run, least_squares=least_squares_fit(problem, driver), goodness=explained)


def with_advice(run: Run, driver: Driver) -> Run:
    if run.design is None or run.fit is None or run.advice is not None:
        return run
    return replace(run, advice=advise(run.design, run.fit, driver.inner()))


def with_inference(run: Run, options: InferenceOptions, driver: Driver) -> Run:
    design, fit = run.design, run.fit
    if design is None or fit is None:
        return run
    found = run.slow_inferences.get(options) or infer(
        design.problem,
        fit,
        options,
        driver,
        sampling=sampling_of(design),
        terms=design.named_terms,
    )
    return run.with_errors(options, found)


def with_ranges(run: Run, driver: Driver) -> Run:
    if run.design is None or run.fit is None:
        return run
    ranges = solvers.coefficient_ranges(run.design.problem, run.fit, driver)
    ranges[list(run.unidentified)] = np.nan
    return replace(run, ranges=ranges)
