"""The fastest way to the minimum for a problem's shape: come near it cheaply, then descend on a band.

Short data are descended whole. On long data a subsample is fitted first, and then only the `Band` of rows
near that fit (Portnoy and Koenker, 1997). With many coefficients, conjugate gradients do the coming near.

The functions are generators that yield between pieces of work, so that a run can pause there. Each returns
whether it reached a minimum.
"""

import math
from functools import partial

import numpy as np

from solvers.arrays import Floats, Ints, row_blocks
from solvers.compiling import kernel
from solvers.driver import Cancelled, Driver
from solvers.linalg.products import dot
from solvers.linalg.sampling import SCATTER, scattered_rows, typical
from solvers.lp.band import PASS_CELLS, Band, inverse_root, tie_size
from solvers.lp.descent import descend
from solvers.lp.ratio_test import search_line, step_to_minimum
from solvers.lp.run import Advance, DescentRun, Pieces, run_plan
from solvers.lp.simplex import Simplex
from solvers.method import Node
from solvers.problem import Problem

FEW_ROWS = 1000  # up to so many rows the descent is on all of them, where it can be watched
MANY_COEFFICIENTS = 8  # from which conjugate gradients pay
MOST_CG_STEPS = 40


def automatic(run: DescentRun) -> Pieces[bool]:
    """The default `Plan`."""
    n, m = run.problem.n, run.problem.m
    if n <= FEW_ROWS:
        return (yield from on_all_rows(run))
    is_smooth = run.problem.criterion.lam == 0  # a penalty's few heavy kinks would stall conjugate gradients
    if is_smooth and m >= MANY_COEFFICIENTS and n >= 10 * m and (yield from _after_cg_warm_start(run)):
        return True
    return (yield from _banded(run, None))


def optimal_node(problem: Problem, start: Floats | None, driver: Driver) -> Node:
    """Move from a point to an optimal node of a piecewise-linear problem, unrecorded. Raises `Cancelled`."""
    node = run_plan(automatic, problem, start, driver.inner()).node
    if node is None:
        raise Cancelled
    return node


def on_all_rows(run: DescentRun, advance: Advance = descend) -> Pieces[bool]:
    run.driver.report("Descending on all rows")
    return run.minimise(advance=advance)


def on_sample(run: DescentRun, rows: Ints) -> Pieces[bool]:
    run.driver.report(f"Descending on a sample of {len(rows):,} rows")
    return run.minimise(rows)


def _banded(run: DescentRun, rows: Ints | None) -> Pieces[bool]:
    """Solve a subsample in this same way, then only a band around its fit."""
    n = run.problem.n if rows is None else len(rows)
    size = _subsample_size(run.problem, n)
    # A subsample pays only if it is well under half of the rows.
    if n <= FEW_ROWS or 2.5 * size > n:
        solved = yield from (on_all_rows(run) if rows is None else on_sample(run, rows))
        if rows is not None and _perturb_ties(run):
            return (yield from on_sample(run, rows))
        return solved
    sample = scattered_rows(n, size) if rows is None else rows[scattered_rows(n, size)]
    yield from _banded(run, sample)
    band = Band(run, rows)
    band.measure(sample)
    return bool((yield from band.solve_widening(_band_share(run.problem, size)))) or (
        yield from run.minimise(rows)
    )


