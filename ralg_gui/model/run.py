"""One run of a method on a document, and what is worked out from it afterwards."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

import solvers
from ralg_gui.model.design import Design, Regression, build_design
from ralg_gui.model.document import Document
from ralg_gui.model.reference_fits import coordinate_names, least_squares_fit
from solvers.arrays import Floats
from solvers.driver import Driver
from solvers.grid import cell_text
from solvers.inputs import Refusal
from solvers.method import Method, Stop
from solvers.ralg.method import RAlgorithm
from solvers.result import Fit, Result
from solvers.statistics.inference import Inference, InferenceOptions, goodness, infer, is_quick


@dataclass(frozen=True, eq=False)
class Run:
    document: Document  # as it was when the run began
    design: Design | None  # None for a function
    result: Result
    number: int = 0  # identifies the run in its session
    colour: int = 0
    name: str | None = None  # a run that the user has named is kept
    label: str = ""  # what sets it apart from its session's other runs: see `run_titles`
    shown: bool = True
    least_squares: Fit | None = None
    goodness: float | None = None  # pseudo-R¹
    inference: Inference | None = None  # under `document.inference`; None until it is computed
    other_inferences: Mapping[InferenceOptions, Inference] = field(default_factory=dict)  # the slow ones
    ranges: Floats | None = None  # m × 2: each coefficient's range over all optimal fits

    @property
    def fit(self) -> Fit | None:
        return self.result if isinstance(self.result, Fit) else None

    @property
    def names(self) -> list[str]:
        return coordinate_names(self.document.subject, self.design)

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
        if self.design is None or self.inference is None or is_quick(self.design.problem, options):
            return self.other_inferences
        return {**self.other_inferences, options: self.inference}

    def has_at_hand(self, options: InferenceOptions) -> bool:
        """Whether these standard errors are known, or quick enough to be computed unasked."""
        return options in self.slow_inferences or bool(self.design and is_quick(self.design.problem, options))

    def showing(self, options: InferenceOptions, inference: Inference) -> "Run":
        """With these standard errors. Slow ones that they displace are kept."""
        others = {each: found for each, found in self.slow_inferences.items() if each != options}
        document = replace(self.document, inference=options)
        return replace(self, document=document, inference=inference, other_inferences=others)


def published_form(method: Method) -> Method | None:
    """The method with its authors' settings, if it has such."""
    return method.published() if isinstance(method, RAlgorithm) else None


def is_published(method: Method) -> bool:
    """Whether it is nearer to its authors' settings than to ours."""
    published = published_form(method)
    return published is not None and len(_changes(method, published)) < len(_changes(method, type(method)()))


def base_title(method: Method) -> str:
    return f"{method.title} (published)" if is_published(method) else method.title


def method_title(method: Method) -> str:
    """The method, with what sets it apart from the usual one."""
    usual = (is_published(method) and published_form(method)) or type(method)()
    return ", ".join([base_title(method), *_changes(method, usual)])


def setting(method: Method, name: str) -> str:
    value = getattr(method, name)
    if isinstance(value, bool):
        return f"{name} {'on' if value else 'off'}"
    return f"{'α' if name == 'alpha' else name} = {cell_text(value)}"


def _changes(method: Method, base: Method) -> list[str]:
    return [
        setting(method, name) for name in method.parameters() if getattr(method, name) != getattr(base, name)
    ]


def perform(document: Document, driver: Driver, earlier: Design | None = None) -> Run:
    """Run the document's method. Raises Refusal if it cannot be run."""
    subject, method, document = document.subject, document.method, document.without_analyses()
    if subject is None:
        raise Refusal("There is nothing to run yet. Open a file or an example.")
    start = None if document.start is None else np.array(document.start)
    if not isinstance(subject, Regression):
        start = subject.start if start is None else start
        return Run(document, None, solvers.minimize(subject, start, method, driver=driver))
    design = build_design(subject, earlier)
    if start is not None and len(start) != design.problem.m:
        start = None  # it was chosen for a model with other terms
    return Run(document, design, solvers.solve(design.problem, method, start, driver))


def with_comparison(run: Run, driver: Driver) -> Run:
    """Add the least-squares fit and pseudo-R¹."""
    if run.design is None or run.fit is None or run.least_squares is not None:
        return run
    problem = run.design.problem
    explained = goodness(problem, run.fit, driver.inner())
    return replace(run, least_squares=least_squares_fit(problem, driver), goodness=explained)


def with_inference(run: Run, options: InferenceOptions, driver: Driver) -> Run:
    if run.design is None or run.fit is None:
        return run
    known = run.slow_inferences.get(options)
    return run.showing(options, known or infer(run.design.problem, run.fit, options, driver))


def with_ranges(run: Run, driver: Driver) -> Run:
    if run.design is None or run.fit is None:
        return run
    return replace(run, ranges=solvers.coefficient_ranges(run.design.problem, run.fit, driver))
