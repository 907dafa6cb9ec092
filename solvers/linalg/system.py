"""The linear system behind a Newton step, a least-squares fit and the proof's projection.

Δa is the `step` of the point, and Δu the `change` of the multipliers. `misfit` and D have an entry for each
row of S: the n rows of the data, then the penalty's. `imbalance` has one for each coefficient.

Putting Δu = D⁻¹(misfit − S·Δa) into SᵀΔu = imbalance leaves the normal equations
    (ZᵀD⁻¹Z + C)·Δa = ZᵀD⁻¹·misfit − right_side,
where D and misfit keep only the data's rows. C is diagonal: the curvature of each coefficient, which is 1/D
of its penalty row. `right_side` is the imbalance plus misfit / D of the penalty's rows.
"""

import math

import numpy as np
lazy from scipy.linalg import solve_triangular

from solvers.arrays import EPSILON, Floats
from solvers.driver import Driver
from solvers.inputs import Refusal
from solvers.linalg.cholesky import cancellation, solve_factored, triangular_factor, weighted_blocks
from solvers.linalg.stack import Stack

LARGEST_ORDER = 10_000
_MOST_REFINEMENTS = 5


class System:
    """Solves  S·Δa + D·Δu = misfit,  SᵀΔu = imbalance  for the stack's S, and D = diag(inverse_curvature).

    The factors are of order min(n, m). With more columns than rows, all but the n least penalised columns are
    eliminated into the rows' n × n covariance K = D + Z·C⁻¹·Zᵀ. So the columns that the data alone decide are
    never divided by their tiny curvature. `damping` is added to the curvature of every coefficient.
    """

    def __init__(self, stack: Stack, inverse_curvature: Floats, driver: Driver, damping: float = 0.0) -> None:
        self._stack, self._inverse_curvature, self._driver, self._damping = (
            stack,
            inverse_curvature,
            driver,
            damping,
        )
        Z, (n, m) = stack.Z, stack.Z.shape
        # C. The first `stack.free` coefficients have no penalty, so they get only the damping.
        self._curvature = np.concatenate([np.zeros(stack.free), 1 / inverse_curvature[n:]]) + damping
        if m <= n:
            self._factor = triangular_factor(
                weighted_blocks(Z, 1 / inverse_curvature[:n], driver), self._curvature
            )
            self._refinements = _refinements(self._factor)
            return
        # More columns than rows. `_variances` is 1 / C for the eliminated columns, and 0 for the kept.
        # `_row_factor` factors K = D + Z·diag(variances)·Zᵀ, and `_factor` ZᵀK⁻¹Z + C over the kept.
        order = np.argsort(self._curvature, kind="stable")
        self._kept, self._eliminated = order[:n], order[n:]
        self._variances = np.zeros(m)
        self._variances[self._eliminated] = 1 / self._curvature[self._eliminated]
        self._row_factor = triangular_factor(
            weighted_blocks(Z.T[self._eliminated], self._variances[self._eliminated], driver),
            inverse_curvature[:n],
        )
        whitened = solve_triangular(self._row_factor, Z[:, self._kept], lower=True, check_finite=False)
        self._factor = triangular_factor(weighted_blocks(whitened, None, driver), self._curvature[self._kept])
        self._refinements = max(1, _refinements(self._factor), _refinements(self._row_factor))

    def solve(self, misfit: Floats, imbalance: Floats) -> tuple[Floats, Floats]:
        """Δa and Δu. Where the curvatures are far apart, what is left of the equations is solved again."""
        step, change = self._solve_once(misfit, imbalance)
        for _ in range(self._refinements):
            self._driver.check()
            more_step, more_change = self._solve_once(
                misfit - self._stack.product(step) - self._inverse_curvature * change,
                imbalance - self._stack.transposed_product(change) + self._damping * step,
            )
            step, change = step + more_step, change + more_change
        return step, change

    def deviations(self) -> Floats | None:
        """The root of the diagonal of (SᵀD⁻¹S)⁻¹; None with too few rows to give it."""
        n, m = self._stack.Z.shape
        if m > n or not self._factor.diagonal().all():
            return None
        return np.linalg.norm(np.linalg.inv(self._factor.T), axis=1)

    def _solve_once(self, misfit: Floats, imbalance: Floats) -> tuple[Floats, Floats]:
        self._driver.check()
        stack, inverse_curvature = self._stack, self._inverse_curvature
        Z, (n, m) = stack.Z, stack.Z.shape
        right_side = imbalance.copy()
        right_side[stack.free :] += misfit[n:] / inverse_curvature[n:]
        if m <= n:
            step = _solved(self._factor, (misfit[:n] / inverse_curvature[:n]) @ Z - right_side)
            self._driver.check()
            return step, (misfit - stack.product(step)) / inverse_curvature
        # Solve for the kept coefficients, with K in place of D. They give Δu, and that gives the others.
        rest = misfit[:n] + Z @ (self._variances * right_side)
        step = np.zeros(m)
        kept_side = _solved(self._row_factor, rest) @ Z - right_side
        step[self._kept] = _solved(self._factor, kept_side[self._kept])
        change = _solved(self._row_factor, rest - Z @ step)
        step += self._variances * (change @ Z - right_side)
        return step, np.concatenate([change, (misfit[n:] + step[stack.free :]) / inverse_curvature[n:]])


def damping_for(stack: Stack, a: Floats, u: Floats, gap: float = 0.0) -> float:
    """A curvature just above the rounding error of Sᵀu, lest that error drive redundant columns apart."""
    size = stack.response_size + math.sqrt(a @ a)
    return 16 * EPSILON * (float(np.abs(u[: len(stack.t)]).sum()) + gap / size) / size if size else 0.0


def _refinements(factor: Floats) -> int:
    """How often to refine a solution: once for every four digits that the factor has lost, up to 3."""
    lost = cancellation(factor)
    return min(int(math.log10(lost) / 4), 3) if math.isfinite(lost) else 0


def check_order(title: str, n: int, m: int) -> None:
    if min(n, m) > LARGEST_ORDER:
        raise Refusal(
            f"{title} takes up to {LARGEST_ORDER:,} coefficients, or any number with up to {LARGEST_ORDER:,} "
            f"rows; this problem has {m:,} and {n:,}. Use fewer predictors."
        )


def _solved(factor: Floats, right: Floats) -> Floats:
    solution = right.copy()
    solve_factored(factor, solution)
    return solution


def least_squares(stack: Stack, driver: Driver) -> Floats:
    """The scaled point of least Σ weights·r², refined with fresh residuals until it hardly changes."""
    system, balanced = System(stack, 1 / stack.weights, driver), np.zeros(stack.Z.shape[1])
    a, _ = system.solve(stack.residuals(balanced), balanced)
    for _ in range(_MOST_REFINEMENTS):
        driver.check()
        correction, _ = system.solve(stack.residuals(a), balanced)
        a += correction
        if correction @ correction <= 1e-20 * (a @ a):  # the correction is below 1e-10 of the point
            break
    return a
