"""Ways to reach the dense bundle of hyperplanes near the minimum before walking on all the rows."""

import math
from functools import partial

import numpy as np

from solvers.arrays import Floats, Ints
from solvers.nodal.band import PASS_CELLS, Band, inverse_root, tie_size
from solvers.nodal.descent import descend
from solvers.nodal.glide import glide
from solvers.nodal.route import Advance, Pieces, Route
from solvers.problem import row_blocks
from solvers.scaling import SCATTER, scattered_rows

FEW_ROWS = 1000  # up to which the walk is on all rows, where it can be watched
MANY_COEFFICIENTS = 8  # from which gliding pays
MOST_GLIDES = 40
SHUFFLED_ROWS = 100_003  # longer data repeats the order in which dynamic addition takes these


def cold(route: Route, advance: Advance = descend) -> Pieces[bool]:
    """Walk on all the rows."""
    route.driver.report("Descending on all rows")
    return route.minimise(advance=advance)


def first_approximation(route: Route, share: float) -> Pieces[bool]:
    """Solve a share of the rows, then walk on all of them from its node."""
    n = route.problem.n
    yield from _on_sample(route, scattered_rows(n, math.ceil(share * n)))
    return (yield from cold(route))


def dynamic_addition(route: Route, share: float) -> Pieces[bool]:
    """Add a share of the rows at a time, each time going on from the last node."""
    n = route.problem.n
    step = math.ceil(share * n)
    turns = np.random.default_rng(0).permutation(min(n, SHUFFLED_ROWS))
    for size in range(step, n, step):
        yield from _on_sample(route, np.flatnonzero(np.resize(turns * n < size * len(turns), n)))
    return (yield from cold(route))


def automatic(route: Route) -> Pieces[bool]:
    """The fastest way for the problem's shape."""
    n, m = route.problem.n, route.problem.m
    if n <= FEW_ROWS:
        return (yield from cold(route))
    smooth = route.problem.criterion.lam == 0  # a penalty's few heavy kinks would stall a glide
    if smooth and m >= MANY_COEFFICIENTS and n >= 10 * m and (yield from _glided(route)):
        return True
    return (yield from _banded(route, None))


def _banded(route: Route, rows: Ints | None) -> Pieces[bool]:
    """Solve a subsample in this same way, then only a band around its fit, widened until it is enough."""
    n = route.problem.n if rows is None else len(rows)
    size = _subsample_size(route, n)
    if n <= FEW_ROWS or 2.5 * size > n:
        solved = yield from (cold(route) if rows is None else _on_sample(route, rows))
        if rows is not None and _shake_ties(route):
            return (yield from _on_sample(route, rows))
        return solved
    sample = scattered_rows(n, size) if rows is None else rows[scattered_rows(n, size)]
    yield from _banded(route, sample)
    anchor = route.coordinates, route.basis
    band, share = Band(route, rows), _band_share(route, size)
    band.measure(sample)
    while share < 0.6:
        yield from band.split(share)
        if (yield from band.settle(most_strays=int(share * n))):
            return True
        route.coordinates, route.basis = anchor
        share *= 2
    return (yield from route.minimise(rows))


def _glided(route: Route) -> Pieces[bool]:
    """Glide on a subsample, then on its band, and walk on the few nearest rows. False if that fails."""
    n, m = route.problem.n, route.problem.m
    band, size = Band(route, None), _subsample_size(route, n)
    share = _band_share(route, size)
    if share + size / n < 0.5:
        sample = scattered_rows(n, size)
        route.open(sample, 1.0)
        yield from _glide(route, until=4 * m)
        band.measure(sample)
        yield from band.split(share)
    walk = band.open()
    rows, root = route.numbers, (yield from _glide(route, until=m // 8))
    distances = np.abs(walk.residuals) + np.where(walk.above > 0, 0.0, np.inf)
    for block in row_blocks(walk.columns.T, PASS_CELLS):
        spread = root @ walk.columns[:, block]
        distances[block] /= np.einsum("ji,ji->i", spread, spread) + 1e-300
        yield
    outside = band.sides.copy()
    least = 4 * m + 50 + len(rows) // 50  # each round of strays costs a pass over all the data
    for kept in (least, 4 * least):
        if kept < len(rows):
            band.sides[:] = outside
            band.narrow(walk, rows, distances.argpartition(kept)[:kept])
            if (yield from band.settle(most_strays=2 * kept)):
                return True
            route.coordinates, route.basis = walk.point, route.basis[:0]
    return False


def _glide(route: Route, until: int) -> Pieces[Floats]:
    """Glide until a step crosses no more than `until` rows. Returns the walk's `inverse_root`."""
    walk = route.walk
    m, n = walk.columns.shape
    root = inverse_root(route, walk.columns)
    metric, memory = root.T @ root, np.zeros((2, m))
    route.do(partial(descend, walk, m), n)  # the m steps that prepare a walk, before any move
    for _ in range(MOST_GLIDES):
        yield
        crossed = route.do(partial(glide, walk, metric, memory), n)
        route.coordinates = walk.point.copy()
        if crossed <= until:
            break
    return root


def _subsample_size(route: Route, n: int) -> int:
    """√m·n^(2/3) balances the subsample against its band. An extreme quantile needs rows beyond it, too."""
    m, tau = route.problem.m, route.problem.criterion.tau
    return round(max(math.sqrt(m) * n ** (2 / 3), 2 * m / min(tau, 1 - tau)))


def _band_share(route: Route, size: int) -> float:
    """The share of rows within a few standard deviations of a fit to `size` rows.

    The longer the data, the dearer is another pass to look for strays, and the wider the band.
    """
    problem, tau = route.problem, route.problem.criterion.tau
    deviations = max(3.2, math.log10(problem.n) - 2.4)
    return 2 * deviations * math.sqrt(tau * (1 - tau) * problem.m / size)


def _on_sample(route: Route, rows: Ints) -> Pieces[bool]:
    route.driver.report(f"Descending on a sample of {len(rows):,} rows")
    return route.minimise(rows)


def _shake_ties(route: Route) -> bool:
    """If many rows of a sample pass through its fit, part them, so that a band need not hold them all.

    The last walk is always finished on the true y.
    """
    walk, y = route.walk, route.problem.y
    sizes, tie = np.abs(walk.residuals), tie_size(walk.point)
    apart = sizes[(sizes > tie + 1e-150) & (sizes < np.inf)]
    if not 0 < len(apart) < 0.98 * (len(sizes) - len(walk.point)):
        return False
    route.shaken = np.resize((100 * tie + 1e-7 * np.sort(apart)[len(apart) // 2]) * (SCATTER - 0.5), len(y))
    route.shaken += y
    return True
