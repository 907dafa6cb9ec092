"""A resumable search of every nodal line that a pool of rows makes.

Each m − 1 rows of the pool meet in a line, on which `line.py` finds the best node. One sweep serves three
ends. The pool is a node's rows for a move of descent, an area for the published search, and all the rows for
a complete search. Work is counted in evaluations of the loss.
"""

from typing import NamedTuple

import numpy as np

from solvers.arrays import Bools, Floats, Ints
from solvers.compiling import kernel
from solvers.glad.line import ConcaveProblem, NodalLine, SearchNode, open_line, search_stretch
from solvers.linalg.products import dot
from solvers.lp.pivoting import add_to_basis, clear_basis


class LineSweep(NamedTuple):
    pool: Ints
    within: bool  # whether only the nodes among the pool's rows are wanted, or all the nodes on its lines
    chosen: Ints  # the places in the pool of the next line's m − 1 rows
    more: Bools  # whether there is a next line, as its only entry


def new_sweep(pool: Ints, m: int, *, within: bool) -> LineSweep:
    return LineSweep(pool, within, np.arange(m - 1), np.ones(1, np.bool_))


@kernel
def advance(
    rows: ConcaveProblem, sweep: LineSweep, line: NodalLine, best: SearchNode, allowance: int
) -> tuple[int, bool]:
    """Search until `best` moves or the allowance is spent. Returns the work, and whether it is all done."""
    work, value = 0, best.value[0]
    while work < allowance and best.value[0] == value:
        if line.depth[0] > 0:  # a line is still being searched
            work += search_stretch(rows, line, best)
        elif sweep.more[0]:
            work += 1 + best.point.size**3 // 16  # about what it costs to intersect the rows
            if _lay_line(rows, sweep, line):
                work += open_line(rows, line, best)
            # Within the pool, a line is wanted only if a later row is left to make a node with it.
            sweep.more[0] = _next_subset(sweep.chosen, sweep.pool.size - int(sweep.within))
        else:
            return work, True
    return work, False


@kernel
def intersect(rows: ConcaveProblem, order: Ints, basis: Ints, point: Floats, inverse: Floats) -> int:
    """Put the first independent rows of `order` in `basis`, find a point on them all, and count them.

    `inverse` gets the inverse of those rows, with a column for each slot. Where a slot stays at −1, the fit
    can move along that column and still pass through all the rows.
    """
    m, count = point.size, 0
    pinned, scratch = np.empty(m, np.int64), np.empty(m)
    clear_basis(inverse, pinned)
    for j in range(m):
        basis[j], point[j] = -1, 0.0
    for row in order:
        slot = add_to_basis(rows.Z[row], basis, inverse, pinned, scratch)
        if slot >= 0:
            basis[slot], count = row, count + 1
        if count == m:
            break
    for _ in range(2):  # the second round refines the first
        for slot in range(m):
            row = basis[slot]
            scratch[slot] = rows.y[row] - dot(rows.Z[row], point) if row >= 0 else 0.0
        for j in range(m):
            point[j] += dot(inverse[j], scratch)
    return count


@kernel(inner=True)
def _lay_line(rows: ConcaveProblem, sweep: LineSweep, line: NodalLine) -> bool:
    """Put `line` through the chosen rows. False if they do not meet in a line."""
    m, pool, chosen = line.origin.size, sweep.pool, sweep.chosen
    basis, inverse = np.empty(m, np.int64), np.empty((m, m))
    for k in range(m - 1):
        line.through[k] = pool[chosen[k]]
    if intersect(rows, line.through, basis, line.origin, inverse) < m - 1:
        return False
    for slot in range(m):
        if basis[slot] < 0:
            for j in range(m):
                line.direction[j] = inverse[j, slot]
    for row in range(line.eligible.size):
        line.eligible[row] = not sweep.within
    for row in pool[chosen[-1] + 1 if m > 1 else 0 :]:  # so each node is met on one line only
        line.eligible[row] = True
    return True


@kernel(allocates=False, inner=True)
def _next_subset(chosen: Ints, size: int) -> bool:
    """Step to the next subset of range(size) in dictionary order. False after the last."""
    for k in range(chosen.size - 1, -1, -1):
        if chosen[k] < size - chosen.size + k:
            chosen[k] += 1
            for later in range(k + 1, chosen.size):
                chosen[later] = chosen[later - 1] + 1
            return True
    return False
