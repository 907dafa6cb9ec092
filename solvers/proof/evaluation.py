"""A point's exact residuals, and what rounding can do to them."""

from functools import cached_property

import numpy as np

from solvers.arrays import Floats
from solvers.driver import Driver
from solvers.loss import total_loss
from solvers.problem import Problem, row_blocks
from solvers.proof.compensated import exact_residuals
from solvers.proof.tolerances import FITTED_ROUNDING, MOST_GAP, MOST_ROUNDING, OFFSET_ROUNDING, TERM_ROUNDING

SAMPLE_ROWS = 2000


class Evaluation:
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

        def both_ways(moves: Floats) -> float:
            return self._loss(residuals + moves) + self._loss(residuals - moves) - 2 * loss

        outwards = self._loss(residuals + np.copysign(of_fitted, residuals)) - loss
        most = MOST_GAP * self.objective + both_ways(np.minimum(of_terms, limit))
        return outwards + min(both_ways(of_terms), most)

    def _loss(self, residuals: Floats) -> float:
        return total_loss(residuals, self._problem.weights, self._problem.loss)

    @cached_property
    def _moves(self) -> tuple[Floats, Floats, Floats]:
        """How far each residual may be off by the two kinds of rounding in `tolerances`, and their limit."""
        problem, sizes = self._problem, np.abs(self._point)
        fitted, weights = problem.y - self.residuals, problem.weights
        level = (
            lower_median(fitted[weights > 0][:: problem.n // SAMPLE_ROWS + 1]) if problem.intercept else 0.0
        )
        distances = np.abs(fitted - level)
        distances += np.average(distances, weights=weights)  # a row shares the error of the whole fit
        terms = np.concatenate([np.abs(problem.design(block)) @ sizes for block in row_blocks(problem.X)])
        limits = MOST_ROUNDING * distances + OFFSET_ROUNDING * abs(level)
        return FITTED_ROUNDING * distances, TERM_ROUNDING * terms, limits


def lower_median(values: Floats) -> float:
    return float(np.sort(values)[(len(values) - 1) // 2]) if len(values) else 0.0
