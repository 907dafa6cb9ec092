"""The linear system behind a Newton step, a least-squares fit and the proof's projection."""

import math

import numpy as np

from solvers.arrays import EPSILON, Floats
from solvers.columns import solve_factored
from solvers.driver import Driver
from solvers.errors import Refusal
from solvers.newton.stack import Stack

LARGEST_ORDER = 10_000
_BLOCK_CELLS = 100_000
_LEAST_PIVOT = 1e-5  # a Cholesky pivot below this share of its column's length has lost too many digits


class System:
    """Solves  S·Δa + give·Δu = misfit,  SᵀΔu = imbalance  for the stacked matrix S.

    `give` is each row's inverse curvature. The factors are of order min(n, m): with more columns
    than rows, all but the n least penalised columns are folded into the rows' n × n covariance
    K = diag(give) + Z·diag(give)·Zᵀ. So the columns that the data alone decide are never divided
    by their tiny curvature. `damping` is added to the curvature of every coefficient.
    """

    def __init__(self, stack: Stack, give: Floats, driver: Driver, damping: float = 0.0) -> None:
        self._stack, self._give, self._driver, self._damping = stack, give, driver, damping
        Z, (n, m) = stack.Z, stack.Z.shape
        self._curvature = np.concatenate([np.zeros(stack.free), 1 / give[n:]]) + damping
        if m <= n:
            self._factor = triangular_factor(Z, 1 / give[:n], self._curvature, driver)
            self._refinements = _refinements(self._factor)
            return
        from scipy.linalg import solve_triangular

        order = np.argsort(self._curvature, kind="stable")
        self._kept, self._folded = order[:n], order[n:]
        self._fold = np.zeros(m)
        self._fold[self._folded] = 1 / self._curvature[self._folded]
        self._row_factor = triangular_factor(Z.T[self._folded], self._fold[self._folded], give[:n], driver)
        whitened = solve_triangular(self._row_factor, Z[:, self._kept], lower=True, check_finite=False)
        self._factor = triangular_factor(whitened, np.ones(n), self._curvature[self._kept], driver)
        self._refinements = max(1, _refinements(self._factor), _refinements(self._row_factor))

    def solve(self, misfit: Floats, imbalance: Floats) -> tuple[Floats, Floats]:
        """Δa and Δu. Where the curvatures are far apart, what is left of the equations is solved again."""
        step, change = self._solve_once(misfit, imbalance)
        for _ in range(self._refinements):
            self._driver.check()
            more_step, more_change = self._solve_once(
                misfit - self._stack.product(step) - self._give * change,
                imbalance - self._stack.transposed_product(change) + self._damping * step,
            )
            step, change = step + more_step, change + more_change
        return step, change

    def deviations(self) -> Floats | None:
        """The root of the diagonal of (Sᵀ·diag(1 / give)·S)⁻¹; None with too few rows to give it."""
        n, m = self._stack.Z.shape
        if m > n or not self._factor.diagonal().all():
            return None
        return np.linalg.norm(np.linalg.inv(self._factor.T), axis=1)

    def _solve_once(self, misfit: Floats, imbalance: Floats) -> tuple[Floats, Floats]:
        self._driver.check()
        stack, give = self._stack, self._give
        Z, (n, m) = stack.Z, stack.Z.shape
        force = imbalance.copy()
        force[stack.free :] += misfit[n:] / give[n:]
        if m <= n:
            step = _solved(self._factor, (misfit[:n] / give[:n]) @ Z - force)
            self._driver.check()
            return step, (misfit - stack.product(step)) / give
        rest = misfit[:n] + Z @ (self._fold * force)
        step = np.zeros(m)
        pull = _solved(self._row_factor, rest) @ Z - force
        step[self._kept] = _solved(self._factor, pull[self._kept])
        change = _solved(self._row_factor, rest - Z @ step)
        step += self._fold * (change @ Z - force)
        return step, np.concatenate([change, (misfit[n:] + step[stack.free :]) / give[n:]])


def damping_for(stack: Stack, a: Floats, u: Floats, gap: float = 0.0) -> float:
    """A curvature just above the rounding error of Sᵀu, lest that error drive redundant columns apart."""
    size = stack.reach + math.sqrt(a @ a)
    return 16 * EPSILON * (float(np.abs(u[: len(stack.t)]).sum()) + gap / size) / size if size else 0.0


def _refinements(factor: Floats) -> int:
    lost = np.einsum("ij,ij->i", factor, factor) / factor.diagonal() ** 2
    return min(int(math.log10(lost.max(initial=1.0)) / 4), 3) if np.isfinite(lost).all() else 0


def check_order(title: str, n: int, m: int) -> None:
    if min(n, m) > LARGEST_ORDER:
        raise Refusal(
            f"{title} takes up to {LARGEST_ORDER:,} coefficients, or any number with up to {LARGEST_ORDER:,} "
            f"rows; this problem has {m:,} and {n:,}. Use fewer predictors."
        )


def triangular_factor(
    A: Floats, weights: Floats, diagonal: Floats, driver: Driver, last: Floats | None = None
) -> Floats:
    """L with LLᵀ = Aᵀ·diag(weights)·A + diag(diagonal): by Cholesky if that is safe, and otherwise by QR.

    `last` is one more column of A.
    """
    size = max(_BLOCK_CELLS // max(A.shape[1], 1), 512)
    blocks = [slice(first, first + size) for first in range(0, len(A), size)]
    unweighted = bool((weights == 1).all())

    def weighted(block: slice) -> Floats:
        driver.check()
        rows = A[block] if last is None else np.column_stack([A[block], last[block]])
        return rows if unweighted else rows * np.sqrt(weights[block, None])

    gram = np.diag(diagonal)
    for rows in map(weighted, blocks):
        gram += rows.T @ rows
    lengths = np.sqrt(gram.diagonal())
    try:
        factor = np.asarray(np.linalg.cholesky(gram), float)
        if (factor.diagonal() > _LEAST_PIVOT * lengths).all():
            return factor
    except np.linalg.LinAlgError:
        pass
    upper = np.diag(np.sqrt(diagonal) + EPSILON * lengths)
    for rows in map(weighted, blocks):
        upper = np.asarray(np.linalg.qr(np.vstack([rows, upper]), mode="r"))
    return np.ascontiguousarray(upper.T)


def _solved(factor: Floats, right: Floats) -> Floats:
    solution = right.copy()
    solve_factored(factor, solution)
    return solution
