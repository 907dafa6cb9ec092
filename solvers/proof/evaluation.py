"""How near the minimum a fit must be proved to be: the tolerances, and what rounding can do to a point.

A fit is optimal if its gap is within RELATIVE_GAP of its objective, plus what rounding adds: even the exact
minimum, stored in double precision, has slightly wrong residuals.
"""

from functools import cached_property

import numpy as np

from solvers.arrays import EPSILON, Floats, row_blocks
from solvers.driver import Driver
from solvers.linalg.sampling import LOWER_MEDIAN, typical
from solvers.problem import Problem
from solvers.proof.compensated import exact_residuals

RELATIVE_GAP = 1e-9
# A residual may be off by this share of its fitted value, measured from a typical response.
FITTED_ROUNDING = 16 * EPSILON
# Rounded coefficients also move it by up to this share of Σ |xᵢⱼaⱼ|, which offsets make far larger.
# At a minimum such moves cancel over the rows, except at the loss's kink and by its curvature.
TERM_ROUNDING = 8 * EPSILON
# Huge coefficients must not excuse a wrong fit. So the rounding of terms counts only up to the sum of
# these three shares:
MOST_GAP = 1e-4  # of the objective
MOST_ROUNDING = 1e-6  # of the fitted values, measured from a typical response
OFFSET_ROUNDING = 16 * EPSILON  # of that response


class Evaluation:
    """A point's exact residuals and objective."""

    def __init__(self, problem: Problem, point: Floats, driver: Driver) -> None:
        self._problem, self._point = problem, point
        self.residuals = exact_residuals(problem, point, driver)
        self.objective = self._loss(self.residuals) + problem.penalty(point)

    def is_exact(self) -> bool:
        """Whether every residual is 0 to rounding."""
        if self._problem.penalty(self._point) > 0:
            return False
        of_fitted, of_terms, limit = self._moves
        is_zero = np.abs(self.residuals) <= 8 * of_fitted + np.minimum(of_terms, limit)
        return bool(is_zero.all(where=self._problem.weights > 0))

    def rounding(self) -> float:
        """How far above the minimum the objective can be through rounding alone."""
        residuals, (of_fitted, of_terms, limit) = self.residuals, self._moves
        loss = self._loss(residuals)

        def both_ways(moves: Floats) -> float:  # the second difference: what is left when the slopes cancel
            return self._loss(residuals + moves) + self._loss(residuals - moves) - 2 * loss

        # The rounding of fitted values is taken at its worst: every residual moves away from 0.
        outwards = self._loss(residuals + np.copysign(of_fitted, residuals)) - loss
        most = MOST_GAP * self.objective + both_ways(np.minimum(of_terms, limit))
        return outwards + min(both_ways(of_terms), most)

    def _loss(self, residuals: Floats) -> float:
        return self._problem.loss.total(residuals, self._problem.weights)

    @cached_property
    def _moves(self) -> tuple[Floats, Floats, Floats]:
        """How far each residual may be off by FITTED_ROUNDING and by TERM_ROUNDING, and the latter's cap."""
        problem, sizes = self._problem, np.abs(self._point)
        fitted, weights = problem.y - self.residuals, problem.weights
        level = typical(fitted[weights > 0], LOWER_MEDIAN) if problem.intercept else 0.0
        distances = np.abs(fitted - level)
        distances += np.average(distances, weights=weights)  # a row shares the error of the whole fit
        terms = np.concatenate([np.abs(problem.design(block)) @ sizes for block in row_blocks(problem.X)])
        limits = MOST_ROUNDING * distances + OFFSET_ROUNDING * abs(level)
        return FITTED_ROUNDING * distances, TERM_ROUNDING * terms, limits
