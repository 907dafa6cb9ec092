"""Gram matrices and their triangular factors."""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

import numpy as np

from solvers.arrays import EPSILON, Floats
from solvers.compiling import kernel
from solvers.driver import Driver
from solvers.linalg.products import dot, subtract_multiple

Blocks = Callable[[], Iterable[Floats]]  # yields the rows of a matrix, a block at a time, afresh on each call

_MOST_CANCELLATION = 1e10  # beyond which a Cholesky factor has lost too many digits


def weighted_blocks(A: Floats, weights: Floats | None, driver: Driver, last: Floats | None = None) -> Blocks:
    """The rows of A, each times the root of its weight. `last` is one more column of A."""
    # The first weight alone often settles it, without a pass over the rest.
    unweighted = weights is None or (weights[0] == 1 and (weights == 1).all())

    def blocks() -> Iterator[Floats]:
        for block in driver.blocks(A, cells=max(100_000, 512 * A.shape[1])):
            rows = A[block] if last is None else np.column_stack([A[block], last[block]])
            yield rows if weights is None or unweighted else rows * np.sqrt(weights[block, None])

    return blocks


def gram_matrix(blocks: Blocks, diagonal: Floats) -> Floats:
    """AᵀA + diag(diagonal), for the matrix A whose rows are `blocks`."""
    gram = np.diag(diagonal)
    for rows in blocks():
        gram += rows.T @ rows
    return gram


def triangular_factor(blocks: Blocks, diagonal: Floats) -> Floats:
    """The lower triangle L with LLᵀ = `gram_matrix`: by Cholesky if that is safe, and otherwise by QR."""
    gram = gram_matrix(blocks, diagonal)
    with suppress(np.linalg.LinAlgError):
        factor = np.asarray(np.linalg.cholesky(gram), float)
        if cancellation(factor) < _MOST_CANCELLATION:
            return factor
    # QR works on the rows, and so loses half as many digits. The tiny diagonal keeps L invertible.
    upper = np.diag(np.sqrt(diagonal) + EPSILON * np.sqrt(gram.diagonal()))
    for rows in blocks():
        upper = np.asarray(np.linalg.qr(np.vstack([rows, upper]), mode="r"))
    return np.ascontiguousarray(upper.T)


@kernel(allocates=False)
def cancellation(factor: Floats) -> float:
    """The greatest ratio of a diagonal entry of LLᵀ to its squared pivot: 10ᵏ if k digits were lost."""
    greatest = 1.0
    for j in range(len(factor)):
        ratio = dot(factor[j, : j + 1], factor[j, : j + 1]) / factor[j, j] ** 2
        greatest = max(greatest, math.inf if math.isnan(ratio) else ratio)
    return greatest


@kernel(allocates=False)
def solve_factored(L: Floats, vector: Floats) -> None:
    """vector ← (LLᵀ)⁻¹ vector, for a lower triangle L."""
    for j in range(vector.size):
        vector[j] = (vector[j] - dot(vector[:j], L[j, :j])) / L[j, j]
    for j in range(vector.size - 1, -1, -1):
        vector[j] /= L[j, j]
        subtract_multiple(vector[:j], vector[j], L[j, :j])


@kernel(allocates=False, inner=True)
def cholesky_in_kernel(matrix: Floats, factor: Floats) -> bool:
    """Write L with LLᵀ = matrix, from and into lower triangles. False if the matrix is singular.

    This is for kernels, which cannot call LAPACK without loading SciPy.
    """
    for j in range(matrix.shape[0]):
        for k in range(j):
            factor[j, k] = (matrix[j, k] - dot(factor[j, :k], factor[k, :k])) / factor[k, k]
        square = matrix[j, j] - dot(factor[j, :j], factor[j, :j])
        if not square > 0.0:
            return False
        factor[j, j] = math.sqrt(square)
    return True
