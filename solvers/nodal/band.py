"""The rows whose side is still in doubt once a good fit is known.

Rows outside a band around that fit are assumed to keep their side, and are folded into one constant.
Afterwards the assumption is checked (Portnoy and Koenker, 1997), so the answer is exact.
"""

import numpy as np

from solvers.arrays import EPSILON, Floats, Ints, Signs
from solvers.nodal.passes import free_strays, split_band, tile_space
from solvers.nodal.route import Pieces, Route
from solvers.nodal.walk import Walk
from solvers.problem import row_blocks

PASS_CELLS = 2**20  # of the data, in one piece of a pass
MEASURED_ROWS = 1500
MOST_ROUNDS = 8


def inverse_root(route: Route, columns: Floats) -> Floats:
    """A lower triangle R with RᵀR = (Σ zᵢzᵢᵀ)⁻¹. ‖Rz‖ is how uncertain a fit to these rows is at z."""
    gram = np.zeros((len(columns), len(columns)))
    for block in row_blocks(columns.T, PASS_CELLS):
        route.driver.check()
        gram += columns[:, block] @ columns[:, block].T
    gram.flat[:: len(gram) + 1] += 1e-10 * (gram.trace() + 1)  # a direction they miss is very uncertain
    return np.tril(route.do(lambda: np.linalg.inv(np.linalg.cholesky(gram)), len(gram) ** 2 // 100))


def tie_size(coordinates: Floats) -> float:
    """Residuals below this are rounding error."""
    return 64 * EPSILON * float(np.abs(coordinates).sum())


class Band:
    """A band within some of the data's rows, or all of them. At first it holds every one of those."""

    def __init__(self, route: Route, rows: Ints | None) -> None:
        problem, self.route, self.rows = route.problem, route, rows
        self.scaling = route.programme.scaling
        self.X, self.weights = problem.X, problem.weights
        self.y = problem.y if route.shaken is None else route.shaken
        self.sides = route.sides[: problem.n]  # 0 inside the band
        if rows is not None:
            self.X, self.y, self.weights = self.X.take(rows, axis=0), self.y[rows], self.weights[rows]
            self.sides = np.zeros(len(rows), np.int8)
        self.folded = np.zeros(problem.m)  # Σ ±costᵢzᵢ outside the band, for the centred columns
        self._space = tile_space(problem.m)
        self._typical = 0.0

    def measure(self, sample: Ints) -> None:
        """Centre the band on the present fit, which was made to this sample."""
        route, scaling, problem = self.route, self.scaling, self.route.problem
        self._anchor = route.walk.point.copy()
        sample = sample[problem.weights[sample] > 0]
        columns = np.empty((scaling.rank, len(sample)))
        scaling.write_columns(problem.X.take(sample, axis=0), columns, route.driver)
        root = inverse_root(route, columns)
        self._uncertainty = root @ scaling.transform.T
        few = slice(None, None, len(sample) // MEASURED_ROWS + 1)
        y = problem.y if route.shaken is None else route.shaken
        sizes = np.abs(y[sample[few]] - scaling.level - self._anchor @ columns[:, few])
        spreads = np.linalg.norm(root @ columns[:, few], axis=0)
        self._distances = np.sort(np.append(sizes / (spreads + 1e-300), 0.0))
        self._typical = float(np.sort(sizes)[len(sizes) // 2]) if len(sizes) else 0.0
        self._share_met = scaling.rank / (len(sample) + 1)

    def split(self, share: float) -> Pieces[None]:
        """Keep about this share of the rows: those nearest the fit, in units of its uncertainty."""
        count = len(self._distances)
        spread = self._distances[min(int((share + self._share_met) * count), count - 1)] * self._uncertainty
        coefficients, floor = self.scaling.transform @ self._anchor, tie_size(self._anchor)
        self.folded[:] = 0.0
        for block in row_blocks(self.X, PASS_CELLS):
            split_band(*self._data(self.y, block), coefficients, spread, floor, *self._state(block))
            yield

    def open(self) -> Walk:
        """Begin a walk on the band."""
        members = np.flatnonzero(self.sides == 0)
        rows = members if self.rows is None else self.rows[members]
        self.route.driver.report(f"Descending on the {len(rows):,} rows nearest the fit")
        walk = self.route.open(rows, self.route.penalty_share(self.rows))
        walk.folded[:] = self.folded @ self.scaling.transform
        return walk

    def narrow(self, walk: Walk, rows: Ints, kept: Ints) -> None:
        """Fold all but a few rows of a walk on the whole data's band, on the sides where it has them."""
        multipliers = np.where(walk.residuals > 0, walk.above, -walk.below)
        multipliers[kept] = 0.0
        self.sides[rows] = np.sign(walk.residuals)
        self.sides[rows[kept]] = 0
        self.folded[:] = (walk.folded + walk.columns @ multipliers) @ self.scaling.inverse

    def settle(self, most_strays: int) -> Pieces[bool]:
        """Solve the band, and take in strays until there are none. False if it proves too narrow."""
        route, whole = self.route, self.rows is None
        for _ in range(MOST_ROUNDS):
            walk = self.open()
            if not (yield from route.run(exactly=whole)) or len(route.basis) < self.scaling.rank:
                break
            coefficients, strays = self.scaling.transform @ walk.point, 0
            y, floor = route.problem.y if whole else self.y, tie_size(walk.point) + 1e-11 * self._typical
            for block in row_blocks(self.X, PASS_CELLS):
                strays += free_strays(*self._data(y, block), coefficients, floor, *self._state(block))
                yield
            if strays == 0:
                return True
            if strays > most_strays:
                break
        return False

    def _data(self, y: Floats, block: slice) -> tuple[Floats, Floats, Floats, float, Floats, float]:
        tau, scaling = self.route.problem.criterion.tau, self.scaling
        return self.X[block], y[block], self.weights[block], tau, scaling.centre, scaling.level

    def _state(self, block: slice) -> tuple[Floats, Signs, Floats]:
        return self._space, self.sides[block], self.folded
