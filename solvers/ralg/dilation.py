"""The dilation of space: the matrix B of the r-algorithm, and the direction that it gives.

With the last subgradient g, the new one g′ and β = 1/α, an iteration ends with

    η = Bᵀ(g′ − g) / ‖Bᵀ(g′ − g)‖,    B ← B + (β − 1)(Bη)ηᵀ,    d = BBᵀg′ / ‖Bᵀg′‖.

Written so, it reads B five times. Here it reads B once. Entry j of t = Bᵀg′ needs only column j of B, and Bᵀg
is kept from last time, so that column's shares of B·t and B·η are added while it is at hand. The update of B
is put off until the next pass, and t and d are corrected for it by formula:

    t ← t + (β − 1)(η·t)η,    B·t ← B·t + (β² − 1)(η·t)Bη,    d = B·t / ‖t‖.
"""

import math
from typing import NamedTuple

import numpy as np

from solvers.arrays import Floats
from solvers.compiling import kernel
from solvers.linalg.products import add_row_multiples, aligned_rows, dot


class DilatedSpace(NamedTuple):
    """B = columnsᵀ + pending·ηᵀ."""

    columns: Floats
    pending: Floats  # (β − 1)Bη of the last dilation
    eta: Floats
    t: Floats  # Bᵀg
    direction: Floats  # d
    B_eta: Floats  # with η not yet of length 1

    @classmethod
    def of(cls, first: Floats) -> DilatedSpace:
        """From the first B, or from its diagonal."""
        m = len(first)
        columns = aligned_rows(m, m)
        if first.ndim == 1:
            np.fill_diagonal(columns[:, :m], first)
        else:
            columns[:, :m] = first.T
        return cls(columns, *aligned_rows(5, m)[:, :m])


@kernel(allocates=False, inner=True)
def dilate(space: DilatedSpace, g: Floats, beta: float) -> bool:
    """Dilate by α = 1/β along the change to the subgradient g, and find the next direction.

    False on breakdown. The first call has β = 1, and only finds the direction.
    """
    eta, t, direction = space.eta, space.t, space.direction
    _one_pass(space.columns, space.pending, eta, t, direction, space.B_eta, g)
    length = 1.0 if beta == 1.0 else math.sqrt(dot(eta, eta))
    if not 0.0 < length < math.inf:
        for j in range(g.size):
            space.pending[j] = eta[j] = 0.0
        return False
    eta_dot_t = dot(eta, t) / length
    for j in range(g.size):
        eta[j] /= length
        B_eta = space.B_eta[j] / length  # Bη
        space.pending[j] = (beta - 1.0) * B_eta
        t[j] += (beta - 1.0) * eta_dot_t * eta[j]
        direction[j] += (beta * beta - 1.0) * eta_dot_t * B_eta
    length = math.sqrt(dot(t, t))
    for j in range(g.size):
        direction[j] /= length
    return 0.0 < length < math.inf


@kernel(allocates=False, inner=True)
def write_matrix(space: DilatedSpace, B: Floats) -> None:
    for i in range(len(B)):
        for j in range(len(B)):
            B[i, j] = space.columns[j, i] + space.pending[i] * space.eta[j]


@kernel(reorder=True, allocates=False, inner=True)
def _one_pass(
    C: Floats, pending: Floats, eta: Floats, t: Floats, B_t: Floats, B_eta: Floats, g: Floats
) -> None:
    """Apply the last dilation to C = Bᵀ. Then find t = Bᵀg, η = the change in t, B·t and B·η."""
    m = g.size
    for i in range(m):
        B_t[i] = B_eta[i] = 0.0
    # Four columns at a time, so that the two sums are read and written once for all four.
    for first in range(0, m, 4):
        for j in range(first, min(first + 4, m)):
            column, share, total = C[j], eta[j], 0.0
            for i in range(m):
                entry = column[i] = column[i] + share * pending[i]
                total += entry * g[i]
            t[j], eta[j] = total, total - t[j]
        if first + 4 <= m:
            c0, c1, c2, c3 = C[first], C[first + 1], C[first + 2], C[first + 3]
            t0, t1, t2, t3 = t[first], t[first + 1], t[first + 2], t[first + 3]
            e0, e1, e2, e3 = eta[first], eta[first + 1], eta[first + 2], eta[first + 3]
            for i in range(m):
                b0, b1, b2, b3 = c0[i], c1[i], c2[i], c3[i]
                B_t[i] += t0 * b0 + t1 * b1 + t2 * b2 + t3 * b3
                B_eta[i] += e0 * b0 + e1 * b1 + e2 * b2 + e3 * b3
    rest = m - m % 4
    add_row_multiples(C, rest, m, t[rest:], B_t)
    add_row_multiples(C, rest, m, eta[rest:], B_eta)
