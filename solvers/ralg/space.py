"""The dilated space: the matrix B, kept so that an iteration visits each of its entries once.

With t = Bᵀg′ and η ∝ t − Bᵀg, an iteration needs t, Bt and Bη. Entry j of t needs only column j
of B, so that column's shares of Bt and Bη are added while it is at hand. The dilation
B ← B + (β − 1)(Bη)ηᵀ is put off until the next visit.
"""

import math
from typing import NamedTuple

import numpy as np

from solvers.arrays import Floats
from solvers.columns import dot
from solvers.compiling import kernel
from solvers.ralg.passes import add_rows, aligned_rows


class Space(NamedTuple):
    """B = columnsᵀ + shift·ηᵀ."""

    columns: Floats
    shift: Floats
    eta: Floats
    dilated: Floats  # Bᵀg
    direction: Floats  # B Bᵀg / ‖Bᵀg‖
    image: Floats  # of Bᵀ(g′ − g) under B

    @classmethod
    def of(cls, first: Floats) -> "Space":
        """From the first B, or from its diagonal."""
        m = len(first)
        columns = aligned_rows(m, m)
        if first.ndim == 1:
            np.fill_diagonal(columns[:, :m], first)
        else:
            columns[:, :m] = first.T
        return cls(columns, *aligned_rows(5, m)[:, :m])


@kernel(allocates=False, inner=True)
def turn(space: Space, g: Floats, beta: float) -> bool:
    """Dilate by β along the change to the subgradient g, and find the next direction. False on breakdown."""
    eta, dilated, direction = space.eta, space.dilated, space.direction
    _visit(space.columns, space.shift, eta, dilated, direction, space.image, g)
    length = 1.0 if beta == 1.0 else math.sqrt(dot(eta, eta))
    if not 0.0 < length < math.inf:
        for j in range(g.size):
            space.shift[j] = eta[j] = 0.0
        return False
    along = dot(eta, dilated) / length
    for j in range(g.size):
        eta[j] /= length
        stretched = space.image[j] / length  # Bη
        space.shift[j] = (beta - 1.0) * stretched
        dilated[j] += (beta - 1.0) * along * eta[j]
        direction[j] += (beta * beta - 1.0) * along * stretched
    length = math.sqrt(dot(dilated, dilated))
    for j in range(g.size):
        direction[j] /= length
    return 0.0 < length < math.inf


@kernel(allocates=False, inner=True)
def write_matrix(space: Space, B: Floats) -> None:
    for i in range(len(B)):
        for j in range(len(B)):
            B[i, j] = space.columns[j, i] + space.shift[i] * space.eta[j]


@kernel(reorder=True, allocates=False, inner=True)
def _visit(C: Floats, shift: Floats, eta: Floats, t: Floats, Bt: Floats, Br: Floats, g: Floats) -> None:
    """Apply the last dilation to C = Bᵀ. Then t ← Bᵀg, η ← the change r in t, and Bt and Br."""
    m = g.size
    for i in range(m):
        Bt[i] = Br[i] = 0.0
    for first in range(0, m, 4):
        for j in range(first, min(first + 4, m)):
            column, share, total = C[j], eta[j], 0.0
            for i in range(m):
                entry = column[i] = column[i] + share * shift[i]
                total += entry * g[i]
            t[j], eta[j] = total, total - t[j]
        if first + 4 <= m:
            c0, c1, c2, c3 = C[first], C[first + 1], C[first + 2], C[first + 3]
            t0, t1, t2, t3 = t[first], t[first + 1], t[first + 2], t[first + 3]
            r0, r1, r2, r3 = eta[first], eta[first + 1], eta[first + 2], eta[first + 3]
            for i in range(m):
                b0, b1, b2, b3 = c0[i], c1[i], c2[i], c3[i]
                Bt[i] += t0 * b0 + t1 * b1 + t2 * b2 + t3 * b3
                Br[i] += r0 * b0 + r1 * b1 + r2 * b2 + r3 * b3
    rest = m - m % 4
    add_rows(C, rest, m, t[rest:], Bt)
    add_rows(C, rest, m, eta[rest:], Br)
