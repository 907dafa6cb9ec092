"""The band of Portnoy and Koenker (1997): the rows whose side is still in doubt once a good fit is known.

Rows outside a band around that fit are assumed to keep their side: the sign of their residual. Their loss is
then linear, so they are folded into one vector, Σ uᵢzᵢ, of multipliers times scaled rows. After the descent
the assumption is checked, and the violators, the rows that changed side, are taken in. So the fit is exact.
"""

import math
from functools import partial
from typing import Any

import numpy as np

from solvers.arrays import Bools, Floats, Ints, Signs, row_blocks
from solvers.linalg.cholesky import triangular_factor, weighted_blocks
from solvers.linalg.sampling import typical
from solvers.linalg.zero import zero_tolerance
from solvers.lp.band_passes import Tiles, admit_violators, check_sides, split_rows
from solvers.lp.run import DescentRun, Pieces
from solvers.lp.simplex import Simplex

PASS_CELLS = 2**20  # cells of the data in one piece of a pass
MEASURED_ROWS = 1500  # the most rows from which the band's edge is estimated
LEAST_ORDER = 32  # lower order statistics of their distances are noisy, and are interpolated from this one
MOST_ROUNDS = 8
WIDEST_SHARE = 0.6  # of the rows; a wider band saves nothing


def inverse_root(run: DescentRun, columns: Floats) -> Floats:
    """A lower triangle R with RᵀR = (Σ zᵢzᵢᵀ)⁻¹. ‖Rz‖ is how uncertain a fit to these rows is at z."""
    # The ridge makes a direction that the rows miss very uncertain.
    m, ridge = len(columns), 1e-10 * (np.vdot(columns, columns) + 1)
    factor = triangular_factor(weighted_blocks(columns.T, None, run.driver), np.full(m, ridge))
    # Inverting takes about as long as a pass over m² / 100 rows.
    return run.without_stalling(partial(np.linalg.inv, factor), m**2 // 100) * np.tri(m)


def tie_size(coordinates: Floats) -> Any:
    """The size below which a residual is 0, at a point or at each of several.

    Scaled columns are near 1, so the terms of a fitted value add up to Σ |a|, and the response to as much
    again.
    """
    return zero_tolerance(2 * np.abs(coordinates).sum(axis=-1))


class Band:
    """A band within some of the data's `rows`, or all of them. At first it holds every one of those.

    Call `measure` once a sample has been fitted, and then `solve_widening`, which repeats `split` and
    `solve`.

    The passes over the data are in `band_passes`. They read centred columns of X or, if the run has cached
    the scaled design, columns of Z. `_tile_scaling` converts between either of those and the simplex's
    coordinates.
    """

    def __init__(self, run: DescentRun, rows: Ints | None = None) -> None:
        problem, scaling, self.run, self.rows = run.problem, run.scaled.scaling, run, rows
        cached = run.scaled.cached_columns if rows is None else None
        if rows is None:
            self._tiles = Tiles.of(problem.X, run.y, problem.weights, scaling, cached)
        else:
            self._tiles = Tiles.of(
                problem.X.take(rows, axis=0), run.y[rows], problem.weights[rows], scaling, None
            )
        self.sides = run.sides[: problem.n] if rows is None else np.zeros(len(rows), np.int8)  # 0 in the band
        self._blocks = [(0, problem.n)]
        if cached is None:
            self._blocks = [(block.start, block.stop) for block in row_blocks(self._tiles.X, PASS_CELLS)]
        else:  # the tile is scaled already
            scaling = scaling._replace(transform=np.ones(len(cached)), inverse=np.ones(len(cached)))
        self._tile_scaling = scaling
        self._folded = np.zeros(len(self._tiles.columns))  # Σ uᵢzᵢ outside the band, in the tiles' columns
        self._typical_residual = 0.0  # at the last `split`

    def measure(self, sample: Ints) -> None:
        """Find how uncertain a fit to this sample is at any row, and keep a few rows to place the edge by."""
        run, scaling, tiles = self.run, self.run.scaled.scaling, self._tiles
        sample = sample[run.problem.weights[sample] > 0]
        # A stride that keeps about a tenth of the band's rows, and from 200 to MEASURED_ROWS.
        few = slice(None, None, len(sample) // min(MEASURED_ROWS, 200 + len(self.sides) // 10) + 1)
        # A row's spread is the fit's uncertainty there, ‖uncertainty·x‖. Cached rows are whitened, so their
        # lengths will do: those are stored, and `_uncertainty` is not used.
        if tiles.is_cached:
            np.sqrt(np.einsum("ji,ji->i", tiles.columns, tiles.columns), out=tiles.spreads)
            self._uncertainty, columns = np.empty((0, 0)), tiles.columns.take(sample[few], axis=1)
            spreads = tiles.spreads[sample[few]]
        else:
            columns = run.scaled.columns(sample, run.driver)
            root, columns = inverse_root(run, columns), columns[:, few]
            self._uncertainty = root @ scaling.dense().transform.T
            spreads = np.sqrt(np.square(root @ columns).sum(axis=0))
        self._measured = columns, run.y[sample[few]] - scaling.level, spreads + 1e-300
        # The sample's basis has residuals of 0 by construction, which `_reach` must count past.
        self._share_in_basis = scaling.rank / (len(sample) + 1)

    def split(self, share: float) -> Pieces[None]:
        """Keep about this share of the rows: those nearest the present fit, in units of its uncertainty."""
        point = self.run.coordinates
        assert point is not None
        coefficients, floor = self._tile_scaling.to_coefficients(point), tie_size(point)
        reach, tau = self._reach(point, share), self.run.problem.criterion.tau
        self._folded[:] = 0.0
        for block in self._blocks:
            split_rows(
                self._tiles,
                block,
                coefficients,
                self._uncertainty,
                reach,
                floor,
                tau,
                self.sides,
                self._folded,
            )
            yield

    def open(self) -> Simplex:
        """Begin a simplex on the band."""
        members = (self.sides == 0).nonzero()[0]
        rows = members if self.rows is None else self.rows[members]
        self.run.driver.report(f"Descending on the {len(rows):,} rows nearest the fit")
        simplex = self.run.open(rows, self.run.penalty_share(self.rows))
        simplex.lp.folded[:] = self._tile_scaling.from_products(self._folded)
        return simplex

    def narrow(self, simplex: Simplex, rows: Ints, staying: Ints) -> None:
        """Shrink the band to the simplex's rows at the positions `staying`, and fold the others.

        `rows` are the numbers of the simplex's rows in the data. A simplex's residuals are never 0.
        """
        lp, residuals = simplex.lp, simplex.basis.residuals
        multipliers = np.where(residuals > 0, lp.above, -lp.below)
        multipliers[staying] = 0.0
        self.sides[rows] = np.sign(residuals)
        self.sides[rows[staying]] = 0
        # From the simplex's coordinates back to the tiles'.
        self._folded[:] = (lp.folded + lp.columns @ multipliers) @ self._tile_scaling.dense().inverse

    def solve(self, most_violators: int) -> Pieces[bool]:
        """Solve the band, and take in violators until there are none. False if it proves too narrow."""
        run, is_whole = self.run, self.rows is None
        # Ties may have been broken by perturbing y. A descent on the whole data ends on the true y.
        tiles = (
            self._tiles._replace(y=run.problem.y) if is_whole and run.perturbed_y is not None else self._tiles
        )
        for _ in range(MOST_ROUNDS):
            point = self.open().basis.point  # the descent moves it in place
            # A band with no minimum, or with too few rows for a full basis, is too narrow.
            if not (yield from run.descend(exactly=is_whole)) or len(run.basis) < len(point):
                break
            coefficients, violators = self._tile_scaling.to_coefficients(point), 0
            # A row is a violator only if it is on the wrong side by more than rounding error.
            floor, tau = tie_size(point) + 1e-11 * self._typical_residual, run.problem.criterion.tau
            for block in self._blocks:
                violators += admit_violators(tiles, block, coefficients, floor, tau, self.sides, self._folded)
                yield
            if violators == 0:
                return True
            if violators > most_violators:
                break
        return False

    def solve_widening(self, share: float, widest: float = WIDEST_SHARE) -> Pieces[float]:
        """Double the band's share of the rows until it is enough. Returns that share, or 0 if none was."""
        start = self.run.coordinates, self.run.basis
        while share < widest:
            yield from self.split(share)
            if (yield from self.solve(most_violators=int(share * len(self.sides)))):
                return share
            self.run.coordinates, self.run.basis = start
            share *= 2
        return 0.0

    def holds_at(self, points: Floats, sides: Signs) -> Bools:
        """For each row of `points`, whether every folded row is still on its side. Needs `cached_columns`."""
        holds = np.empty(len(points), np.bool_)
        check_sides(self._tiles, points, tie_size(points), sides, holds)
        return holds

    def _reach(self, point: Floats, share: float) -> float:
        """The distance from the fit, in units of its uncertainty, that holds this share of the rows.

        It is an order statistic of the measured rows' distances. They also give `_typical_residual`.
        """
        columns, response, spreads = self._measured
        if share >= 1 or len(response) == 0:
            return math.inf if share >= 1 else 0.0
        sizes, wanted = np.abs(response - point @ columns), (share + self._share_in_basis) * len(response)
        self._typical_residual = typical(sizes[:: 1 + len(sizes) // 32])
        order = min(max(int(wanted), LEAST_ORDER), len(sizes) - 1)
        return float(np.partition(sizes / spreads, order)[order]) * min(wanted / max(order, 1), 1.0)
