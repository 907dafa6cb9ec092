"""Warm starts, as `solvers.nodal.walk` describes them."""

import numpy as np
import pytest

from solvers.nodal.descent import release, set_costs, solve
from solvers.nodal.walk import MOVES, OPTIMAL, UNBOUNDED, Walk
from tests.designs import design
from tests.oracles import highs_minimum


def walk_on(X, y):
    return Walk.on(np.vstack([np.ones(len(y)), X.T]).copy(), y.copy())


def objective(walk):
    residuals = walk.response - walk.point @ walk.columns
    return np.maximum(walk.above * residuals, -walk.below * residuals).sum()


@pytest.mark.parametrize("kind", ["heavy tails", "ties"])
def test_goes_on_after_the_costs_change(kind):
    X, y, _ = design(kind, 80, 4)
    walk, rng = walk_on(X, y), np.random.default_rng(0)
    for tau in 0.5, 0.1, 0.9, 0.5:
        weights = rng.poisson(1, 80).astype(float)
        set_costs(walk, weights, tau)
        assert solve(walk) == OPTIMAL
        assert objective(walk) == pytest.approx(highs_minimum(X, y, tau, weights=weights))


def test_a_sliding_window_takes_few_moves():
    X, y, _ = design("heavy tails", 150, 3)
    walk = walk_on(X[:100], y[:100])
    solve(walk)
    before = walk.counts[MOVES]
    for row in range(50):
        release(walk, row)
        walk.columns[1:, row], walk.response[row] = X[100 + row], y[100 + row]
        solve(walk)
    assert objective(walk) == pytest.approx(highs_minimum(X[50:], y[50:]))
    assert walk.counts[MOVES] - before < 3 * 50


def test_a_dependent_column_leaves_a_slot_empty():
    X, y, _ = design("ties", 30, 3)
    walk = walk_on(np.column_stack([X, X.sum(axis=1)]), y)
    assert solve(walk) == OPTIMAL
    assert np.count_nonzero(walk.basis < 0) == 1
    assert objective(walk) == pytest.approx(highs_minimum(X, y))


def test_a_pull_that_the_rows_cannot_hold_is_unbounded():
    walk = walk_on(*design("heavy tails", 30, 2)[:2])
    walk.folded[0] = 31
    assert solve(walk) == UNBOUNDED