def _after_cg_warm_start(run: DescentRun) -> Pieces[bool]:
    """Conjugate gradients on a subsample and its band, then descent on the nearest rows. False on failure."""
    n, m = run.problem.n, run.problem.m
    band, size = Band(run), _subsample_size(run.problem, n)
    share = _band_share(run.problem, size)
    if share + size / n < 0.5:  # or else the sample and its band save too little
        sample = scattered_rows(n, size)
        run.open(sample, 1.0)
        yield from _cg_warm_start(run, until=4 * m)
        band.measure(sample)
        yield from band.split(share)
    simplex = band.open()
    rows, root = run.numbers, (yield from _cg_warm_start(run, until=m // 8))
    # Rank the rows by |r| over the fit's variance at them. Rows without weight come last.
    distances = np.abs(simplex.basis.residuals) + np.where(simplex.lp.above > 0, 0.0, np.inf)
    for block in row_blocks(simplex.lp.columns.T, PASS_CELLS):
        spread = root @ simplex.lp.columns[:, block]
        distances[block] /= np.einsum("ji,ji->i", spread, spread) + 1e-300
        yield
    outside = band.sides.copy()
    # Keep ample rows, as each round of violators (rows left out on the wrong side) costs a pass over all.
    least = 4 * m + 50 + len(rows) // 50
    for kept in (least, 4 * least):
        if kept < len(rows):
            band.sides[:] = outside
            band.narrow(simplex, rows, distances.argpartition(kept)[:kept])
            if (yield from band.solve(most_violators=2 * kept)):
                return True
            run.coordinates, run.basis = simplex.basis.point, run.basis[:0]
    return False


def _cg_warm_start(run: DescentRun, until: int) -> Pieces[Floats]:
    """Take conjugate-gradient steps until one crosses no more than `until` rows. Returns `inverse_root`.

    From afar the objective looks smooth, and a few such steps come as near the minimum as hundreds of moves
    between nodes. They only choose where the exact descent starts.
    """
    simplex = run.simplex
    m, n = simplex.lp.columns.shape
    root = inverse_root(run, simplex.lp.columns)
    step = partial(_cg_step, simplex, root.T @ root, *np.zeros((2, m)))
    run.without_stalling(partial(descend, simplex, m), n)  # the m steps that build the basis, before any move
    for _ in range(MOST_CG_STEPS):
        yield
        crossed = run.without_stalling(step, n)
        run.count_free_move()
        if crossed <= until:
            break
    return root


@kernel(allocates=False)
def _cg_step(simplex: Simplex, preconditioner: Floats, last_g: Floats, last_z: Floats) -> int:
    """One Polak–Ribière step with an empty basis. Returns the number of rows crossed, or −1.

    With g the negative gradient and z = preconditioner·g, d ← z + βd for β = z·(g − last_g) / last_z·last_g.
    """
    g, direction, z = simplex.basis.negative_gradient, simplex.work.direction, simplex.work.per_slot
    for j in range(g.size):
        z[j] = dot(preconditioner[j], g)
    before = dot(last_z, last_g)
    beta = (dot(z, g) - dot(z, last_g)) / before if before > 0.0 else 0.0
    # Restart from z where β is negative, or where the new direction would not descend.
    if beta < 0.0 or dot(z, g) + beta * dot(direction, g) <= 0.0:
        beta = 0.0
    for j in range(g.size):
        direction[j] = z[j] + beta * direction[j]
        last_g[j], last_z[j] = g[j], z[j]
    crossed = search_line(simplex, -dot(direction, g), dot(direction, direction))
    if crossed >= 0:
        step_to_minimum(simplex, crossed)
    return crossed


def _subsample_size(problem: Problem, n: int) -> int:
    """√m·n^(2/3) rows, which balances the subsample against its band, or enough for 2m beyond the fit."""
    m, tau = problem.m, problem.criterion.tau
    return round(max(math.sqrt(m) * n ** (2 / 3), 2 * m / min(tau, 1 - tau)))


def _band_share(problem: Problem, size: int) -> float:
    """The share of rows within a few standard deviations of a fit to `size` rows.

    The longer the data, the dearer is another pass to look for violators, and the wider the band.
    """
    deviations, tau = max(3.2, math.log10(problem.n) - 2.4), problem.criterion.tau
    return 2 * deviations * math.sqrt(tau * (1 - tau) * problem.m / size)


def _perturb_ties(run: DescentRun) -> bool:
    """If many rows of a sample pass through its fit, move y a little, so that a band need not hold them.

    Returns whether it did. The last descent is always finished on the true y.
    """
    basis, y = run.simplex.basis, run.problem.y
    sizes, tie = np.abs(basis.residuals), tie_size(basis.point)
    apart = sizes[(sizes > tie + 1e-150) & (sizes < np.inf)]
    # Ties are many if over 2 % of the rows outside the basis are tied. If all are, the fit is exact.
    if not 0 < len(apart) < 0.98 * (len(sizes) - len(basis.point)):
        return False
    # The moves are well above rounding error, yet tiny beside a typical residual.
    run.perturbed_y = np.resize((100 * tie + 1e-7 * typical(apart)) * (SCATTER - 0.5), len(y))
    run.perturbed_y += y
    return True
