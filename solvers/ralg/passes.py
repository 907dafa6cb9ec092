"""The passes over a matrix, where the r-algorithm spends its time.

They take four rows at once, so that each vector is read once for all four. Rows may be padded.
"""

import numpy as np

from solvers.arrays import Floats
from solvers.columns import dot
from solvers.compiling import kernel


def aligned_rows(count: int, size: int) -> Floats:
    """Rows of zeros, padded so that each starts a cache line, which makes a pass faster."""
    width = size + -size % 8
    memory = np.zeros(count * width + 8)
    return memory[-memory.ctypes.data % 64 // 8 :][: count * width].reshape(count, width)


@kernel(reorder=True, allocates=False, inner=True)
def product(A: Floats, first: int, last: int, x: Floats, out: Floats) -> None:
    """out = A[first:last] x."""
    whole = last - (last - first) % 4
    for i in range(first, whole, 4):
        s0 = s1 = s2 = s3 = 0.0
        for j in range(x.size):
            s0 += A[i, j] * x[j]
            s1 += A[i + 1, j] * x[j]
            s2 += A[i + 2, j] * x[j]
            s3 += A[i + 3, j] * x[j]
        k = i - first
        out[k], out[k + 1], out[k + 2], out[k + 3] = s0, s1, s2, s3
    for i in range(whole, last):
        out[i - first] = dot(x, A[i])


@kernel(reorder=True, allocates=False, inner=True)
def add_rows(A: Floats, first: int, last: int, factors: Floats, out: Floats) -> None:
    """out += A[first:last]ᵀ factors."""
    whole = last - (last - first) % 4
    for i in range(first, whole, 4):
        k = i - first
        c0, c1, c2, c3 = factors[k], factors[k + 1], factors[k + 2], factors[k + 3]
        for j in range(out.size):
            out[j] += c0 * A[i, j] + c1 * A[i + 1, j] + c2 * A[i + 2, j] + c3 * A[i + 3, j]
    for i in range(whole, last):
        for j in range(out.size):
            out[j] += factors[i - first] * A[i, j]
