"""Warm starts, as `solvers.lp.simplex` describes them."""

import numpy as np
import pytest

from solvers.lp.descent import release, set_costs, solve
from solvers.lp.simplex import OPTIMAL, UNBOUNDED, Simplex
from tests.designs import design
from tests.oracles import highs_minimum


def simplex_on(X, y):
    return Simplex.on(np.vstack([np.ones(len(y)), X.T]).copy(), y.copy())


def objective(simplex):
    residuals = simplex.lp.response - simplex.basis.point @ simplex.lp.columns
    return np.maximum(simplex.lp.above * residuals, -simplex.lp.below * residuals).sum()


@pytest.mark.parametrize("kind", ["heavy tails", "ties"])
def test_goes_on_after_the_costs_change(kind):
    X, y, _ = design(kind, 80, 4)
    simplex, rng = simplex_on(X, y), np.random.default_rng(0)
    for tau in 0.5, 0.1, 0.9, 0.5:
        weights = rng.poisson(1, 80).astype(float)
        set_costs(simplex.lp, weights, tau)
        assert solve(simplex) == OPTIMAL
        assert objective(simplex) == pytest.approx(highs_minimum(X, y, tau, weights=weights))


def test_a_sliding_window_takes_few_moves():
    X, y, _ = design("heavy tails", 150, 3)
    simplex = simplex_on(X[:100], y[:100])
    solve(simplex)
    before = simplex.work.status[0]["moves"]
    for row in range(50):
        release(simplex.basis, row)
        simplex.lp.columns[1:, row], simplex.lp.response[row] = X[100 + row], y[100 + row]
        solve(simplex)
    assert objective(simplex) == pytest.approx(highs_minimum(X[50:], y[50:]))
    assert simplex.work.status[0]["moves"] - before < 3 * 50


def test_a_dependent_column_leaves_a_slot_empty():
    X, y, _ = design("ties", 30, 3)
    simplex = simplex_on(np.column_stack([X, X.sum(axis=1)]), y)
    assert solve(simplex) == OPTIMAL
    assert np.count_nonzero(simplex.basis.rows < 0) == 1
    assert objective(simplex) == pytest.approx(highs_minimum(X, y))


def test_a_folded_term_that_the_rows_cannot_hold_is_unbounded():
    simplex = simplex_on(*design("heavy tails", 30, 2)[:2])
    simplex.lp.folded[0] = 31
    assert solve(simplex) == UNBOUNDED
