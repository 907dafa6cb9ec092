"""The fits that the plots show before, and under, any run: the optimum, and least squares to compare with."""

from dataclasses import dataclass, replace

import solvers
from ralg_gui.model.design import Design, Regression, build_design
from ralg_gui.model.document import Subject
from solvers.arrays import Floats
from solvers.auto import Auto
from solvers.criterion import Criterion
from solvers.driver import Driver
from solvers.functions import ConvexFunction
from solvers.problem import Problem
from solvers.ralg.method import RAlgorithm
from solvers.result import Fit, Result
from solvers.robust_scale import with_robust_scale

# Past this many rows the search of generalised LAD is left for Run.
_QUICK_SEARCH_ROWS = 1_500


@dataclass(frozen=True, eq=False)
class ReferenceFits:
    subject: Subject
    design: Design | None = None  # None for a function
    problem: Problem | None = None  # the design's, with the scale of its loss filled in
    least_squares: Fit | None = None
    optimum: Result | None = None  # the best point known without a run

    @property
    def names(self) -> list[str]:
        return coordinate_names(self.subject, self.design)

    @property
    def centre(self) -> Floats | None:
        """Where the minimum is, or near it."""
        known = self.optimum or self.least_squares
        return None if known is None else known.point


def coordinate_names(subject: Subject | None, design: Design | None) -> list[str]:
    if isinstance(subject, ConvexFunction):
        return [f"x{j + 1}" for j in range(subject.size)]
    return [] if design is None else design.names


def least_squares_fit(problem: Problem, driver: Driver) -> Fit:
    """The line to compare with."""
    fit = solvers.solve(replace(problem, criterion=Criterion(p=2)), Auto(), driver=driver.inner())
    driver.check()
    return fit


def fit_references(subject: Subject, earlier: Design | None, driver: Driver) -> ReferenceFits:
    """Find the reference fits. Slow ones appear piece by piece in `driver.partial`."""
    optimum: Result
    if not isinstance(subject, Regression):
        optimum = solvers.minimize(subject, subject.start, RAlgorithm(), driver=driver.inner())
        driver.check()
        return ReferenceFits(subject, optimum=optimum)

    design = build_design(subject, earlier)
    problem = design.problem
    is_ready = problem.criterion.is_convex and not problem.criterion.lacks_scale
    driver.partial = reference = ReferenceFits(subject, design, problem if is_ready else None)
    reference = replace(reference, least_squares=least_squares_fit(problem, driver))
    driver.partial = reference
    problem = with_robust_scale(problem, driver.inner())
    if problem.criterion.rho is not None and problem.n > _QUICK_SEARCH_ROWS:
        driver.check()
        return replace(reference, problem=problem)
    optimum = solvers.solve(problem, Auto(), driver=driver.inner())
    driver.check()
    return replace(reference, problem=replace(problem, criterion=optimum.criterion), optimum=optimum)
