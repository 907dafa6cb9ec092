"""Products of matrices and vectors, for use inside kernels.

A matrix is stored by rows (`A[i]` is row i) or by columns (`columns[j]` is column j), whichever makes the
long loop vectorise. Four rows or columns are taken at once, so that each vector is read once for all
four. Either may be padded beyond the length of the vectors.
"""

import numpy as np

from solvers.arrays import Floats
from solvers.compiling import kernel

TILE = 256  # rows that are worked on together, by columns


@kernel(reorder=True, allocates=False, inner=True)
def dot(left: Floats, right: Floats) -> float:
    """Σ leftᵢ·rightᵢ over the length of `left`."""
    total = 0.0
    for i in range(left.size):
        total += left[i] * right[i]
    return total


@kernel(reorder=True, allocates=False, inner=True)
def combine(columns: Floats, factors: Floats, out: Floats) -> None:
    """out = Σ factorsⱼ·columnsⱼ, four columns at a time. Zero factors cost nothing."""
    for i in range(out.size):
        out[i] = 0.0
    j = 0
    while j < factors.size:
        if factors[j] == 0.0:
            j += 1
        elif j + 3 < factors.size and factors[j + 1] != 0.0:
            a, b, c, d = factors[j], factors[j + 1], factors[j + 2], factors[j + 3]
            for i in range(out.size):
                out[i] += (
                    a * columns[j, i] + b * columns[j + 1, i] + c * columns[j + 2, i] + d * columns[j + 3, i]
                )
            j += 4
        else:
            a = factors[j]
            for i in range(out.size):
                out[i] += a * columns[j, i]
            j += 1


@kernel(allocates=False)
def centre_rows(X: Floats, centre: Floats, out: Floats) -> None:
    """Write rows of X − centre by columns, after a column of ones if `out` has room for one."""
    n, k = X.shape
    first = len(out) - k
    if first:
        for i in range(n):
            out[0, i] = 1.0
    for start in range(0, n, 128):  # a block of rows stays in the cache while its columns are read
        block = X[start : start + 128]
        for j in range(k):
            column, middle = out[first + j, start:], centre[j]
            for i in range(len(block)):
                column[i] = block[i, j] - middle


@kernel(allocates=False, inner=True)
def subtract_multiple(vector: Floats, times: float, other: Floats) -> None:
    """vector ← vector − times·other, over the length of `vector`."""
    for i in range(vector.size):
        vector[i] -= times * other[i]


def aligned_rows(count: int, size: int) -> Floats:
    """Rows of zeros, padded so that each starts a cache line, which makes a pass faster."""
    width = size + -size % 8
    memory = np.zeros(count * width + 8)
    return memory[-memory.ctypes.data % 64 // 8 :][: count * width].reshape(count, width)


@kernel(reorder=True, allocates=False, inner=True)
def multiply_rows(A: Floats, first: int, last: int, x: Floats, out: Floats) -> None:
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
def add_row_multiples(A: Floats, first: int, last: int, factors: Floats, out: Floats) -> None:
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


@kernel(allocates=False, inner=True)
def copy(source: Floats, target: Floats) -> None:
    """By a loop, because numba takes seconds to compile `target[:] = source`."""
    for j in range(source.size):
        target[j] = source[j]


@kernel(reorder=True, allocates=False, inner=True)
def absolute_dot(values: Floats, sizes: Floats) -> float:
    """Σ |valuesᵢ|·sizesᵢ over the length of `values`."""
    total = 0.0
    for i in range(values.size):
        total += abs(values[i]) * sizes[i]
    return total


@kernel(reorder=True, allocates=False, inner=True)
def absolute_sum(values: Floats) -> float:
    """Σ |valuesᵢ|."""
    total = 0.0
    for i in range(values.size):
        total += abs(values[i])
    return total
