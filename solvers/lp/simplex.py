"""The state of the simplex method for LAD: a linear programme, a basis and a workspace.

    simplex = Simplex.on(columns, response)   # in Python; the rest also works inside a kernel
    set_costs(simplex.lp, weights, tau)       # or write lp.above and lp.below
    status = solve(simplex)                   # OPTIMAL: read basis.point, basis.rows and basis.residuals

Between calls, change any of these in place, and `solve` goes on from the node that it was at:

- the costs, for another τ, other weights (a bootstrap) or another λ;
- rows of `columns` and `response` (a sliding window). A row of zero cost is absent. Before you overwrite
  a row of the basis, call `release`, so that the point stays where it is;
- `basis.rows` and `basis.point`, to start elsewhere. FREE slots are filled by moves from the point, and a
  row that depends on the others, or has no cost, is left out.

OPTIMAL is tested on residuals and an inverse that are computed afresh from the rows. If the rows lack full
rank, some slots stay negative. UNBOUNDED can only arise from `folded`. The kernels are in `descent`.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from solvers.arrays import Floats, Ints
from solvers.compiling import kernel

# What `descend` answers. They are negative, because other answers are slots.
MOVING, OPTIMAL, UNBOUNDED = -1, -2, -3

# A slot of the basis without a row: not yet filled, or on a line that no row crosses.
FREE, IDLE = -1, -2

_STATUS = np.dtype(
    [
        ("moves", np.int64),
        ("searches", np.int64),  # along a line
        ("leaving", np.int64),  # the rows of the last move
        ("entering", np.int64),
        ("installed", np.int64),  # rows put back so far, while the inverse is being rebuilt
        ("stale_moves", np.int64),  # since it was last rebuilt
        ("rebuilds", np.int64),
        ("mean_cost", np.float64),
        ("slope_noise", np.float64),  # the rounding error of a slope along a direction of length 1
        ("curvature", np.float64),  # of f along the last line, seen from afar
    ]
)


class LinearProgramme(NamedTuple):
    """Minimise f(a) = Σ max(aboveᵢ·rᵢ, −belowᵢ·rᵢ) − folded·a over m coordinates, with r = response − Za.

    The columns of Z should be of like size: see `ScaledLP`.
    """

    columns: Floats  # Zᵀ: m × n, or wider
    response: Floats
    above: Floats  # the cost of a positive residual, per unit
    below: Floats  # and of a negative one
    folded: Floats  # Σ uᵢzᵢ of rows that are left out because their side, and so their multiplier, is known


class Basis(NamedTuple):
    """The m rows that meet at a node, and all that follows from them."""

    rows: Ints  # the row in each slot
    inverse: Floats  # of those rows of Z: column k runs along the nodal line on which slot k's row leaves
    pinned: Ints  # for each coordinate, the only line that changes it, or −1 if there are several
    point: Floats
    residuals: Floats  # never 0, so that the sign is the row's side even in a tie; infinite in the basis
    negative_gradient: Floats  # folded + Σ uᵢzᵢ over the rows outside the basis


class Workspace(NamedTuple):
    status: NDArray[Any]  # one record of counts and estimates
    pending: Ints  # rows that wait to be put back in the basis
    column_sizes: Floats  # the mean of each |zⱼ|

    # Pricing: an entry for each nodal line.
    slopes: Floats  # of f, in the line's better direction
    signs: Floats  # that direction, ±1
    squared_lengths: Floats

    # The ratio test: the direction d, and an entry for each row.
    direction: Floats
    rates: Floats  # zᵢ·d
    inverse_steps: Floats  # 1 / the step at which the row is crossed
    slope_jumps: Floats  # how much the slope rises there
    order: Ints  # rows, the crossed ones first

    # These hold nothing from one kernel to the next.
    row: Floats  # one row of Z
    per_slot: Floats
    per_row: Floats


class Simplex(NamedTuple):
    lp: LinearProgramme
    basis: Basis
    work: Workspace

    @classmethod
    def on(cls, columns: Floats, response: Floats) -> Simplex:
        """At the origin, with an empty basis and all costs 1. It shares the two arrays."""
        m, n = len(columns), len(response)
        short, long, slots = np.zeros((10, m)), np.empty((6, n)), np.empty((3, m), np.int64)
        long[:2].fill(1.0)
        slots.fill(FREE)
        return cls(
            LinearProgramme(columns, response, long[0], long[1], short[0]),
            Basis(slots[0], np.empty((m, m)), slots[1], short[1], np.zeros(n), short[2]),
            Workspace(
                np.zeros(1, _STATUS), slots[2], short[3],
                short[4], short[5], short[6],
                short[7], long[2], long[3], long[4], np.empty(n, np.int64),
                short[8], short[9], long[5],
            ),
        )  # fmt: skip


@kernel(inline=True, allocates=False, inner=True)
def multiplier(lp: LinearProgramme, row: int, residual: float) -> float:
    """uᵢ, the slope of a row's cost on the side of this residual."""
    above, below = lp.above[row], lp.below[row]
    return above if residual > 0.0 else -below
