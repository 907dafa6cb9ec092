"""The passes over a matrix, where the r-algorithm spends its time.

They take four rows at once, so that each vector is read once for all four.
"""

from solvers.arrays import Floats
from solvers.columns import dot
from solvers.compiling import kernel


@kernel(reorder=True, allocates=False)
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
        out[i - first] = dot(A[i], x)


@kernel(reorder=True, allocates=False)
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


@kernel(allocates=False)
def transposed_product(A: Floats, x: Floats, out: Floats) -> None:
    """out = Aᵀx."""
    for j in range(out.size):
        out[j] = 0.0
    add_rows(A, 0, len(A), x, out)


@kernel(reorder=True, allocates=False)
def dilate_rows(B: Floats, eta: Floats, shrink: float, x: Floats, out: Floats) -> None:
    """B ← B + shrink·(Bη)ηᵀ and then out = Bx, in one visit to each row."""
    overlap = dot(eta, x)
    for i in range(len(B) - 1, -1, -1):  # from the end, which the last pass left in the cache
        along = across = 0.0
        for j in range(x.size):
            along += B[i, j] * eta[j]
            across += B[i, j] * x[j]
        along *= shrink
        out[i] = across + along * overlap
        for j in range(x.size):
            B[i, j] += along * eta[j]
