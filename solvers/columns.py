"""Linear algebra on a matrix stored by columns: `columns[j]` is column j, and loops over rows vectorise."""

from solvers.arrays import Floats
from solvers.compiling import kernel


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
def subtract(vector: Floats, times: float, other: Floats) -> None:
    """vector ← vector − times·other, over the length of `vector`."""
    for i in range(vector.size):
        vector[i] -= times * other[i]


@kernel(allocates=False)
def solve_factored(L: Floats, vector: Floats) -> None:
    """vector ← (LLᵀ)⁻¹ vector, for a lower triangle L."""
    for j in range(vector.size):
        vector[j] = (vector[j] - dot(vector[:j], L[j])) / L[j, j]
    for j in range(vector.size - 1, -1, -1):
        vector[j] /= L[j, j]
        subtract(vector[:j], vector[j], L[j])
