"""Ways to reach the dense bundle of hyperplanes near the minimum before walking on all the rows."""

import math
from collections.abc import Generator

import numpy as np

from solvers.arrays import EPSILON, Floats, Ints, Signs
from solvers.nodal.band import TILE, free_strays, split_band
from solvers.nodal.route import Pieces, Route
from solvers.problem import row_blocks
from solvers.scaling import scattered_rows

PASS_CELLS = 2**21  # of the data, in one piece of a pass


def cold(route: Route) -> Pieces:
    """Walk on all the rows."""
    route.driver.report("Descending on all rows")
    return (yield from route.descend())


def first_approximation(route: Route, share: float) -> Pieces:
    """Solve a subsample, then walk on all the rows from its node."""
    n = route.problem.n
    yield from _on_sample(route, scattered_rows(n, math.ceil(share * n)))
    return (yield from cold(route))


def dynamic_addition(route: Route, share: float) -> Pieces:
    """Add a share of the rows at a time, each time going on from the last node."""
    n = route.problem.n
    shuffled = np.random.default_rng(0).permutation(n)
    step = math.ceil(share * n)
    chosen = np.zeros(n, np.bool_)
    for start in range(0, n - step, step):
        chosen[shuffled[start : start + step]] = True
        yield from _on_sample(route, np.flatnonzero(chosen))
    return (yield from cold(route))


def banded(route: Route, rows: Ints | None = None) -> Pieces:
    """Solve a subsample in this same way, then only the rows in a band around its fit."""
    n, m = route.problem.n if rows is None else len(rows), route.problem.m
    size = _subsample_size(n, m)
    if n <= 1000 or 2.5 * size > n:
        return (yield from cold(route) if rows is None else _on_sample(route, rows))
    places = scattered_rows(n, size)
    sample = places if rows is None else rows[places]
    yield from banded(route, sample)
    return (yield from _Band(route, rows, sample).descend())


def _subsample_size(n: int, m: int) -> int:
    return round(math.sqrt(m) * n ** (2 / 3))


def _penalty_share(route: Route, rows: Ints | None) -> float:
    """A sample's loss is smaller than the whole's, and so must its penalty be."""
    weights = route.problem.weights
    return 1.0 if rows is None or route.problem.criterion.lam == 0 else weights[rows].sum() / weights.sum()


def _on_sample(route: Route, rows: Ints) -> Pieces:
    route.driver.report(f"Descending on a sample of {len(rows):,} rows")
    return (yield from route.descend(rows, penalty_share=_penalty_share(route, rows)))


class _Band:
    """The rows, of some or all of the data, whose side is in doubt after a subsample has been solved."""

    def __init__(self, route: Route, rows: Ints | None, sample: Ints) -> None:
        problem, self.route, self.rows = route.problem, route, rows
        self.scaling = route.programme.scaling
        self.X, self.y, self.weights = problem.X, problem.y, problem.weights
        self.sides = route.sides[: problem.n]
        if rows is not None:
            self.X, self.y, self.weights = self.X.take(rows, axis=0), self.y[rows], self.weights[rows]
            self.sides = np.empty(len(rows), np.int8)
        self.space, self.folded = np.empty((problem.m + 3, TILE)), np.zeros(problem.m)
        self.anchor, self.basis = route.coordinates.copy(), route.basis
        self.size = len(sample)
        self._measure(sample)

    def descend(self) -> Pieces:
        """Solve the band and take in strays until there are none; widen it if they are many."""
        route, size = self.route, self.size
        penalty_share = _penalty_share(route, self.rows)
        while size < len(self.y):
            route.coordinates, route.basis = self.anchor, self.basis
            yield from self._split(size / len(self.y))
            for _ in range(8):
                band = np.flatnonzero(self.sides == 0)
                route.driver.report(f"Descending on the {len(band):,} rows nearest the fit")
                solved = yield from route.descend(
                    band if self.rows is None else self.rows[band],
                    folded=self.folded @ self.scaling.transform,
                    penalty_share=penalty_share,
                )
                if not solved or route.basis.min() < 0:
                    break
                strays = yield from self._free_strays()
                if strays == 0:
                    return True
                if strays > 2 * size:
                    break
            size *= 2
        route.coordinates, route.basis = self.anchor, self.basis
        return (yield from route.descend(self.rows, penalty_share=penalty_share))

    def _measure(self, sample: Ints) -> None:
        """Find how uncertain the subsample's fit is in each direction, and rows' distances in that unit."""
        problem, scaling = self.route.problem, self.scaling
        columns = np.empty((scaling.rank, len(sample)))
        scaling.write_columns(problem.X.take(sample, axis=0), columns)
        weighted = problem.weights[sample] > 0
        if not weighted.all():
            columns, sample = columns[:, weighted], sample[weighted]
        gram = columns @ columns.T
        gram.flat[:: len(gram) + 1] += 1e-10 * (gram.trace() + 1)  # a direction it missed is very uncertain
        root = np.linalg.inv(np.linalg.cholesky(gram))
        self.spread = np.tril(root) @ scaling.transform.T
        few = slice(None, None, len(sample) // 2000 + 1)
        residuals = scaling.response(problem, sample[few]) - self.anchor @ columns[:, few]
        self.distances = np.sort(
            np.abs(residuals) / (np.linalg.norm(root @ columns[:, few], axis=0) + 1e-300)
        )

    def _floor(self, coordinates: Floats) -> float:
        """Residuals below this are ties."""
        return 64 * EPSILON * float(np.abs(coordinates).sum())

    def _split(self, share: float) -> Pieces:
        """Keep about this share of the rows in the band."""
        scaling, count = self.scaling, len(self.distances)
        width = (
            self.distances[min(int(share * count) + len(self.basis) * count // self.size, count - 1)]
            if count
            else 0.0
        )
        spread, coefficients = width * self.spread, scaling.transform @ self.anchor
        self.folded[:] = 0.0
        for block in row_blocks(self.X, PASS_CELLS):
            split_band(
                *self._data(block, coefficients), spread, self._floor(self.anchor), *self._state(block)
            )
            yield
        return True

    def _free_strays(self) -> Generator[None, None, int]:
        coordinates, strays = self.route.coordinates, 0
        coefficients = self.scaling.transform @ coordinates
        for block in row_blocks(self.X, PASS_CELLS):
            strays += free_strays(
                *self._data(block, coefficients), self._floor(coordinates) / 8, *self._state(block)
            )
            yield
        return strays

    def _data(
        self, block: slice, coefficients: Floats
    ) -> tuple[Floats, Floats, Floats, float, Floats, float, Floats]:
        tau, scaling = self.route.problem.criterion.tau, self.scaling
        return (
            self.X[block],
            self.y[block],
            self.weights[block],
            tau,
            scaling.centre,
            scaling.level,
            coefficients,
        )

    def _state(self, block: slice) -> tuple[Floats, Signs, Floats]:
        return self.space, self.sides[block], self.folded
