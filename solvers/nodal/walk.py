"""The state of a descent along nodal lines, and how to drive it from other code.

A walk minimises Σ cost(responseᵢ − zᵢ·point) − folded·point, where a residual costs `above` per
unit when positive and `below` when negative. Its columns should be of like size: see `Programme`.

    walk = Walk.on(columns, response)    # in Python; everything below also works inside a kernel
    set_costs(walk, weights, tau)        # or write walk.above and walk.below
    status = solve(walk)                 # OPTIMAL: read walk.point, walk.basis and walk.residuals

Between calls, change whatever you like in place, and `solve` goes on from the node it was at:

- another τ, other weights (a bootstrap), another λ (the costs of the penalty rows);
- rows of `columns` and `response` (a sliding window). A row of zero cost is absent. If you overwrite
  a row of the basis, call `release(walk, row)`, so that the point stays where it is;
- `basis` and `point`, to start elsewhere. Slots of −1 are filled by moves from `point`, and a row
  that depends on the others, or has no cost, is left out.

`solve` is `restart(walk)`, then `descend(walk, steps)` until it no longer answers MOVING; call those
two yourself to work in chunks. OPTIMAL is tested on residuals and an inverse computed afresh from
the rows. If the rows lack full rank, some slots of the basis stay negative. UNBOUNDED can only arise
from `folded`. The kernels are in `solvers.nodal.descent`.
"""

from typing import NamedTuple

import numpy as np

from solvers.arrays import Floats, Ints

# What `descend` answers. They are negative, because other answers are slots.
MOVING, OPTIMAL, UNBOUNDED = -1, -2, -3
# A slot of the basis without a row: not yet filled, or along a line that no row crosses.
FREE, IDLE = -1, -2
# Entries of `counts`. The first four are for callers to read.
MOVES, SEARCHES, LEAVING, ENTERING, INSTALLED, STALE_MOVES, REFRESHES = range(7)
# Entries of `gauges`.
MEAN_COST, SLOPE_NOISE, CURVATURE = range(3)


class Walk(NamedTuple):
    # The problem: n rows and m coordinates.
    columns: Floats  # m × n; it may be wider than n
    response: Floats
    above: Floats
    below: Floats
    folded: Floats  # Σ ±costᵢzᵢ of rows that are left out because their side is known
    # The node.
    point: Floats
    basis: Ints  # the row in each of m slots
    residuals: Floats  # never 0, so that the sign is the row's side even in a tie; infinite in the basis
    lines: Floats  # the inverse of the basis: column k is the line along which slot k's row leaves
    pinned: Ints  # for each coordinate, the only line that changes it, or −1 if there are several
    pull: Floats  # folded + Σ ±costᵢzᵢ over the rows outside the basis
    slopes: Floats  # of the objective along each line, in its better direction
    ways: Floats  # that direction, ±1
    lengths: Floats  # the squared length of each line
    # Bookkeeping and scratch space.
    counts: Ints
    gauges: Floats
    typical: Floats  # the mean size of each column
    pending: Ints  # rows waiting to be put back in the basis
    direction: Floats
    scratch: Floats
    rates: Floats  # zᵢ·direction
    speeds: Floats  # 1 / the step at which each row is crossed
    rises: Floats  # how much the slope rises there
    order: Ints

    @classmethod
    def on(cls, columns: Floats, response: Floats) -> "Walk":
        """A walk at the origin, with an empty basis and all costs 1. It shares the two arrays."""
        m, n = len(columns), len(response)
        short, long, slots = np.zeros((9, m)), np.empty((5, n)), np.empty((3, m), np.int64)
        long[:2] = 1.0
        slots.fill(FREE)
        return cls(
            columns, response, long[0], long[1], short[0],
            short[1], slots[0], np.zeros(n), np.empty((m, m)), slots[1],
            short[2], short[3], short[4], short[5],
            np.zeros(7, np.int64), np.zeros(3), short[6], slots[2], short[7], short[8],
            long[2], long[3], long[4], np.empty(n, np.int64),
        )  # fmt: skip
